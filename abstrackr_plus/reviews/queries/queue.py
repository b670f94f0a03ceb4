"""Which citation a member should read next."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from abstrackr_plus.learning.allocation import is_senior, takes_second_reading, within_share
from abstrackr_plus.prepared import first, prepared

from ..models import (
    Assignment,
    Awaiting,
    Decision,
    Lease,
    Member,
    Outcome,
    Policy,
    Ranking,
    Review,
    Role,
    ServedAs,
    Stage,
    Standing,
    Status,
    Strategy,
)
from .blinding import decided_by

# After this long without a decision, a member's share no longer holds the others back.
IDLE = timedelta(days=3)


@dataclass(frozen=True)
class Offer:
    standing_id: int
    served_as: str
    ranking_id: int | None = None


def latest_ranking(review: Review) -> Ranking | None:
    return first(_latest_ranking(review.pk))


def escalations_for(member: Member, stage: str, team: Sequence[Member]) -> QuerySet[Standing]:
    """Borderline citations that have climbed to this member. `team` is the review's screeners."""
    reach = Q(seniority__lt=member.expertise)
    if member.is_lead:
        reach |= Q(seniority__gte=max(other.expertise for other in team))
    waiting = Standing.objects.filter(review_id=member.review_id, stage=stage, awaiting=Awaiting.SENIOR)
    return waiting.filter(reach, ~decided_by(member))


def second_readings_for(member: Member, stage: str) -> QuerySet[Standing]:
    waiting = Standing.objects.filter(review_id=member.review_id, stage=stage, awaiting=Awaiting.READING)
    if _avoids_novices(member):
        by_novice = Decision.objects.filter(counts_for=OuterRef("citation"), stage=stage, member__expertise=0)
        waiting = waiting.filter(~Exists(by_novice.current().exclude(member__role=Role.LEAD)))
    return waiting.filter(~decided_by(member))


def lacking_a_colleague(member: Member, stage: str) -> int:
    """How many of the member's readings need a second one, if nobody else is there to give it."""
    if member.review.members.screeners().exclude(pk=member.pk).exists():
        return 0
    return member.review.standings.filter(decided_by(member), stage=stage, awaiting=Awaiting.READING).count()


def pilot_left_for(member: Member) -> QuerySet[Standing]:
    in_round = Standing.objects.filter(pilot__in=member.review.pilots.filter(ended_at=None))
    return in_round.exclude(outcome=Outcome.DUPLICATE).filter(~decided_by(member))


def is_over_share(member: Member, stage: str) -> bool:
    """Whether first readings are left to others, which needs someone active to leave them to."""
    if member.share is None:
        return False
    made = member.review.decisions.filter(stage=stage, supersedes=None, member__isnull=False)
    counts = dict(made.values_list("member").annotate(Count("id")))

    def has_room(someone: Member) -> bool:
        return within_share(share=someone.share, own=counts.get(someone.pk, 0), total=sum(counts.values()))

    if has_room(member):
        return False
    lately = timezone.now() - IDLE
    decided_lately = Exists(Decision.objects.filter(member=OuterRef("pk"), created_at__gt=lately))
    active = Member.objects.screeners().filter(Q(joined_at__gt=lately) | decided_lately, review=member.review)
    return any(has_room(other) for other in active)


def _avoids_novices(member: Member) -> bool:
    return member.review.forbid_novice_pairs and member.is_novice


class Queue:
    """The offers open to one member, given the unexpired leases of the whole review at that stage."""

    def __init__(self, member: Member, stage: str, leases: list[Lease]) -> None:
        self.member, self.review, self.stage, self.leases = member, member.review, stage, leases

    def next(self) -> Offer | None:
        if self.review.piloting and self.stage == Stage.ABSTRACT:
            return self._first_of(pilot_left_for(self.member), ServedAs.PILOT, self._own())
        return self.escalation() or self._assigned() or self._reading()

    def escalation(self) -> Offer | None:
        if not self._waiting.get(Awaiting.SENIOR):
            return None
        waiting = escalations_for(self.member, self.stage, self._team)
        return self._first_of(waiting, ServedAs.ESCALATION, self._taken())

    def _assigned(self) -> Offer | None:
        found = first(_next_assignment(self.member.pk, self.stage, list(self._own())))
        return Offer(found.standing_id, found.served_as) if found else None

    def _reading(self) -> Offer | None:
        backlog = self._waiting.get(Awaiting.READING)
        if not backlog:
            return self._first_reading()
        if takes_second_reading(
            policy=self.review.policy_at(self.stage),
            senior=is_senior(self.member.expertise, [other.expertise for other in self._team]),
            backlog=backlog,
            draw=random.random(),
        ):
            return self._second_reading() or self._first_reading()
        return self._first_reading() or self._second_reading()

    def _second_reading(self) -> Offer | None:
        waiting = second_readings_for(self.member, self.stage)
        return self._first_of(waiting, ServedAs.SECOND_READING, self._taken())

    def _first_reading(self) -> Offer | None:
        if is_over_share(self.member, self.stage):
            return None
        taken = self._taken(places=2 if self.review.policy_at(self.stage) == Policy.DUAL else 1)
        if self.stage == Stage.ABSTRACT and self._ranking:
            served_as = (
                ServedAs.UNCERTAIN if self._ranking.strategy == Strategy.UNCERTAIN else ServedAs.RANKED
            )
            if found := _first_in_order(self._ranking.head, taken):
                return Offer(found, served_as, self._ranking.pk)
            # An update is ranked before its import ends, so that its first citation is already the likeliest.
            updates = self.review.imports.filter(update_number__gt=0, status=Status.RUNNING)
            if updates.filter(admitted_at__gt=self._ranking.created_at).exists():
                return None
        # There is no ranking yet, or its head has run out while the worker is down.
        unscreened = Standing.objects.filter(review=self.review, stage=self.stage, outcome=Outcome.UNSCREENED)
        return self._first_of(unscreened, ServedAs.RANKED, taken, order="citation_id")

    @staticmethod
    def _first_of(
        standings: QuerySet[Standing], served_as: str, taken: set[int], order: str = "id"
    ) -> Offer | None:
        found = standings.exclude(pk__in=taken).order_by(order).values_list("id", flat=True).first()
        return Offer(found, served_as) if found else None

    def _own(self) -> set[int]:
        return {lease.standing_id for lease in self.leases if lease.member_id == self.member.pk}

    def _taken(self, places: int = 1) -> set[int]:
        holders = Counter(lease.standing_id for lease in self.leases)
        taken = self._own() | {standing for standing, count in holders.items() if count >= places}
        if _avoids_novices(self.member):
            novices = {other.pk for other in self._team if other.is_novice}
            taken |= {lease.standing_id for lease in self.leases if lease.member_id in novices}
        return taken

    @cached_property
    def _waiting(self) -> dict[str, int]:
        return dict(_waiting_counts(self.review.pk, self.stage))

    @cached_property
    def _team(self) -> list[Member]:
        return _screeners(self.review.pk)

    @cached_property
    def _ranking(self) -> Ranking | None:
        return latest_ranking(self.review)


def _first_in_order(citation_ids: list[int], taken: set[int]) -> int | None:
    # With a fresh ranking the answer is among the first few, so the window starts small.
    start, size = 0, 16
    while window := citation_ids[start : start + size]:
        found = dict(_unscreened_among(window))
        for citation_id in window:
            if citation_id in found and found[citation_id] not in taken:
                return found[citation_id]
        start, size = start + size, min(size * 8, 900)
    return None


@prepared
def _unscreened_among(citation_ids: list[int]) -> QuerySet[Standing, tuple[int, int]]:
    among = Standing.objects.filter(
        citation__in=citation_ids, stage=Stage.ABSTRACT, outcome=Outcome.UNSCREENED
    )
    return among.values_list("citation", "id")


@prepared
def _latest_ranking(review_id: int) -> QuerySet[Ranking]:
    return Ranking.objects.filter(review=review_id).order_by("-id")[:1]


@prepared
def _next_assignment(member_id: int, stage: str, held: list[int]) -> QuerySet[Assignment]:
    assigned = Assignment.objects.filter(member=member_id, standing__stage=stage).exclude(standing__in=held)
    return assigned.exclude(standing__outcome=Outcome.DUPLICATE).order_by("id")[:1]


@prepared
def _waiting_counts(review_id: int, stage: str) -> QuerySet[Standing, Any]:
    standings = Standing.objects.filter(review=review_id, stage=stage)
    waiting = standings.filter(awaiting__in=[Awaiting.READING, Awaiting.SENIOR])
    return waiting.values_list("awaiting").annotate(Count("id"))


@prepared
def _screeners(review_id: int) -> QuerySet[Member]:
    return Member.objects.screeners().filter(review=review_id)
