"""Tell randomised trials and systematic reviews from the rest, by publication type or else by wording."""

import json
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse, special

from abstrackr_plus.learning import counting, text
from abstrackr_plus.learning.corpus import ABSTRACT, BREAK, KEYWORDS, TITLE, Corpus

DESIGNS = ("other", "trial", "review")
OTHER, TRIAL, REVIEW = range(3)
SHIPPED_WEIGHTS = Path(__file__).with_name("design_weights.json")

# A term is a stem, or two in a row, in one of these parts. The title counts both alone and as text.
PARTS = {"text": (TITLE, ABSTRACT), "title": (TITLE, TITLE), "keyword": (KEYWORDS, KEYWORDS)}
# Indexers tag nearly every record with one of these. Without them, a missing "double-blind" means nothing.
INDEXING_WORDS = "humans animals"

_TRIAL_TYPES = {"randomized controlled trial", "randomised controlled trial", "rct"}
_REVIEW_TYPES = {"systematic review", "meta analysis", "network meta analysis"}
_OTHER_TYPES = {
    *("case report", "case reports", "clinical study", "comparative study", "controlled clinical trial"),
    *("evaluation study", "multicenter study", "observational study", "twin study", "validation study"),
    *("comment", "editorial", "guideline", "practice guideline", "interview", "letter", "news"),
    *("historical article", "published erratum", "scoping review", "consensus development conference"),
}
_OVERRULED = 0.01  # What is left of a score that the type contradicts: enough to break ties.


@dataclass(frozen=True, eq=False)
class Designs:
    """For each citation, its place in DESIGNS and the chance that it is a randomised trial."""

    kinds: np.ndarray
    scores: np.ndarray

    def named(self) -> list[tuple[str, float]]:
        scores = self.scores.astype(float).round(3).tolist()
        return [(DESIGNS[kind], score) for kind, score in zip(self.kinds.tolist(), scores, strict=True)]


@dataclass(frozen=True, eq=False)
class Classifier:
    """Logistic regressions on the terms present, each scaled by how unevenly it falls between the classes.

    logit = bias + sum(scale * weight) / sqrt(sum(scale^2)). The four columns are: trial and review for
    citations with index terms, then trial and review for those without.
    """

    terms: list[str]
    scales: np.ndarray
    weights: np.ndarray
    biases: np.ndarray
    provenance: dict[str, Any]

    def chances(self, corpus: Corpus) -> np.ndarray:
        """For each document, the chance that it is a trial and the chance that it is a systematic review."""
        keys, known = _keys_of(self.terms, corpus)
        pulls, squares = (self.scales * self.weights)[known], self.scales[known] ** 2
        parts = []
        for rows in counting.chunks(len(corpus)):
            present = terms_present(corpus, rows, keys)
            logits = self.biases + present @ pulls / np.sqrt(np.maximum(present @ squares, 1e-6))
            parts.append(np.where(is_indexed(corpus, rows)[:, None], logits[:, :2], logits[:, 2:]))
        return special.expit(np.concatenate(parts))

    def classify(self, corpus: Corpus, publication_types: Iterable[Sequence[str]]) -> Designs:
        chances = self.chances(corpus)
        # Reviews of trials use a trial's words, and not the other way round, so a review goes first.
        reviews = chances[:, 1] >= 0.5
        scores = np.where(reviews, chances[:, 0] * (1 - chances[:, 1]), chances[:, 0]).astype(np.float32)
        kinds = np.where(reviews, REVIEW, np.where(scores >= 0.5, TRIAL, OTHER)).astype(np.int8)
        for row, types in enumerate(publication_types):
            if types and (allowed := designs_allowed(types)):
                kinds[row] = kinds[row] if kinds[row] in allowed else allowed[0]
                scores[row] = 1 if kinds[row] == TRIAL else scores[row] * _OVERRULED
        return Designs(kinds, scores)

    @cached_property
    def fingerprint(self) -> str:
        return f"{zlib.crc32(self.weights.tobytes() + self.biases.tobytes()):08x}"

    def to_json(self) -> str:
        """The provenance for people to read, then the numbers on one line."""
        numbers = {name: getattr(self, name).round(2).T.tolist() for name in ("biases", "scales", "weights")}
        model = json.dumps({"terms": self.terms, **numbers}, separators=(",", ":"))
        return f'{{"provenance": {json.dumps(self.provenance, indent=1)},\n"model": {model}}}\n'

    @classmethod
    def from_json(cls, saved: str) -> "Classifier":
        content = json.loads(saved)
        model = content["model"]
        scales, weights, biases = (np.array(model[name]).T for name in ("scales", "weights", "biases"))
        return cls(model["terms"], scales, weights, biases, content["provenance"])


@cache
def shipped_classifier() -> Classifier:
    return Classifier.from_json(SHIPPED_WEIGHTS.read_text(encoding="utf-8"))


def designs_allowed(publication_types: Sequence[str]) -> tuple[int, ...]:
    """The designs that the types leave open, the likeliest first. Empty for a mere "Journal Article"."""
    names = set(map(_plain_type, publication_types))
    if names & _REVIEW_TYPES:
        return (REVIEW,)
    if names & _TRIAL_TYPES:
        return (TRIAL,)
    if "review" in names:  # Most databases give narrative and systematic reviews the same type.
        return OTHER, REVIEW
    if names & _OTHER_TYPES or any(name.startswith("clinical trial") for name in names):
        return (OTHER,)
    return ()


def term_keys(corpus: Corpus, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for every term in some documents, and the position of its document in `rows`."""
    keys, documents = [], []
    for part, fields in enumerate(PARTS.values()):
        words, owners = corpus.read(rows, *fields)
        stems = corpus.stem_of[words].astype(np.int64)
        singles = np.flatnonzero(stems != BREAK)
        pairs = singles[stems[singles + 1] != BREAK]
        keys += [
            _key(corpus, part, stems[singles], BREAK),
            _key(corpus, part, stems[pairs], stems[pairs + 1]),
        ]
        documents += [owners[singles], owners[pairs]]
    return np.concatenate(keys), np.concatenate(documents)


def term_name(corpus: Corpus, key: int) -> str:
    rest, second = divmod(key, len(corpus.stems))
    part, first = divmod(rest, len(corpus.stems))
    return f"{list(PARTS)[part]} {corpus.stems[first]} {corpus.stems[second]}".strip()


def terms_present(corpus: Corpus, rows: np.ndarray, wanted: np.ndarray) -> sparse.csr_array:
    """Documents by the sorted keys `wanted`: 1 where the term occurs."""
    keys, owners = term_keys(corpus, rows)
    places = np.searchsorted(wanted, keys)
    found = np.append(wanted, -1)[places] == keys
    return counting.tally(owners[found], places[found], (len(rows), len(wanted))).sign()


def is_indexed(corpus: Corpus, rows: np.ndarray) -> np.ndarray:
    words, owners = corpus.read(rows, KEYWORDS, KEYWORDS)
    tagged = np.isin(corpus.stem_of[words], corpus.known_stems(INDEXING_WORDS))
    return np.bincount(owners[tagged], minlength=len(rows)) > 0


def _key(corpus: Corpus, part: Any, first: Any, second: Any) -> Any:
    return (part * len(corpus.stems) + first) * len(corpus.stems) + second


def _keys_of(terms: Sequence[str], corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """The sorted keys of those terms whose stems the corpus has, and their positions in `terms`."""
    found = []
    for position, term in enumerate(terms):
        part, *stems = [*term.split(" "), ""][:3]
        if all(stem in corpus.stem_numbers for stem in stems):
            numbers = [corpus.stem_numbers[stem] for stem in stems]
            found.append((_key(corpus, list(PARTS).index(part), *numbers), position))
    keys, positions = np.array(sorted(found), np.int64).reshape(-1, 2).T
    return keys, positions


def _plain_type(name: str) -> str:
    return " ".join(text.words(name))
