"""Find a query's citations: those with any of its words, or any phrase that it puts in quotation marks."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from abstrackr_plus.learning import text
from abstrackr_plus.learning.exploring import fusion
from abstrackr_plus.learning.exploring.choices import PREFER_TRIALS
from abstrackr_plus.learning.exploring.wording import FUNCTION_STEMS, Highlighter
from abstrackr_plus.learning.features import Features
from abstrackr_plus.learning.retrieval import bm25

K2 = 1.2
_PHRASE = re.compile('["“”„«»]([^"“”„«»]*)["“”„«»]')


@dataclass(frozen=True)
class Query:
    stems: list[str]  # Of the words outside quotation marks.
    phrases: list[str]

    @classmethod
    def parse(cls, typed: str) -> "Query":
        quoted = (" ".join(text.words(phrase)) for phrase in _PHRASE.findall(typed))
        phrases = list(dict.fromkeys(filter(None, quoted)))
        return cls(_telling(text.stems(_PHRASE.sub(" ", typed)), alone=not phrases), phrases)

    def highlighter(self) -> Highlighter:
        return Highlighter(self.stems, map(text.stems, self.phrases))


@dataclass(frozen=True, eq=False)
class Hits:
    rows: np.ndarray  # Best first.
    scores: np.ndarray
    fusion: str  # The one used: the ranking SVM gives way while it has nothing to learn from.


def relevance(fields: Sequence[Features], query: Query) -> np.ndarray:
    """BM25, added up over some texts of the same citations."""
    return np.sum([_bm25(features, query) for features in fields], axis=0)


def rank(relevances: np.ndarray, quality: np.ndarray, method: str, labels: Mapping[int, bool]) -> Hits:
    """`labels` says of some rows whether they are relevant. Only the ranking SVM reads it."""
    rows = np.flatnonzero(relevances)
    rows = rows[np.argsort(-relevances[rows], kind="stable")]  # So that relevance breaks every tie.
    if method == "svm":
        evidence = fusion.evidence(relevances, quality)
        differences = fusion.preferences(evidence, {row: labels[row] for row in labels if relevances[row]})
        if not len(differences):
            return rank(relevances, quality, PREFER_TRIALS, labels)
        scores = evidence[rows] @ fusion.fit_ranking_svm(differences)
    else:
        scores = fusion.fuse(method, relevances[rows], quality[rows])
    order = np.argsort(-scores, kind="stable")
    return Hits(rows[order], scores[order], method)


def saturated(repeats: Any) -> Any:
    """BM25's weight for a word that the query repeats: 1 for saying it once, and never above 1 + k2."""
    return (K2 + 1) * repeats / (K2 + repeats)


def _bm25(features: Features, query: Query) -> np.ndarray:
    """A phrase's words count only in the citations that hold it whole."""
    scores = bm25(features, _weights(features, query.stems))
    for phrase in query.phrases:
        if len(rows := features.rows_with(phrase)):
            scores[rows] += bm25(features, _weights(features, _telling(text.stems(phrase))))[rows]
    return scores


def _telling(stems: list[str], *, alone: bool = True) -> list[str]:
    """Words such as "of" count only where there is nothing else to go by."""
    return [stem for stem in stems if stem not in FUNCTION_STEMS] or stems * alone


def _weights(features: Features, stems: list[str]) -> dict[int, float]:
    numbers = features.corpus.stem_numbers
    return {numbers[stem]: saturated(repeats) for stem, repeats in Counter(stems).items() if stem in numbers}
