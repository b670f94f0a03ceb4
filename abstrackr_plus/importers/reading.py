"""Read a file of citations, whatever its format."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from .cleaning import FIELDS
from .decisions import DecisionColumns, take_noted_decisions
from .errors import UnreadableFile
from .formats import detect_format
from .limits import MAX_RECORDS
from .readers import table as table_reader
from .record import Record, Skipped
from .tables import read_table
from .text import Source, Upload, open_upload
from .workbooks import is_workbook


@dataclass
class CitationFile:
    """Iterate over it, once, for a Record or a Skipped for everything in the file."""

    format: str
    items: Iterator[Record | Skipped]
    progress: Callable[[], float]
    """How much of the file has been read, from 0 to 1."""

    def __iter__(self) -> Iterator[Record | Skipped]:
        return self.items


class Preview(NamedTuple):
    columns: list[str]
    rows: list[list[str]]
    mapping: dict[str, str]
    """The columns that we recognise, by field."""


@contextmanager
def open_citations(
    source: Source,
    *,
    mapping: Mapping[str, str] | None = None,
    decisions: bool = False,
    decision_columns: Sequence[str] = (),
) -> Iterator[CitationFile]:
    """Open a path or a seekable binary file, telling its format from its content.

    `mapping` names a table's column for each of Record's fields. `decisions` asks for those that Abstrackr,
    Rayyan, ASReview or we wrote, and `decision_columns` for those in these columns, one for each screener.
    """
    with open_upload(source) as upload:
        if not is_workbook(upload) and (format := detect_format(upload.head)):
            file = CitationFile(format.name, format.read(upload), upload.progress)
        else:
            file = _open_table(upload, mapping, decisions, decision_columns)
        file.items = _finish(file.items, noted_decisions=decisions)
        yield file


def preview(source: Source) -> Preview | None:
    """A table's columns and first rows, or None for a file in another format."""
    with open_upload(source) as upload:
        if not is_workbook(upload) and detect_format(upload.head):
            return None
        table = read_table(upload, table_reader.KNOWN_HEADERS)
        known = table_reader.known_columns(table)
        mapping = {field: table.columns[known[field][0]] for field in FIELDS if field in known}
        return Preview(table.columns, table_reader.first_rows(table), mapping)


def read_labelled(source: Source, label_column: str) -> list[Record]:
    """Every row of a table, even a blank one, with its label (if it has one) in `decisions[label_column]`.

    A row without an id gets its number, from 1. A row that cannot be read refuses the file.
    """
    with open_upload(source) as upload:
        file = _open_table(upload, None, True, [label_column], keep_blank=True)
        records: list[Record] = []
        for item in _finish(file.items, noted_decisions=False):
            if isinstance(item, Skipped):
                raise UnreadableFile(str(item))
            item.source_id = item.source_id or str(len(records) + 1)
            records.append(item)
        return records


def _open_table(
    upload: Upload,
    mapping: Mapping[str, str] | None,
    decisions: bool,
    decision_columns: Sequence[str],
    keep_blank: bool = False,
) -> CitationFile:
    names = mapping.values() if mapping else table_reader.KNOWN_HEADERS
    table = read_table(upload, [*filter(None, names), *decision_columns])
    columns = table_reader.find_columns(table, mapping)
    screeners = DecisionColumns(table, decision_columns) if decisions or decision_columns else None
    items = table_reader.read(table, columns, screeners, keep_blank)
    return CitationFile(table_reader.layout_name(table), items, table.progress)


def _finish(items: Iterator[Record | Skipped], *, noted_decisions: bool) -> Iterator[Record | Skipped]:
    seen = 0
    for seen, item in enumerate(items, start=1):
        if seen > MAX_RECORDS:
            raise UnreadableFile(f"The file has more than {MAX_RECORDS:,} records. Split it into parts.")
        if isinstance(item, Record) and (noted := take_noted_decisions(item)) and noted_decisions:
            item.decisions = noted | item.decisions
        yield item
    if not seen:
        raise UnreadableFile("The file holds no citations.")
