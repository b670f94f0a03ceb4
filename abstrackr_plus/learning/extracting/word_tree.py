"""The word tree of Wattenberg and Viégas: the sentences around a phrase, branching word by word."""

from dataclasses import dataclass

import numpy as np

from .corpus import EDGE, Corpus, Span

# Branches shown at each depth. The rest are a drill-down or a search away.
WIDTHS = (8, 3, 2)
LONGEST_RUN = 8


@dataclass(frozen=True)
class Branch:
    """`words` is what the branch adds and `phrase` all from the root to it, each as one occurrence."""

    words: Span
    phrase: Span
    sentences: int
    documents: np.ndarray
    children: list["Branch"]
    hidden: int  # Further children that did not fit.


@dataclass(frozen=True)
class WordTree:
    before: Branch
    after: Branch


def word_tree(
    corpus: Corpus, key: str, within: np.ndarray | None = None, width: int = WIDTHS[0]
) -> WordTree | None:
    """None if none of the documents flagged in `within` holds the phrase."""
    firsts, length = corpus.find(key, within), len(key.split())
    if not len(firsts):
        return None
    root = corpus.span(firsts[0], length)
    before, after = (_branch(corpus, firsts, length, root, step, (width, *WIDTHS[1:])) for step in (-1, 1))
    return WordTree(before, after)


def _branch(
    corpus: Corpus, firsts: np.ndarray, length: int, words: Span, step: int, widths: tuple[int, ...]
) -> Branch:
    turns = _turns(corpus, firsts, length, step)
    choices, counts = np.unique(turns[turns != EDGE], return_counts=True)
    # A lone sentence has been followed far enough.
    room = widths[0] if widths and (len(firsts) > 1 or len(widths) == len(WIDTHS)) else 0
    shown = choices[np.argsort(-counts, kind="stable")[:room]]
    return Branch(
        words,
        phrase=corpus.span(firsts[0], length),
        sentences=len(np.unique(corpus.sentence_at[firsts])),
        documents=np.unique(corpus.document_at[firsts]),
        children=[_child(corpus, firsts[turns == turn], length, step, widths[1:]) for turn in shown],
        hidden=len(choices) - len(shown),
    )


def _turns(corpus: Corpus, firsts: np.ndarray, length: int, step: int) -> np.ndarray:
    """A number for how each occurrence goes on. A mark says nothing alone, so it takes the next word."""
    first, second = (_following(corpus, firsts, length, step * far).astype(np.int64) for far in (1, 2))
    return first + len(corpus.vocabulary) * second * corpus.is_mark[first]


def _child(corpus: Corpus, firsts: np.ndarray, length: int, step: int, widths: tuple[int, ...]) -> Branch:
    """A branch runs on for as long as all its sentences agree."""
    run = 1
    while run < LONGEST_RUN:
        following = _following(corpus, firsts, length, step * (run + 1))
        if following[0] == EDGE or (following != following[0]).any():
            break
        run += 1
    words = corpus.span(firsts[0] + length if step > 0 else firsts[0] - run, run)
    return _branch(corpus, firsts if step > 0 else firsts - run, length + run, words, step, widths)


def _following(corpus: Corpus, firsts: np.ndarray, length: int, distance: int) -> np.ndarray:
    """The word that far after each occurrence of a phrase, or before it if the distance is negative."""
    return corpus.neighbours(firsts + length - 1 if distance > 0 else firsts, distance)
