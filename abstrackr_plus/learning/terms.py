"""Labelled terms as features, as a prior, and as an order that the SVM's weights should keep."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from scipy import sparse

from abstrackr_plus.learning.features import Features
from abstrackr_plus.learning.svm import Constraints

GAP = 0.003
ORDER_COST = 1000.0
BOUNDARIES = 2  # Weights without a feature, that part strong terms from weak ones on either side of zero.


class LabelledTerms:
    def __init__(self, features: Features, strengths: Mapping[str, int]) -> None:
        self.texts = [text for text in strengths if len(features.rows_with(text))]
        self.strengths = np.array([strengths[text] for text in self.texts], np.float32)
        self.column_strengths = np.pad(self.strengths, (0, BOUNDARIES))
        found = [features.rows_with(text) for text in self.texts] + [np.empty(0, np.int32)] * BOUNDARIES
        rows, starts = np.concatenate(found), np.cumsum([0, *map(len, found)], dtype=np.int32)
        shape = (len(features), len(found))
        self.presence = sparse.csc_array((np.ones(len(rows), np.float32), rows, starts), shape).tocsr()

    @cached_property
    def balance(self) -> np.ndarray:
        """ln(1 + weight of the relevant terms present) - ln(1 + that of the irrelevant ones).

        A term's weight is its strength times its rarity, against that of the average occurrence of a term.
        """
        holders = self.presence.sum(axis=0)
        rarity = np.log((self.presence.shape[0] + 2) / (holders + 1))
        weights = self.column_strengths * rarity / (np.average(rarity, weights=holders) if self.texts else 1)
        sides = (weights.clip(min=0).astype(np.float32), (-weights).clip(min=0).astype(np.float32))
        relevant, irrelevant = (np.log1p(self.presence @ side) for side in sides)
        return relevant - irrelevant

    @cached_property
    def order(self) -> Constraints | None:
        """Strongly relevant > relevant > 0 > irrelevant > strongly irrelevant, each by a gap.

        Each term is compared with a boundary, not with every other term, so the constraints stay few.
        """
        count = len(self.texts)
        if not count:
            return None
        signs = np.sign(self.strengths)
        sides = np.where(np.abs(self.strengths) == 2, signs, -signs)
        own = sparse.eye_array(count, count + BOUNDARIES, format="csr")
        boundary = sparse.csr_array((np.ones(count), (np.arange(count), count + (signs > 0))), own.shape)
        matrix = sparse.vstack([own * signs[:, None], (own - boundary) * sides[:, None]], format="csr")
        gaps = np.concatenate([GAP * np.abs(self.strengths), np.full(count, GAP / 2)])
        return Constraints(matrix, gaps, ORDER_COST)
