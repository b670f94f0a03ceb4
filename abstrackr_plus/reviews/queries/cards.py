"""What a member is shown with a citation while deciding it."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import F, QuerySet

from abstrackr_plus.prepared import prepared

from ..models import Citation, Lease, Member, Note, Policy, ServedAs, Tag
from .conflicts import Dispute, disputes


@dataclass
class Card:
    citation: Citation
    # None where the policy blinds, so that a first reading and a second look alike.
    served_as: str | None = None
    escalation: Dispute | None = None
    note: str = ""
    tags: list[str] = field(default_factory=list)


def cards(member: Member, stage: str, leases: list[Lease]) -> list[Card]:
    if not leases:
        return []
    citations = {found.standing_id: found for found in _citations([lease.standing_id for lease in leases])}
    dealt = {citation.pk: Card(citation) for citation in citations.values()}
    for note in _notes(member.pk, stage, list(dealt)):
        dealt[note.counts_for_id].note = f"{dealt[note.counts_for_id].note}\n{note.text}".strip()
    for tag in _tags(member.pk, stage, list(dealt)):
        dealt[tag.counts_for_id].tags.append(tag.name)
    hand = [dealt[citations[lease.standing_id].pk] for lease in leases]
    for card, lease in zip(hand, leases, strict=True):
        if lease.served_as == ServedAs.ESCALATION:
            card.escalation = disputes([lease.standing], stage)[0]
        if member.review.policy_at(stage) == Policy.SINGLE:
            card.served_as = lease.served_as
    return hand


@prepared
def _citations(standing_ids: list[int]) -> QuerySet[Any]:
    return Citation.objects.filter(standings__in=standing_ids).annotate(standing_id=F("standings__id"))


@prepared
def _notes(member_id: int, stage: str, citation_ids: list[int]) -> QuerySet[Note]:
    return Note.objects.filter(member=member_id, stage=stage, counts_for__in=citation_ids)


@prepared
def _tags(member_id: int, stage: str, citation_ids: list[int]) -> QuerySet[Tag]:
    return Tag.objects.filter(member=member_id, stage=stage, counts_for__in=citation_ids)
