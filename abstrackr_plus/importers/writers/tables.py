"""CSV and XLSX in which text stays text. Every table that the product hands out is written here."""

import csv
import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any

from ..cleaning import FIELDS
from ..delimited import FORMULA_START
from ..readers.table import separate_authors, separate_keywords
from ..record import Record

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


def write_xlsx(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    """A workbook is a ZIP file, so it is built on disk first. Excel cuts a cell at 32,767 characters."""
    from xlsxwriter import Workbook

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile(dir=folder) as file:
        with Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as workbook:
            sheet = workbook.add_worksheet()
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(header) - 1, 20)
            sheet.set_row(0, None, workbook.add_format({"bold": True}))
            for number, row in enumerate(chain([header], rows)):
                for column, cell in enumerate(row):
                    if cell is not None and cell != "":
                        _write_cell(sheet, number, column, cell)
        file.seek(0)
        yield from iter(partial(file.read, CHUNK_BYTES), b"")


def _write_cell(sheet: Any, row: int, column: int, cell: object) -> None:
    if isinstance(cell, int | float) and abs(cell) < 1e15:
        sheet.write(row, column, cell)
        return
    text = str(cell)
    if text.startswith("'") and FORMULA_START.match(text):  # readers take one apostrophe off
        text = f"'{text}"
    if text.startswith("<r>"):  # XlsxWriter would paste this in as the XML of formatted text
        sheet.write_rich_string(row, column, "<", "r", text[2:32_000])
    else:
        sheet.write_string(row, column, text)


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
