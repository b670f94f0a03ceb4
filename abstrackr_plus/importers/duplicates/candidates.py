"""The pairs worth comparing: a bounded number for each record, so that time grows linearly."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations
from zlib import crc32

import numpy as np

from ..record import Record
from .titles import title_words
from .traits import first_number, name_words

# Raise it when `match_keys` changes, because callers keep the keys.
KEYS_VERSION = 1
KINDS_OF_KEY = 7
TITLE_END = 24
# A larger group (every "Editorial", a supplement's DOI) is sorted, and only neighbours are compared.
SMALL_GROUP = 8
NEIGHBOURS = 2

Order = Callable[[int], tuple[str | int, ...]]


def match_keys(records: Sequence[Record]) -> np.ndarray:
    """A row of hashes for each record, 0 where it lacks the fields. Records that share one are compared."""
    hashes = (crc32(key.encode(errors="replace")) for record in records for key in _keys(record))
    return np.fromiter(hashes, np.uint32, len(records) * KINDS_OF_KEY).reshape(-1, KINDS_OF_KEY)


def share_a_key(keys: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each row of `keys`, whether it would be compared with any of `others`."""
    shared = np.zeros(len(keys), bool)
    for ours, theirs in zip(keys.T, others.T, strict=True):
        shared |= np.isin(ours, theirs[theirs != 0])
    return shared


def candidate_pairs(records: Sequence[Record], keys: np.ndarray, first_new: int) -> set[tuple[int, int]]:
    """Positions (earlier, later) of records that share a key, the later one being new."""

    @cache
    def by_title(at: int) -> tuple[str | int, ...]:
        record = records[at]
        title, author, page = _landmarks(record)
        return title, author, record.year or 0, page, record.issue, record.source_id

    def by_page(at: int) -> tuple[str | int, ...]:
        record = records[at]
        return first_number(record.pages), first_number(record.volume), by_title(at)[0], record.doi

    pairs: set[tuple[int, int]] = set()
    for group in {group for column in keys.T for group in _groups(column) if group[-1] >= first_new}:
        pairs.update(pair for pair in _pairs_within(group, (by_title, by_page)) if pair[1] >= first_new)
    return pairs


def _landmarks(record: Record) -> tuple[str, str, str]:
    author = "".join(name_words(record.authors[0])[:1]) if record.authors else ""
    return "".join(title_words(record.title)), author, first_number(record.pages)


def _keys(record: Record) -> tuple[str, ...]:
    title, author, page = _landmarks(record)
    return (
        record.pmid,
        record.doi.lower(),
        title,
        # A misspelling, a subtitle or a prefix leaves one end of the title as it was.
        title and f"{title[:TITLE_END]} {author}",
        title and f"{title[-TITLE_END:]} {author}",
        page and author and f"{page} {author}",
        page and f"{page} {first_number(record.volume)} {record.year}",
    )


def _groups(keys: np.ndarray) -> Iterator[tuple[int, ...]]:
    """The positions, ascending, of each key that occurs more than once."""
    order = np.argsort(keys, kind="stable")
    values, starts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    shared = (counts > 1) & (values != 0)
    positions = order.tolist()
    for start, count in zip(starts[shared].tolist(), counts[shared].tolist(), strict=True):
        yield tuple(positions[start : start + count])


def _pairs_within(group: Sequence[int], orders: Sequence[Order]) -> Iterator[tuple[int, int]]:
    if len(group) <= SMALL_GROUP:
        yield from combinations(group, 2)
        return
    for order in orders:
        ranked = sorted(group, key=order)
        for distance in range(1, NEIGHBOURS + 1):
            for one, other in zip(ranked, ranked[distance:], strict=False):
                yield min(one, other), max(one, other)
