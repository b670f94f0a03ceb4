"""From an uploaded file to its text, a block at a time."""

import codecs
import gzip
import math
import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import IO, cast

from charset_normalizer import CharsetMatch, from_bytes

from .errors import UnreadableFile
from .limits import MAX_FILE_BYTES, MAX_RECORD_CHARACTERS

Source = str | os.PathLike[str] | IO[bytes]

BLOCK_BYTES = 256 * 1024
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "utf_16_le", "utf_16_be", "gb18030"]
NOT_TEXT = "This is not a text file or a workbook. Export the search again, as RIS if you can."
TOO_LARGE = f"The file is larger than {MAX_FILE_BYTES // 1024**3} GB. Export the search in several parts."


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
                whole = whole.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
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
        # A search's first accent can come after megabytes of plain English, so that is where the sample is.
        start = next(self._bytes(), b"")
        sample = next((block for block in self._bytes() if not block.isascii()), start)
        while len(sample) >= BLOCK_BYTES and sample[-1] > ord(" ") and len(sample) < BLOCK_BYTES + 4096:
            if not (more := self.file.read(2)):  # on to the end of a word, not to cut a character in two
                break
            sample += more
        matches = from_bytes(sample, cp_isolation=ENCODINGS, threshold=math.inf)
        if not matches:
            raise UnreadableFile(NOT_TEXT)
        return min(matches, key=_preference).encoding


def _preference(match: CharsetMatch) -> tuple[bool, float, int]:
    """Valid UTF-8 is UTF-8, however unusual its characters."""
    return "utf_8" not in match.could_be_from_charset, match.chaos, ENCODINGS.index(match.encoding)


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
