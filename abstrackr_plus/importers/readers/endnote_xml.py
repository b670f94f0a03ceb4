"""EndNote XML, and Reference Manager XML, which has the same envelope."""

import re
from collections.abc import Iterator

from ..record import Record, Skipped
from ..text import Upload
from . import ris
from .tagged import Tags, every
from .xml import Element, read_elements, text_of

SIGNATURE = re.compile(r"<records[\s>](?!\s*+<rec\s)")  # EBSCO's own XML has the same outer element
REFERENCE_MANAGER = re.compile(r"<records[\s>](?s:.{0,2000}?)<source-app[^>]{0,200}Reference Manager")

_AS_RIS = {
    "rec-number": "ID", "title": "TI", "short-title": "ST", "translated-title": "TT", "abstract": "AB",
    "full-title": "JF", "secondary-title": "T2", "abbr-1": "JA", "alt-title": "J2", "year": "PY",
    "date": "DA", "volume": "VL", "number": "IS", "pages": "SP", "electronic-resource-num": "DO",
    "accession-num": "AN", "keyword": "KW", "work-type": "M3", "language": "LA", "url": "UR", "notes": "N1",
    "remote-database-name": "DB", "remote-database-provider": "DP", "source-app": "APP",
    "custom1": "C1", "custom2": "C2", "custom3": "C3", "custom5": "C5", "custom7": "C7",
}  # fmt: skip
_UNIQUE_IDENTIFIER = re.compile(r"UI +- +(\d{1,9})(?!\d)")
_OTHER_DATABASE = re.compile(r"DB +- +(?:Ovid )?+(?!MEDLINE|PubMed)\w", re.I)


def read(upload: Upload) -> Iterator[Record | Skipped]:
    return read_elements(upload.blocks(), "record", _fields)


def _fields(record: Element) -> dict[str, str]:
    tags: Tags = {"AU": [text_of(author) for author in record.iterfind("contributors/authors/author")]}
    for element in record.iter(*_AS_RIS):
        tags.setdefault(_AS_RIS[element.tag], []).append(text_of(element))
    fields = ris.fields(tags)
    # Ovid's "unique identifier" is the PubMed ID only in MEDLINE.
    remarks = every(tags, "C1 N1")
    ours = "Abstrackr Plus" in every(tags, "APP")
    if not ours and not _OTHER_DATABASE.search(remarks) and (found := _UNIQUE_IDENTIFIER.search(remarks)):
        fields["pmid"] = fields["pmid"] or found[1]
    return fields
