"""SVMs on each token's window find the mentions that no dictionary term matches.

One SVM a class finds the word with which a mention ends, and another the words before that belong to it.
DASyR's has an RBF kernel and sees parts of speech. These are linear, so that scoring every token takes
moments, and see each word's random-index vector and spelling instead.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ..svm import fit_svm
from .corpus import Corpus, tally
from .indexing import TermIndex, spell
from .terms import LONGEST_TERM, content_words

# A token's mark is its class's number, or one of these.
OPEN, REFUSED = -2, -1
REACH = 5
COST = 0.1
EXAMPLES_PER_WORD = 4
# Most unmarked tokens are no mention, so a sample of them stands in for refusals.
PRESUMED_REFUSALS = 6000
PRESUMED_WEIGHT = 0.1
THRESHOLD = -0.1
BATCH = 200_000


def guess_mentions(
    corpus: Corpus, index: TermIndex, marks: np.ndarray, lasts: np.ndarray
) -> Iterator[tuple[int, int, int]]:
    """The position, length and class of new mentions. `lasts` flags the tokens that end the known ones."""
    content = content_words(corpus)[corpus.words]
    if not index.keys or not (lasts & content).any():
        return
    svm = _WindowSvm(corpus, index, _examples(corpus, marks, lasts, content), marks)
    unmarked = content & (marks == OPEN)
    # An abbreviation means what it was defined as, however it looks.
    for position in corpus.abbreviations.tolist():
        unmarked[corpus.repeats(position)] = False
    positions = np.flatnonzero(unmarked)
    classes = np.unique(marks[lasts])
    scores = np.array([svm.scores(lasts & (marks == side), positions) for side in classes])
    scores = np.array([(own + _mean_in_document(corpus, positions, own)) / 2 for own in scores])
    inner = np.zeros(len(marks), bool)
    inner[positions] = svm.scores((marks >= 0) & ~lasts, positions) > 0
    guessed = scores.max(axis=0) > THRESHOLD
    for last, side in zip(
        positions[guessed][::-1], classes[scores.argmax(axis=0)][guessed][::-1], strict=True
    ):
        first, last = _widen(corpus, last, inner)
        beside = np.r_[marks[max(first - 1, 0) : last + 2]]
        if side not in beside and (marks[first : last + 1] == OPEN).all():
            yield first, last + 1 - first, side


def _widen(corpus: Corpus, last: int, inner: np.ndarray) -> tuple[int, int]:
    """Takes in the words before that seem to belong, and short pieces joined by a hyphen: "D-", "-8"."""
    start, end = corpus.sentence_bounds[corpus.sentence_at[last] :][:2]

    def is_tag(position: int, hyphen: int) -> bool:
        if not start <= position < end or corpus.key(hyphen, 1) != "-":
            return False
        word = corpus.key(position, 1)
        return corpus.starts[hyphen] == corpus.ends[hyphen - 1] and (word.isdigit() or len(word) == 1)

    first = last
    while last - first < LONGEST_TERM:
        if is_tag(first - 2, first - 1):
            first -= 2
        elif first > start and inner[first - 1]:
            first -= 1
        else:
            break
    return first, last + 2 * is_tag(last + 2, last + 1)


def _mean_in_document(corpus: Corpus, positions: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """A word mostly keeps one sense within a document."""
    pairs = corpus.document_at[positions].astype(np.int64) * len(corpus.vocabulary) + corpus.words[positions]
    _, groups, sizes = np.unique(pairs, return_inverse=True, return_counts=True)
    return (np.bincount(groups, scores) / sizes)[groups]


def _examples(corpus: Corpus, marks: np.ndarray, lasts: np.ndarray, content: np.ndarray) -> np.ndarray:
    """A few marked tokens of each word, lest frequent terms drown the rest, and some unmarked ones."""
    shuffled = np.random.default_rng(0).permutation(np.flatnonzero(content))
    marked = shuffled[marks[shuffled] != OPEN]
    roles = np.column_stack([corpus.words[marked], marks[marked], lasts[marked]])
    kinds = np.unique(roles, axis=0, return_inverse=True)[1].ravel()
    order = np.argsort(kinds, kind="stable")
    rank = np.arange(len(order)) - np.searchsorted(kinds[order], kinds[order])
    return np.r_[
        marked[order[rank < EXAMPLES_PER_WORD]], shuffled[marks[shuffled] == OPEN][:PRESUMED_REFUSALS]
    ]


class _WindowSvm:
    def __init__(self, corpus: Corpus, index: TermIndex, examples: np.ndarray, marks: np.ndarray) -> None:
        self.corpus, self.examples = corpus, examples
        self.rows = index.nearest_rows(corpus.vocabulary)
        self.usage = np.column_stack([index.contexts, index.habits / 2])
        self.spellings = spell([word or "." for word in corpus.vocabulary])
        words = corpus.words[examples]
        usage = self.usage[self.rows[words]] * (self.rows[words] >= 0)[:, None]
        self.blocks = [usage, self.spellings[words], self._windows(examples)]
        self.costs = COST * np.where(marks[examples] == OPEN, PRESUMED_WEIGHT, 1)

    def scores(self, wanted: np.ndarray, positions: np.ndarray) -> np.ndarray:
        """Learns to tell the `wanted` tokens from the others, and scores `positions`."""
        svm = fit_svm(self.blocks, wanted[self.examples], self.costs)
        usage, spelling, window = svm.weights
        by_word = (self.usage @ usage)[self.rows] * (self.rows >= 0) + self.spellings @ spelling
        scores = by_word[self.corpus.words[positions]] + svm.bias
        for at in range(0, len(positions), BATCH):
            scores[at : at + BATCH] += self._windows(positions[at : at + BATCH]) @ window
        return scores

    def _windows(self, positions: np.ndarray) -> sparse.csr_matrix:
        """The two words on each side by place, the rest of the window as a bag, and the token's capitals."""
        corpus, rows = self.corpus, np.arange(len(positions))
        near = [(0.4, [-1]), (0.4, [1]), (0.2, [-2]), (0.2, [2])]
        far = (0.1, [*range(-REACH, -2), *range(3, REACH + 1)])
        following = content_words(corpus)[corpus.neighbours(positions, 1)]
        blocks = [tally(rows, corpus.capitals[positions] + 3 * following, (len(rows), 6)) * 0.4]
        for weight, offsets in (*near, far):
            words = np.concatenate([corpus.neighbours(positions, offset) for offset in offsets])
            blocks.append(
                tally(np.tile(rows, len(offsets)), words, (len(rows), len(corpus.vocabulary))) * weight
            )
        return sparse.hstack(blocks, format="csr")
