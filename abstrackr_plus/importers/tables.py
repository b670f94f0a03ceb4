"""Any table as people save it: CSV with any separator or XLSX, with title rows and empty rows."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import NamedTuple

from .delimited import FORMULA_START, Row, split_rows
from .errors import UnreadableFile
from .limits import MAX_COLUMNS
from .record import Skipped
from .text import Source, Upload, open_upload
from .workbooks import is_workbook, read_sheets, sheet_rows

SEPARATORS = {",": "CSV", "\t": "TSV", ";": "CSV", "|": "CSV"}
_SAMPLE_ROWS = 60
_FENCE = "```"  # around a table that was pasted from a chat
_LONGEST_HEADER = 120
_VALUE = re.compile(r"\s*(?:\d+|10\.\d+/\S+)\s*")


@dataclass
class Table:
    format: str
    columns: list[str]
    rows: Iterator[Row | Skipped]
    """The rows below the header that hold anything, trimmed, and as wide as `columns`."""
    regular: bool
    """Whether the first rows are mostly as wide as the header, as prose with commas in it is not."""
    progress: Callable[[], float]

    def position(self, name: str) -> int:
        keys = [column_key(column) for column in self.columns]
        if name in self.columns:
            return self.columns.index(name)
        if column_key(name) in keys:
            return keys.index(column_key(name))
        found = ", ".join(column[:40] for column in self.columns[:30])
        raise UnreadableFile(f"The table has no column named “{name}”. Its columns are: {found}.")


class _Header(NamedTuple):
    known: int
    regularity: float
    row: Row

    def merit(self) -> tuple[int, bool, int]:
        return self.known, self.regularity >= 0.8, len(self.row.cells)


def column_key(name: str) -> str:
    """What is left of a header without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def read_columns(source: Source, names: Sequence[str]) -> Iterator[Row]:
    """Just the named columns of every row, in the order asked for. A damaged row refuses the file."""
    with open_upload(source) as upload:
        table = read_table(upload, names)
        positions = [table.position(name) for name in names]
        for row in table.rows:
            if isinstance(row, Skipped):
                raise UnreadableFile(str(row))
            yield Row(row.line, [row.cells[position] for position in positions])


def read_table(upload: Upload, expected: Iterable[str]) -> Table:
    """The separator, sheet and header row are those that show the most of the `expected` column names."""
    keys = {column_key(name) for name in expected}
    if is_workbook(upload):
        return _read_workbook(upload, keys)
    head = upload.head.split("\n")
    headers = {separator: _find_header(split_rows(head, separator), keys) for separator in SEPARATORS}
    separator = max(headers, key=lambda separator: headers[separator].merit())
    header = headers[separator]
    rows = split_rows(upload.lines(), separator, len(header.row.cells))
    return _table(SEPARATORS[separator], header, rows, upload.progress)


def _read_workbook(upload: Upload, keys: Collection[str]) -> Table:
    sheets = [(sheet, _find_header(sheet_rows(sheet), keys)) for sheet in read_sheets(upload.file)]
    if not sheets:
        raise UnreadableFile("The file is empty.")
    chosen, header = max(sheets, key=lambda pair: pair[1].merit())
    unread = [
        Skipped(
            other.row.line, f"Only the sheet “{chosen.name}” was read. Save “{sheet.name}” as its own file."
        )
        for sheet, other in sheets
        if sheet is not chosen and other.known >= min(2, max(header.known, 1))
    ]
    reached = 0

    def rows() -> Iterator[Row]:
        nonlocal reached
        for row in sheet_rows(chosen):
            reached = row.line
            yield row

    table = _table("XLSX", header, rows(), lambda: min(1.0, reached / max(chosen.height, 1)))
    table.rows = chain(table.rows, unread)
    return table


def _find_header(rows: Iterable[Row | Skipped], keys: Collection[str]) -> _Header:
    filled = (row for row in rows if isinstance(row, Row) and any(map(str.strip, row.cells)))
    sample = [Row(row.line, row.cells[: MAX_COLUMNS + 1]) for row in islice(filled, _SAMPLE_ROWS)]
    if not sample:
        return _Header(0, 0, Row(0, []))
    known = [sum(column_key(cell) in keys for cell in set(row.cells) if len(cell) < 200) for row in sample]
    if max(known):
        at = known.index(max(known))
    else:
        counts = [sum(bool(cell.strip()) for cell in row.cells) for row in sample]
        usual = Counter(counts).most_common(1)[0][0]
        at = next(index for index, count in enumerate(counts) if count >= usual)
    width = len(sample[at].cells)
    fitting = [len(row.cells) >= width and not any(row.cells[width:]) for row in sample[at + 1 :]]
    header = sample[at]
    if not max(known) and any(len(cell) > _LONGEST_HEADER or _VALUE.fullmatch(cell) for cell in header.cells):
        header = Row(header.line - 1, [""] * width)  # there is none, and this row must not be lost as one
    return _Header(max(known), sum(fitting) / max(len(fitting), 1), header)


def _table(
    format: str, header: _Header, rows: Iterable[Row | Skipped], progress: Callable[[], float]
) -> Table:
    if not header.row.cells:
        raise UnreadableFile("The file is empty.")
    if len(header.row.cells) > MAX_COLUMNS:
        raise UnreadableFile(f"The table has more than {MAX_COLUMNS:,} columns.")
    columns: dict[str, None] = {}
    for number, cell in enumerate(header.row.cells, start=1):
        name = " ".join(cell.split()) or f"Column {number}"
        while name in columns:
            name = f"{name} ({number})"
        columns[name] = None
    return Table(format, list(columns), _body(rows, header.row), header.regularity >= 0.8, progress)


def _body(rows: Iterable[Row | Skipped], header: Row) -> Iterator[Row | Skipped]:
    names = [cell.strip() for cell in header.cells]
    width = len(names)
    for row in rows:
        if row.line <= header.line:
            continue
        if isinstance(row, Skipped):
            yield row
            continue
        cells = list(map(str.strip, row.cells))
        if any(cells[width:]):
            yield Skipped(row.line, f"It has {len(cells)} cells, and the header has {width}.")
        # Joined files repeat the header.
        elif any(cells) and cells != names and not cells[0].startswith(_FENCE):
            cells = [c[1:] if c[:1] == "'" and FORMULA_START.match(c, 1) else c for c in cells[:width]]
            yield Row(row.line, cells + [""] * (width - len(cells)))
