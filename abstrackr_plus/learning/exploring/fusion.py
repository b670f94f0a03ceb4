"""One order from two scores, relevance and study design, after Choi, Ryu, Yoo and Choi (2011)."""

from collections.abc import Mapping

import numpy as np

from abstrackr_plus.learning.svm import Matrix, fit_svm

EVEN = 0.5
# The design's share in each weighted form; benchmarks/fusion.py prints the best for long and short queries.
DESIGN_WEIGHTS = {"weighted_linear": 0.6, "weighted_multiplicative": 0.4, "weighted_borda": 0.7}
MAX_PAIRS = 2000


def fuse(method: str, relevance: np.ndarray, quality: np.ndarray, weight: float | None = None) -> np.ndarray:
    """Higher is better. `quality` is the chance of a randomised trial.

    With r and q scaled to run from 0 to 1, and w the design's share:
    linear (1 - w) r + w q; multiplicative r^(1 - w) q^w; Borda (1 - w) rank(r) + w rank(q).
    """
    share = DESIGN_WEIGHTS.get(method, EVEN) if weight is None else weight
    match method.removeprefix("weighted_"):
        case "none":
            return relevance
        case "quality":
            return quality
        case "linear":
            return evidence(relevance, quality) @ [1 - share, share]
        case "multiplicative":
            return (evidence(relevance, quality) ** [1 - share, share]).prod(axis=1)
        case "borda":
            return (1 - share) * _points(relevance) + share * _points(_trial_credit(quality))
    raise ValueError(f"There is no fusion named {method}.")


def evidence(relevance: np.ndarray, quality: np.ndarray) -> np.ndarray:
    """Both scores from 0 to 1, side by side."""
    return np.column_stack([relevance / max(relevance.max(initial=0), 1e-9), _trial_credit(quality)])


def preferences(scores: np.ndarray, labels: Mapping[int, bool]) -> np.ndarray:
    """A relevant row of `scores` minus an irrelevant one, for every such pair or a sample of them."""
    better, worse = ([row for row in sorted(labels) if labels[row] == side] for side in (True, False))
    total = len(better) * len(worse)
    if not total:
        return scores[:0]
    pairs = np.random.default_rng(0).choice(total, min(total, MAX_PAIRS), replace=False)
    return scores[np.take(better, pairs // len(worse))] - scores[np.take(worse, pairs % len(worse))]


def fit_ranking_svm(differences: np.ndarray) -> np.ndarray:
    """Joachims's ranking SVM with a squared hinge: weights under which each difference scores 1 or more."""
    labels = np.arange(2 * len(differences)) < len(differences)  # Mirrored, which holds the bias at 0.
    costs = np.full(len(labels), min(1.0, 20 / len(differences)))
    mirrored: Matrix = np.vstack([differences, -differences])
    return fit_svm([mirrored], labels, costs).weights[0]


def _trial_credit(quality: np.ndarray) -> np.ndarray:
    """Full for whatever is more likely a trial than not: a surer classifier does not make a better trial."""
    return np.minimum(2 * quality, 1)


def _points(scores: np.ndarray) -> np.ndarray:
    """How many each beats, with half a point for each tie."""
    _, places, ties = np.unique(scores, return_inverse=True, return_counts=True)
    return (np.cumsum(ties) - (ties + 1) / 2)[places]
