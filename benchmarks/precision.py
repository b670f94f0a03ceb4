"""Measures of a ranked list."""

import numpy as np


def average_precision(hits: np.ndarray, possible: int) -> float:
    """`hits` says which places hold a relevant citation. Of the `possible` ones, any not listed counts 0."""
    places = np.flatnonzero(hits) + 1
    return float((np.arange(1, len(places) + 1) / places).sum() / possible)
