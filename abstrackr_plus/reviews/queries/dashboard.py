"""The figures of the dashboard and the stopping page. This is where blinding is applied to them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil
from statistics import fmean

from abstrackr_plus.learning.agreement import Agreement, agreement

from ..models import Member, Outcome, Policy, Review, Stage
from ..models.stopping import Stop
from .activity import Contribution, Day, contributions_of, days_of, decisions_made, median_seconds, pace_of
from .agreement import agreement_by_member, blind_labels
from .blinding import is_blind, outcome_counts, visible_decisions
from .checks import Slips, Verification, slips_of, verification_of
from .stopping import Verdict, verdict_of
from .trails import Trail, trails_of
from .waiting import Waiting, waiting_for


@dataclass(frozen=True)
class Stopping:
    """Where the question of stopping stands. A blind member learns only whether the lead has stopped."""

    stopped: bool
    can_resume: bool
    blind: bool
    verdict: Verdict | None = None  # None once stopped: the evidence is then on the stop
    stops: list[Stop] = field(default_factory=list)
    not_screened: int | None = None
    verification: Verification | None = None


@dataclass(frozen=True)
class Effort:
    decisions: int
    days: int | None
    hours: float | None


@dataclass(frozen=True)
class TimeLeft:
    at_best: Effort  # if nothing more proves relevant, and the lead stops when the target is met
    at_most: Effort  # if everything is read


@dataclass(frozen=True)
class Dashboard:
    """For a blind member, counts cover the citations that they have decided, and the pace is their own."""

    blind: bool
    citations: int
    read: int
    outcomes: dict[str, int]
    days: list[Day]
    decisions_a_day: float
    median_seconds: float | None
    members: list[Contribution]
    agreement: Agreement | None
    waiting: list[Waiting]
    stopping: Stopping
    time_left: TimeLeft | None
    # For each inclusion, how many citations had been read when it was: the recall curve.
    included_at: list[int] | None
    slips: Slips | None


def stopping_for(member: Member) -> Stopping:
    review = member.review
    return _stopping(review, None if is_blind(member) else trails_of(review))


def dashboard_for(member: Member) -> Dashboard:
    review, blind = member.review, is_blind(member)
    trails = [] if blind else trails_of(review)
    outcomes = outcome_counts(member)
    citations = sum(outcomes.values()) - outcomes[Outcome.DUPLICATE]
    made = {pk: one for pk, one in decisions_made(member).items() if not blind or one.member == member.pk}
    days = days_of(made, {trail.first.position for trail in trails})
    pace, seconds = pace_of(days), median_seconds(list(made.values()))
    labels = blind_labels(visible_decisions(member).filter(stage=Stage.ABSTRACT))
    listed = list(review.members.select_related("user")) if member.is_lead and not blind else [member]
    stopping = _stopping(review, None if blind else trails)
    return Dashboard(
        blind=blind,
        citations=citations,
        read=citations - outcomes[Outcome.UNSCREENED] - outcomes[Outcome.NOT_SCREENED],
        outcomes=outcomes,
        days=days,
        decisions_a_day=pace,
        median_seconds=seconds,
        members=contributions_of(listed, made, agreement_by_member(labels)),
        agreement=agreement(labels),
        waiting=waiting_for(member),
        stopping=stopping,
        time_left=_time_left(trails, stopping.verdict, pace, seconds) if trails else None,
        included_at=None if blind else [read for read, trail in enumerate(trails, 1) if trail.included],
        slips=slips_of(trails) if trails and review.policy == Policy.TARGETED else None,
    )


def _stopping(review: Review, trails: Sequence[Trail] | None) -> Stopping:
    stops = list(review.stops.select_related("member__user"))
    stopped, can_resume = review.stopped_at is not None, any(not stop.resumed_at for stop in stops)
    if trails is None:
        return Stopping(stopped, can_resume, blind=True)
    not_screened = review.standings.filter(stage=Stage.ABSTRACT, outcome=Outcome.NOT_SCREENED).count()
    return Stopping(
        stopped,
        can_resume,
        blind=False,
        verdict=None if stopped else verdict_of(review, trails),
        stops=stops,
        not_screened=not_screened,
        verification=verification_of(stops[-1], trails, not_screened) if can_resume else None,
    )


def _time_left(
    trails: Sequence[Trail], verdict: Verdict | None, pace: float, seconds: float | None
) -> TimeLeft:
    waiting = sum(bool(trail.awaiting) for trail in trails)
    # What a citation has cost lately, with its second readings and settlements.
    each = fmean(1 + len(trail.later) + bool(trail.awaiting) for trail in trails[len(trails) * 3 // 4 :])

    def effort(unread: int) -> Effort:
        decisions = waiting + ceil(unread * each)
        days = ceil(decisions / pace) if pace else None
        return Effort(decisions, days, decisions * seconds / 3600 if seconds else None)

    unread = verdict.unread if verdict else 0
    return TimeLeft(effort(min(verdict.still_to_read, unread) if verdict else 0), effort(unread))
