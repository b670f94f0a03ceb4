"""A block is one view of the documents, such as their title words, with its share of the SVM's attention."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from abstrackr_plus.learning.svm import Matrix, Product


@dataclass(frozen=True, eq=False)
class Block:
    name: str
    share: float
    matrix: Matrix  # A row for each document.
    spread: sparse.csr_array | None = None  # If given, the features are `matrix @ spread`.
    whole: bool = False  # Whether columns that no training row uses get weights too.


class Excerpt:
    """A block's training rows, with only the columns that they use: a fit costs the same in any corpus."""

    def __init__(self, block: Block, rows: np.ndarray) -> None:
        self.block = block
        self.rows, self.columns = _narrow(block.matrix[rows], block.whole)
        self.features: Matrix | Product = self.rows
        if block.spread is not None:
            self.spread, self.spread_columns = _narrow(block.spread[self.columns])
            self.features = Product(self.rows, self.spread)

    def widen(self, weights: np.ndarray) -> np.ndarray:
        """From weights for `features` to weights for the columns of the block's matrix."""
        if self.block.spread is None:
            return _scatter(weights, self.columns, self.block.matrix.shape[1])
        return self.block.spread @ _scatter(weights, self.spread_columns, self.block.spread.shape[1])

    def own_likeness(self) -> np.ndarray:
        """Each row's dot product with itself, times the block's share."""
        return self.block.share * (self.rows * self.rows).sum(axis=1)


def _narrow(matrix: Matrix, whole: bool = False) -> tuple[Matrix, np.ndarray]:
    if whole or isinstance(matrix, np.ndarray):
        return matrix, np.arange(matrix.shape[1])
    used = np.zeros(matrix.shape[1], bool)
    used[matrix.indices] = True
    columns, places = np.flatnonzero(used), np.empty(len(used), matrix.indices.dtype)
    places[columns] = np.arange(len(columns))
    parts = (matrix.data, places[matrix.indices], matrix.indptr)
    return sparse.csr_array(parts, (matrix.shape[0], len(columns))), columns


def _scatter(values: np.ndarray, places: np.ndarray, size: int) -> np.ndarray:
    wide = np.zeros(size, np.float32)
    wide[places] = values
    return wide
