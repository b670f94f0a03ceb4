"""Which term to ask an annotator about next, and in which sentence."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from scipy import linalg

from .annotations import Dictionary
from .corpus import Corpus, Span
from .indexing import TermIndex, spell
from .terms import content_words

SPELLING_WEIGHT = 0.5
HABIT_WEIGHT = 0.3
# Most terms name no concept, so random ones stand in for refusals while there are few.
PRESUMED_REFUSALS = 300
PRESUMED_WEIGHT = 0.04
MOST_EXAMPLES = 1500
ROUND, SECOND_OPINION_TURN, REVISIT_TURN = 6, 2, 5
# How many of its sentences a term is shown in.
LOOKS_IF_REFUSED = 2
LOOKS_IF_AMBIGUOUS = 8
# So many answers pass before a term comes again, unless there is nothing else to ask.
REST = 15


@dataclass(frozen=True)
class Candidate:
    term: str
    span: Span
    concept: int | None  # The class whose terms it resembles. None for another look at a term already judged.


@dataclass(frozen=True)
class Annotator:
    id: int = 0
    documents: np.ndarray | None = None  # Flags those that they may read.
    hidden: Collection[str] = ()  # Terms never to show them.
    reserved: Collection[str] = ()  # New terms that a colleague is about to judge.


def next_candidates(
    corpus: Corpus, index: TermIndex, dictionary: Dictionary, limit: int, annotator: Annotator
) -> list[Candidate]:
    """New terms for each class in turn, and between them a judged term anew or what a colleague judged."""
    if not index.keys or not dictionary.entries:
        return []
    picker = _SentencePicker(corpus, dictionary, annotator)
    judged = dict.fromkeys([*dictionary.entries, *sorted(dictionary.garbage), *picker.seen])
    scores = resemblance(index, dictionary, list(judged))
    taken = {*judged, *annotator.reserved}
    sources = [
        _new_terms(picker, (index.keys[row] for row in np.argsort(-scores[:, column])), concept, taken)
        for column, concept in enumerate(dictionary.concepts)
        if any(concept in concepts for concepts in dictionary.entries.values())
    ]
    resting = {annotation.term for annotation in dictionary.annotations[-REST:]}
    revisits, rest = (
        _revisits(picker, dictionary, terms) for terms in (picker.seen.keys() - resting, resting)
    )
    checks = _second_opinions(dictionary, annotator)
    found: list[Candidate] = []
    # The turn runs on from one call to the next, so every source is served however soon the list is replaced.
    for turn in count(sum(annotation.annotator == annotator.id for annotation in dictionary.annotations)):
        rounds, place = divmod(turn, ROUND)
        preferred = {REVISIT_TURN: revisits, SECOND_OPINION_TURN: checks}.get(place, iter(()))
        candidate = next(
            chain(preferred, sources[(turn - rounds) % len(sources)], revisits, checks, rest), None
        )
        if candidate is None or len(found) == limit:
            break
        found.append(candidate)
    return found


def resemblance(index: TermIndex, dictionary: Dictionary, judged: list[str]) -> np.ndarray:
    """Each term's score for each class: a ridge regression on the judged terms, solved in the dual."""
    if len(judged) > MOST_EXAMPLES:
        judged = [judged[at] for at in np.linspace(0, len(judged) - 1, MOST_EXAMPLES, dtype=int)]
    presumed = np.random.default_rng(0).permutation(len(index.keys))[:PRESUMED_REFUSALS]
    rows = np.r_[index.nearest_rows(judged), presumed]
    accepted = np.array([key in dictionary.entries for key in index.keys], np.float32)
    overlaps = [index.parts @ accepted > 0, index.parts.T @ accepted > 0]
    habits = np.column_stack([index.habits, *overlaps]) * np.float32(HABIT_WEIGHT**0.5)
    known = (rows >= 0)[:, None]
    contexts, own_habits = index.contexts[rows] * known, habits[rows] * known
    spellings = spell([*judged, *(index.keys[row] for row in presumed)])
    kernel = contexts @ contexts.T + own_habits @ own_habits.T + 1
    kernel += SPELLING_WEIGHT * (spellings @ spellings.T).toarray()
    kernel[np.diag_indices(len(rows))] += np.where(np.arange(len(rows)) < len(judged), 1, 1 / PRESUMED_WEIGHT)
    targets = np.zeros((len(rows), len(dictionary.concepts)), np.float32)
    targets[: len(judged)] = [
        [c in dictionary.entries.get(key, ()) for c in dictionary.concepts] for key in judged
    ]
    pull = linalg.cho_solve(linalg.cho_factor(kernel), targets)
    scores = index.contexts @ (contexts.T @ pull) + habits @ (own_habits.T @ pull)
    return scores + SPELLING_WEIGHT * (index.spellings @ (spellings.T @ pull))


class _SentencePicker:
    def __init__(self, corpus: Corpus, dictionary: Dictionary, annotator: Annotator) -> None:
        self.corpus, self.annotator = corpus, annotator
        self.content = content_words(corpus)
        self.phrases = [f" {key} " for key in dictionary.entries if " " in key]
        self.seen: dict[str, set[Span]] = {}
        for annotation in dictionary.annotations:
            self.seen.setdefault(annotation.term, set()).add(annotation.span)

    def pick(self, term: str) -> Span | None:
        """An occurrence that nobody has judged, standing free of other words, and unlike the judged ones."""
        corpus, length = self.corpus, len(term.split())
        seen = [corpus.positions(span)[0] for span in self.seen.get(term, ())]
        firsts = corpus.find(term, self.annotator.documents)
        if not len(firsts) or term in self.annotator.hidden:
            return None
        firsts = np.setdiff1d(firsts, [*seen, *self._inside_longer(term)]).astype(int)
        if not len(firsts):
            return None
        surroundings = self._surroundings(firsts, length)
        cost = self.content[surroundings[:, :2]].sum(axis=1)
        for judged in self._surroundings(np.array(seen, int), length):
            cost += (surroundings == judged) @ [1, 1, 2, 1]
        return corpus.span(firsts[cost.argmin()], length)

    def _inside_longer(self, term: str) -> Collection[int]:
        longer = [
            phrase.strip() for phrase in self.phrases if f" {term} " in phrase and phrase != f" {term} "
        ]
        return [position for phrase in longer for position in self.corpus.covering(phrase).tolist()]

    def _surroundings(self, firsts: np.ndarray, length: int) -> np.ndarray:
        corpus = self.corpus
        before, after = corpus.neighbours(firsts, -1), corpus.neighbours(firsts, length)
        return np.column_stack([before, after, corpus.capitals[firsts], corpus.document_at[firsts]])


def _new_terms(
    picker: _SentencePicker, best: Iterator[str], concept: int, taken: set[str]
) -> Iterator[Candidate]:
    for term in best:
        if term not in taken:
            taken.add(term)
            if span := picker.pick(term):
                yield Candidate(term, span, concept)


def _revisits(picker: _SentencePicker, dictionary: Dictionary, terms: set[str]) -> Iterator[Candidate]:
    """Ambiguous terms, whose rules need examples; then refused ones; then short ones, which often mislead."""
    wanted = []
    verdicts = dictionary.verdicts()
    for term in terms:
        spans = picker.seen[term]
        if dictionary.is_ambiguous(term, verdicts[term].values()):
            urgency, looks = 0, LOOKS_IF_AMBIGUOUS
        elif term not in dictionary.entries:
            urgency, looks = 1, LOOKS_IF_REFUSED
        else:
            urgency, looks = 2, LOOKS_IF_REFUSED
        if len(spans) < looks and term not in dictionary.garbage:
            wanted.append((urgency, len(spans), len(term), term))
    for *_, term in sorted(wanted):
        if span := picker.pick(term):
            yield Candidate(term, span, None)


def _second_opinions(dictionary: Dictionary, annotator: Annotator) -> Iterator[Candidate]:
    """Occurrences that just one colleague has judged, in an order that is blind to what they said."""
    judges = Counter(annotation.span for annotation in dictionary.annotations)
    for annotation in sorted(dictionary.annotations, key=lambda annotation: hash(annotation.span)):
        span = annotation.span
        readable = annotator.documents is None or annotator.documents[span.document]
        alone = judges[span] == 1 and annotation.annotator != annotator.id
        if readable and alone and annotation.term not in annotator.hidden:
            yield Candidate(annotation.term, span, None)
