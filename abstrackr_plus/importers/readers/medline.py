"""MEDLINE, which PubMed calls its PubMed format (.nbib)."""

import re
from collections.abc import Iterator
from typing import Any

from Bio import Medline

from ..cleaning import build_record
from ..record import Record, Skipped
from ..text import Upload
from .tagged import split_records

SIGNATURE = re.compile(r"^[^\S\n]*+(?:PMID- *+\d|OWN - \w)", re.M | re.I)

_TAGGED = re.compile(r"[ \t]{0,4}(?=[\w ]{4}-)([A-Za-z]{2,4}) *-(?:\s|$)")


def read(upload: Upload) -> Iterator[Record | Skipped]:
    # Biopython gets one record at a time: it joins those that no empty line parts, and counts no lines.
    for entries in split_records(upload.lines(), _TAGGED, start="PMID", titles=["TI"]):
        lines = [
            # Group authors stay in their place among the people.
            f"{'FAU' if entry.tag == 'CN' else entry.tag:4}- {' '.join(map(str.strip, entry.lines))}"
            for entry in entries
        ]
        has_full_names = any(entry.tag == "FAU" for entry in entries)
        yield build_record(entries[0].line, _fields(Medline.read(lines), has_full_names))


def _fields(tags: dict[str, Any], has_full_names: bool) -> dict[str, str]:
    def text(name: str, between: str = ";") -> str:
        value = tags.get(name, "")
        return value if isinstance(value, str) else between.join(value)

    doi = re.search(r"(?<!\S)10\.\S+(?= \[doi\])|(?<=doi\.org/)10\.\S+", f"{text('AID', ' ')} {text('LID')}")
    return {
        "source_id": text("PMID") or text("OID"),
        "title": text("TI") or text("BTI") or text("TT"),
        "abstract": text("AB") or text("OAB", "\n"),
        "authors": text("FAU") if has_full_names else f"{text('AU')};{text('FAU')}",
        "journal": text("JT") or text("TA") or (text("BTI") if "TI" in tags else ""),
        "year": text("DP"),
        "volume": text("VI"),
        "issue": text("IP"),
        "pages": text("PG"),
        "doi": doi[0] if doi else "",
        "pmid": text("PMID"),
        "keywords": f"{text('MH')};{text('OT')}",
        "publication_types": text("PT"),
        "language": text("LA", "; "),
    }
