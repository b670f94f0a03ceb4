"""The learner that both the server and the simulator run. docs/methods.md gives its formulas."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from abstrackr_plus.learning.blocks import Block, Excerpt
from abstrackr_plus.learning.features import Features
from abstrackr_plus.learning.meanings import Meanings
from abstrackr_plus.learning.phrasing import Phrasing, build_phrasing
from abstrackr_plus.learning.retrieval import bm25, rocchio_query
from abstrackr_plus.learning.strategies import DEFAULT_STRATEGY
from abstrackr_plus.learning.svm import fit_svm
from abstrackr_plus.learning.terms import LabelledTerms

Rows = Sequence[int] | np.ndarray
Labels = Sequence[bool] | np.ndarray


@dataclass(frozen=True)
class Settings:
    """One configuration for every review. benchmarks/ranking.py tries its neighbours."""

    # Each block's share
    stems: float = 0.1
    fragments: float = 0.3
    pairs: float = 0.7
    titles: float = 0.1
    topics: float = 0.2
    designs: float = 0.05
    meanings: float = 0.15
    terms: float = 0.003
    term_balance: float = 0.003
    bias: float = 0.3
    # Every relevant citation must be explained, however odd. An irrelevant one only nudges.
    relevant_cost: float = 10.0
    irrelevant_cost: float = 0.057
    # Priors, in score for each standard deviation
    protocol_words: float = 0.01
    protocol_meaning: float = 0.01
    term_prior: float = 0.015
    # Less text is less evidence, and no evidence against. In standard deviations of the unread's scores.
    no_abstract: float = 0.4


@dataclass(frozen=True)
class Model:
    name: str  # "svm", "rocchio", "bm25", "terms" or "random"
    scores: np.ndarray  # For every document; higher is more likely relevant.
    held_out_scores: np.ndarray  # For the training rows, each without the pull of its own label.
    by_uncertainty: bool = False
    features: tuple[str, ...] = ()  # What it read, in words.
    weights: Mapping[Block, np.ndarray] = field(default_factory=dict)  # For the columns of each matrix.

    def order(self, candidates: np.ndarray, limit: int | None = None) -> np.ndarray:
        """The candidate rows in the order to serve them."""
        keys = np.abs(self.scores[candidates]) if self.by_uncertainty else -self.scores[candidates]
        if limit and limit < len(keys):
            best = keys <= np.partition(keys, limit)[limit]
            candidates, keys = candidates[best], keys[best]
        return candidates[np.argsort(keys, kind="stable")[:limit]]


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
        settings: Settings | None = None,
        phrasing: Callable[[], Phrasing] | None = None,
    ) -> None:
        """`phrasing` is called when the SVM is first needed, so that a caller can serve it from a cache."""
        self.features, self.meanings, self.seed = features, meanings, seed
        self.protocol, self.protocol_vector = protocol, protocol_vector
        self.terms = LabelledTerms(features, terms or {})
        self.settings = settings or Settings()
        self._get_phrasing = phrasing or partial(build_phrasing, features)

    def fit(
        self, rows: Rows, labels: Labels, strategy: str = DEFAULT_STRATEGY, held_out: bool = False
    ) -> Model:
        """With `held_out`, a strategy that learns little or nothing borrows the SVM's held-out scores."""
        rows, labels = np.asarray(rows, np.int64), np.asarray(labels, bool)
        if strategy in ("relevant", "uncertain") and labels.any() and not labels.all():
            return (self._most_relevant if strategy == "relevant" else self._most_uncertain)(rows, labels)
        if strategy == "random":
            scores = np.random.default_rng(self.seed).random(len(self.features))
            model = Model("random", scores, scores[rows])
        elif strategy == "terms" and self.terms.texts:
            model = self._by_terms(rows)
        elif strategy in ("bm25", "terms") or not labels.any():
            model = self._retrieval("bm25", self._protocol_match, self._query, rows)
        else:
            query = rocchio_query(self.features.stems, self._query, rows[labels], rows[~labels])
            model = self._retrieval("rocchio", self.features.stems @ query, query, rows)
        if held_out and strategy not in ("relevant", "uncertain"):
            return replace(model, held_out_scores=self.fit(rows, labels).held_out_scores)
        return model

    def _by_terms(self, rows: np.ndarray) -> Model:
        scores = self.terms.balance + 1e-4 * standardise(self._protocol_match)  # Which only breaks ties.
        weights = {self._term_block: self.terms.column_strengths}
        return Model("terms", scores, scores[rows], features=("labelled terms",), weights=weights)

    def _retrieval(self, name: str, matches: np.ndarray, query: np.ndarray, rows: np.ndarray) -> Model:
        scores = standardise(matches) + standardise(self.terms.balance)
        weights = {self._stem_block: query, self._term_block: self.terms.column_strengths}
        return Model(name, scores, scores[rows], features=self._in_words(None), weights=weights)

    def _most_relevant(self, rows: np.ndarray, labels: np.ndarray) -> Model:
        settings = self.settings
        irrelevant_cost = settings.irrelevant_cost * labels.mean() ** 0.4
        model = self._svm(rows, labels, np.where(labels, settings.relevant_cost, irrelevant_cost))
        unread = np.delete(model.scores, rows)
        allowance = settings.no_abstract * unread.std() if len(unread) else 0
        return replace(model, scores=model.scores + allowance * self.features.corpus.lacks_abstract)

    def _most_uncertain(self, rows: np.ndarray, labels: np.ndarray) -> Model:
        # Only when both kinds weigh the same does a score of 0 mean that the model cannot tell.
        costs = len(labels) / (2 * np.where(labels, labels.sum(), (~labels).sum()))
        return replace(self._svm(rows, labels, costs), by_uncertainty=True)

    def _svm(self, rows: np.ndarray, labels: np.ndarray, costs: np.ndarray) -> Model:
        settings, excerpts = self.settings, [Excerpt(block, rows) for block in self.blocks]
        svm = fit_svm(
            [excerpt.features for excerpt in excerpts],
            labels,
            costs,
            shares=[block.share for block in self.blocks],
            prior=self._prior[rows],
            constraints=self.terms.order,
            bias_share=settings.bias,
        )
        weights = {e.block: e.widen(found) for e, found in zip(excerpts, svm.weights, strict=True)}
        scores = self._prior + svm.bias + sum(block.matrix @ found for block, found in weights.items())
        held_out = scores[rows] - svm.pulls * sum(excerpt.own_likeness() for excerpt in excerpts)
        return Model("svm", scores, held_out, features=self.features_used, weights=weights)

    @cached_property
    def phrasing(self) -> Phrasing:
        return self._get_phrasing()

    @cached_property
    def blocks(self) -> list[Block]:
        settings, phrasing = self.settings, self.phrasing
        blocks = [
            self._stem_block,
            Block("fragments", settings.fragments, phrasing.spelled, phrasing.fragments),
            Block("pairs", settings.pairs, phrasing.pairs),
            Block("titles", settings.titles, self.features.titles),
            Block("topics", settings.topics, phrasing.topics),
            Block("designs", settings.designs, phrasing.designs),
        ]
        if self.meanings:
            blocks.append(Block("meanings", settings.meanings, self.meanings.vectors))
        if self.terms.texts:
            # As a feature too, so that the SVM learns how far to trust the terms as a whole.
            blocks.append(Block("balance", settings.term_balance, standardise(self.terms.balance)[:, None]))
            blocks.append(self._term_block)  # Last, where the constraints apply.
        return [block for block in blocks if block.share]

    @property
    def features_used(self) -> tuple[str, ...]:
        """What the SVM reads."""
        return self._in_words(self.meanings)

    def _in_words(self, meanings: Meanings | None) -> tuple[str, ...]:
        used = {
            "titles, abstracts and keywords": True,
            "the question and criteria": self.protocol,
            "labelled terms": self.terms.texts,
            "sentence embeddings": meanings,
        }
        return tuple(name for name, present in used.items() if present)

    @cached_property
    def _stem_block(self) -> Block:
        return Block("stems", self.settings.stems, self.features.stems)

    @cached_property
    def _term_block(self) -> Block:
        return Block("terms", self.settings.terms, self.terms.presence, whole=True)

    @cached_property
    def _query(self) -> np.ndarray:
        return self.features.vectorise([self.protocol]).toarray()[0]

    @cached_property
    def _protocol_match(self) -> np.ndarray:
        return bm25(self.features, self.protocol)

    @cached_property
    def _prior(self) -> np.ndarray:
        settings = self.settings
        prior = settings.term_prior * standardise(self.terms.balance)
        prior += settings.protocol_words * standardise(self.features.stems @ self._query)
        if self.meanings and self.protocol and self.protocol_vector is not None:
            prior += settings.protocol_meaning * standardise(self.meanings.likeness(self.protocol_vector))
        return prior


def standardise(values: np.ndarray) -> np.ndarray:
    spread = values.std() if len(values) else 0
    return (values - values.mean()) / spread if spread > 1e-6 else np.zeros_like(values)
