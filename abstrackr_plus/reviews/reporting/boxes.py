"""What each box of the PRISMA 2020 diagram says, in the words of its templates (Page and others, 2021).

Lines for work that is still open appear only while there is some, so that the boxes always add up.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from django.http import Http404

from ..models.imports import SourceKind
from .flow import Flow, Prisma

MOST_SOURCES_NAMED = 25
BLINDED = "Blinded view, not for publication: whatever this member has not decided is counted as awaiting."


class Line(NamedTuple):
    text: str
    n: int | None = None
    indent: int = 0


Box = list[Line]


class Step(NamedTuple):
    """A box on the way down, and the one beside it for what leaves there."""

    main: Box
    leaving: Box


@dataclass(frozen=True)
class Column:
    heading: str
    # Identification, screening, retrieval and assessment. A step that changes nothing may be None.
    steps: list[Step | None]


@dataclass(frozen=True)
class Boxes:
    columns: list[Column]
    included: Box
    previous: Box
    total: Box
    note: str

    def rows(self) -> Iterator[tuple[str, str, str, int]]:
        """Each count as (part of the diagram, box, item, n)."""
        parts = [("Previous studies", [self.previous])]
        parts += [
            (column.heading, [box for step in column.steps if step for box in step])
            for column in self.columns
        ]
        parts.append(("Included", [self.included, self.total]))
        for part, boxes in parts:
            for box in boxes:
                above: list[str] = []
                for line in box:
                    above[line.indent :] = [line.text.rstrip(":")]
                    if line.n is not None:
                        yield part, above[0], ": ".join(above[1:]), line.n


def boxes_of(prisma: Prisma, search: str = "") -> Boxes:
    """`search` is "all", a search's number, or empty for the latest."""
    numbers = {str(number): number for number in prisma.searches}
    if search not in ("", "all", *numbers):
        raise Http404("This review has no such search.")
    number = numbers.get(search, max(prisma.searches, default=0))
    shown = None if search == "all" else [number]
    earlier = [other for other in prisma.searches if shown and other < number]
    studies = "new studies" if earlier else "studies"
    databases, others, flow = prisma.flow(shown, False), prisma.flow(shown, True), prisma.flow(shown)
    columns = []
    if databases.identified or not others.identified:
        steps = _steps(databases, _database_sources(databases), prisma.rule_was_met)
        columns.append(Column(f"Identification of {studies} via databases and registers", steps))
    if others.identified:
        columns.append(Column(f"Identification of {studies} via other methods", _other_steps(others, prisma)))
    note = BLINDED if prisma.blinded else ""
    if not earlier:
        return Boxes(columns, _included(flow, "Studies included in review", "included studies"), [], [], note)
    version = "included in previous version of review"
    return Boxes(
        columns,
        included=_included(flow, "New studies included in review", "new included studies"),
        previous=_included(prisma.flow(earlier), f"Studies {version}", f"studies {version}"),
        total=_included(
            prisma.flow([*earlier, number]), "Total studies included in review", "total included studies"
        ),
        note=note,
    )


def _included(flow: Flow, studies: str, reports_of: str) -> Box:
    return [Line(studies, flow.studies_included), Line(f"Reports of {reports_of}", flow.reports_included)]


def _steps(flow: Flow, sources: Box, rule_was_met: bool) -> list[Step | None]:
    stopped = "by the stopping rule" if rule_was_met else "when screening was stopped"
    removed = [
        Line("Records removed before screening:"),
        Line("Duplicate records removed", flow.duplicates, 1),
        *_if_any(f"Records left unscreened {stopped}", flow.left_by_stopping_rule, 1),
        *_if_any("Records awaiting screening", flow.awaiting_screening),
    ]
    excluded = [
        Line("Records excluded", flow.excluded),
        *_if_any("Records awaiting a decision", flow.awaiting_decision),
    ]
    missing = [
        Line("Reports not retrieved", flow.not_retrieved),
        *_if_any("Reports awaiting assessment", flow.awaiting_assessment),
    ]
    ineligible = [
        Line("Reports excluded:" if flow.reasons else "Reports excluded", flow.reports_excluded),
        *(Line(reason, count, 1) for reason, count in flow.reasons.items()),
        *_if_any("Reports awaiting a decision", flow.reports_awaiting_decision),
    ]
    return [
        Step([Line("Records identified from:"), *sources], removed),
        Step([Line("Records screened", flow.screened)], excluded),
        Step([Line("Reports sought for retrieval", flow.sought)], missing),
        Step([Line("Reports assessed for eligibility", flow.assessed)], ineligible),
    ]


def _other_steps(flow: Flow, prisma: Prisma) -> list[Step | None]:
    """The template goes straight from these records to their reports, which adds up only if none was lost."""
    first, screening, *rest = _steps(flow, _named(flow, SourceKind.OTHER, 1), prisma.rule_was_met)
    if first and flow.identified == flow.screened:
        first = first._replace(leaving=[])
    return [first, None if flow.identified == flow.sought else screening, *rest]


def _database_sources(flow: Flow) -> Box:
    kinds = ((SourceKind.DATABASE, "Databases"), (SourceKind.REGISTER, "Registers"))
    return [
        line
        for kind, name in kinds
        for line in (Line(name, flow.identified_in(kind), 1), *_named(flow, kind, 2))
    ]


def _named(flow: Flow, kind: str, indent: int) -> Box:
    found = [(source.name, count) for source, count in flow.sources.most_common() if source.kind == kind]
    if len(rest := found[MOST_SOURCES_NAMED:]) > 1:
        found[MOST_SOURCES_NAMED:] = [(f"{len(rest)} others", sum(count for _, count in rest))]
    return [Line(name, count, indent) for name, count in found]


def _if_any(text: str, count: int, indent: int = 0) -> Box:
    return [Line(text, count, indent)] if count else []
