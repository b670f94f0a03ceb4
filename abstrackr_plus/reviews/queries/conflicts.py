"""Conflicts and escalations that a member may settle. Whoever may settle one sees what was said on it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet

from ..models import Awaiting, Citation, Decision, Member, Note, Standing
from ..permissions import settles_for_others
from .blinding import decided_by


@dataclass
class Dispute:
    citation: Citation
    stage: str
    awaiting: str
    decisions: list[Decision]
    notes: list[Note]

    @property
    def sides(self) -> list[tuple[Decision, list[Note]]]:
        return [
            (decision, [note for note in self.notes if note.member_id == decision.member_id])
            for decision in self.decisions
        ]

    def was_read_by(self, member: Member) -> bool:
        return any(decision.member_id == member.pk for decision in self.decisions)


def to_settle(member: Member, stage: str) -> QuerySet[Standing]:
    standings = Standing.objects.filter(review_id=member.review_id, stage=stage).order_by("id")
    if settles_for_others(member):
        return standings.filter(awaiting__in=[Awaiting.SETTLEMENT, Awaiting.SENIOR])
    return (
        standings.filter(decided_by(member), awaiting=Awaiting.SETTLEMENT)
        if member.screens
        else standings.none()
    )


def disputes(standings: Iterable[Standing], stage: str) -> list[Dispute]:
    """Everything said on these standings, unblinded: pass only those that the member is to settle."""
    standings = list(standings)
    about = {"counts_for__in": [standing.citation_id for standing in standings], "stage": stage}
    citations = Citation.objects.in_bulk(about["counts_for__in"])
    decisions, notes = defaultdict(list), defaultdict(list)
    made = Decision.objects.filter(**about).current().select_related("member__user", "exclusion_reason")
    for decision in made.order_by("id"):
        decisions[decision.counts_for_id].append(decision)
    for note in Note.objects.filter(**about).select_related("member__user"):
        notes[note.counts_for_id].append(note)
    return [
        Dispute(citations[pk := standing.citation_id], stage, standing.awaiting, decisions[pk], notes[pk])
        for standing in standings
    ]
