"""Read a table of citations whose study design is known, to train the classifier on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from abstrackr_plus.importers.cleaning import clean_list
from abstrackr_plus.importers.decisions import RELEVANT, read_label
from abstrackr_plus.importers.errors import UnreadableFile
from abstrackr_plus.importers.record import Skipped
from abstrackr_plus.importers.tables import column_key, read_table
from abstrackr_plus.importers.text import Source, open_upload
from abstrackr_plus.learning.documents import Document
from abstrackr_plus.learning.exploring.design import OTHER, REVIEW, TRIAL, designs_allowed

_NAMED_DESIGNS = {
    **dict.fromkeys(("trial", "rct", "randomisedtrial", "randomizedtrial"), TRIAL),
    **dict.fromkeys(("randomisedcontrolledtrial", "randomizedcontrolledtrial"), TRIAL),
    **dict.fromkeys(("review", "sr", "systematicreview", "metaanalysis"), REVIEW),
    "other": OTHER,
}
_DESIGN_COLUMNS = ("design", "studydesign")
_FLAG_COLUMNS = {key: kind for key, kind in _NAMED_DESIGNS.items() if key not in ("trial", "review", "other")}
_LABEL_COLUMNS = {*_DESIGN_COLUMNS, *_FLAG_COLUMNS, "publicationtypes"}


@dataclass(frozen=True, slots=True)
class Example:
    document: Document
    kind: int
    cells: Mapping[str, str]  # By column key.


def read_examples(source: Source) -> Iterator[Example]:
    """Rows without any text, or with an empty design, are passed over."""
    with open_upload(source) as upload:
        table = read_table(upload, ["title", "abstract", "keywords", *_LABEL_COLUMNS])
        table.position("title")
        keys = [column_key(column) for column in table.columns]
        if not _LABEL_COLUMNS & set(keys):
            raise UnreadableFile("The table needs a column named “design” that says trial, review or other.")
        for row in table.rows:
            if isinstance(row, Skipped):
                raise UnreadableFile(str(row))
            cells = dict(zip(keys, row.cells, strict=True))
            keywords = clean_list(cells.get("keywords", ""))
            document = Document(cells["title"], cells.get("abstract", ""), keywords)
            kind = _design(row.line, cells)
            if kind is not None and (document.title or document.abstract):
                yield Example(document, kind, cells)


def _design(line: int, cells: Mapping[str, str]) -> int | None:
    for column in _DESIGN_COLUMNS:
        if column in cells:
            if cells[column] and column_key(cells[column]) not in _NAMED_DESIGNS:
                raise UnreadableFile(f"Line {line}: “{cells[column][:40]}” is not trial, review or other.")
            return _NAMED_DESIGNS.get(column_key(cells[column]))
    kinds = [OTHER, *designs_allowed(clean_list(cells.get("publicationtypes", "")))[:1]]
    for column, kind in _FLAG_COLUMNS.items():
        answer = read_label(cells.get(column, ""))
        if answer is None:
            raise UnreadableFile(f"Line {line}: “{cells[column][:40]}” is not yes or no, 1 or 0.")
        kinds += [kind] * (answer == RELEVANT)
    return max(kinds)  # A review of trials is a review.
