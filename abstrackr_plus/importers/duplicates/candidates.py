"""The pairs worth comparing: a bounded number for each record, so that time grows linearly."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import combinations

from ..record import Record
from .titles import title_words
from .traits import first_number, name_words

TITLE_END = 24
# A larger group (every "Editorial", a supplement's DOI) is sorted, and only neighbours are compared.
SMALL_GROUP = 8
NEIGHBOURS = 2


def candidate_pairs(records: Sequence[Record], first_new: int) -> set[tuple[int, int]]:
    """Positions (earlier, later) of records that share a key, the later one being new."""
    titles = ["".join(title_words(record.title)) for record in records]
    authors = ["".join(name_words(record.authors[0])[:1]) if record.authors else "" for record in records]
    pages = [first_number(record.pages) for record in records]
    orders: list[Callable[[int], tuple[str | int, ...]]] = [
        lambda at: (titles[at], authors[at], records[at].year or 0, pages[at], records[at].issue),
        lambda at: (pages[at], first_number(records[at].volume), titles[at], records[at].doi),
    ]
    pairs: set[tuple[int, int]] = set()
    for keys in _keys(records, titles, authors, pages):
        for group in _groups(keys):
            if group[-1] >= first_new:
                pairs.update(pair for pair in _pairs_within(group, orders) if pair[1] >= first_new)
    return pairs


def _keys(
    records: Sequence[Record], titles: list[str], authors: list[str], pages: list[str]
) -> Iterator[list[Hashable]]:
    yield [record.pmid for record in records]
    yield [record.doi.lower() for record in records]
    yield list(titles)
    # A misspelling, a subtitle or a prefix leaves one end of the title as it was.
    yield [title and (title[:TITLE_END], author) for title, author in zip(titles, authors, strict=True)]
    yield [title and (title[-TITLE_END:], author) for title, author in zip(titles, authors, strict=True)]
    yield [page and (page, author) if author else "" for page, author in zip(pages, authors, strict=True)]
    yield [
        page and (page, first_number(record.volume), record.year)
        for page, record in zip(pages, records, strict=True)
    ]


def _groups(keys: list[Hashable]) -> Iterator[list[int]]:
    first_with: dict[Hashable, int] = {}
    later: defaultdict[int, list[int]] = defaultdict(list)
    for position, key in enumerate(keys):
        if key and (first := first_with.setdefault(key, position)) != position:
            later[first].append(position)
    return ([first, *rest] for first, rest in later.items())


def _pairs_within(
    group: list[int], orders: list[Callable[[int], tuple[str | int, ...]]]
) -> Iterator[tuple[int, int]]:
    if len(group) <= SMALL_GROUP:
        yield from combinations(group, 2)
        return
    for order in orders:
        ranked = sorted(group, key=order)
        for distance in range(1, NEIGHBOURS + 1):
            for one, other in zip(ranked, ranked[distance:], strict=False):
                yield min(one, other), max(one, other)
