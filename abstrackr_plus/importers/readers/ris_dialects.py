"""Tagged formats that say what RIS says, with other tags."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..cleaning import build_record
from ..record import Record, Skipped
from ..text import Upload
from . import ris
from .tagged import by_tag, split_records

# Ovid's source line, as in "Headache. 12(3):45-52, 2019 Mar." or "Headache. Vol.12(3), 2019, pp. 45-52."
_SOURCE = re.compile(r"(?P<journal>.{1,300}?)\.\s+(?=[\d(]|Vol|Conference)")
_SOURCE_YEAR = re.compile(r", (?:[A-Z][A-Za-z.-]+ )?(\d{4})\b")


@dataclass(frozen=True)
class Dialect:
    name: str
    signature: re.Pattern[str]
    tagged: re.Pattern[str]
    start: str
    as_ris: dict[str, str]

    def read(self, upload: Upload) -> Iterator[Record | Skipped]:
        titles = [tag for tag, meaning in self.as_ris.items() if meaning == "TI"]
        for entries in split_records(upload.lines(), self.tagged, start=self.start, titles=titles):
            for entry in entries:
                entry.tag = self.as_ris.get(entry.tag, "")
            tags = by_tag(entries)
            fields = ris.fields(tags)
            if source := tags.get("source", [""])[0]:
                journal, year = _SOURCE.match(source), _SOURCE_YEAR.search(source)
                fields["journal"] = fields["journal"] or (journal[1] if journal else source)
                fields["year"] = fields["year"] or (year[1] if year else "")
            yield build_record(entries[0].line, fields)


def _meanings(same: str, **others: str) -> dict[str, str]:
    return {tag: tag for tag in same.split()} | others


ENDNOTE = Dialect(
    "EndNote tagged text",
    re.compile(r"^[^\S\n]*+%[0TA] .*+\n\s*+%[0-9A-Z] ", re.M | re.I),
    re.compile(r"\s*+%([0-9A-Za-z!@#$&()*+^<>=?~\[])(?:\s|$)"),
    start="0",
    as_ris={
        "T": "TI", "X": "AB", "A": "AU", "J": "JF", "B": "T2", "D": "PY", "8": "DA", "V": "VL", "N": "IS",
        "P": "SP", "R": "DO", "M": "AN", "K": "KW", "9": "M3", "G": "LA", "U": "UR", "Z": "N1", "~": "DB",
        "W": "DP", "2": "C2", "3": "C3", "F": "ID",
    },
)  # fmt: skip
OVID = Dialect(
    "Ovid tagged text",
    re.compile(r"^<\d++\.? ?>[^\S\n]*+\n\s*+(?:VN|DB|UI|AN)  - ", re.M),
    re.compile(r"([A-Z][A-Z0-9])  -(?:\s|$)"),
    start="DB",
    as_ris=_meanings(
        "TI AB AU DB AN PM DO KW PT", UI="AN", SO="source", JN="JF", YR="PY", DP="DA", VO="VL", IP="IS",
        PG="SP", MH="KW", SH="KW", LG="LA",
    ),
)  # fmt: skip
COCHRANE = Dialect(
    "Cochrane Library plain text",
    re.compile(r"^Record #\d++ of \d++\s++ID: ", re.M),
    re.compile(r"(ID|AU|TI|SO|YR|VL|NO|PG|PM|PT|KY|AB|DOI|US|XR|CC|PB|SN|EN|LA):(?:\s|$)"),
    start="ID",
    as_ris=_meanings(
        "ID AU TI VL PM PT AB LA", SO="JF", YR="PY", NO="IS", PG="SP", KY="KW", DOI="DO", US="UR"
    ),
)
REFWORKS = Dialect(
    "RefWorks tagged text",
    re.compile(r"^RT [A-Z][A-Za-z ,/]{2,40}+\n\s*+(?:SR|ID|A1|T1) ", re.M),
    re.compile(r"([A-Z][A-Z0-9])(?: |$)"),
    start="RT",
    as_ris=_meanings(
        "ID A1 AB JF JO T2 IS SP DO AN DB LA", T1="TI", YR="PY", FD="DA", VO="VL", OP="EP", K1="KW", UL="UR",
        LK="UR", NO="N1",
    ),
)  # fmt: skip
DIALECTS = (ENDNOTE, OVID, COCHRANE, REFWORKS)
