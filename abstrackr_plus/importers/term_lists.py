"""Lists of terms as people paste them: a term to a line or to a comma, and perhaps a strength after each."""

import re

from abstrackr_plus.refusals import Refusal

STRENGTHS = {
    "2": 2, "1": 1, "-1": -1, "-2": -2,
    "strongly relevant": 2, "relevant": 1, "irrelevant": -1, "strongly irrelevant": -2,
}  # fmt: skip
HEADINGS = {"text", "term", "terms", "word", "phrase"}
# A comma between digits belongs to a name, as in 2,4-dichlorophenol, unless a strength is all that follows.
SEPARATOR = re.compile(r"[\t;]|(?<!\d),|,(?!\d)|,(?=\d\s*$)")


def read_terms(text: str, usual_strength: int) -> dict[str, int]:
    terms: dict[str, int] = {}
    for number, line in enumerate(text.splitlines(), 1):
        cells = [
            cell
            for part in SEPARATOR.split(line)
            if (cell := part.strip(' "“”\N{ZERO WIDTH NO-BREAK SPACE}'))
        ]
        if len(cells) == 2 and cells[0].lower() in HEADINGS and cells[1].lower() == "strength":
            continue
        last = cells[-1].lower().replace("\N{MINUS SIGN}", "-").removeprefix("+") if len(cells) > 1 else ""
        if strength := STRENGTHS.get(last.removesuffix(".0")):
            cells.pop()
        elif re.fullmatch(r"-?\d", last):
            raise Refusal(f"Line {number} ends in {cells[-1]}, but a strength is 2, 1, -1 or -2.")
        terms |= dict.fromkeys(cells, strength or usual_strength)
    if not terms:
        raise Refusal("Type or paste at least one term.")
    return terms
