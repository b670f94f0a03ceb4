"""Everything that the rankers need to know about a review's words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from abstrackr_plus.learning import counting, text
from abstrackr_plus.learning.corpus import TITLE, Corpus, read_corpus
from abstrackr_plus.learning.documents import Document

VERSION = 3  # Raise it with any change to what is built, so that no cache outlives its code.
REMEMBERED_PHRASES = 5000


@dataclass(frozen=True, eq=False)
class Features:
    """Each matrix has a row for each document, in the order given."""

    corpus: Corpus
    counts: sparse.csc_array  # Of stems, by column: the index for BM25 and for phrases.
    idf: np.ndarray  # Of stems.
    stems: sparse.csr_array  # This and the next are TF-IDF with rows of unit length.
    titles: sparse.csr_array
    _matches: dict[str, np.ndarray] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.corpus)

    def vectorise(self, passages: Sequence[str]) -> sparse.csr_array:
        """Any text in the space of `stems`."""
        found = [self.corpus.known_stems(passage) for passage in passages]
        rows = np.repeat(np.arange(len(found)), [len(stems) for stems in found])
        columns = np.array([stem for stems in found for stem in stems], np.int64)
        return counting.weigh(counting.tally(rows, columns, (len(found), len(self.idf))), self.idf)

    def rows_with_stem(self, stem: int) -> np.ndarray:
        return self.counts.indices[self.counts.indptr[stem] : self.counts.indptr[stem + 1]]

    def rows_with(self, phrase: str) -> np.ndarray:
        """The documents that hold a phrase of any length, in any inflection, within one field."""
        rows = self._matches.get(phrase)
        if rows is None:
            if len(self._matches) >= REMEMBERED_PHRASES:
                self._matches.clear()
            rows = self._matches[phrase] = self._match(phrase)
        return rows

    def _match(self, phrase: str) -> np.ndarray:
        wanted = self.corpus.known_stems(phrase)
        if not wanted or len(wanted) < len(text.split(phrase)):
            return np.empty(0, np.int32)
        rows, *others = sorted(map(self.rows_with_stem, set(wanted)), key=len)
        if len(wanted) == 1:
            return rows
        for other in others:
            rows = rows[np.isin(rows, other, kind="table")]
        return np.concatenate([self._in_sequence(rows[part], wanted) for part in counting.chunks(len(rows))])

    def _in_sequence(self, rows: np.ndarray, wanted: list[int]) -> np.ndarray:
        words, owners = self.corpus.read(rows)
        stems = self.corpus.stem_of[words]
        starts = np.flatnonzero(stems == wanted[0])
        for step, stem in enumerate(wanted[1:], 1):
            # Never out of bounds: each document ends in a break, which no stem matches.
            starts = starts[stems[starts + step] == stem]
        return rows[np.unique(owners[starts])]


def build_features(documents: Iterable[Document]) -> Features:
    corpus = read_corpus(documents)
    stems = counting.count_stems(corpus)
    counts = stems.tocsc()
    idf = counting.inverse_frequency(np.diff(counts.indptr), len(corpus))
    return Features(
        corpus=corpus,
        counts=counts,
        idf=idf,
        stems=counting.weigh(stems, idf),
        titles=counting.weigh(counting.count_stems(corpus, TITLE, TITLE), idf),
    )
