"""A selection of citations as a file, with whatever the member may know of their screening."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from django.http import Http404
from django.utils import timezone
from django.utils.text import slugify

from abstrackr_plus.importers.cleaning import FIELDS
from abstrackr_plus.importers.decisions import DECISION_PREFIX, REMARK_PREFIX
from abstrackr_plus.importers.record import Record
from abstrackr_plus.importers.writers import WRITERS
from abstrackr_plus.importers.writers.tables import record_cells, write_csv
from abstrackr_plus.importers.writers.workbook import write_xlsx

from ..models import Citation, Member, Outcome, Stage
from ..snapshots import snapshot
from .blinding import visible_decisions, visible_notes, visible_tags
from .citations import Selection, listed, select, sources
from .full_texts import visible_reports

FORMATS = {extension: WRITERS[extension].name for extension in ("csv", "xlsx", "ris", "bib", "xml")}
BATCH = 1_000

_TABLE_WRITERS = {"csv": write_csv, "xlsx": write_xlsx}
_COLUMN_PREFIXES = {Stage.ABSTRACT: DECISION_PREFIX, Stage.FULL_TEXT: f"full-text {DECISION_PREFIX}"}
_SETTLEMENTS = {Stage.ABSTRACT: "settlement", Stage.FULL_TEXT: "full_text_settlement"}


class _Row(NamedTuple):
    number: int
    record: Record
    about: dict[str, object]
    screening: dict[str, str]


@dataclass
class _Screening:
    """The cells that are filled for few citations, by citation and column. All are read before any text."""

    reader_columns: dict[str, list[str]] = field(default_factory=dict)
    cells: defaultdict[int, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))

    def add(self, citation_id: int, column: str, text: str, between: str = "; ") -> None:
        cells = self.cells[citation_id]
        cells[column] = f"{cells[column]}{between}{text}" if column in cells else text

    def columns(self) -> list[str]:
        abstract, full_text = ([*self.reader_columns[stage], _SETTLEMENTS[stage]] for stage in Stage)
        return [
            "outcome",
            *abstract,
            "reviewer_notes",
            "tags",
            "full_text_outcome",
            "exclusion_reason",
            *full_text,
        ]


def export(member: Member, selection: Selection, extension: str) -> Iterator[bytes]:
    """Whatever can be refused is refused here, before the first byte is asked for."""
    if extension not in FORMATS:
        raise Http404(f"Exports end in one of: {', '.join(FORMATS)}.")
    selected = select(member, selection)
    with snapshot():
        outcomes = list(selected.values_list("citation", "shown_outcome"))
        screening = _screening(member)
        in_review = member.review.standings.filter(stage=Stage.ABSTRACT).values_list("citation", flat=True)
        # Places and not ids, which differ when the review is moved to another site.
        numbers = {pk: number for number, pk in enumerate(sorted(in_review), start=1)}
    rows = _rows(member, outcomes, screening, numbers)
    if extension not in _TABLE_WRITERS:
        return WRITERS[extension].write(map(_noted, rows))
    columns = screening.columns()
    about = ["design", "imported_from", "duplicate_of"]
    cells = (
        [row.number, *record_cells(row.record), *row.about.values(), *map(row.screening.get, columns)]
        for row in rows
    )
    return _TABLE_WRITERS[extension](["number", *FIELDS, *about, *columns], cells)


def file_name(member: Member, extension: str) -> str:
    return f"{slugify(member.review.title)[:60] or 'citations'}-{timezone.localdate()}.{extension}"


def _rows(
    member: Member, outcomes: list[tuple[int, str]], screening: _Screening, numbers: dict[int, int]
) -> Iterator[_Row]:
    names = {source.pk: source.database or source.name for source in sources(member)}
    found_again = defaultdict(list)
    merged = member.review.standings.filter(stage=Stage.ABSTRACT, outcome=Outcome.DUPLICATE).order_by(
        "citation"
    )
    for root, source in merged.values_list("citation__duplicate_of", "citation__imported_by"):
        found_again[root].append(source)
    for start in range(0, len(outcomes), BATCH):
        batch = dict(outcomes[start : start + BATCH])
        texts = Citation.objects.filter(pk__in=listed(batch))
        found = {
            row[0]: row for row in texts.values_list("id", "design", "imported_by", "duplicate_of", *FIELDS)
        }
        # An import that is undone meanwhile takes its citations with it.
        for pk, design, source, root, *values in (found[pk] for pk in batch if pk in found):
            origins = dict.fromkeys(names[at] for at in (source, *found_again.get(pk, ())) if at in names)
            about = {"design": design, "imported_from": "; ".join(origins), "duplicate_of": numbers.get(root)}
            yield _Row(
                numbers[pk], Record(*values), about, {"outcome": batch[pk], **screening.cells.get(pk, {})}
            )


def _noted(row: _Row) -> Record:
    """Reference managers have no field for screening, so it goes in the notes, where our readers find it."""
    remarks = [
        f"{REMARK_PREFIX}{column} = {' '.join(text.split())}" for column, text in row.screening.items()
    ]
    row.record.notes = "\n".join(filter(None, [row.record.notes, *remarks]))
    return row.record


def _screening(member: Member) -> _Screening:
    screening = _Screening()
    names = _Names(member.review.members.select_related("user"))
    _add_decisions(screening, member, names)
    for pk, author, text in visible_notes(member).values_list("counts_for", "member", "text"):
        screening.add(pk, "reviewer_notes", f"{names.of(author)}: {text}", between="\n")
    for pk, name in visible_tags(member).order_by("name").values_list("counts_for", "name").distinct():
        screening.add(pk, "tags", name, between=", ")
    reports = visible_reports(member).values_list("citation", "shown_outcome", "exclusion_reason__text")
    for pk, outcome, reason in reports:
        screening.add(pk, "full_text_outcome", outcome)
        if reason and outcome == Outcome.EXCLUDED:
            screening.add(pk, "exclusion_reason", reason)
    return screening


def _add_decisions(screening: _Screening, member: Member, names: "_Names") -> None:
    """A reader's column holds their own reading, or else the settlement that they made."""
    readers: dict[str, set[str]] = {stage: set() for stage in Stage}
    fields = ["counts_for", "stage", "member", "screener", "label", "is_settlement", "rationale"]
    decisions = visible_decisions(member).current().order_by("is_settlement", "id").values_list(*fields)
    for pk, stage, reader, screener, label, settles, rationale in decisions:
        name = names.of(reader or screener)
        column = _COLUMN_PREFIXES[stage] + name
        readers[stage].add(column)
        said = screening.cells[pk].get(column, "").split("; ")
        if settles:
            screening.add(pk, _SETTLEMENTS[stage], f"{label}, by {name}" + (rationale and f": {rationale}"))
        if said == [""] or not (settles or label in said):  # after a merge, one reader can have said both
            screening.add(pk, column, label)
    screening.reader_columns = {stage: sorted(columns) for stage, columns in readers.items()}


class _Names:
    """A different name for each member and each imported screener, even if two are called the same."""

    def __init__(self, team: Iterable[Member]) -> None:
        self.team: dict[int | str, Member] = {member.pk: member for member in team}
        self.given: dict[int | str, str] = {}
        self.taken: set[str] = set()

    def of(self, reader: int | str) -> str:
        if reader not in self.given:
            name = unique = " ".join(str(self.team.get(reader, reader)).split())
            number = 1
            while unique in self.taken:
                number += 1
                unique = f"{name} ({number})"
            self.given[reader] = unique
            self.taken.add(unique)
        return self.given[reader]
