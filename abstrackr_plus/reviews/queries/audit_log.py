"""Changes of settings, team and decisions in one list, newest first, as far as a member may know of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet, Value

from ..bulk import batches
from ..models import Decision, Event, Member, ServedAs, Stage
from .blinding import is_blind, visible_decisions

DECISION = "decision"
CHANGES = "changes"  # as a filter: every kind but decisions
Key = tuple[datetime, bool, int]  # when, whether it is a decision, and its id


@dataclass(frozen=True)
class Entry:
    created_at: datetime
    kind: str
    member: int | None
    by: str
    text: str
    citation: int | None = None
    title: str = ""


def kinds_in_log(member: Member) -> list[str]:
    return sorted({DECISION, *member.review.events.values_list("kind", flat=True).distinct()})


def log_keys(
    member: Member, *, kind: str = "", by: int | None = None, citation: int | None = None
) -> QuerySet[Any]:
    """The log as keys, which are cheap to sort and page."""
    events, decisions = member.review.events.all(), visible_decisions(member)
    if by:
        events, decisions = events.filter(member=by), decisions.filter(member=by)
    if citation:
        events, decisions = events.none(), decisions.filter(counts_for=citation)
    if kind and kind != DECISION:
        decisions = decisions.none()
    if kind and kind != CHANGES:
        events = events.filter(kind=kind)
    columns = ("created_at", "is_decision", "id")
    return (
        events.annotate(is_decision=Value(False))
        .values_list(*columns)
        .union(decisions.annotate(is_decision=Value(True)).values_list(*columns), all=True)
        .order_by("-created_at", "-is_decision", "-id")
    )


def entries(member: Member, keys: Sequence[Key]) -> list[Entry]:
    events = Event.objects.select_related("member__user").in_bulk(
        [pk for _, is_decision, pk in keys if not is_decision]
    )
    decisions = (
        Decision.objects.select_related("member__user", "counts_for", "supersedes", "exclusion_reason")
        .defer("counts_for__abstract")
        .in_bulk([pk for _, is_decision, pk in keys if is_decision])
    )
    blind = {stage for stage in Stage.values if is_blind(member, stage)}
    return [
        _decision(decisions[pk], blind) if is_decision else _event(events[pk])
        for _, is_decision, pk in keys
        if pk in (decisions if is_decision else events)
    ]


def all_entries(member: Member, keys: QuerySet[Any]) -> Iterator[Entry]:
    for batch in batches(keys):
        yield from entries(member, batch)


def _event(event: Event) -> Entry:
    by = str(event.member) if event.member else "Abstrackr Plus"
    return Entry(event.created_at, event.kind, event.member_id, by, event.text)


def _decision(decision: Decision, blind_at: set[str]) -> Entry:
    context = ["full text"] if decision.stage == Stage.FULL_TEXT else []
    # Why it was served tells a first reading from a second.
    if decision.stage not in blind_at:
        context.append(ServedAs(decision.served_as).label.lower())
    text = _in_words(decision) + (f" ({', '.join(context)})." if context else ".")
    return Entry(
        created_at=decision.created_at,
        kind=DECISION,
        member=decision.member_id,
        by=decision.reader,
        text=f"{text} Reason: {decision.rationale}" if decision.rationale else text,
        citation=decision.counts_for_id,
        title=str(decision.counts_for),
    )


def _in_words(decision: Decision) -> str:
    before = decision.supersedes.label if decision.supersedes else ""
    label = f"{decision.label}: {decision.exclusion_reason}" if decision.exclusion_reason else decision.label
    if not label:
        return f"Undid {before}"
    if before:
        return f"Changed {before} to {label}"
    if decision.is_settlement:
        return f"Settled as {label}{' by consensus' if decision.by_consensus else ''}"
    return f"Decided {label}"
