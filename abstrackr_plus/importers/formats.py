"""Tells a text file's format from its content, since names mislead."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from .readers import (
    bibtex,
    embase_rows,
    endnote_xml,
    json_lines,
    medline,
    pmid_list,
    pubmed_text,
    pubmed_xml,
    ris,
    ris_dialects,
    table,
    web_of_science,
)
from .record import Record, Skipped
from .text import Upload


class Format(NamedTuple):
    name: str
    read: Callable[[Upload], Iterator[Record | Skipped]]


PMID_LIST = Format("PubMed ID list", pmid_list.read)

_SIGNATURES: dict[re.Pattern[str], Format] = {
    endnote_xml.REFERENCE_MANAGER: Format("Reference Manager XML", endnote_xml.read),
    endnote_xml.SIGNATURE: Format("EndNote XML", endnote_xml.read),
    pubmed_xml.SIGNATURE: Format("PubMed XML", pubmed_xml.read),
    json_lines.SIGNATURE: Format("JSON Lines", json_lines.read),
    ris.SIGNATURE: Format("RIS", ris.read),
    medline.SIGNATURE: Format("MEDLINE", medline.read),
    web_of_science.SIGNATURE: Format("Web of Science plain text", web_of_science.read),
    **{dialect.signature: Format(dialect.name, dialect.read) for dialect in ris_dialects.DIALECTS},
    embase_rows.SIGNATURE: Format("Embase CSV by rows", embase_rows.read),
    bibtex.SIGNATURE: Format("BibTeX", bibtex.read),
}


def detect_format(head: str) -> Format | None:
    """None leaves the file to the table reader."""
    # The earliest sign wins, because a field may quote any other format.
    signs = {found.start(): _SIGNATURES[s] for s in reversed(_SIGNATURES) if (found := s.search(head))}
    if table.has_header(head[: min(signs, default=len(head))]):
        return None
    if signs:
        return signs[min(signs)]
    if pmid_list.is_pmid_list(head[:20_000]):
        return PMID_LIST
    return Format("PubMed abstracts", pubmed_text.read) if pubmed_text.SIGNATURE.match(head) else None
