"""A review's text as one stream of word numbers, from which every feature and phrase match is derived."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from abstrackr_plus.learning import text
from abstrackr_plus.learning.documents import Document

BREAK = 0  # The word and the stem that end each field and keyword, so that no phrase spans two.
TITLE, ABSTRACT, KEYWORDS = range(3)


@dataclass(frozen=True, eq=False)
class Corpus:
    tokens: np.ndarray  # Word numbers, document after document.
    bounds: np.ndarray  # For each document, where its title, abstract and keywords start, and where it ends.
    stem_of: np.ndarray  # Word number to stem number.
    commonest_word: np.ndarray  # Stem number to word number.
    word_list: np.ndarray  # UTF-8, one word a line.
    stem_list: np.ndarray

    def __len__(self) -> int:
        return len(self.bounds)

    @cached_property
    def words(self) -> list[str]:
        return self.word_list.tobytes().decode().split("\n")

    @cached_property
    def stems(self) -> list[str]:
        return self.stem_list.tobytes().decode().split("\n")

    @cached_property
    def stem_numbers(self) -> dict[str, int]:
        return {stem: number for number, stem in enumerate(self.stems)}

    @cached_property
    def lengths(self) -> np.ndarray:
        return self.bounds[:, -1] - self.bounds[:, TITLE]

    @cached_property
    def lacks_abstract(self) -> np.ndarray:
        return self.bounds[:, KEYWORDS] - self.bounds[:, ABSTRACT] == 1  # Only its break.

    def spelling(self, stem: int) -> str:
        """The commonest word with this stem."""
        return self.words[self.commonest_word[stem]]

    def known_stems(self, passage: str) -> list[int]:
        """The numbers of those stems of a passage that occur in the corpus."""
        return [self.stem_numbers[stem] for stem in text.stems(passage) if stem in self.stem_numbers]

    def read(
        self, rows: np.ndarray, first: int = TITLE, last: int = KEYWORDS
    ) -> tuple[np.ndarray, np.ndarray]:
        """The words of some documents' fields, and for each word the position of its document in `rows`."""
        starts = self.bounds[rows, first]
        lengths = self.bounds[rows, last + 1] - starts
        positions = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
        return self.tokens[positions], np.repeat(np.arange(len(rows), dtype=np.int32), lengths)


def read_corpus(documents: Iterable[Document]) -> Corpus:
    numbers: dict[bytes, int] = defaultdict(count(1).__next__, {b"": BREAK})
    tokens, bounds = array("i"), array("q")
    for document in documents:
        for passages in ([document.title], [document.abstract], document.keywords):
            bounds.append(len(tokens))
            for passage in passages:
                tokens.fromlist([*map(numbers.__getitem__, text.split(passage)), BREAK])
        bounds.append(len(tokens))
    words = [word.decode() for word in numbers]
    stem_numbers: dict[str, int] = defaultdict(count().__next__)
    stem_of = np.array([stem_numbers[stem] for stem in text.stem_words(words)], np.int32)
    stream, uses = np.frombuffer(tokens, np.int32), np.zeros(len(words), np.int64)
    np.add.at(uses, stream, 1)
    by_use = np.argsort(-uses, kind="stable")
    return Corpus(
        tokens=stream,
        commonest_word=by_use[np.unique(stem_of[by_use], return_index=True)[1]],
        bounds=np.frombuffer(bounds, np.int64).reshape(-1, 4),
        stem_of=stem_of,
        word_list=_pack(words),
        stem_list=_pack(stem_numbers),
    )


def _pack(lines: Iterable[str]) -> np.ndarray:
    return np.frombuffer("\n".join(lines).encode(), np.uint8)
