"""RIS, from any vendor. EndNote's two formats translate their fields to these tags."""

import re
from collections.abc import Iterator

from ..cleaning import PUBMED_LINK, build_record, clean_abstract, page_range
from ..record import Record, Skipped
from ..text import Upload
from .tagged import Entry, Tags, by_tag, every, first, other_format, split_records

SIGNATURE = re.compile(r"^[^\S\n]*+(?:TY[^\S\n]*+-[^\S\n]*+\w*+[^\S\n]*+$|ER  -)", re.M | re.I)

_STANDARD = re.compile(r"\s*+([A-Z][A-Z0-9])  -\s?")
# Only for records that need it: in others, "CT - computed tomography" may be a line of an abstract.
_LOOSE = re.compile(r"\s*+([A-Z][A-Z0-9])(?:\s++-|-(?=\s|$))", re.I)
_START = re.compile(r"\s*+TY\s*+-\s*+[A-Z]{3,7}\s*+", re.I)
_TITLES = ("TI", "T1")
_COPYRIGHT = re.compile(r"\s*(?:Copyright of .{1,300} is the property of|Copyright ©|©)")
_BARE_DOI = re.compile(r"^\s*+(?:https?://(?:dx\.)?doi\.org/|doi:? *)?10\.\d{4,9}/\S+", re.I | re.M)
_FROM_PUBMED = re.compile(r"\b(?:nlm|pubmed|medline|cmedm|mdc|mnh)\b")
_NAMED_PMID = re.compile(r"\b(?:PUBMED[ :]+|MEDLINE:)(\d+)")
_REFERENCE_MANAGER_LINK = re.compile(r"^\s*+pm:(\d+)", re.M)
_TYPES = {"CONF": "Conference paper", "CPAPER": "Conference paper", "THES": "Thesis", "CHAP": "Book chapter"}


def read(upload: Upload) -> Iterator[Record | Skipped]:
    for entries in split_records(_standardised(upload), _STANDARD, start="TY", titles=_TITLES, end="ER"):
        entries = _without_strays(entries)
        tags = by_tag(entries)
        enclosed = "TY" in tags or ("ER" in tags and len(tags) > 1)
        if enclosed or (len(tags) > 2 and not tags.keys().isdisjoint(_TITLES)):
            yield build_record(entries[0].line, fields(tags))
        if "ER" in tags:
            yield from other_format(entries[-1].line + 1, tags["ER"][0].partition("\n")[2])


def _standardised(upload: Upload) -> Iterator[str]:
    """Each record's tags are spaced as its first is, also where files were joined."""
    loose = "TY  -" not in upload.head
    for line in upload.lines():
        if len(line) < 30 and _START.fullmatch(line):
            loose = not _STANDARD.match(line)
        found = loose and _LOOSE.match(line)
        yield f"{found[1].upper()}  - {line[found.end() :]}" if found else line


def fields(tags: Tags) -> dict[str, str]:
    elsewhere = _BARE_DOI.search(every(tags, "L3 M3 L2 UR"))
    return {
        "source_id": first(tags, "ID"),
        "title": first(tags, "TI T1 CT BT TT ST"),
        "abstract": _abstract(tags, "AB") or _abstract(tags, "N2"),
        "authors": every(tags, "AU") or every(tags, "A1"),
        "journal": first(tags, "JF T2 JO JA J2 J1"),
        "year": every(tags, "PY DA Y1"),
        "volume": first(tags, "VL"),
        "issue": first(tags, "IS"),
        "pages": page_range(first(tags, "SP"), first(tags, "EP")) or first(tags, "C7"),
        "doi": first(tags, "DO DI") or (elsewhere[0] if elsewhere else ""),
        "pmid": _pmid(tags),
        "keywords": every(tags, "KW"),
        "publication_types": every(tags, "PT M3") or _TYPES.get(first(tags, "TY").upper(), ""),
        "language": first(tags, "LA"),
        "url": every(tags, "UR L2"),
        "notes": every(tags, "N1"),
    }


def _without_strays(entries: list[Entry]) -> list[Entry]:
    """Tags before TY belong to the record only if they give it a title or an abstract that it lacks."""
    start = next((at for at, entry in enumerate(entries) if entry.tag == "TY"), 0)
    if not start:
        return entries
    own = {entry.tag for entry in entries[start:]}
    before = [entry for entry in entries[:start] if entry.tag not in own]
    wanted = _TITLES if entries[start].after_gap else (*_TITLES, "AB", "N2", "AU", "A1")
    return before + entries[start:] if any(entry.tag in wanted for entry in before) else entries[start:]


def _abstract(tags: Tags, tag: str) -> str:
    """EBSCO repeats the tag for translations, which we keep, and for a copyright notice."""
    parts = tags.get(tag, [])
    if len(parts) > 1:
        parts = [part for part in dict.fromkeys(parts) if not _COPYRIGHT.match(part) and clean_abstract(part)]
    return "\n".join(parts).strip()


def _pmid(tags: Tags) -> str:
    """A number counts only where this record's vendor is known to put the PubMed ID."""
    database, links = every(tags, "DB DP").lower(), every(tags, "UR L2").lower()
    candidates = first(tags, "PM").split()[:1]  # Ovid puts a link after it
    candidates += _NAMED_PMID.findall(every(tags, "C3 AN PM")) + _REFERENCE_MANAGER_LINK.findall(links)
    if "embase" in database or "embase.com" in links:
        candidates.append(first(tags, "C5"))
    elif "scopus" in database or "scopus.com" in links:
        candidates.append(first(tags, "C2"))
    elif _FROM_PUBMED.search(database) and "proquest" not in database + links:
        candidates.append(first(tags, "AN"))
        # Ovid's ID is the accession number, but once EndNote has had the file it is a record number.
        if "ovid medline" in database and "T1" in tags:
            candidates.append(first(tags, "ID"))
    candidates += PUBMED_LINK.findall(links)
    return next((c for c in candidates if c.isdigit() and len(c) <= 9), "")
