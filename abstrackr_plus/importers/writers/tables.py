"""Tables in which text stays text. Every CSV file that the product hands out is written here."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from ..cleaning import FIELDS
from ..delimited import FORMULA_START
from ..readers.table import separate_authors, separate_keywords
from ..record import Record
from .workbook import write_xlsx

CHUNK_BYTES = 64 * 1024
RECORD_HEADER = ("id", *FIELDS[1:])

Rows = Iterable[Sequence[object]]


def write_csv(header: Sequence[str], rows: Rows, *, byte_order_mark: bool = True) -> Iterator[bytes]:
    """Numbers stay numbers and None is an empty cell. Without the mark, Excel garbles accents."""
    buffer = io.StringIO("\ufeff" if byte_order_mark else "", newline="")
    buffer.seek(0, io.SEEK_END)
    writer = csv.writer(buffer)
    for row in chain([header], rows):
        writer.writerow([f"'{c}" if isinstance(c, str) and FORMULA_START.match(c) else c for c in row])
        if buffer.tell() > CHUNK_BYTES:
            yield buffer.getvalue().encode()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode()


def record_cells(record: Record) -> list[object]:
    """In the order of RECORD_HEADER. Callers may add columns of their own around them."""
    cells = {field: getattr(record, field) for field in FIELDS}
    cells["authors"] = join_items(record.authors)
    cells["keywords"] = join_items(record.keywords)
    cells["publication_types"] = "; ".join(record.publication_types)
    return list(cells.values())


def join_items(items: list[str]) -> str:
    """A lone item that might be taken for several, such as "Aged, 80 and over", gets a semicolon too."""
    text = "; ".join(items)
    return text if separate_authors(text) == separate_keywords(text) == text else f"{text};"


def write_records_csv(records: Iterable[Record]) -> Iterator[bytes]:
    return write_csv(RECORD_HEADER, map(record_cells, records), byte_order_mark=False)


def write_records_xlsx(records: Iterable[Record]) -> Iterator[bytes]:
    return write_xlsx(RECORD_HEADER, map(record_cells, records))
