"""Sentence embeddings as features."""

from dataclasses import dataclass

import numpy as np

from abstrackr_plus.learning.counting import unit_rows


@dataclass(frozen=True, eq=False)
class Meanings:
    centre: np.ndarray  # What all of a review's citations have in common, which tells none from another.
    vectors: np.ndarray  # Less the centre, with rows of unit length.

    def likeness(self, embedding: np.ndarray) -> np.ndarray:
        return self.vectors @ (embedding - self.centre)


def build_meanings(embeddings: np.ndarray) -> Meanings:
    vectors = embeddings.astype(np.float32)
    centre = vectors.mean(axis=0)
    vectors -= centre
    return Meanings(centre, unit_rows(vectors))
