"""The sheets of an XLSX workbook, refused before it is loaded if it would not fit in memory."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from typing import IO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from .delimited import Row
from .errors import UnreadableFile
from .limits import MAX_WORKBOOK_BYTES, MAX_WORKBOOK_CELLS
from .text import Upload

_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d*)["']""")
_DAMAGED = "This workbook is damaged or protected by a password. Save it again, or as CSV."
_TOO_LARGE = "This workbook is too large when unpacked. Save it as CSV, which may be much larger."


def is_workbook(upload: Upload) -> bool:
    if upload.starts_with(b"\xd0\xcf\x11\xe0"):
        raise UnreadableFile("This is an old or password-protected Office file. Save it as XLSX or CSV.")
    if upload.starts_with(b"%PDF"):
        raise UnreadableFile("This is a PDF, not a search export. Export the search as RIS if you can.")
    return upload.starts_with(b"PK\x03\x04")


def read_sheets(file: IO[bytes]) -> list[CalamineSheet]:
    try:
        _check_size(file)
        file.seek(0)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.read()))
        return [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names]
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        OSError,
        EOFError,
        RuntimeError,
        ValueError,
    ) as error:
        raise UnreadableFile(_DAMAGED) from error


def sheet_rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is not None:
        for number, values in enumerate(sheet.iter_rows(), start=1):
            yield Row(number, [_as_text(value) for value in values])


def _as_text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _check_size(file: IO[bytes]) -> None:
    with zipfile.ZipFile(file) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise UnreadableFile(
                "This is a ZIP archive or a document, not an XLSX workbook. "
                "If it holds search exports, unpack it and upload those."
            )
        if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise UnreadableFile(_TOO_LARGE)
        if sum(_cells_spanned(archive, part) for part in archive.infolist()) > MAX_WORKBOOK_CELLS:
            raise UnreadableFile(_TOO_LARGE)


def _cells_spanned(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> int:
    """calamine holds a sheet as a full rectangle, so one far cell in a tiny file could take all memory."""
    rows = columns = 0
    tail = b""
    with archive.open(part) as content:
        for block in iter(partial(content.read, 1024**2), b""):
            cells = _CELL.findall(tail + block)
            rows = max([rows, *(int(row[:12] or 0) for row in {row for _, row in cells})])
            columns = max([columns, *(_column_number(letters) for letters in {c for c, _ in cells})])
            tail = block[-100:]
    return rows * columns


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters[:8].upper():
        number = number * 26 + letter - ord("A") + 1
    return number
