"""PubMed's "Abstract (text)" export: paragraphs without tags, of which the last holds the PubMed ID."""

import re
from collections.abc import Iterable, Iterator

from ..cleaning import build_record
from ..errors import UnreadableFile
from ..limits import MAX_RECORD_CHARACTERS
from ..record import Record, Skipped
from ..text import Upload

SIGNATURE = re.compile(r"\A\s*+(?:\d+\. )?.{1,300}\. (?:19|20)\d\d\b(?s:.{1,30000}?)^PMID: \d", re.M)

_SOURCE = re.compile(
    r"(?:\d+\. )?(?P<journal>.{1,300}?)\. (?P<year>\d{4})[^;:.]*"
    r"(?:;(?P<volume>[^(:.]*)(?:\((?P<issue>[^)]*)\))?)?(?::(?P<pages>[^. ]+))?"
)
_ASIDE = re.compile(
    r"(?:Author information|Collaborators|DOI|PMCID|Publisher):|\[Article in|©|Copyright|"
    r"(?:Comment|Erratum|Update|Retraction|Republished) (?:in|on|for|of|from)\b"
)
_NAMES = re.compile(r"[^,.]{1,60} [A-Z]{1,4}(?: \w{2,3})?(?:[,;(]|\.$)")


def read(upload: Upload) -> Iterator[Record | Skipped]:
    start = size = 0
    lines: list[str] = []
    for number, line in enumerate(map(str.strip, upload.lines()), start=1):
        if not start and re.match(r"\d+\. " if size else r"\S", line):
            start, lines, size = number, [], 0
        lines.append(line)
        size += len(line) + 1
        if size > MAX_RECORD_CHARACTERS:
            raise UnreadableFile(f"No PubMed ID follows the text before line {number}.")
        if start and (pmid := re.match(r"PMID: (\d+)", line)):
            yield build_record(start, _fields(lines[:-1], pmid[1]))
            start, lines, size = 0, [], 1
        elif not line and not start:
            lines, size = [], min(size - 1, 1)
    if start:
        yield Skipped(start, "It breaks off before its PubMed ID.")


def _fields(lines: Iterable[str], pmid: str) -> dict[str, str]:
    text = "\n".join(lines)
    fields = {"source_id": pmid, "pmid": pmid}
    paragraphs = [
        part.strip() for part in text.split("\n\n") if part.strip() and not _ASIDE.match(part.strip())
    ]
    source = _SOURCE.match(paragraphs[0].replace("\n", " ")) if len(paragraphs) > 1 else None
    if not source:  # a book, or the one-paragraph summary layout: the ID alone fetches it
        return fields
    title, *rest = (paragraph.replace("\n", " ") for paragraph in paragraphs[1:])
    if rest and (_NAMES.match(rest[0]) or rest[0] == "[No authors listed]"):
        names = re.sub(r"\(\d+\)|\(#\)|\[No authors listed\]", "", rest.pop(0))
        fields["authors"] = names.removesuffix(".").replace(",", ";")
    doi = re.search(r"^DOI: (\S+)", text, re.M)
    return (
        fields
        | source.groupdict("")
        | {"title": title, "abstract": "\n".join(rest), "doi": doi[1] if doi else ""}
    )
