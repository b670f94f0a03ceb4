"""Documents as arrays of tokens that remember where they stand in the text.

The ranker's tokeniser keeps neither offsets nor punctuation. Rationales, highlights and windows need both.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .passages import TOKEN, fold, sentence_breaks

# Tables in a PDF's text have no full stops, and nobody can judge a term in a page-long sentence.
LONGEST_SENTENCE = 120
# The word that stands beyond either end of a sentence.
EDGE = 0


class Span(NamedTuple):
    """Characters `start` to `end` of the corpus's document number `document`."""

    document: int
    start: int
    end: int


def ranges(firsts: np.ndarray, lengths: np.ndarray | int) -> np.ndarray:
    """`range(first, first + length)` for each first, joined."""
    lengths = np.broadcast_to(lengths, firsts.shape)
    return np.repeat(firsts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


def pack(lines: Iterable[str]) -> np.ndarray:
    """Strings as one array of bytes, which the cache can store."""
    return np.frombuffer("".join(f"{line}\n" for line in lines).encode(), np.uint8)


def unpack(packed: np.ndarray) -> list[str]:
    return packed.tobytes().decode().split("\n")[:-1]


def tally(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_matrix:
    """How often each pair of row and column occurs."""
    return sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


@dataclass(frozen=True)
class Corpus:
    """A position is a token's index in `words`, which runs through all the documents."""

    packed_vocabulary: np.ndarray
    words: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    capitals: np.ndarray  # 0 for none, 1 for a capital first letter alone, 2 for capitals further in.
    sentence_bounds: np.ndarray
    document_bounds: np.ndarray

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Corpus":
        spellings: dict[str, int] = {}
        sentences: list[int] = []
        tables, bounds = [np.empty((0, 3), np.int32)], [0]
        for text in texts:
            tokens = [(spellings.setdefault(m[0], len(spellings)), *m.span()) for m in TOKEN.finditer(text)]
            table = np.array(tokens, np.int32).reshape(-1, 3)
            firsts = [0, *np.searchsorted(table[:, 1], list(sentence_breaks(text))), len(table)]
            for first, last in zip(firsts, firsts[1:], strict=False):
                sentences.extend(range(bounds[-1] + first, bounds[-1] + last, LONGEST_SENTENCE))
            tables.append(table)
            bounds.append(bounds[-1] + len(table))
        spelled, starts, ends = np.concatenate(tables).T.copy()
        ids = {"": EDGE}
        words = np.array([ids.setdefault(fold(token), len(ids)) for token in spellings], np.int32)
        capitals = np.array([2 if s[1:] != s[1:].lower() else s[0].isupper() for s in spellings], np.int8)
        sentence_bounds = np.array([*sentences, bounds[-1]])
        return cls(
            pack(ids), words[spelled], starts, ends, capitals[spelled], sentence_bounds, np.array(bounds)
        )

    def __len__(self) -> int:
        return len(self.document_bounds) - 1

    @cached_property
    def vocabulary(self) -> list[str]:
        return unpack(self.packed_vocabulary)

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.vocabulary)}

    @cached_property
    def has_letters(self) -> np.ndarray:
        """For each word of the vocabulary, whether it is more than a number or a mark."""
        return np.array([any(map(str.isalpha, word)) for word in self.vocabulary])

    @cached_property
    def is_mark(self) -> np.ndarray:
        return np.array([len(word) == 1 and not word.isalnum() for word in self.vocabulary])

    @cached_property
    def sentence_at(self) -> np.ndarray:
        lengths = np.diff(self.sentence_bounds)
        return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)

    @cached_property
    def document_at(self) -> np.ndarray:
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.document_bounds))

    @cached_property
    def _postings(self) -> tuple[np.ndarray, np.ndarray]:
        counts = np.bincount(self.words, minlength=len(self.vocabulary))
        return np.argsort(self.words, kind="stable").astype(np.int32), np.r_[0, np.cumsum(counts)]

    def neighbours(self, positions: np.ndarray, offset: int) -> np.ndarray:
        """The word `offset` tokens from each position, or EDGE where that is outside its sentence."""
        moved = np.clip(positions + offset, 0, max(0, len(self.words) - 1))
        inside = (moved == positions + offset) & (self.sentence_at[moved] == self.sentence_at[positions])
        return np.where(inside, self.words[moved], EDGE)

    def find(self, key: str, within: np.ndarray | None = None) -> np.ndarray:
        """Where the phrase with this `phrase_key` begins, in order, `within` the flagged documents."""
        wanted = [self.word_ids.get(word) for word in key.split()]
        known = [word for word in wanted if word is not None]
        if not known or len(known) < len(wanted):
            return np.empty(0, np.int32)
        order, bounds = self._postings
        rarest = int(np.argmin([bounds[word + 1] - bounds[word] for word in known]))
        positions = order[bounds[known[rarest]] : bounds[known[rarest] + 1]]
        if within is not None:
            positions = positions[within[self.document_at[positions]]]
        for place, word in enumerate(known):
            positions = positions[self.neighbours(positions, place - rarest) == word]
        return positions - rarest

    def covering(self, key: str) -> np.ndarray:
        """The position of every token in every occurrence of a phrase."""
        return ranges(self.find(key), len(key.split()))

    def positions(self, span: Span) -> np.ndarray:
        """The tokens that a span touches."""
        first, last = self.document_bounds[span.document : span.document + 2]
        return np.arange(
            first + np.searchsorted(self.ends[first:last], span.start, side="right"),
            first + np.searchsorted(self.starts[first:last], span.end),
        )

    @cached_property
    def abbreviations(self) -> np.ndarray:
        """The positions of words in capitals that stand alone in brackets."""
        shouted = np.flatnonzero(self.capitals == 2)
        opened = self.neighbours(shouted, -1) == self.word_ids.get("(", -1)
        closed = self.neighbours(shouted, 1) == self.word_ids.get(")", -1)
        return shouted[opened & closed & (self.neighbours(shouted, -2) != EDGE)]

    def repeats(self, position: int) -> np.ndarray:
        """Where its document has this token, capitals and all."""
        first, last = self.document_bounds[self.document_at[position] :][:2]
        same = self.words[first:last] == self.words[position]
        return first + np.flatnonzero(same & (self.capitals[first:last] == self.capitals[position]))

    def span(self, position: int, length: int = 1) -> Span:
        document = int(self.document_at[position])
        return Span(document, int(self.starts[position]), int(self.ends[position + length - 1]))

    def sentence(self, position: int) -> Span:
        first, last = self.sentence_bounds[self.sentence_at[position] :][:2]
        return self.span(first, last - first)

    def wording(self, span: Span) -> str:
        """A span's text in lower case, for showing a phrase without fetching its document."""
        positions = self.positions(span)
        apart = np.r_[False, self.starts[positions[1:]] > self.ends[positions[:-1]]].tolist()
        words = (self.vocabulary[word] for word in self.words[positions])
        return "".join(" " * gap + word for gap, word in zip(apart, words, strict=True))

    def key(self, position: int, length: int) -> str:
        return " ".join(self.vocabulary[word] for word in self.words[position : position + length])
