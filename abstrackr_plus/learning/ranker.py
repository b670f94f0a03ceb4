"""The learner that both the server and the simulator run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from abstrackr_plus.learning.features import Features
from abstrackr_plus.learning.meanings import Meanings
from abstrackr_plus.learning.retrieval import bm25, rocchio_query
from abstrackr_plus.learning.strategies import DEFAULT_STRATEGY
from abstrackr_plus.learning.svm import balanced_costs, fit_svm
from abstrackr_plus.learning.terms import LabelledTerms


@dataclass(frozen=True)
class Model:
    name: str  # "svm", "rocchio", "bm25", "terms" or "random"
    scores: np.ndarray  # For every document; higher is more likely relevant.
    held_out_scores: np.ndarray  # For the training rows, each as if the model had not seen its label.
    by_uncertainty: bool = False
    features: tuple[str, ...] = ("words",)

    def order(self, candidates: np.ndarray, limit: int | None = None) -> np.ndarray:
        """The candidate rows in the order to serve them."""
        scores = self.scores[candidates]
        return candidates[
            np.argsort(np.abs(scores) if self.by_uncertainty else -scores, kind="stable")[:limit]
        ]


class Learner:
    def __init__(
        self,
        features: Features,
        meanings: Meanings | None = None,
        *,
        protocol: str = "",
        protocol_vector: np.ndarray | None = None,
        terms: Mapping[str, int] | None = None,
        seed: int = 0,
    ) -> None:
        self.features, self.protocol, self.seed = features, protocol, seed
        self.features_used = ("words",)
        self.terms = LabelledTerms(features, terms or {})

    @cached_property
    def query(self) -> np.ndarray:
        return self.features.vectorise([self.protocol]).toarray()[0]

    def fit(self, rows: Sequence[int], labels: Sequence[bool], strategy: str = DEFAULT_STRATEGY) -> Model:
        rows, labels, features = np.asarray(rows, int), np.asarray(labels, bool), self.features
        if strategy == "random":
            scores = np.random.default_rng(self.seed).random(len(features))
            return Model("random", scores, scores[rows])
        if strategy == "terms":
            scores = self.terms.balance()
            return Model("terms", scores, scores[rows])
        if not labels.any() or strategy == "bm25":
            scores = bm25(features, self.protocol)
            return Model("bm25", scores, scores[rows])
        if labels.all() or strategy == "rocchio":
            scores = features.stems @ rocchio_query(features.stems, self.query, rows[labels], rows[~labels])
            return Model("rocchio", scores, scores[rows])
        blocks = [features.stems, features.pairs, features.titles, self.terms.presence]
        costs, shares = balanced_costs(labels), [0.45, 0.45, 0.1, 0.01]
        svm = fit_svm([b[rows] for b in blocks], labels, costs, shares=shares, constraints=self.terms.order())
        scores = svm.score(blocks)
        return Model("svm", scores, scores[rows] - svm.pulls, strategy == "uncertain")
