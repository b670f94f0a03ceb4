"""Sentence embeddings as features."""

from dataclasses import dataclass

import numpy as np

from abstrackr_plus.learning.counting import unit_rows


@dataclass(frozen=True, eq=False)
class Meanings:
    vectors: np.ndarray  # Centred on the review, with rows of unit length.


def build_meanings(embeddings: np.ndarray) -> Meanings:
    vectors = embeddings.astype(np.float32)
    vectors -= vectors.mean(axis=0)
    return Meanings(unit_rows(vectors))
