"""Web of Science's field tags, which its plain text and tab-delimited exports share."""

import re
from collections.abc import Iterator

from ..cleaning import build_record, page_range
from ..record import Record, Skipped
from ..text import Upload
from .tagged import Tags, by_tag, every, first, split_records

SIGNATURE = re.compile(r"^PT [A-Z][^\S\n]*+\n\s*+[A-Z][A-Z0-9] |^FN .*+\nVR \d", re.M | re.I)
TAGS = ["PT", "AU", "AF", "TI", "SO", "AB", "PY", "DI", "UT"]

_TAGGED = re.compile(r"([A-Za-z][A-Za-z0-9])(?:\s|$)")


def read(upload: Upload) -> Iterator[Record | Skipped]:
    for entries in split_records(upload.lines(), _TAGGED, start="PT", titles=["TI"], end="ER"):
        own = [entry for entry in entries if entry.tag not in ("FN", "VR", "EF", "ER")]
        if own:
            yield build_record(own[0].line, fields(by_tag(own)))


def fields(tags: Tags) -> dict[str, str]:
    return {
        "source_id": first(tags, "UT"),
        "title": first(tags, "TI"),
        "abstract": every(tags, "AB"),
        "authors": first(tags, "AF AU CA"),
        "journal": first(tags, "SO JI"),
        "year": first(tags, "PY EA"),
        "volume": first(tags, "VL"),
        "issue": first(tags, "IS"),
        "pages": page_range(first(tags, "BP"), first(tags, "EP")) or first(tags, "AR"),
        "doi": first(tags, "DI"),
        "pmid": first(tags, "PM") or first(tags, "UT").partition("MEDLINE:")[2],
        "keywords": f"{first(tags, 'DE')};{first(tags, 'ID')}".replace("\n", " "),
        "publication_types": first(tags, "DT").replace("\n", " "),
        "language": first(tags, "LA"),
    }
