"""Rows of separated text, where a stray quote costs at most its own row."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .errors import UnreadableFile
from .limits import MAX_RECORD_CHARACTERS
from .record import Skipped

csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS))

FORMULA_START = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r\n]")
"""Cells that a spreadsheet would run. Writers put an apostrophe before them, and readers take it off."""


class Row(NamedTuple):
    line: int
    cells: list[str]


class _Lines:
    """Feeds the csv module, and remembers the lines of the row under way so that they can be read again."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.fresh = iter(lines)
        self.again: deque[str] = deque()
        self.taken: list[str] = []
        self.size = 0
        self.read_twice = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if self.size > MAX_RECORD_CHARACTERS:
            raise csv.Error
        line = self.again.popleft() if self.again else next(self.fresh)
        self.taken.append(line)
        self.size += len(line) + 1
        return line + "\n"

    def keep_first(self) -> None:
        self.again.extendleft(reversed(self.taken[1:]))
        self.read_twice += self.size - len(self.taken[0])
        del self.taken[1:]
        if self.read_twice > 5 * MAX_RECORD_CHARACTERS:
            raise UnreadableFile("Too many of this table's quotation marks are never closed. Save it again.")


def split_rows(lines: Iterable[str], separator: str, width: int = 0) -> Iterator[Row | Skipped]:
    """`width`, the header's number of cells, is what a row with a stray quote is mended to."""
    feed = _Lines(lines)
    reader = csv.reader(feed, delimiter=separator, strict=True, skipinitialspace=True)
    number = 1
    while True:
        feed.taken, feed.size = [], 0
        try:
            cells = next(reader)
            if len(feed.taken) > 1 and _are_rows(feed.taken, separator, width):
                cells = _fit(feed.taken[0], separator, width)
                feed.keep_first()
        except StopIteration:
            return
        except csv.Error:
            cells = _mend(feed, separator, width)
            if not cells:
                yield Skipped(number, "A quotation mark in this row is never closed.")
        yield Row(number, cells)
        number += len(feed.taken)


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether two stray quotes, rows apart, only look like one cell: each line is a whole row by itself."""
    return width > 1 and all(
        (separator == "\t" or line.partition(separator)[0].isdecimal()) and _fit(line, separator, width)
        for line in lines
        if line
    )


def _mend(feed: _Lines, separator: str, width: int) -> list[str]:
    first = feed.taken[0]
    if not (cells := _fit(first, separator, width)) and len(feed.taken) > 1:
        # A cell of several lines with an undoubled quote in it, unless the last line is a row of its own.
        whole = _fit("\n".join(feed.taken), separator, width)
        if whole and not _fit(feed.taken[-1], separator, width):
            return whole
    feed.keep_first()
    return cells


def _fit(text: str, separator: str, width: int) -> list[str]:
    """Take stray quotes as plain text, in unquoted cells and then in quoted ones, until the row fits."""
    sep = re.escape(separator)
    for inside in ('[^"]++|""', rf'[^"]++|""|"(?! *(?:{sep}|\Z))'):
        cell = rf'(?:\A|{sep})(?: *+"((?:{inside}){{0,2000}}+)" *+(?={sep}|\Z)|([^{sep}]*+))'
        found = re.findall(cell, " " + text)
        cells = [quoted.replace('""', '"') or bare for quoted, bare in found]
        if len(cells) >= width and not (width and "".join(cells[width:]).strip()):
            return cells
    return []
