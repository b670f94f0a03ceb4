"""The words and phrases of a corpus that could name a concept."""

from dataclasses import dataclass

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from .corpus import Corpus

LONGEST_TERM = 5
MOST_TERMS = 50_000
# The list that scikit-learn ships has some nouns that clinicians use.
STOP_WORDS = ENGLISH_STOP_WORDS - {
    "back",
    "system",
    "serious",
    "side",
    "fire",
    "full",
    "empty",
    "thin",
    "thick",
}


@dataclass(frozen=True)
class Occurrences:
    """Parallel arrays: term number `terms[i]` stands at `firsts[i]` and is `lengths[i]` tokens long."""

    keys: list[str]
    terms: np.ndarray
    firsts: np.ndarray
    lengths: np.ndarray


def content_words(corpus: Corpus) -> np.ndarray:
    """For each word of the vocabulary, whether a term may begin or end with it."""
    return corpus.has_letters & np.array([word not in STOP_WORDS for word in corpus.vocabulary])


def find_terms(corpus: Corpus, documents: int) -> Occurrences:
    """Every content word and every repeated phrase that the first `documents` hold, wherever it occurs."""
    content = content_words(corpus)[corpus.words]
    hyphen = corpus.words == corpus.word_ids.get("-", -1)
    hyphen[1:] &= corpus.starts[1:] == corpus.ends[:-1]
    numeral = np.array([word[:1].isdigit() for word in corpus.vocabulary])[corpus.words]
    # "5-FU" and "interleukin-2" are terms, though a bare number is none.
    opens = content | (numeral & np.roll(hyphen, -1))
    closes = content | (numeral & np.roll(hyphen, 1))
    inner = opens | closes | hyphen | (corpus.words == corpus.word_ids.get("of", -1))
    firsts = np.flatnonzero(opens)
    codes, found, offset = np.zeros(len(firsts), np.int64), [], 0
    for length in range(1, LONGEST_TERM + 1):
        last = corpus.neighbours(firsts, length - 1)
        _, codes, counts = np.unique(codes * len(corpus.vocabulary) + last, False, True, True)
        alive = (last > 0) & (counts[codes] >= min(length, 2))
        firsts, codes = firsts[alive], codes[alive]
        lasts = firsts + length - 1
        whole = closes[lasts] & (content[firsts] | content[lasts])
        found.append(np.stack([codes[whole] + offset, firsts[whole], np.full(whole.sum(), length)]))
        firsts, codes, offset = firsts[inner[lasts]], codes[inner[lasts]], offset + len(counts)
    return _most_frequent(corpus, np.concatenate(found, axis=1), corpus.document_bounds[documents])


def _most_frequent(corpus: Corpus, table: np.ndarray, end: int) -> Occurrences:
    counts = np.bincount(table[0, table[1] < end], minlength=table[0].max(initial=0) + 1)
    kept = np.argsort(-counts, kind="stable")[: min(MOST_TERMS, np.count_nonzero(counts))]
    codes, firsts, lengths = table[:, np.isin(table[0], kept)]
    _, examples, terms = np.unique(codes, return_index=True, return_inverse=True)
    return Occurrences([corpus.key(firsts[at], lengths[at]) for at in examples], terms, firsts, lengths)
