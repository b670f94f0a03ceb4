"""RIS, with the tags that EndNote, Zotero, Rayyan and Covidence all read."""

from collections.abc import Iterable, Iterator

from ..cleaning import page_range
from ..record import Record


def write(records: Iterable[Record]) -> Iterator[bytes]:
    for record in records:
        # A value's later lines are indented, so that no reader takes one for a tag or for the record's end.
        lines = [f"{tag}  - " + value.replace("\n", "\r\n      ") for tag, value in _tags(record) if value]
        yield "\r\n".join([*lines, "ER  - ", "", ""]).encode()


def _tags(record: Record) -> list[tuple[str, str]]:
    first, _, last = record.pages.partition("-")
    if page_range(first, last) != record.pages:
        first, last = record.pages, ""
    return [
        ("TY", "JOUR"),
        ("ID", record.source_id),
        ("TI", record.title),
        *(("AU", author) for author in record.authors),
        ("T2", record.journal),
        ("PY", str(record.year or "")),
        ("VL", record.volume),
        ("IS", record.issue),
        ("SP", first),
        ("EP", last),
        ("DO", record.doi),
        ("AN", record.pmid),
        ("DP", "NLM" if record.pmid else ""),  # EndNote's way of saying that AN is a PubMed ID
        ("AB", record.abstract),
        *(("KW", keyword) for keyword in record.keywords),
        ("M3", "; ".join(record.publication_types)),
        ("LA", record.language),
        ("UR", record.url),
        ("N1", record.notes),
    ]
