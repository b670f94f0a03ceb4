"""How a stage was really read: by how many people, how independently, and how they settled. Not blinded."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from ..models import Outcome, Review, ServedAs

READ = (Outcome.PENDING, Outcome.CONFLICT, Outcome.INCLUDED, Outcome.EXCLUDED)


@dataclass(frozen=True)
class Readings:
    reviewers: int
    most_readers: int
    # The others all count citations.
    read: int
    read_again: int
    independent: int
    imported: int
    by_consensus: int
    by_another: int
    escalated: int


def readings_at(review: Review, stage: str) -> Readings:
    counting = set(review.standings.filter(stage=stage, outcome__in=READ).values_list("citation", flat=True))
    made = review.decisions.filter(stage=stage)
    imported = counting.intersection(made.filter(member=None).values_list("counts_for", flat=True))
    # A reading was independent if it began so. A later change of mind does not undo that.
    began_blind = set(made.filter(blind=True, supersedes=None).values_list("counts_for", "member"))
    readers: defaultdict[int, set[int]] = defaultdict(set)
    settled = {}
    columns = ("counts_for", "member", "served_as", "is_settlement", "by_consensus")
    rows = made.current().exclude(member=None).order_by("id").values_list(*columns)
    for citation, member, served_as, is_settlement, by_consensus in rows:
        if citation not in counting:
            continue
        if is_settlement:
            settled[citation] = "consensus" if by_consensus and served_as == ServedAs.CONFLICT else served_as
        elif served_as != ServedAs.ESCALATION:
            readers[citation].add(member)
    ways = Counter(settled.values())
    return Readings(
        reviewers=len(set().union(*readers.values())),
        most_readers=max(map(len, readers.values()), default=0),
        read=len(readers),
        read_again=sum(len(members) > 1 for members in readers.values()),
        independent=sum(
            sum((citation, member) in began_blind for member in members) > 1
            for citation, members in readers.items()
        ),
        imported=len(imported),
        by_consensus=ways["consensus"],
        by_another=ways[ServedAs.CONFLICT],
        escalated=ways[ServedAs.ESCALATION],
    )
