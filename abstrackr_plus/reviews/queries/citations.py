"""Subsets of a review's citations, and what was said of them, as far as one member may know."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import connection
from django.db.models import F, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.functions import Lower, Substr
from django.http import Http404

from ..models import Citation, Decision, Import, Member, Note, Outcome, Stage
from ..search.index import matching_ids
from .blinding import (
    is_blind,
    visible_decisions,
    visible_notes,
    visible_standings,
    visible_tags,
)
from .full_texts import visible_reports

ORDERS: dict[str, Any] = {
    "imported": F("citation").asc(),
    "newest": F("citation__year").desc(nulls_last=True),
    "oldest": F("citation__year").asc(nulls_last=True),
    "title": Lower(Substr("citation__title", 1, 100)),
}


@dataclass(frozen=True)
class Selection:
    """Every condition that is given must hold."""

    q: str = ""
    outcome: Sequence[str] = ()
    full_text_outcome: Sequence[str] = ()
    reviewer: int | None = None
    decision: str = ""
    tag: str = ""
    year_from: int | None = None
    year_to: int | None = None
    source: int | None = None
    design: str = ""
    no_abstract: bool = False
    duplicates: bool = False
    order: str = ""


@dataclass
class Entry:
    """A citation with what the member may know of it."""

    citation: Citation
    outcome: str
    full_text_outcome: str = ""
    exclusion_reason: str = ""
    decisions: list[Decision] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)

    @property
    def outcome_name(self) -> str:
        return Outcome(self.outcome).label

    @property
    def full_text_outcome_name(self) -> str:
        return Outcome(self.full_text_outcome).label


def select(member: Member, selection: Selection) -> QuerySet[Any]:
    """The chosen citations' standings at the abstract stage, in order, with `shown_outcome`."""
    standings = visible_standings(member).filter(
        _by_content(member, selection), _by_remarks(member, selection)
    )
    if selection.outcome:
        standings = standings.filter(shown_outcome__in=selection.outcome)
    elif not selection.duplicates:
        standings = standings.exclude(outcome=Outcome.DUPLICATE)
    return standings.order_by(ORDERS[selection.order or "imported"], "citation")


def _by_content(member: Member, selection: Selection) -> Q:
    wanted = {
        "citation__year__gte": selection.year_from,
        "citation__year__lte": selection.year_to,
        "citation__design": selection.design or None,
        "citation__abstract": "" if selection.no_abstract else None,
    }
    condition = Q(**{name: value for name, value in wanted.items() if value is not None})
    if selection.q:
        condition &= Q(citation__in=listed(matching_ids(member.review, selection.q)))
    if selection.source:
        found = Citation.objects.filter(imported_by__in=sources(member).filter(pk=selection.source))
        # A merged citation was found by every search that found one of its duplicates.
        condition &= Q(citation__imported_by__in=sources(member).filter(pk=selection.source)) | Q(
            citation__in=found.exclude(duplicate_of=None).values("duplicate_of")
        )
    return condition


def _by_remarks(member: Member, selection: Selection) -> Q:
    condition = Q()
    if selection.reviewer or selection.decision:
        wanted = {"member": selection.reviewer, "label": selection.decision}
        decisions = (
            visible_decisions(member)
            .current()
            .filter(stage=Stage.ABSTRACT, **{name: value for name, value in wanted.items() if value})
        )
        condition &= Q(citation__in=decisions.values("counts_for"))
    if selection.tag:
        name = " ".join(selection.tag.lower().split())
        condition &= Q(citation__in=visible_tags(member).filter(name=name).values("counts_for"))
    if selection.full_text_outcome:
        reports = visible_reports(member).filter(shown_outcome__in=selection.full_text_outcome)
        condition &= Q(citation__in=reports.values("citation"))
    return condition


def listed(ids: Collection[int]) -> RawSQL:
    """For `__in`, as one parameter however many ids there are."""
    if connection.vendor == "sqlite":
        return RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(ids))])
    return RawSQL("SELECT unnest(%s::bigint[])", ["{" + ",".join(map(str, ids)) + "}"])


def sources(member: Member) -> QuerySet[Import]:
    """The review's imports. Hiding only a list of known relevant studies would make those stand out."""
    imports = member.review.imports.admitted().listed().order_by("pk")
    return imports.none() if is_blind(member) and imports.filter(known_relevant=True).exists() else imports


def tag_names(member: Member) -> list[str]:
    return list(visible_tags(member).order_by("name").values_list("name", flat=True).distinct())


def entries(member: Member, outcomes: Sequence[tuple[int, str]]) -> list[Entry]:
    """For pairs of a citation's id and its `shown_outcome`, a page's worth at most."""
    citations = Citation.objects.in_bulk([pk for pk, _ in outcomes])
    found = {pk: Entry(citations[pk], outcome) for pk, outcome in outcomes if pk in citations}
    reports = visible_reports(member).filter(citation__in=found)
    for pk, outcome, reason in reports.values_list("citation", "shown_outcome", "exclusion_reason__text"):
        found[pk].full_text_outcome = outcome
        found[pk].exclusion_reason = reason if reason and outcome == Outcome.EXCLUDED else ""
    decisions = (
        visible_decisions(member)
        .current()
        .filter(counts_for__in=found)
        .select_related("member__user", "exclusion_reason")
    )
    for decision in decisions.order_by("id"):
        found[decision.counts_for_id].decisions.append(decision)
    for note in visible_notes(member).filter(counts_for__in=found).select_related("member__user"):
        found[note.counts_for_id].notes.append(note)
    tags = visible_tags(member).filter(counts_for__in=found).order_by("name")
    for pk, name in tags.values_list("counts_for", "name").distinct():
        found[pk].tags.append(name)
    return list(found.values())


def found_by(member: Member, citation: Citation) -> QuerySet[Citation]:
    """The records that make up the citation, itself first, each with the import that brought it."""
    records = Citation.objects.filter(
        Q(pk=citation.pk) | Q(duplicate_of=citation), imported_by__in=sources(member)
    )
    return records.select_related("imported_by").order_by(F("duplicate_of").asc(nulls_first=True), "pk")


def entry(member: Member, citation_id: int) -> Entry:
    outcomes = visible_standings(member).filter(citation=citation_id).values_list("citation", "shown_outcome")
    if not (found := entries(member, list(outcomes))):
        raise Http404("This review has no such citation.")
    return found[0]
