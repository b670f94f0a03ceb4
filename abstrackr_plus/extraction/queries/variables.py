"""What people and the model say of each variable, as far as a member may know the documents."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import Q, QuerySet

from abstrackr_plus.learning.extracting import feedback as teaching
from abstrackr_plus.learning.extracting.corpus import Corpus
from abstrackr_plus.reviews.models import Member

from ..models import Feedback, Prediction, Variable
from .documents import visible_documents
from .shelf import Shelf

FILTERS = {
    "all": "All documents",
    "yes": "Yes",
    "no": "No",
    "answered": "Answered by people",
    "open": "Not answered by people",
    "changed": "Changed by the last training",
    "contradictory": "Contradictory",
}
ORDERS = {"added": "As added", "uncertain": "Least certain first"}


def as_percent(confidence: float | None) -> int:
    """For a page, where a model never claims to be certain."""
    return min(99, round(100 * (confidence or 0)))


@dataclass(frozen=True)
class Cell:
    """One variable in one document. `source` is person, phrase (a branch label), model or contradiction."""

    document: int
    variable: int
    value: bool | None = None
    source: str = ""
    chance: float | None = None  # Of yes, by the model, even where a person has answered.
    changed: bool = False

    @property
    def by_person(self) -> bool:
        return self.source in ("person", "phrase")

    @property
    def confidence(self) -> float | None:
        return None if self.chance is None else max(self.chance, 1 - self.chance)

    @property
    def percent(self) -> int:
        return as_percent(self.confidence)

    def passes(self, name: str) -> bool:
        return {
            "all": True,
            "yes": self.value is True,
            "no": self.value is False,
            "answered": self.by_person,
            "open": not self.by_person,
            "changed": self.changed,
            "contradictory": self.source == "contradiction",
        }[name]


@dataclass(frozen=True)
class Dispute:
    """Feedback that contradicts itself in these documents or, without any, about a phrase."""

    feedback: list[Feedback]
    documents: list[int]


class Mark(NamedTuple):
    start: int
    end: int
    kind: str
    value: bool


def visible_feedback(member: Member, variable: Variable) -> QuerySet[Feedback]:
    return variable.feedback.filter(Q(document=None) | Q(document__in=visible_documents(member).values("pk")))


def lesson_of(shelf: Shelf, feedback: Iterable[Feedback]) -> teaching.Lesson:
    items = [
        teaching.Feedback(
            item.pk,
            item.value,
            shelf.places.get(item.document_id or 0),
            shelf.span(item.document_id or 0, item.start, item.end),
            item.phrase,
            item.settles,
        )
        for item in feedback
        if item.document_id is None or item.document_id in shelf.places
    ]
    # Only phrases have to be looked up, so without any the texts need not be read.
    return teaching.gather(shelf.corpus if any(item.phrase for item in items) else Corpus.of([]), items)


class Findings:
    """Made for one request, so that everything on a page rests on the same documents and feedback."""

    def __init__(self, member: Member) -> None:
        self.member = member
        self.documents = visible_documents(member)
        self._lessons: dict[int, teaching.Lesson] = {}

    @cached_property
    def shelf(self) -> Shelf:
        return Shelf(self.member.review)

    @cached_property
    def ids(self) -> list[int]:
        return [pk for pk in self.documents.values_list("pk", flat=True) if pk in self.shelf.places]

    @cached_property
    def _all_feedback(self) -> dict[int, list[Feedback]]:
        found = defaultdict(list)
        for item in Feedback.objects.filter(variable__review=self.member.review).prefetch_related(
            "member__user"
        ):
            found[item.variable_id].append(item)
        return found

    def feedback(self, variable: Variable) -> list[Feedback]:
        known = {None, *self.ids}
        return [item for item in self._all_feedback[variable.pk] if item.document_id in known]

    def lesson(self, variable: Variable) -> teaching.Lesson:
        if variable.pk not in self._lessons:
            self._lessons[variable.pk] = lesson_of(self.shelf, self._all_feedback[variable.pk])
        return self._lessons[variable.pk]

    def answer(self, variable: Variable, document_id: int) -> teaching.Answer | None:
        return self.lesson(variable).answers.get(self.shelf.places.get(document_id, -1))

    def cells(self, variables: list[Variable], ids: list[int] | None = None) -> list[list[Cell]]:
        """A column for each variable, with a cell for each of the documents, or for all."""
        rows = Prediction.objects.filter(variable__in=variables)
        rows = rows if ids is None else rows.filter(document__in=ids)
        predicted = {
            row[:2]: row[2:] for row in rows.values_list("variable", "document", "chance", "changed")
        }
        columns = []
        for variable in variables:
            lesson = self.lesson(variable)
            disputed = {contradiction.document for contradiction in lesson.contradictions}
            column = []
            for pk in self.ids if ids is None else ids:
                chance, changed = predicted.get((variable.pk, pk), (None, False))
                place = self.shelf.places.get(pk, -1)
                value, source = _verdict(lesson.answers.get(place), place in disputed, chance)
                column.append(Cell(pk, variable.pk, value, source, chance, changed and source == "model"))
            columns.append(column)
        return columns

    def disputes(self, variable: Variable) -> list[Dispute]:
        """Two branches can clash in hundreds of documents, and that is one thing to resolve."""
        items, known = {item.pk: item for item in self.feedback(variable)}, set(self.ids)
        grouped: dict[tuple[int, ...], list[int]] = {}
        for contradiction in self.lesson(variable).contradictions:
            involved = tuple(pk for pk in contradiction.feedback if pk in items)
            if contradiction.document is None:
                if len(involved) > 1:
                    grouped[involved] = []
            elif (document := self.shelf.ids[contradiction.document]) in known:
                grouped.setdefault(involved, []).append(document)
        return [Dispute([items[pk] for pk in involved], ids) for involved, ids in grouped.items()]

    def marks(self, variable: Variable, document_id: int) -> list[Mark]:
        """What to highlight in a document. The earlier covers the later."""
        marks = [
            Mark(item.start, item.end, "rationale", bool(item.value))
            for item in self.feedback(variable)
            if item.document_id == document_id and item.start is not None and item.end is not None
        ]
        if answer := self.answer(variable, document_id):
            given = {mark[:2] for mark in marks}
            phrases = [span for span in answer.rationales if span[1:] not in given]
            marks += [Mark(span.start, span.end, "branch", answer.value) for span in phrases]
        if prediction := variable.predictions.filter(document=document_id).first():
            marks += [Mark(start, end, "indicator", value) for start, end, value in prediction.highlights]
        return marks


def _verdict(answer: teaching.Answer | None, disputed: bool, chance: float | None) -> tuple[bool | None, str]:
    if answer:
        return answer.value, "person" if answer.read else "phrase"
    if disputed:
        return None, "contradiction"
    return (None, "") if chance is None else (chance > 0.5, "model")


def arrange(column: list[Cell], show: str = "all", order: str = "added") -> list[Cell]:
    chosen = [cell for cell in column if cell.passes(show)]
    if order == "uncertain":
        chosen.sort(key=lambda cell: (cell.by_person, cell.confidence or 0))
    return chosen


def least_certain(column: list[Cell], after: int | None = None) -> int | None:
    """The document to answer next. `after` one that is still open, the search goes on past it."""
    waiting = [
        cell.document for cell in arrange(column, "open", "uncertain") if cell.source != "contradiction"
    ]
    if after in waiting:
        at = waiting.index(after)
        waiting = waiting[at + 1 :] + waiting[:at]
    return waiting[0] if waiting else None


def distribution(column: list[Cell]) -> dict[str, int]:
    counts = Counter((cell.value, cell.by_person) for cell in column)
    return {
        "yes_by_people": counts[True, True],
        "yes_by_model": counts[True, False],
        "no_by_people": counts[False, True],
        "no_by_model": counts[False, False],
        "unanswered": counts[None, False],
        "changed": sum(cell.changed for cell in column),
    }
