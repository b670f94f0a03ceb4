"""Spreads a few annotations over the whole corpus (after Piroi et al.'s DASyR)."""

from dataclasses import dataclass, field

import numpy as np

from .annotations import Dictionary
from .corpus import Corpus, Span
from .indexing import TermIndex
from .rules import Rule, learn_rules
from .windows import OPEN, REFUSED, guess_mentions


@dataclass(frozen=True)
class Mention:
    span: Span
    term: str
    concept: int
    found_by: str  # "annotation", "dictionary", "rule", "svm" or "abbreviation"


@dataclass
class Spread:
    mentions: list[Mention] = field(default_factory=list)
    rules: dict[str, list[Rule]] = field(default_factory=dict)


def spread(corpus: Corpus, index: TermIndex, dictionary: Dictionary) -> Spread:
    """Annotations stand. Then come the dictionary's terms, the longest first, and then the SVM."""
    marker = _Marker(corpus, dictionary.concepts)
    verdicts = dictionary.verdicts()
    annotated = [
        (corpus.positions(span), concept) for own in verdicts.values() for span, concept in own.items()
    ]
    for positions, concept in sorted(annotated, key=lambda pair: -len(pair[0])):
        if concept is not None:
            marker.claim(positions[0], len(positions), concept, "annotation")
    for term in sorted(dictionary.entries, key=lambda term: -len(term.split())):
        _apply_term(marker, dictionary, term, verdicts.get(term, {}))
    refused = [positions for positions, concept in annotated if concept is None]
    for positions in (*refused, *map(corpus.covering, dictionary.garbage)):
        marker.refuse(positions)
    for first, length, side in guess_mentions(corpus, index, marker.marks, marker.lasts):
        marker.claim(first, length, dictionary.concepts[side], "svm")
    _apply_abbreviations(marker)
    marker.result.mentions.sort(key=lambda mention: mention.span)
    return marker.result


class _Marker:
    """Keeps mentions from overlapping."""

    def __init__(self, corpus: Corpus, concepts: list[int]) -> None:
        self.corpus, self.concepts = corpus, concepts
        self.marks = np.full(len(corpus.words), OPEN, np.int16)
        self.lasts = np.zeros(len(corpus.words), bool)
        self.result = Spread()

    def claim(self, first: int, length: int, concept: int, found_by: str) -> None:
        marks = self.marks[first : first + length]
        if marks.max() <= REFUSED:
            marks[:] = self.concepts.index(concept)
            self.lasts[first + length - 1] = True
            span, term = self.corpus.span(first, length), self.corpus.key(first, length)
            self.result.mentions.append(Mention(span, term, concept, found_by))

    def refuse(self, positions: np.ndarray) -> None:
        self.marks[positions] = self.marks[positions].clip(REFUSED)


def _apply_term(marker: _Marker, dictionary: Dictionary, term: str, verdicts: dict[Span, int | None]) -> None:
    corpus, length = marker.corpus, len(term.split())
    firsts = corpus.find(term)
    places = {first: place for place, first in enumerate(firsts.tolist())}
    judged = {int(corpus.positions(span)[0]): concept for span, concept in verdicts.items()}
    examples = {places[first]: concept for first, concept in judged.items() if first in places}
    # Refusals alone give a tree nothing to part, so they hold only where they were made.
    classes = {concept for concept in examples.values() if concept is not None} or dictionary.entries[term]
    concepts: list[int | None] = [min(classes)] * len(firsts)
    found_by = "dictionary"
    if len(set(examples.values())) > 1:
        rules, concepts = learn_rules(corpus, firsts, length, list(examples), list(examples.values()))
        marker.result.rules[term], found_by = rules, "rule"
    for place, first in enumerate(firsts):
        if (concept := examples.get(place, concepts[place])) is None:
            marker.refuse(np.arange(first, first + length))
        else:
            marker.claim(first, length, concept, found_by)


def _apply_abbreviations(marker: _Marker) -> None:
    """After "acute kidney injury (AKI)", AKI has the same class throughout that document."""
    corpus = marker.corpus
    for position in corpus.abbreviations.tolist():
        if marker.lasts[position - 2]:
            concept = marker.concepts[marker.marks[position - 2]]
            for use in corpus.repeats(position):
                if marker.marks[use] == OPEN:
                    marker.claim(use, 1, concept, "abbreviation")
