"""Which words are worth showing to a person, and where a search's words stand in a text."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache
from typing import TypedDict

import numpy as np

from abstrackr_plus.learning import text
from abstrackr_plus.learning.corpus import Corpus

# Stock lists also hold words that matter in medicine, such as "back", "system" and "side".
FUNCTION_STEMS = frozenset(
    text.stems(
        """a about above after again against all also among an and any are as at be because been before being
        below between both but by can could did do does during each either for from further had has have
        here how however if in into is it its may might more most must no nor not of on only or other our
        over per same shall should since so some such than that the their them then there these they this
        those through thus to too under until upon us versus very via vs was we were what when where whether
        which while who whom whose why will with within without would"""
    )
)
SNIPPET_WORDS, LEAD_WORDS = 42, 8
_UNSPACED = r"\u0e01-\u0e4e\u3041-\u30fa\u3400-\u9fff"  # Thai, Japanese and Chinese: a word a character.
_WORD = re.compile(rf"((?:[^\W_{_UNSPACED}]+|[\u0300-\u036f\u00ad])+|[{_UNSPACED}])")


class Span(TypedDict):
    text: str
    match: bool


def is_telling(stem: str) -> bool:
    return len(stem) > 1 and not stem.isdigit() and stem not in FUNCTION_STEMS


def heaviest(corpus: Corpus, weights: np.ndarray, count: int) -> list[int]:
    """The telling stems with the most weight above 0, heaviest first."""
    positive = np.flatnonzero(weights > 0)
    found: list[int] = []
    for stem in positive[np.argsort(-weights[positive], kind="stable")]:
        if len(found) == count:
            break
        if is_telling(corpus.stems[stem]):
            found.append(int(stem))
    return found


class Highlighter:
    """Marks some stems, and some runs of stems as wholes."""

    def __init__(self, stems: Iterable[str], phrases: Iterable[list[str]] = ()) -> None:
        self.stems, self.phrases = set(stems), list(phrases)

    def whole(self, passage: str) -> list[Span]:
        pieces = _WORD.split(passage)
        return _spans(pieces, self._matches(pieces[1::2]))

    def snippet(self, passage: str) -> list[Span]:
        """The stretch with the most matches."""
        pieces = _WORD.split(passage)
        matches = self._matches(pieces[1::2])
        reach = SNIPPET_WORDS - LEAD_WORDS
        best = max(
            matches, key=lambda at: bisect_left(matches, at + reach) - bisect_left(matches, at), default=0
        )
        first = max(min(best - LEAD_WORDS, len(pieces) // 2 - SNIPPET_WORDS), 0)
        kept = pieces[2 * first : 2 * (first + SNIPPET_WORDS) + 1]
        if first:
            kept[0] = "… "
        if first + SNIPPET_WORDS < len(pieces) // 2:
            kept[-1] = " …"
        return _spans(kept, [at - first for at in matches if first <= at < first + SNIPPET_WORDS])

    def _matches(self, words: list[str]) -> list[int]:
        stems = list(map(_stem, words))
        found = {at for at, stem in enumerate(stems) if stem in self.stems}
        for phrase in self.phrases:
            if phrase[0] in stems:
                for at, stem in enumerate(stems):
                    if stem == phrase[0] and stems[at : at + len(phrase)] == phrase:
                        found.update(range(at, at + len(phrase)))
        return sorted(found)


@lru_cache(maxsize=2**16)
def _stem(word: str) -> str:
    return " ".join(text.stems(word))


def _spans(pieces: list[str], matches: list[int]) -> list[Span]:
    """`pieces` alternate between what parts the words and the words themselves."""
    spans, start = [], 0
    for at in matches:
        spans += [Span(text="".join(pieces[start : 2 * at + 1]), match=False)]
        spans += [Span(text=pieces[2 * at + 1], match=True)]
        start = 2 * at + 2
    return [span for span in [*spans, Span(text="".join(pieces[start:]), match=False)] if span["text"]]
