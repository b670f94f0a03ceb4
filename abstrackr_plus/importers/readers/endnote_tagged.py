"""EndNote's tagged text (.enw), also known as Refer."""

import re
from collections.abc import Iterator

from ..cleaning import build_record
from ..record import Record, Skipped
from ..text import Upload
from . import ris
from .tagged import by_tag, split_records

SIGNATURE = re.compile(r"^[^\S\n]*+%[0TA] .*+\n\s*+%[0-9A-Z] ", re.M | re.I)

_TAGGED = re.compile(r"\s*+%([0-9A-Za-z!@#$&()*+^<>=?~\[])(?:\s|$)")
_AS_RIS = {
    "T": "TI", "X": "AB", "A": "AU", "J": "JF", "B": "T2", "D": "PY", "8": "DA", "V": "VL", "N": "IS",
    "P": "SP", "R": "DO", "M": "AN", "K": "KW", "9": "M3", "G": "LA", "U": "UR", "Z": "N1", "~": "DB",
    "W": "DP", "2": "C2", "F": "ID",
}  # fmt: skip


def read(upload: Upload) -> Iterator[Record | Skipped]:
    for entries in split_records(upload.lines(), _TAGGED, start="0", titles=["T"]):
        tags = {_AS_RIS[tag]: values for tag, values in by_tag(entries).items() if tag in _AS_RIS}
        yield build_record(entries[0].line, ris.fields(tags))
