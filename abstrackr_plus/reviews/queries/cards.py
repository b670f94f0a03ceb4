"""What a member is shown with a citation while deciding it."""

from dataclasses import dataclass, field

from django.db.models import F

from ..models import Citation, Lease, Member, Policy, ServedAs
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
    found = Citation.objects.filter(standings__in=[lease.standing_id for lease in leases])
    citations = {
        citation.standing_id: citation for citation in found.annotate(standing_id=F("standings__id"))
    }
    dealt = {citation.pk: Card(citation) for citation in citations.values()}
    for citation_id, text in member.notes.filter(counts_for__in=dealt, stage=stage).values_list(
        "counts_for", "text"
    ):
        dealt[citation_id].note = f"{dealt[citation_id].note}\n{text}".strip()
    for citation_id, name in member.tags.filter(counts_for__in=dealt, stage=stage).values_list(
        "counts_for", "name"
    ):
        dealt[citation_id].tags.append(name)
    hand = [dealt[citations[lease.standing_id].pk] for lease in leases]
    for card, lease in zip(hand, leases, strict=True):
        if lease.served_as == ServedAs.ESCALATION:
            card.escalation = disputes([lease.standing], stage)[0]
        if member.review.policy_at(stage) == Policy.SINGLE:
            card.served_as = lease.served_as
    return hand
