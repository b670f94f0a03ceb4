"""The diagram's type. The PDF embeds Roboto, and the SVG asks for Arial, so lines are measured for both."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import Any

SIZE = 9
REGULAR, BOLD = "Roboto", "RobotoBold"
# For Chinese, as in the names of its databases. Every PDF viewer supplies this font itself.
CHINESE = "STSong-Light"


@cache
def metrics() -> Any:
    """ReportLab's font registry with our fonts in it. Loaded late, to keep every process quick to start."""
    from font_roboto import font_files
    from reportlab.pdfbase import cidfonts, pdfmetrics, ttfonts

    for name in (REGULAR, BOLD):
        pdfmetrics.registerFont(ttfonts.TTFont(name, font_files[name]))
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont(CHINESE))
    return pdfmetrics


def runs(text: str) -> Iterator[tuple[str, str]]:
    """The text in pieces, each with the font that has its letters."""
    known = metrics().getFont(REGULAR).face.charToGlyph
    for in_roboto, letters in groupby(text, lambda letter: ord(letter) in known):
        yield REGULAR if in_roboto else CHINESE, "".join(letters)


def text_width(text: str) -> float:
    width = metrics().stringWidth
    return float(max(sum(width(run, font, SIZE) for font, run in runs(text)), width(text, "Helvetica", SIZE)))


def printable(text: str) -> str:
    """Without the control characters that XML cannot hold."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
