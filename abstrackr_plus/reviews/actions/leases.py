"""Hand citations to members, and take them back."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db.models import Min, QuerySet
from django.utils import timezone

from abstrackr_plus.prepared import prepared

from ..models import Assignment, Awaiting, Lease, Member, Outcome, ServedAs, Stage, Standing
from ..queries.blinding import decided_by, visible_standings
from ..queries.queue import Offer, Queue
from .changes import changing

LEASE = timedelta(minutes=30)


def serve(member: Member, stage: str = Stage.ABSTRACT, *, prefetch: bool = False) -> list[Lease]:
    """The member's current citation and, with `prefetch`, the one after it. Asking again repeats them."""
    with changing(member.review):
        return fill_hand(member, stage, prefetch=prefetch)


def fill_hand(member: Member, stage: str, *, prefetch: bool) -> list[Lease]:
    """`serve`, for a caller that is already `changing` the review."""
    now = timezone.now()
    leases = [lease for lease in _live_leases(member.review_id, now) if lease.standing.stage == stage]
    own = [lease for lease in leases if lease.member_id == member.pk]
    hand = [lease for lease in own if _still_wanted(lease)][:2]
    queue = Queue(member, stage, leases)
    piloting = member.review.piloting
    if (
        len(hand) == 2
        and hand[1].served_as != ServedAs.ESCALATION
        and not piloting
        and (offer := queue.escalation())
    ):
        hand[1] = _lease(member, offer, hand[1].position)
    while len(hand) < 1 + prefetch and (offer := queue.next()):
        hand.append(_lease(member, offer, hand[-1].position + 1 if hand else 0))
        leases.append(hand[-1])
    if dropped := [lease.pk for lease in own if lease not in hand]:
        release(Lease.objects.filter(pk__in=dropped))
    if ageing := [lease.pk for lease in hand if lease.expires_at < now + LEASE * 0.9]:
        Lease.objects.filter(pk__in=ageing).update(expires_at=now + LEASE)
    return hand


@prepared
def _live_leases(review_id: int, now: datetime) -> QuerySet[Lease]:
    live = Lease.objects.filter(member__review=review_id, expires_at__gt=now)
    return live.select_related("standing").order_by("position")


def hand_back(member: Member, offer: Offer) -> None:
    """Put a citation whose decision was undone in front of those that the member holds."""
    first = member.leases.aggregate(first=Min("position"))["first"] or 0
    _lease(member, offer, first - 1)


def release(leases: QuerySet[Lease]) -> None:
    leases.update(expires_at=timezone.now())


def screen_next(member: Member, citation_ids: Iterable[int]) -> int:
    """Put citations that the member picked by hand ahead of the ranking, in place of earlier picks."""
    wanted = set(citation_ids)
    with changing(member.review):
        member.assignments.filter(served_as=ServedAs.HAND).delete()
        unread = visible_standings(member).filter(
            ~decided_by(member), shown_outcome__in=[Outcome.UNSCREENED, Outcome.NOT_SCREENED]
        )
        picked = [pk for pk, citation in unread.values_list("id", "citation") if citation in wanted]
        assign(member, picked, ServedAs.HAND)
        release(member.leases.filter(standing__stage=Stage.ABSTRACT))
    return len(picked)


def assign(member: Member, standing_ids: Iterable[int], served_as: str) -> None:
    assignments = (Assignment(member=member, standing_id=pk, served_as=served_as) for pk in standing_ids)
    Assignment.objects.bulk_create(assignments, ignore_conflicts=True)


def _lease(member: Member, offer: Offer, position: int) -> Lease:
    lease = Lease(
        member=member,
        standing_id=offer.standing_id,
        served_as=offer.served_as,
        ranking_id=offer.ranking_id,
        position=position,
        expires_at=timezone.now() + LEASE,
    )
    Lease.objects.bulk_create(
        [lease],
        update_conflicts=True,
        unique_fields=["member", "standing"],
        update_fields=["served_as", "ranking", "position", "expires_at"],
    )
    return lease


def _still_wanted(lease: Lease) -> bool:
    standing: Standing = lease.standing
    if lease.served_as == ServedAs.ESCALATION:
        return standing.awaiting == Awaiting.SENIOR
    if lease.served_as in (ServedAs.HAND, ServedAs.VERIFICATION):
        return standing.outcome != Outcome.DUPLICATE
    return standing.outcome == Outcome.UNSCREENED or standing.awaiting == Awaiting.READING
