"""Opening an archive that anyone may have made. Nothing in it is ever unpacked under its own name."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any

import orjson

from . import format
from .format import BadArchive
from .tables import archived_tables

CHUNK_BYTES = 2**20
# What the zipfile module raises for broken bytes, an unknown feature, or a seek before the file's start.
ZIP_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    ValueError,
    OverflowError,
    KeyError,
)
DAMAGED = "it is damaged or cut short. Download it again"


class _Bounded:
    """ZipFile reads its whole list of entries in one go, whatever length the file claims for it."""

    def __init__(self, file: IO[bytes], size: int) -> None:
        self.file, self.size, self.tell, self.seekable = file, size, file.tell, file.seekable

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if not 0 <= offset + (0, self.tell(), self.size)[whence] <= self.size:
            raise zipfile.BadZipFile
        return self.file.seek(offset, whence)

    def read(self, size: int = -1) -> bytes:
        if size > format.LONGEST_LINE:
            raise BadArchive("it has too many entries")
        return self.file.read(size)


class Archive:
    """Making one runs every check that needs no unpacking."""

    def __init__(self, file: IO[bytes], size: int) -> None:
        with _as_refusal("it is not a ZIP file, or was cut short. Choose the file as it was exported"):
            self.zip = zipfile.ZipFile(_Bounded(file, size))
        entries = self.zip.infolist()
        _check_entries(entries, size)
        self.total_bytes, self.bytes_read = sum(entry.file_size for entry in entries), 0
        self.checksums = self._manifest()["sha256"]
        if not isinstance(self.checksums, dict):
            raise BadArchive(DAMAGED)
        if differing := sorted({*self.checksums, format.MANIFEST} ^ set(self.zip.namelist())):
            raise BadArchive(f"{_quoted(differing[0])} has been added to it or taken out")
        known = {format.table_entry(table.name) for table in archived_tables()}
        if unknown := [name for name in self.checksums if name.startswith("tables/") and name not in known]:
            raise BadArchive(f"this site does not know {_quoted(unknown[0])}. It may need upgrading")

    def rows(self, name: str) -> Iterator[tuple[dict[str, Any], int]]:
        """Each row with its length in bytes. A table that did not exist at the export has none."""
        if name not in self.checksums:
            return
        for number, line in enumerate(self._checked(name, by_line=True), 1):
            if number > format.MOST_ROWS or len(line) > format.LONGEST_LINE:
                raise BadArchive(f"{name} has too many rows, or too long a row")
            yield _parsed(line, f"line {number:,} of {name}"), len(line)

    def chunks(self, name: str) -> Iterator[bytes]:
        return self._checked(name, by_line=False)

    def _checked(self, name: str, *, by_line: bool) -> Iterator[bytes]:
        digest = hashlib.sha256()
        with _as_refusal(DAMAGED), self.zip.open(name) as entry:
            buffered = io.BufferedReader(entry, CHUNK_BYTES)  # type: ignore[type-var]
            read = (
                partial(buffered.readline, format.LONGEST_LINE + 1)
                if by_line
                else partial(entry.read, CHUNK_BYTES)
            )
            for piece in iter(read, b""):
                digest.update(piece)
                self.bytes_read += len(piece)
                yield piece
        if digest.hexdigest() != self.checksums[name]:
            raise BadArchive(f"{name} has changed since the export")

    def _manifest(self) -> dict[str, Any]:
        with _as_refusal(DAMAGED), self.zip.open(format.MANIFEST) as entry:
            manifest = _parsed(entry.read(format.LONGEST_LINE), format.MANIFEST)
        if manifest.get("format") != format.FORMAT:
            raise BadArchive("it was not exported by Abstrackr Plus")
        if manifest.get("version") != format.VERSION:
            raise BadArchive(
                f"this site reads only version {format.VERSION} of the format. It may need upgrading"
            )
        return {"sha256": None, **manifest}


def _check_entries(entries: list[zipfile.ZipInfo], size: int) -> None:
    names = {entry.orig_filename for entry in entries}
    if format.MANIFEST not in names:
        raise BadArchive("it has no manifest.json, so it is not a review’s archive as it was exported")
    if len(entries) > format.MOST_ENTRIES:
        raise BadArchive("it has too many entries")
    if len(names) < len(entries):
        raise BadArchive("two of its entries have the same name")
    for entry in entries:
        if not format.ENTRY_NAME.fullmatch(entry.orig_filename):
            raise BadArchive(f"the path {_quoted(entry.orig_filename)} does not belong in it")
        # The other methods unpack without a bound on each read.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or entry.flag_bits & 1:
            raise BadArchive("it is encrypted, or packed by a method other than deflate")
    # zipfile never returns more of an entry than its stated size.
    allowed = min(format.MOST_BYTES, max(format.ALWAYS_ALLOWED_BYTES, format.MOST_EXPANSION * size))
    if sum(entry.file_size for entry in entries) > allowed:
        raise BadArchive("it would unpack to a far larger size than a review does")


def _parsed(text: bytes, where: str) -> dict[str, Any]:
    try:
        row = orjson.loads(text)
    except orjson.JSONDecodeError:
        raise BadArchive(f"{where} is damaged") from None
    if not isinstance(row, dict) or (rb"\u0000" in text and rb"\u0000" in text.replace(rb"\\", b"")):
        raise BadArchive(f"{where} is damaged")
    return row


def _quoted(name: str) -> str:
    return f"“{''.join(filter(str.isprintable, name[:80]))}”"


@contextmanager
def _as_refusal(fault: str) -> Iterator[None]:
    try:
        yield
    except ZIP_FAULTS:
        raise BadArchive(fault) from None
