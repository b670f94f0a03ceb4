"""Whatever is waiting in a review, and on whom, as far as a member may know."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from django.db.models import Count, QuerySet
from django.utils import timezone

from ..models import Assignment, Awaiting, Member, ServedAs, Stage, Standing
from ..permissions import settles_for_others
from .blinding import is_blind
from .conflicts import to_settle
from .queue import IDLE, escalations_for, lacking_a_colleague, pilot_left_for, second_readings_for

QueueKind = Literal["pilot", "second_reading", "escalation", "conflict", "verification", "to_settle"]


@dataclass(frozen=True)
class Holder:
    member: int
    name: str
    citations: int
    idle: bool


@dataclass(frozen=True)
class Waiting:
    queue: QueueKind
    stage: str
    citations: int
    on: list[Holder]
    # Those that the queue can give to nobody in the present team.
    on_nobody: int = 0


def waiting_for(member: Member) -> list[Waiting]:
    """Queues move with others' decisions, so the blind hear only of the pilot and their own work."""
    team = Team(list(member.review.members.screeners().select_related("user")))
    found = [team.pilot()] if member.review.piloting else []
    # What waits at full text was included on its abstract, so the first stage's blind covers the second.
    blind = False
    for stage in Stage.values:
        blind = blind or is_blind(member, stage)
        if blind:
            count = to_settle(member, stage).count()
            found.append(Waiting("to_settle", stage, count, [Holder(member.pk, str(member), count, False)]))
            stuck = lacking_a_colleague(member, stage)
            found.append(Waiting("second_reading", stage, stuck, [], stuck))
        else:
            found += team.queues(member.review.standings.filter(stage=stage), stage)
    return [waiting for waiting in found if waiting.citations]


class Team:
    def __init__(self, screeners: Sequence[Member]) -> None:
        self.screeners = screeners

    def pilot(self) -> Waiting:
        return self._shared("pilot", Stage.ABSTRACT, pilot_left_for)

    def queues(self, standings: QuerySet[Standing], stage: str) -> Iterable[Waiting]:
        waiting = standings.filter(awaiting__in=Awaiting.values)
        sizes = dict(waiting.values_list("awaiting").annotate(Count("id")))
        if size := sizes.get(Awaiting.READING):
            yield self._shared("second_reading", stage, lambda one: second_readings_for(one, stage), size)
        if size := sizes.get(Awaiting.SENIOR):
            yield self._shared(
                "escalation", stage, lambda one: escalations_for(one, stage, self.screeners), size
            )
        if size := sizes.get(Awaiting.SETTLEMENT):
            settlers = {one.pk: size for one in self.screeners if settles_for_others(one)}
            yield Waiting("conflict", stage, size, self._holders(settlers))
        if stage == Stage.ABSTRACT:
            given = Assignment.objects.filter(member__in=self.screeners, served_as=ServedAs.VERIFICATION)
            counts = dict(given.values_list("member").annotate(Count("id")))
            yield Waiting("verification", stage, sum(counts.values()), self._holders(counts))

    def _shared(
        self, queue: QueueKind, stage: str, open_to: Callable[[Member], QuerySet[Standing]], size: int = 0
    ) -> Waiting:
        offers = {one.pk: set(open_to(one).values_list("id", flat=True)) for one in self.screeners}
        offered = len(set().union(*offers.values()))
        holders = self._holders({pk: len(standings) for pk, standings in offers.items()})
        return Waiting(queue, stage, max(size, offered), holders, max(size - offered, 0))

    def _holders(self, counts: dict[int, int]) -> list[Holder]:
        return [
            Holder(one.pk, str(one), counts[one.pk], one.pk not in self._active)
            for one in self.screeners
            if counts.get(one.pk)
        ]

    @cached_property
    def _active(self) -> set[int]:
        lately = timezone.now() - IDLE
        deciding = Member.objects.filter(
            pk__in=[one.pk for one in self.screeners], decisions__created_at__gt=lately
        )
        newcomers = {one.pk for one in self.screeners if one.joined_at > lately}
        return newcomers.union(deciding.values_list("pk", flat=True).distinct())
