"""Word and word-pair counts, and their TF-IDF, made a few thousand documents at a time to bound memory."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from abstrackr_plus.learning.corpus import BREAK, KEYWORDS, TITLE, Corpus

CHUNK = 4096


def chunks(size: int) -> Iterator[np.ndarray]:
    for start in range(0, max(size, 1), CHUNK):
        yield np.arange(start, min(start + CHUNK, size))


def count_stems(corpus: Corpus, first: int = TITLE, last: int = KEYWORDS) -> sparse.csr_array:
    """Documents by stems, over the fields from `first` to `last`."""
    parts = []
    for rows in chunks(len(corpus)):
        words, owners = corpus.read(rows, first, last)
        real = words != BREAK
        parts.append(tally(owners[real], corpus.stem_of[words[real]], (len(rows), len(corpus.stems))))
    return sparse.vstack(parts, format="csr")


def count_pairs(corpus: Corpus) -> tuple[sparse.csr_array, np.ndarray]:
    """Documents by pairs of adjacent stems, and each column's pair as first * number of stems + second."""
    parts, part_pairs = [], []
    for rows in chunks(len(corpus)):
        words, owners = corpus.read(rows)
        stems = corpus.stem_of[words].astype(np.int64)
        real = (stems[:-1] != BREAK) & (stems[1:] != BREAK)
        found = (stems[:-1] * len(corpus.stems) + stems[1:])[real]
        entries = np.sort(found * CHUNK + owners[:-1][real])
        is_new = np.diff(entries // CHUNK, prepend=-1) != 0
        part_pairs.append(entries[is_new] // CHUNK)
        parts.append(tally(entries % CHUNK, np.cumsum(is_new) - 1, (len(rows), int(is_new.sum()))))
    pairs = np.sort(np.concatenate(part_pairs))
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    for number, (part, own_pairs) in enumerate(zip(parts, part_pairs, strict=True)):
        columns = np.searchsorted(pairs, own_pairs).astype(np.int32)[part.indices]
        parts[number] = sparse.csr_array((part.data, columns, part.indptr), (part.shape[0], len(pairs)))
    return sparse.vstack(parts, format="csr"), pairs


def weigh_pairs(corpus: Corpus) -> tuple[sparse.csr_array, np.ndarray]:
    """The TF-IDF of adjacent stems, and each column's two stems.

    Most pairs occur in one document, and link it to no other. They count towards its length and are dropped.
    """
    counts, pairs = count_pairs(corpus)
    frequency = document_frequency(counts)
    weigh(counts, inverse_frequency(frequency, len(corpus)))
    shared = np.flatnonzero(frequency > 1)
    return counts[:, shared], np.column_stack(np.divmod(pairs[shared], len(corpus.stems))).astype(np.int32)


def tally(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """How often each (row, column) occurs."""
    cells, counts = np.unique(rows.astype(np.int64) << 32 | columns, return_counts=True)
    starts = np.searchsorted(cells, np.arange(shape[0] + 1) << 32).astype(np.int32)
    return sparse.csr_array((counts.astype(np.float32), cells.astype(np.int32), starts), shape)


def document_frequency(counts: sparse.csr_array) -> np.ndarray:
    frequency = np.zeros(counts.shape[1], np.int64)
    np.add.at(frequency, counts.indices, 1)
    return frequency


def inverse_frequency(frequency: np.ndarray, documents: int) -> np.ndarray:
    return (1 + np.log((1 + documents) / (1 + frequency))).astype(np.float32)


def weigh(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    """Turn counts, in place, into (1 + ln count) * idf with rows of unit length."""
    np.log(counts.data, out=counts.data)
    counts.data += 1
    return rescale(counts, idf)


def rescale(matrix: sparse.csr_array, factors: np.ndarray) -> sparse.csr_array:
    """Multiply each column, in place, by its factor, and bring the rows to unit length."""
    for start in range(0, matrix.shape[0], CHUNK):
        bounds = matrix.indptr[start : start + CHUNK + 1]
        cells, sizes = slice(bounds[0], bounds[-1]), np.diff(bounds)
        values = matrix.data[cells] * factors[matrix.indices[cells]]
        filled = sizes > 0
        lengths = np.sqrt(np.add.reduceat(values**2, bounds[:-1][filled] - bounds[0]))
        matrix.data[cells] = values / np.repeat(lengths, sizes[filled])
    return matrix


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """Scale dense rows, in place, to unit length. Rows of zeros stay."""
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-6)[:, None]
    return vectors
