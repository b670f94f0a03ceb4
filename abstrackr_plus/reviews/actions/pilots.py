"""Rounds in which everyone screens the same citations."""

import random

from django.utils import timezone

from abstrackr_plus.refusals import Clash, Refusal

from ..models import Lease, Member, Outcome, Pilot, Review, Stage
from ..queries.queue import latest_ranking, pilot_left_for
from .changes import changing, log, request_ranking
from .leases import release
from .outcomes import refresh_outcomes

LARGEST_PILOT = 500


def start_pilot(lead: Member, size: int) -> Pilot:
    review = lead.review
    with changing(review):
        if review.piloting:
            raise Clash("A pilot round is already under way.")
        chosen = _choose(review, size)
        number = review.pilots.count() + 1
        pilot = review.pilots.create(
            number=number, size=size, criteria=review.criteria_versions.latest("version")
        )
        review.standings.filter(stage=Stage.ABSTRACT, citation__in=chosen).update(pilot=pilot)
        _set_piloting(review, True)
        log(review, lead, "pilot", f"Started pilot round {number} with {size} citations.")
    return pilot


def end_pilot(lead: Member) -> None:
    """End the round without waiting for everyone. What is unread goes back to the queue."""
    with changing(lead.review):
        if not lead.review.piloting:
            raise Clash("No pilot round is under way.")
        _end(lead.review, lead)


def end_pilot_if_complete(review: Review) -> None:
    screeners = Member.objects.screeners().filter(review=review).select_related("review")
    if review.piloting and not any(pilot_left_for(member).exists() for member in screeners):
        _end(review, None)


def _end(review: Review, lead: Member | None) -> None:
    pilot = review.pilots.get(ended_at=None)
    pilot.ended_at = timezone.now()
    pilot.save()
    _set_piloting(review, False)
    refresh_outcomes(review, pilot.standings.values_list("citation", flat=True))
    request_ranking(review)
    log(review, lead, "pilot", f"Pilot round {pilot.number} ended.")


def _set_piloting(review: Review, piloting: bool) -> None:
    review.piloting = piloting
    review.save(update_fields=["piloting"])
    release(Lease.objects.filter(member__review=review, standing__stage=Stage.ABSTRACT))


def _choose(review: Review, size: int) -> list[int]:
    """Half come from the top of the ranking: a random sample holds too few relevant citations."""
    unread = review.standings.filter(stage=Stage.ABSTRACT, outcome=Outcome.UNSCREENED, pilot=None)
    available = set(unread.values_list("citation", flat=True))
    if len(available) < size:
        raise Refusal(
            f"A round of {size} needs as many unscreened citations, and there are {len(available)}."
        )
    ranking = latest_ranking(review)
    promising = [pk for pk in (ranking.head if ranking else []) if pk in available][: size // 2]
    return promising + random.sample(sorted(available.difference(promising)), size - len(promising))
