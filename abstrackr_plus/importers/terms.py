"""A table of labelled terms."""

from abstrackr_plus.importers.errors import UnreadableFile
from abstrackr_plus.importers.tables import read_columns
from abstrackr_plus.importers.text import Source

STRENGTHS = (-2, -1, 1, 2)


def read_terms(source: Source) -> dict[str, int]:
    """Return {text: strength} from the columns of those names. A term's last strength stands."""
    terms = {}
    for row in read_columns(source, ["text", "strength"]):
        text, strength = (" ".join(cell.lower().split()) for cell in row.cells)
        try:
            number = float(strength.replace("\N{MINUS SIGN}", "-").replace(",", "."))
        except ValueError:
            number = 0
        if text and number in STRENGTHS:
            terms[text] = int(number)
        elif text or strength:
            raise UnreadableFile(f"Line {row.line}: a term needs a text, and a strength of -2, -1, 1 or 2.")
    return terms
