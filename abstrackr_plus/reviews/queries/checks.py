"""What second readings, and the verification of the unread, have found. Nothing here is blinded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from abstrackr_plus.learning.second_readings import Exclusions, Missed, estimate_missed

from ..models import Assignment, Awaiting, SecondReading, ServedAs
from ..models.stopping import Stop
from .trails import Trail


@dataclass(frozen=True)
class Slips:
    """Exclusions that were read again, and those among them that the team then included."""

    doubted: int
    doubted_slips: int
    sampled: int
    sampled_slips: int
    waiting: int
    read_once: int
    missed: Missed | None


@dataclass(frozen=True)
class Verification:
    """How far the reading of citations that a stop set aside has come."""

    waiting: int
    verified: int
    flagged: int
    with_lead: int
    included: int
    missed: Missed | None


def exclusions_of(trails: Sequence[Trail], held_out_scores: Mapping[int, float]) -> Exclusions:
    """They go by their first reading's number, so that a restored archive draws the same lots."""
    chosen = _chosen(trails)
    made = sorted((trail for trail in chosen if trail.later), key=lambda trail: trail.later[0].position)
    once = (trail for trail in trails if _read_once(trail) and trail.citation in held_out_scores)
    return Exclusions(
        read_once={trail.first.number: held_out_scores[trail.citation] for trail in once},
        waiting=len(chosen) - len(made),
        slips=[trail.included for trail in made],
        other_first_readings=sum(not trail.excluded_at_first for trail in trails),
    )


def slips_of(trails: Sequence[Trail]) -> Slips:
    chosen = _chosen(trails)
    doubted, sampled = (
        [trail.included for trail in chosen if trail.second_reading == why and not trail.awaiting]
        for why in (SecondReading.DOUBTED, SecondReading.SAMPLED)
    )
    read_once = sum(map(_read_once, trails))
    return Slips(
        doubted=len(doubted),
        doubted_slips=sum(doubted),
        sampled=len(sampled),
        sampled_slips=sum(sampled),
        waiting=len(chosen) - len(doubted) - len(sampled),
        read_once=read_once,
        missed=estimate_missed(sampled=len(sampled), found=sum(sampled), unchecked=read_once),
    )


def verification_of(stop: Stop, trails: Sequence[Trail], not_screened: int) -> Verification:
    """What was verified before this stop was a sample of another remainder, so it is left out."""
    review = stop.review
    since = review.decisions.filter(served_as=ServedAs.VERIFICATION, created_at__gte=stop.created_at)
    positions = set(since.values_list("id", flat=True))
    verified = [trail for trail in trails if trail.first.position in positions]
    with_lead = sum(trail.awaiting in (Awaiting.SENIOR, Awaiting.SETTLEMENT) for trail in verified)
    included = sum(trail.included for trail in verified)
    return Verification(
        waiting=Assignment.objects.filter(member__review=review, served_as=ServedAs.VERIFICATION).count(),
        verified=len(verified),
        flagged=sum(not trail.excluded_at_first for trail in verified),
        with_lead=with_lead,
        included=included,
        # Until the lead has answered a flag, it counts as a find.
        missed=estimate_missed(sampled=len(verified), found=included + with_lead, unchecked=not_screened),
    )


def _chosen(trails: Sequence[Trail]) -> list[Trail]:
    return [trail for trail in trails if trail.second_reading and trail.excluded_at_first]


def _read_once(trail: Trail) -> bool:
    return trail.excluded and not (trail.second_reading or trail.later or trail.verifies)
