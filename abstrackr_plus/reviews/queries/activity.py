"""Who has decided how much, and how quickly, as far as a member may know."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from math import ceil
from statistics import median
from typing import NamedTuple

from django.utils import timezone

from abstrackr_plus.learning.agreement import Agreement

from ..models import Label, Member, Stage
from .blinding import visible_decisions

PACE_DAYS = 14


class Made(NamedTuple):
    member: int | None
    label: str
    seconds: float | None
    day: date


@dataclass(frozen=True)
class Day:
    date: date
    decisions: int
    first_readings: int


@dataclass(frozen=True)
class Quota:
    citations: int
    due: date | None
    left: int
    overdue: bool
    needed_a_day: int | None


@dataclass(frozen=True)
class Contribution:
    member: int
    name: str
    present: bool
    decisions: int
    relevant: int
    borderline: int
    irrelevant: int
    borderline_rate: float | None
    median_seconds: float | None
    last_day: date | None
    agreement: Agreement | None
    quota: Quota | None


def decisions_made(member: Member) -> dict[int, Made]:
    """The visible decisions that stand, each under the id, day and time of the one that it began as."""
    rows = visible_decisions(member).filter(stage=Stage.ABSTRACT).order_by("id")
    zone = timezone.get_current_timezone()
    origins: dict[int, int] = {}
    made: dict[int, Made] = {}
    for pk, superseded, by, label, seconds, moment in rows.values_list(
        "id", "supersedes", "member", "label", "seconds", "created_at"
    ):
        origin = origins[pk] = origins.get(superseded, pk)
        if origin == pk:
            made[pk] = Made(by, label, seconds, moment.astimezone(zone).date())
        else:
            made[origin] = made[origin]._replace(label=label)
    return {pk: decision for pk, decision in made.items() if decision.label}


def days_of(made: Mapping[int, Made], first_readings: set[int]) -> list[Day]:
    """The days on which members decided anything. Imported decisions were not made here."""
    own = {pk: decision.day for pk, decision in made.items() if decision.member}
    firsts = Counter(day for pk, day in own.items() if pk in first_readings)
    return [Day(day, count, firsts[day]) for day, count in sorted(Counter(own.values()).items())]


def pace_of(days: Sequence[Day]) -> float:
    """Decisions a calendar day, over the last two weeks or since screening began."""
    if not days:
        return 0.0
    today = timezone.localdate()
    since = max(days[0].date, today - timedelta(days=PACE_DAYS - 1))
    return sum(day.decisions for day in days if day.date >= since) / max((today - since).days + 1, 1)


def median_seconds(made: Sequence[Made]) -> float | None:
    timed = [decision.seconds for decision in made if decision.seconds is not None]
    return median(timed) if timed else None


def contributions_of(
    members: Sequence[Member], made: Mapping[int, Made], agreements: Mapping[int, Agreement | None]
) -> list[Contribution]:
    """A row for each of these members who screens or has screened."""
    by_member = defaultdict(list)
    for decision in made.values():
        by_member[decision.member].append(decision)
    return [
        _contribution(member, by_member[member.pk], agreements.get(member.pk))
        for member in members
        if by_member[member.pk] or (member.screens and not member.left_at)
    ]


def _contribution(member: Member, made: Sequence[Made], agreement: Agreement | None) -> Contribution:
    labels = Counter(decision.label for decision in made)
    return Contribution(
        member=member.pk,
        name=str(member),
        present=member.left_at is None,
        decisions=len(made),
        relevant=labels[Label.RELEVANT],
        borderline=labels[Label.BORDERLINE],
        irrelevant=labels[Label.IRRELEVANT],
        borderline_rate=labels[Label.BORDERLINE] / len(made) if made else None,
        median_seconds=median_seconds(made),
        last_day=max((decision.day for decision in made), default=None),
        agreement=agreement,
        quota=_quota(member, len(made)),
    )


def _quota(member: Member, done: int) -> Quota | None:
    if not member.quota or member.left_at:
        return None
    left = max(member.quota - done, 0)
    days = (member.due - timezone.localdate()).days + 1 if left and member.due else None
    return Quota(
        citations=member.quota,
        due=member.due,
        left=left,
        overdue=days is not None and days <= 0,
        needed_a_day=ceil(left / days) if days and days > 0 else None,
    )
