"""Embase's CSV with a row for each field, which a table reader would take for many short citations."""

import re
from collections.abc import Iterator

from ..cleaning import build_record
from ..delimited import split_rows
from ..record import Record, Skipped
from ..tables import column_key
from ..text import Upload
from .table import columns_named, row_fields

SIGNATURE = re.compile(r'^"?TITLE"?([,;\t]).*+\n\s*+"?(?:ORIGINAL \(NON|AUTHOR NAMES"?\1|SOURCE"?\1)', re.M)


def read(upload: Upload) -> Iterator[Record | Skipped]:
    found = SIGNATURE.search(upload.head)
    start, cells = 0, dict[str, str]()
    for row in split_rows(upload.lines(), found[1] if found else ","):
        if isinstance(row, Skipped):
            yield row
            continue
        name, *values = row.cells or [""]
        if name.strip() == "TITLE":
            if start:
                yield _record(start, cells)
            start, cells = row.line, {}
        cells[column_key(name)] = "; ".join(filter(str.strip, values))
    if start:
        yield _record(start, cells)


def _record(line: int, cells: dict[str, str]) -> Record | Skipped:
    return build_record(line, row_fields(list(cells.values()), columns_named(list(cells))))
