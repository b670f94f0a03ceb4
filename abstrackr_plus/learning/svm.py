"""A linear SVM with a squared hinge, a fixed prior score, and soft constraints on its weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy import optimize, sparse

Matrix: TypeAlias = np.ndarray | sparse.csr_array
TOLERANCE = 1e-3
MAX_STEPS = 300


@dataclass(frozen=True)
class Product:
    """Stands in for `left @ right`, where that would be far larger than the two."""

    left: Matrix
    right: Matrix

    def transpose(self) -> "Product":
        return Product(self.right.transpose(), self.left.transpose())

    def __matmul__(self, vector: np.ndarray) -> np.ndarray:
        return self.left @ (self.right @ vector)


@dataclass(frozen=True)
class Constraints:
    """Asks that `matrix @ weights >= gaps` for the last block's weights, at `cost` a squared shortfall."""

    matrix: sparse.csr_array
    gaps: np.ndarray
    cost: float


@dataclass(frozen=True)
class Svm:
    weights: list[np.ndarray]  # One vector for each block.
    bias: float
    pulls: np.ndarray  # Each example's signed dual coefficient: how hard it pulls the weights its way.

    def score(self, blocks: Sequence[Matrix | Product]) -> np.ndarray:
        """w.x + b, to which the caller adds its prior."""
        parts = (block @ weights for block, weights in zip(blocks, self.weights, strict=True))
        return sum(parts, np.asarray(self.bias, np.float32))


def fit_svm(
    blocks: Sequence[Matrix | Product],
    labels: np.ndarray,
    costs: np.ndarray,
    *,
    shares: Sequence[float] | None = None,
    prior: np.ndarray | float = 0.0,
    constraints: Constraints | None = None,
    bias_share: float = 1.0,
) -> Svm:
    """Minimise (sum |w_k|^2 / share_k + b^2 / bias_share) / 2 + sum cost max(0, 1 - y (prior + w.x + b))^2.

    The blocks are the examples' features side by side. A share acts as if its block were scaled by the
    square root. The dual has one variable for each example and constraint, however many words there are,
    so that is what L-BFGS-B solves.
    """
    signs = np.where(labels, 1.0, -1.0)
    rules = constraints or Constraints(sparse.csr_array((0, 0)), np.empty(0), 1.0)
    targets = np.concatenate([1 - signs * prior, rules.gaps])
    slack = 0.5 / np.concatenate([costs, np.full(len(rules.gaps), rules.cost)])
    transposed = [block.transpose() for block in blocks]
    ruled = rules.matrix.transpose()
    block_shares = shares or [1.0] * len(blocks)
    curvature = np.repeat([1, block_shares[-1]], [len(signs), len(rules.gaps)]) + slack
    scale = 1 / np.sqrt(curvature)  # Evening it out saves most of the steps.

    def primal(dual: np.ndarray) -> Svm:
        pulls = (signs * dual[: len(signs)]).astype(np.float32)
        weights = [block @ (share * pulls) for block, share in zip(transposed, block_shares, strict=True)]
        if constraints:
            weights[-1] += block_shares[-1] * (ruled @ dual[len(signs) :])
        return Svm(weights, bias_share * float(pulls.sum()), pulls)

    def objective(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        dual = scaled * scale
        svm = primal(dual)
        reached = rules.matrix @ svm.weights[-1] if constraints else []
        gradient = np.concatenate([signs * svm.score(blocks), reached]) + slack * dual - targets
        return dual @ (gradient - targets) / 2, gradient * scale

    options = {"gtol": TOLERANCE * scale.min(), "ftol": 1e-7, "maxiter": MAX_STEPS}
    bounds = optimize.Bounds(0, np.inf)
    best = optimize.minimize(
        objective, 0 * scale, jac=True, method="L-BFGS-B", bounds=bounds, options=options
    )
    return primal(best.x * scale)
