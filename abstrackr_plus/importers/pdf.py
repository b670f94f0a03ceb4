"""A PDF's text. It is read in a process of its own, because a damaged file can crash or stall the reader."""

import resource
import subprocess
import sys
from contextlib import closing

MAX_PDF_BYTES = 200 * 1024**2
MAX_PDF_CHARACTERS = 2_000_000
MAX_PDF_PAGES = 5_000
READER_MEMORY = 2 * 1024**3
READER_SECONDS = 120
PAGE_BREAK = "\n\n"
NEEDS_PASSWORD = 3


class UnreadablePdf(Exception):
    """The message is for the person who uploaded it."""


def looks_like_pdf(opening: bytes) -> bool:
    return b"%PDF-" in opening[:1024]


def read_pages(content: bytes) -> list[str]:
    """The text of each page, in which no line is empty. A scanned page has none."""
    try:
        reader = subprocess.run(
            [sys.executable, "-P", __file__], input=content, capture_output=True, timeout=READER_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise UnreadablePdf("Reading this PDF’s text took too long.") from None
    if reader.returncode == NEEDS_PASSWORD:
        raise UnreadablePdf("This PDF needs a password, so its text cannot be read. Save a copy without one.")
    if reader.returncode:
        raise UnreadablePdf("This PDF is damaged, so its text cannot be read. Download it again.")
    return reader.stdout.decode().split("\0")


def _print_pages() -> None:
    import pypdfium2

    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (READER_MEMORY, READER_MEMORY))
    try:
        document = pypdfium2.PdfDocument(sys.stdin.buffer.read())
    except pypdfium2.PdfiumError as error:
        sys.exit(NEEDS_PASSWORD if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD else 1)
    pages, room = [], MAX_PDF_CHARACTERS
    for number in range(min(len(document), MAX_PDF_PAGES)):
        with closing(document[number]) as page:
            pages.append(_tidy(page.get_textpage().get_text_bounded()[:room]) if room > 0 else "")
        room -= len(pages[-1])
    sys.stdout.buffer.write("\0".join(pages).encode())


def _tidy(text: str) -> str:
    # PDFium marks a hyphen at the end of a line with an unprintable character, so this rejoins the word.
    lines = ("".join(filter(str.isprintable, " ".join(line.split()))) for line in text.splitlines())
    return "\n".join(line for line in lines if line.strip())


if __name__ == "__main__":
    _print_pages()
