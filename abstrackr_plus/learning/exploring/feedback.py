"""Relevance feedback, after Donoso-Guzmán and Parra's EpistAid (2018)."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from abstrackr_plus.learning import counting, text
from abstrackr_plus.learning.exploring.search import saturated
from abstrackr_plus.learning.exploring.wording import FUNCTION_STEMS, heaviest
from abstrackr_plus.learning.features import Features
from abstrackr_plus.learning.retrieval import bm25, rocchio_query

ROCCHIO_WEIGHTS = (0.25, 0.5, 0.25)  # Of the seed, the relevant and the irrelevant.
K1, EXPANSION_TERMS = 1.7, 25


@dataclass(frozen=True, eq=False)
class Feedback:
    """What the user has said so far. The bins are rows, and `struck` holds stems."""

    seed: str
    relevant: np.ndarray
    irrelevant: np.ndarray
    struck: Collection[str] = ()


def query_weights(features: Features, feedback: Feedback, method: str) -> np.ndarray:
    """The query as a weight for each stem."""
    numbers = features.corpus.stem_numbers
    usable = np.ones(len(features.idf), np.float32)
    usable[[numbers[stem] for stem in (*FUNCTION_STEMS, *feedback.struck) if stem in numbers]] = 0
    if method == "bm25":
        return _bm25_weights(features, feedback, usable)
    seed = features.vectorise([feedback.seed]).toarray()[0]
    moved = rocchio_query(features.stems, seed, feedback.relevant, feedback.irrelevant, ROCCHIO_WEIGHTS)
    return moved * usable


def suggest(features: Features, weights: np.ndarray, method: str, rows: np.ndarray, count: int) -> np.ndarray:
    """The best of `rows`, best first, leaving out any that has nothing in common with the query."""
    if method == "bm25":
        stems = np.flatnonzero(weights)
        # The relevance weight takes the place of the idf that bm25() applies.
        shares = weights[stems] / _relevance_weights(features, np.zeros(len(weights)), 0)[stems]
        scores = bm25(features, dict(zip(stems.tolist(), shares.tolist(), strict=True)), k1=K1)
    else:
        scores = features.stems @ weights
    rows = rows[scores[rows] != 0]
    if len(rows) > count:
        rows = np.sort(rows[np.argpartition(-scores[rows], count)[:count]])
    return rows[np.argsort(-scores[rows], kind="stable")]


def stem_of_term(term: str) -> str | None:
    """What to put in `struck` for a word as it is shown, or None if it is not one word."""
    stems = text.stems(term)
    return stems[0] if len(stems) == 1 else None


def _bm25_weights(features: Features, feedback: Feedback, usable: np.ndarray) -> np.ndarray:
    """The seed's terms, and those with the best offer weight (relevant documents times relevance weight)."""
    in_relevant = counting.document_frequency(features.stems[feedback.relevant])
    relevance = _relevance_weights(features, in_relevant, len(feedback.relevant)) * usable
    seed = np.array(features.corpus.known_stems(feedback.seed), np.int64)
    repeats = np.bincount(seed, minlength=len(usable))
    repeats[heaviest(features.corpus, in_relevant * relevance, EXPANSION_TERMS)] += 1
    return relevance * saturated(repeats)


def _relevance_weights(features: Features, in_relevant: np.ndarray, relevant: int) -> np.ndarray:
    """Robertson and Spärck Jones's odds ratio, as ln(1 + ratio) so that with no feedback it is the idf."""
    in_others = np.diff(features.counts.indptr) - in_relevant
    odds = (in_relevant + 0.5) / (relevant - in_relevant + 0.5)
    return np.log1p(odds * (len(features) - relevant - in_others + 0.5) / (in_others + 0.5))
