"""A linear SVM for a yes/no variable, taught with rationales (after Trivedi et al.'s NLPReViz).

As in the paper, a document's rationales are merged into one pseudo-example. Beyond the paper, a term's column
is stretched by the number of documents whose rationales hold it, which lets the SVM lean on it more cheaply.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.preprocessing import normalize

from ..svm import fit_svm
from ..text import stem_words
from .corpus import Corpus, Span, tally
from .feedback import Answer

COST = 0.1
PAIR_WEIGHT = 0.5
PSEUDO_EXAMPLE_WEIGHT = 3.0
STRETCH = 2.0
# "No" and "not" are often the very evidence.
FUNCTION_WORDS = ENGLISH_STOP_WORDS - {"no", "not", "without", "none", "never"}


class TermCounts:
    """Stems and pairs of stems by token, so that any span of text can be made into an example."""

    def __init__(self, corpus: Corpus, no_evidence: Sequence[str] = ()) -> None:
        self.corpus = corpus
        counted = corpus.has_letters[corpus.words]
        for phrase in no_evidence:
            counted[corpus.covering(phrase)] = False
        stems = np.unique(stem_words(corpus.vocabulary), return_inverse=True)[1]
        singles = np.flatnonzero(counted)
        pairs = singles[:-1][(np.diff(singles) == 1) & (np.diff(corpus.sentence_at[singles]) == 0)]
        pair_codes = (stems[corpus.words[pairs]] + 1) * len(stems) + stems[corpus.words[pairs + 1]]
        positions = np.r_[singles, pairs]
        _, firsts, columns = np.unique(
            np.r_[stems[corpus.words[singles]], pair_codes], return_index=True, return_inverse=True
        )
        # Each term is named after its first occurrence.
        self.first_at, self.lengths = positions[firsts], 1 + (firsts >= len(singles))
        self.by_token = tally(positions, columns, (len(counted), len(firsts)))
        counts = tally(corpus.document_at[positions], columns, (len(corpus), len(firsts)))
        self.holders = counts.getnnz(axis=0)
        self.idf = np.log((1 + len(corpus)) / (1 + self.holders)) + 0.5
        # A term that one document holds says nothing about any other.
        self.idf *= np.where(self.lengths == 2, PAIR_WEIGHT, 1) * (self.holders > 1)
        self.documents = self._weigh(counts)
        self.sentences = tally(
            corpus.sentence_at[positions], columns, (len(corpus.sentence_bounds) - 1, len(firsts))
        )
        self.sentences.data[:] = 1

    def examples(self, groups: Sequence[Sequence[Span]]) -> sparse.csr_matrix:
        """One example for each group of spans."""
        tokens = [np.unique(np.concatenate([self.corpus.positions(s) for s in spans])) for spans in groups]
        rows = np.repeat(np.arange(len(groups)), [len(positions) for positions in tokens])
        chosen = self.by_token[np.concatenate(tokens)]
        return self._weigh(tally(rows, np.arange(len(rows)), (len(groups), len(rows))) @ chosen)

    def _weigh(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        counts.data = (1 + np.log(counts.data)) * self.idf[counts.indices]
        counts.eliminate_zeros()
        return normalize(counts) if counts.nnz else counts


@dataclass(frozen=True)
class Classifier:
    terms: TermCounts
    weights: np.ndarray
    cited: np.ndarray  # Flags the terms that some rationale holds.

    def scores(self) -> np.ndarray:
        """How far each document leans to yes, in standard deviations from the set's mean.

        The SVM's own zero means little, because pseudo-examples lie much further out than documents. Half of
        the score is the strongest sentence's, so that one telling sentence counts in a long PDF too.
        """
        margins = _standardised(self.terms.documents @ self.weights)
        if not self.cited.any():
            return margins
        corpus, pulls = self.terms.corpus, self.terms.sentences @ (self._pull() * self.cited)
        documents = corpus.document_at[corpus.sentence_bounds[:-1]]
        strongest = np.zeros((2, len(corpus)))
        np.maximum.at(strongest[0], documents, pulls)
        np.minimum.at(strongest[1], documents, pulls)
        return (margins + _standardised(strongest.sum(axis=0))) / 2

    def indicators(self, value: bool, limit: int = 12) -> list[Span]:
        """The terms that weigh most towards an answer, each as one of its occurrences."""
        terms, pull = self.terms, self._pull() * (1 if value else -1)
        found = []
        for column in np.argsort(-pull * np.log1p(terms.holders))[: 10 * limit]:
            occurrence = int(terms.first_at[column]), int(terms.lengths[column])
            if pull[column] > 0 and not set(terms.corpus.key(*occurrence).split()) <= FUNCTION_WORDS:
                found.append(terms.corpus.span(*occurrence))
        return found[:limit]

    def supporting_sentences(self, values: Sequence[bool]) -> list[Span | None]:
        """For each document, the sentence that speaks most for its value, if any does."""
        corpus = self.terms.corpus
        pull = self.terms.sentences @ self._pull()
        pull /= np.sqrt(np.diff(corpus.sentence_bounds) + 10)
        bounds = np.searchsorted(corpus.sentence_bounds, corpus.document_bounds)
        sentences: list[Span | None] = []
        for first, last, value in zip(bounds[:-1], bounds[1:], values, strict=True):
            own = pull[first:last] * (1 if value else -1)
            speaks = own.max(initial=0) > 0
            sentences.append(
                corpus.sentence(corpus.sentence_bounds[first + own.argmax()]) if speaks else None
            )
        return sentences

    def highlights(self, limit: int = 20) -> list[list[tuple[int, int, bool]]]:
        """For each document, where its weightiest terms stand and whether each speaks for yes."""
        terms, corpus = self.terms, self.terms.corpus
        pull = self._pull()
        plain = np.array([word in FUNCTION_WORDS for word in corpus.vocabulary])[corpus.words[terms.first_at]]
        pull[plain & (terms.lengths == 1)] = 0
        pull[np.abs(pull) < 0.15 * np.abs(pull).max()] = 0
        found = []
        for first, last in zip(corpus.document_bounds[:-1], corpus.document_bounds[1:], strict=True):
            held = terms.by_token[first:last].tocoo()
            best = np.argsort(-np.abs(pull[held.col]), kind="stable")[:limit]
            found.append(
                [
                    (*corpus.span(first + row, terms.lengths[column])[1:], bool(pull[column] > 0))
                    for row, column in zip(held.row[best], held.col[best], strict=True)
                    if pull[column]
                ]
            )
        return found

    def _pull(self) -> np.ndarray:
        return self.weights * self.terms.idf


def _standardised(scores: np.ndarray) -> np.ndarray:
    return (scores - scores.mean()) / (scores.std() or 1)


def fit(terms: TermCounts, answers: Mapping[int, Answer]) -> Classifier | None:
    """None until there is an answer of each kind, and words to tell them apart by."""
    values = [answer.value for answer in answers.values()]
    if len(set(values)) < 2:
        return None
    examples, importance = terms.documents[list(answers)], np.ones(len(values))
    stretch = np.ones(examples.shape[1])
    if explained := [answer for answer in answers.values() if answer.rationales]:
        pseudo = terms.examples([answer.rationales for answer in explained])
        stretch += STRETCH * np.log1p(pseudo.getnnz(axis=0))
        examples = sparse.vstack([examples, pseudo], format="csr")
        values += [answer.value for answer in explained]
        importance = np.r_[importance, np.full(len(explained), PSEUDO_EXAMPLE_WEIGHT)]
    if not examples.nnz:
        return None
    sides = np.array(values, int)
    importance *= len(answers) / 2 / np.bincount(sides, importance)[sides]
    used = np.unique(examples.indices)
    svm = fit_svm([sparse.csr_array(examples[:, used].multiply(stretch[used]))], sides, COST * importance)
    weights = np.zeros(len(stretch))
    weights[used] = svm.weights[0] * stretch[used]
    return Classifier(terms, weights, stretch > 1)
