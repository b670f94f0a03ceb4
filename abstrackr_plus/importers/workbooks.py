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
_SHARED_TEXT = re.compile(rb"<(?:\w{1,20}:)?si[\s>/]")
_SHARED_USE = re.compile(rb"""t\s{0,9}=\s{0,9}["']s["'](?:[^<>]{0,99}>\s{0,99}<(?:\w{1,9}:)?v>(\d{1,9})<)?""")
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
        if _repeated_text(archive) > MAX_WORKBOOK_BYTES:
            raise UnreadableFile(_TOO_LARGE)


def _repeated_text(archive: zipfile.ZipFile) -> int:
    """A text is stored once however many cells show it, and calamine makes a copy for each."""
    sizes = [0]
    for part in archive.infolist():
        if part.filename.lower().endswith("sharedstrings.xml"):
            for block in _blocks(archive, part):
                rest, *texts = _SHARED_TEXT.split(block)
                sizes[-1] += len(rest)
                sizes += map(len, texts)
    total, longest = 0, max(sizes)
    for part in archive.infolist():
        for block in _blocks(archive, part):
            # A use that is written in an unusual way counts as one of the longest text.
            uses = [int(number or len(sizes)) + 1 for number in _SHARED_USE.findall(block)]
            total += sum(sizes[at] if at < len(sizes) else longest for at in uses)
    return total


def _blocks(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """Each ends at the end of a tag, if there is one in it."""
    held = b""
    with archive.open(part) as content:
        for fresh in iter(partial(content.read, 1024**2), b""):
            end = fresh.rfind(b">") + 1 or len(fresh)
            yield held + fresh[:end]
            held = fresh[end:]


def _cells_spanned(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> int:
    """calamine holds a sheet as a full rectangle, so one far cell in a tiny file could take all memory."""
    rows = columns = 0
    for block in _blocks(archive, part):
        cells = _CELL.findall(block)
        rows = max([rows, *(int(row[:12] or 0) for row in {row for _, row in cells})])
        columns = max([columns, *(_column_number(letters) for letters in {c for c, _ in cells})])
    return rows * columns


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters[:8].upper():
        number = number * 26 + letter - ord("A") + 1
    return number
