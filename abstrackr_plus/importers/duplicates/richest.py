"""The best of each field among the copies of one publication."""

from collections.abc import Callable, Sequence
from typing import Any

from ..record import Record
from .titles import title_words
from .traits import page_range

FIRST_GIVEN = ("year", "issue", "doi", "pmid", "language", "url")
LONGEST = ("abstract", "authors", "journal")
POOLED = ("keywords", "publication_types")
# Embase can give "1)" for a volume, and a spreadsheet turns pages into a date.
WELL_FORMED: dict[str, Callable[[str], bool]] = {
    "volume": str.isdecimal,
    "pages": lambda pages: page_range(pages) is not None,
}
MERGED_FIELDS = ("title", *WELL_FORMED, *FIRST_GIVEN, *LONGEST, *POOLED)


def richest_fields(copies: Sequence[Record]) -> dict[str, Any]:
    """The fields in which the first copy gains from the others, with their new values."""

    def values(name: str) -> list[Any]:
        return [value for copy in copies if (value := getattr(copy, name))]

    best = {name: given[0] for name in FIRST_GIVEN if (given := values(name))}
    best |= {name: max(given, key=len) for name in LONGEST if (given := values(name))}
    best |= {name: max(given, key=key) for name, key in WELL_FORMED.items() if (given := values(name))}
    best |= {name: _pooled(given) for name in POOLED if (given := values(name))}
    if titles := values("title"):
        best["title"] = _whole_title(titles)
    return {name: value for name, value in best.items() if value != getattr(copies[0], name)}


def missing_fields(record: Record, copy: Record) -> dict[str, Any]:
    """What the record gains from a copy without anything that it has being replaced."""
    gains = richest_fields([record, copy])
    return {name: value for name, value in gains.items() if name in POOLED or not getattr(record, name)}


def _pooled(lists: list[list[str]]) -> list[str]:
    spellings: dict[str, str] = {}
    for entries in lists:
        for entry in entries:
            spellings.setdefault(entry.casefold(), entry)
    return list(spellings.values())


def _whole_title(titles: list[str]) -> str:
    """A subtitle is a gain; a database's "[Review] [53 refs]" is not."""
    return max(titles, key=lambda title: len(title_words(title)))
