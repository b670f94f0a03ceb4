"""Records to files, as a stream of bytes. Whatever is written here reads back equal."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ..record import Record
from . import bibtex, endnote_xml, json_lines, ris, tables


class Writer(NamedTuple):
    name: str
    write: Callable[[Iterable[Record]], Iterator[bytes]]


WRITERS = {
    "ris": Writer("RIS", ris.write),
    "csv": Writer("CSV", tables.write_records_csv),
    "xlsx": Writer("Excel", tables.write_records_xlsx),
    "bib": Writer("BibTeX", bibtex.write),
    "xml": Writer("EndNote XML", endnote_xml.write),
    "jsonl": Writer("JSON Lines", json_lines.write),
}
"""By file extension."""
