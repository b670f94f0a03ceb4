"""A model's weights in words: why a citation scores as it does, and which terms are worth labelling."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from abstrackr_plus.learning import counting, text
from abstrackr_plus.learning.exploring.wording import is_telling
from abstrackr_plus.learning.features import Features
from abstrackr_plus.learning.ranker import Learner, Model

SHOWN = 8
CANDIDATES = 300
# The words of any protocol, which say nothing of this one.
PROTOCOL_STEMS = frozenset(
    text.stems(
        """study include exclude inclusion exclusion criteria eligible review systematic meta analysis report
        publish paper article effect compare comparison use assess evaluate determine participants outcome
        intervention objective question type consider least one two regardless following aim evidence year"""
    )
)


class Suggestion(NamedTuple):
    text: str
    strength: int


@dataclass(frozen=True)
class Reasons:
    in_favour: list[str]
    against: list[str]


def reasons_for(learner: Learner, model: Model, row: int) -> Reasons:
    """The words that add most to a document's score, and take most away, as the document spells them."""
    corpus = learner.features.corpus
    spelled = {corpus.stem_of[word]: corpus.words[word] for word in corpus.read(np.array([row]))[0][::-1]}
    shares: Counter[str] = Counter()
    for block, weights in model.weights.items():
        if not isinstance(block.matrix, sparse.csr_array):
            continue
        held = block.matrix[[row]]
        for column, share in zip(held.indices, held.data * weights[held.indices], strict=True):
            if block.name == "terms":
                shares[learner.terms.texts[column]] += share
                continue
            stems = learner.phrasing.pair_stems[column] if block.name == "pairs" else [column]
            telling = [stem for stem in stems if is_telling(corpus.stems[stem])]
            for stem in telling:
                shares[spelled[stem]] += share / len(telling)
    ranked = shares.most_common()
    return Reasons(
        [word for word, share in ranked[:SHOWN] if share > 0],
        [word for word, share in ranked[::-1][:SHOWN] if share < 0],
    )


def nearest(learner: Learner, row: int, among: np.ndarray, count: int = 3) -> np.ndarray:
    """Those of some other rows that are most like this one."""
    among, stems = among[among != row], learner.features.stems
    likeness = stems[among] @ stems[[row]].toarray()[0]
    if learner.meanings:
        likeness += learner.meanings.vectors[among] @ learner.meanings.vectors[row] / 2
    best = np.argsort(-likeness, kind="stable")[:count]
    return among[best[likeness[best] > 0]]


def terms_from_criteria(features: Features, wanted: str, unwanted: str) -> list[list[Suggestion]]:
    """Words and word pairs of the criteria that part the citations, for and against."""
    for_it = _criteria_terms(features, wanted, avoided=PROTOCOL_STEMS)
    against = _criteria_terms(features, unwanted, avoided=PROTOCOL_STEMS | set(text.stems(wanted)))
    return [[Suggestion(term, 1) for term in for_it], [Suggestion(term, -1) for term in against]]


def _criteria_terms(features: Features, criteria: str, avoided: frozenset[str]) -> list[str]:
    words = text.words(criteria)
    usable = [is_telling(stem) and stem not in avoided for stem in text.stem_words(words)]
    uses = Counter(word for word, fit in zip(words, usable, strict=True) if fit)
    uses.update(" ".join(words[at : at + 2]) for at, fits in enumerate(pairwise(usable)) if all(fits))
    merits = {}
    for term, count in uses.most_common(CANDIDATES // 5):
        if share := len(features.rows_with(term)) / (len(features) + 1):
            # Best is a term that some of the citations hold: neither a handful nor nearly all.
            merits[term] = count * len(term.split()) * -np.log(share) * share**0.5
    return sorted(merits, key=merits.__getitem__, reverse=True)


def terms_from_model(learner: Learner, model: Model, rows: np.ndarray) -> list[list[Suggestion]]:
    """The words and pairs with the most weight for and against, of those in several of the decided rows."""
    corpus, weights = learner.features.corpus, {block.name: found for block, found in model.weights.items()}
    phrasing, merits = learner.phrasing, {}
    for matrix, found, stems_of in (
        (learner.features.stems, weights["fragments"], lambda column: [column]),
        (phrasing.pairs, weights["pairs"], phrasing.pair_stems.__getitem__),
    ):
        merit = found * np.log(np.maximum(counting.document_frequency(matrix[rows]), 1))
        columns = np.flatnonzero(merit)
        for column in columns[np.argsort(-np.abs(merit[columns]))[:CANDIDATES]]:
            stems = stems_of(column)
            if all(is_telling(corpus.stems[stem]) for stem in stems):
                merits[" ".join(map(corpus.spelling, stems))] = merit[column] * len(stems)
    ranked = sorted(merits, key=lambda term: -abs(merits[term]))
    return [[Suggestion(term, side) for term in ranked if merits[term] * side > 0] for side in (1, -1)]


def unlike(suggestions: Iterable[Suggestion], labelled: Iterable[str]) -> Iterator[Suggestion]:
    """Leave out what is labelled already, in any inflection, and what shares a word with an earlier one."""
    known, used = {tuple(text.stems(term)) for term in labelled}, set[str]()
    for suggestion in suggestions:
        stems = tuple(text.stems(suggestion.text))
        if stems not in known and used.isdisjoint(stems):
            used.update(stems)
            yield suggestion
