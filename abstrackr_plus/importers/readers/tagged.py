"""What the formats with a tag at the start of each line share."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from ..errors import UnreadableFile
from ..limits import MAX_RECORD_CHARACTERS
from ..record import Skipped

Tags = dict[str, list[str]]
"""A record's values by tag. A value that went on over several lines keeps its line breaks."""

_BETWEEN_RECORDS = re.compile(r"Record #\d+ of \d+|(?:Provider|Content|Database): |Link to |<?\d+[.>]\s*$")
_OTHER_FORMAT = re.compile(r"^(?:@[A-Za-z]+\{|%T |PT [A-Z]$|TY  - |PMID- |<\?xml)", re.M)


@dataclass(slots=True)
class Entry:
    line: int
    tag: str
    lines: list[str]
    after_gap: bool


def split_records(
    lines: Iterable[str], tagged: re.Pattern[str], *, start: str, titles: Collection[str], end: str = ""
) -> Iterator[list[Entry]]:
    """Group tagged lines into records, trusting no one of start tag, end tag and empty line to be there.

    A record ends at its `end` tag. Failing that, a second `start` tag, or a second title that an empty line
    parts from the first, shows that the next record has begun.
    """
    entries: list[Entry] = []
    seen: dict[str, int] = {}
    gap = 0
    for entry in _entries(lines, tagged):
        if entry.after_gap:
            gap = len(entries)
        if entry.tag in seen and (entry.tag == start or gap > seen[entry.tag]):
            cut = gap if gap > max(seen.values()) or entry.tag != start else len(entries)
            yield entries[:cut]
            entries, gap = entries[cut:], 0
            seen = {tag: at - cut for tag, at in seen.items() if at >= cut}
        if entry.tag == start or entry.tag in titles:
            seen[entry.tag] = len(entries)
        entries.append(entry)
        if entry.tag == end:
            yield entries
            entries, seen, gap = [], {}, 0
        elif len(entries) > MAX_RECORD_CHARACTERS // 50:
            raise _too_long(entries[0].line)
    if entries:
        yield entries


def _entries(lines: Iterable[str], tagged: re.Pattern[str]) -> Iterator[Entry]:
    entry, after_gap, size = None, False, 0
    for number, line in enumerate(lines, start=1):
        if found := tagged.match(line):
            if entry:
                yield entry
            entry = Entry(number, found[1].upper(), [line[found.end() :]], after_gap)
            after_gap, size = False, 0
        elif not line.strip() or (after_gap and _BETWEEN_RECORDS.match(line)):
            after_gap = True
        elif entry:
            entry.lines.append(line)
            after_gap, size = False, size + len(line) + 1
            if size > MAX_RECORD_CHARACTERS:
                raise _too_long(entry.line)
    if entry:
        yield entry


def _too_long(line: int) -> UnreadableFile:
    return UnreadableFile(f"The record that starts on line {line} never ends.")


def other_format(line: int, text: str) -> Iterator[Skipped]:
    """For text between records, which is passed over unless someone joined files of two formats."""
    if found := _OTHER_FORMAT.search(text):
        line += text.count("\n", 0, found.start())
        yield Skipped(line, "Records in another format start about here. Import each export as its own file.")


def by_tag(entries: Iterable[Entry]) -> Tags:
    tags: Tags = {}
    for entry in entries:
        tags.setdefault(entry.tag, []).append("\n".join(entry.lines))
    return tags


def first(tags: Tags, names: str) -> str:
    """The first value under the first of these tags that has one, whatever their order in the file."""
    for name in names.split():
        for value in tags.get(name, ()):
            if value.strip():
                return value.strip()
    return ""


def every(tags: Tags, names: str) -> str:
    """All values under all of these tags, one a line."""
    found: list[str] = []
    for name in names.split():
        if name in tags:
            found += filter(str.strip, tags[name])
    return "\n".join(found)
