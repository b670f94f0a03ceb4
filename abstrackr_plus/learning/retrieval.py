"""Rankers that need few decisions or none: BM25 and Rocchio feedback."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
from scipy import sparse

from abstrackr_plus.learning.features import Features

K1, B = 1.2, 0.75
ROCCHIO_WEIGHTS = (1.0, 0.75, 0.15)


def bm25(features: Features, query: str | Mapping[int, float], *, k1: float = K1) -> np.ndarray:
    """Robertson's BM25 with Lucene's idf, for a text or for weights by stem number. 0 means no match.

    score = sum of weight * idf * tf (k1 + 1) / (tf + k1 (1 - b + b length / mean length))
    """
    weights = Counter(features.corpus.known_stems(query)) if isinstance(query, str) else query
    if not weights:
        return np.zeros(len(features), np.float32)
    found = features.counts[:, list(weights)]
    lengths = features.corpus.lengths
    damping = (k1 * (1 - B + B * lengths / lengths.mean())).astype(np.float32)
    found.data = found.data * (k1 + 1) / (found.data + damping[found.indices])
    frequency = np.diff(found.indptr)
    idf = np.log1p((len(features) - frequency + 0.5) / (frequency + 0.5))
    return found @ (idf * list(weights.values())).astype(np.float32)


def rocchio_query(
    vectors: sparse.csr_array,
    query: np.ndarray,
    relevant: np.ndarray,
    irrelevant: np.ndarray,
    weights: tuple[float, float, float] = ROCCHIO_WEIGHTS,
) -> np.ndarray:
    """Rocchio's q + 0.75 mean(relevant rows) - 0.15 mean(irrelevant rows). Score with `vectors @ result`."""
    moved = weights[0] * query.astype(np.float32)
    for rows, weight in ((relevant, weights[1]), (irrelevant, -weights[2])):
        if len(rows):
            moved += weight / len(rows) * vectors[rows].sum(axis=0)
    return moved
