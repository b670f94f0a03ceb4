"""Positional random indexing (Sahlgren, Holst and Kanerva), with PPMI weights and phrases as terms.

Each word has a sparse random vector, permuted by its offset from the term. A term's vector is the weighted
sum over the words around it, so terms that fill the same slot in sentences point the same way. Spelling and
habits of use stand beside it, because most terms of a small corpus are too rare for their contexts to tell.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher
from sklearn.preprocessing import normalize

from .corpus import Corpus, pack, tally, unpack
from .terms import Occurrences, content_words, find_terms

DIMENSIONS = 512
SPIKES = 8
OFFSET_WEIGHTS = {-2: 0.7, -1: 1.0, 1: 1.0, 2: 0.7}
# A term seen this often gets half the trust of a very frequent one.
HALF_TRUST = 4
SPELLING_COLUMNS = 2**17


@dataclass(frozen=True)
class TermIndex:
    """One row a term."""

    packed_keys: np.ndarray
    contexts: np.ndarray
    habits: np.ndarray
    spellings: sparse.csr_matrix
    parts: sparse.csr_matrix  # Row i marks the shorter terms with which term i begins or ends.

    @classmethod
    def of(cls, corpus: Corpus, documents: int | None = None) -> "TermIndex":
        """Indexes the terms of the first `documents`. The others only lend their contexts."""
        found = find_terms(corpus, len(corpus) if documents is None else documents)
        if not found.keys:
            nothing = np.empty((0, 0), np.float32)
            return cls(pack([]), nothing, nothing, sparse.csr_matrix(nothing), sparse.csr_matrix(nothing))
        counts = np.bincount(found.terms)
        around = {
            offset: corpus.neighbours(found.firsts + (found.lengths - 1) * (offset > 0), offset)
            for offset in OFFSET_WEIGHTS
        }
        contexts = _random_index(found.terms, around, len(corpus.vocabulary))
        contexts *= np.sqrt(counts / (counts + HALF_TRUST))[:, None]
        habits = _habits(corpus, found, around[-1], around[1])
        return cls(pack(found.keys), contexts, habits, spell(found.keys), _parts(found.keys))

    @cached_property
    def keys(self) -> list[str]:
        return unpack(self.packed_keys)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.keys)}

    def nearest_rows(self, keys: Sequence[str]) -> np.ndarray:
        """Each term's row, or else the row of the longest ending that has one, or else -1."""
        endings = ([key.split(" ", cut)[-1] for cut in range(key.count(" ") + 1)] for key in keys)
        return np.array([next((self.rows[e] for e in own if e in self.rows), -1) for own in endings], int)


def spell(keys: Sequence[str]) -> sparse.csr_matrix:
    """A term's words, and the endings and fragments of its last one: "-azepam", "-itis", "... failure"."""

    def pieces(key: str) -> set[str]:
        words = key.split()
        head = f"<{words[-1]}>"
        endings = (head[-size:] for size in (4, 5, 6))
        fragments = (head[at : at + 4] for at in range(len(head) - 4))
        return {head, f"first {words[0]}", *endings, *fragments, *(f"word {word}" for word in words)}

    hasher = FeatureHasher(SPELLING_COLUMNS, input_type="string", dtype=np.float32, alternate_sign=False)
    return normalize(hasher.transform(map(pieces, keys)))


def _random_index(terms: np.ndarray, around: dict[int, np.ndarray], words: int) -> np.ndarray:
    random = np.random.default_rng(0)
    counts = np.bincount(terms)
    spikes = np.repeat(np.arange(words), SPIKES), random.integers(DIMENSIONS, size=words * SPIKES)
    signs = random.choice(np.array([-1, 1], np.float32), words * SPIKES)
    elemental = sparse.csr_matrix((signs, spikes), shape=(words, DIMENSIONS))
    vectors = np.zeros((len(counts), DIMENSIONS), np.float32)
    for offset, neighbours in around.items():
        pairs = tally(terms, neighbours, (len(counts), words)).tocoo()
        chance = np.bincount(neighbours, minlength=words) ** 0.75
        information = np.log(pairs.data / counts[pairs.row] / (chance / chance.sum())[pairs.col])
        # A neighbour that hardly any other term shares would only add noise.
        shared = np.bincount(pairs.col)[pairs.col] > min(2, len(counts) // 1000)
        weights = information.clip(0) * np.sqrt(np.log1p(pairs.data)) * shared * OFFSET_WEIGHTS[offset]
        pairs.data = weights.astype(np.float32)
        vectors += (pairs.tocsr() @ elemental[:, random.permutation(DIMENSIONS)]).toarray()
    return normalize(vectors, copy=False)


def _habits(corpus: Corpus, found: Occurrences, before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Signs that a term is a whole name, and not a piece of one or a word of all work."""
    counts, content = np.bincount(found.terms), content_words(corpus)
    documents = corpus.document_at[found.firsts]
    holders = tally(found.terms, documents, (len(counts), len(corpus))).getnnz(axis=1)
    hyphen = corpus.word_ids.get("-", -1)

    def share(occurrences: np.ndarray) -> np.ndarray:
        return np.bincount(found.terms, occurrences) / counts

    def attachment(neighbours: np.ndarray) -> np.ndarray:
        pairs = tally(found.terms, neighbours, (len(counts), len(content))).multiply(content)
        return pairs.max(axis=1).toarray().ravel() / counts * (counts > 1)

    in_title = corpus.sentence_at[found.firsts] == corpus.sentence_at[corpus.document_bounds[documents]]
    flags = [content[before], content[after], before == hyphen, after == hyphen]
    flags += [found.lengths > 1, found.lengths > 2, corpus.capitals[found.firsts] == 2]
    columns = [*map(share, flags), attachment(before), attachment(after), share(in_title) > 0]
    columns += [share(~content[before] & ~content[after] & (before != hyphen)) > 0]
    columns += [np.log(counts / holders) / 2, np.log(holders) / 4, 1 / counts]
    return np.column_stack(columns).astype(np.float32)


def _parts(keys: list[str]) -> sparse.csr_matrix:
    rows = {key: row for row, key in enumerate(keys)}
    pairs = [
        (row, rows[part])
        for key, row in rows.items()
        for cut in range(1, key.count(" ") + 1)
        for part in (key.split(" ", cut)[-1], key.rsplit(" ", cut)[0])
        if part in rows
    ]
    wholes, parts = np.array(pairs, int).reshape(-1, 2).T
    return tally(wholes, parts, (len(keys), len(keys)))
