"""From an uploaded file to its text, a block at a time."""

import codecs
import gzip
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import IO, cast

import chardet

from .errors import UnreadableFile
from .limits import MAX_FILE_BYTES, MAX_RECORD_CHARACTERS

Source = str | os.PathLike[str] | IO[bytes]

BLOCK_BYTES = 256 * 1024
SAMPLE_BYTES = 32 * 1024**2
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "gb18030"]
NOT_TEXT = "This is not a text file or a workbook. Export the search again, as RIS if you can."
TOO_LARGE = f"The file is larger than {MAX_FILE_BYTES // 1024**3} GB. Export the search in several parts."

_RETURN = re.compile(r"\r(?:\r?\n)?")


class Upload:
    """A seekable binary file that can be gone through as text, any number of times."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.size = file.seek(0, os.SEEK_END) or file.tell()
        if self.size > MAX_FILE_BYTES:
            raise UnreadableFile(TOO_LARGE)

    def starts_with(self, signature: bytes) -> bool:
        self.file.seek(0)
        return self.file.read(len(signature)) == signature

    def progress(self) -> float:
        return self.file.tell() / max(self.size, 1)

    @cached_property
    def head(self) -> str:
        """Enough of the start to tell the format by."""
        return next(self.blocks(), "")

    def blocks(self) -> Iterator[str]:
        """The text with plain line ends, and without NUL or the byte-order marks that joined files keep."""
        held, encoding = "", self._encoding
        for block in codecs.iterdecode(self._bytes(), encoding, errors="replace"):
            text = held + block
            whole = text.rstrip("\r")
            held = text[len(whole) :][:2]
            if "\r" in whole:
                whole = _RETURN.sub("\n", whole)
            yield whole.replace("\0", "").replace("\ufeff", "")

    def lines(self) -> Iterator[str]:
        """Each line, without its end."""
        last = ""
        for block in self.blocks():
            *whole, last = (last + block).split("\n")
            yield from whole
            if len(last) > MAX_RECORD_CHARACTERS:
                raise UnreadableFile(f"A line is longer than {MAX_RECORD_CHARACTERS:,} characters.")
        if last:
            yield last

    def _bytes(self) -> Iterator[bytes]:
        self.file.seek(0)
        return iter(partial(self.file.read, BLOCK_BYTES), b"")

    @cached_property
    def _encoding(self) -> str:
        self.file.seek(0)
        found = chardet.detect(
            self.file.read(SAMPLE_BYTES), max_bytes=SAMPLE_BYTES, include_encodings=ENCODINGS
        )
        if not found["encoding"]:
            raise UnreadableFile(NOT_TEXT)
        return found["encoding"]


@contextmanager
def open_upload(source: Source) -> Iterator[Upload]:
    """Open a path, or borrow an open binary file. A gzipped file is read as what it holds."""
    with ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            try:
                source = stack.enter_context(Path(source).open("rb"))
            except OSError as error:
                raise UnreadableFile(f"The file cannot be opened: {error.strerror}.") from error
        upload = Upload(source)
        if upload.starts_with(b"\x1f\x8b"):
            source.seek(0)
            upload = _unpacked(stack.enter_context(gzip.GzipFile(fileobj=source, mode="rb")))
        yield upload


def _unpacked(file: gzip.GzipFile) -> Upload:
    try:
        if file.seek(MAX_FILE_BYTES + 1) > MAX_FILE_BYTES:
            raise UnreadableFile(TOO_LARGE)
        return Upload(cast(IO[bytes], file))
    except (OSError, EOFError, zlib.error) as error:
        raise UnreadableFile("The compressed file is damaged. Download it again.") from error
