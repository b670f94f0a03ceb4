"""Whether a review has met its recall target. Nothing here is blinded."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from django.db.models import QuerySet

from abstrackr_plus.learning import stopping

from ..models import Decision, Outcome, Review, ServedAs, Stage, Standing, StoppingRule, Strategy
from ..models.stopping import Stop
from .trails import Trail

# With fewer draws than this, an estimate of what is left would be noise.
FEWEST_DRAWS = 50


@dataclass(frozen=True)
class Verdict:
    rule: str
    target: float
    met: bool
    p_value: float
    conservative_p_value: float
    read: int
    found: int
    unread: int
    draws: int
    since_last_relevant: int
    likely_left: int | None
    most_left: int
    # How many more must be read for the target to be met, if none of them is relevant.
    still_to_read: int
    # Whether the test covers only what came after an earlier stop, whose remainder stays set aside.
    update_only: bool


def verdict_of(review: Review, trails: Sequence[Trail]) -> Verdict:
    stops = list(review.stops.filter(set_aside__gt=0))
    unresumed = [stop for stop in stops if stop.resumed_at is None]
    if unresumed:
        trails = _read_after(review, trails, unresumed[-1])
    ranked = review.strategy == Strategy.RELEVANT
    # The calibrated rule's record holds only for the order on which it was measured.
    rule = review.stopping_rule if ranked else StoppingRule.CONSERVATIVE.value
    unscreened = review.standings.filter(stage=Stage.ABSTRACT, outcome=Outcome.UNSCREENED).count()
    draws = _draws(review, stops)
    urn = tested = _urn(trails, draws, unscreened)
    p_value = conservative_p_value = stopping.p_value(urn, target=review.recall_target)
    if rule == StoppingRule.CALIBRATED:
        tested = _urn(trails, draws.filter(ranking__strategy=Strategy.RELEVANT), unscreened)
        p_value = stopping.p_value(tested, rule, review.recall_target)
    most_left = stopping.most_left(urn)
    estimable = len(urn.draws) >= FEWEST_DRAWS
    return Verdict(
        rule=rule,
        target=review.recall_target,
        met=p_value < stopping.SIGNIFICANCE,
        p_value=p_value,
        conservative_p_value=conservative_p_value,
        read=len(trails),
        found=urn.found,
        unread=unscreened,
        draws=len(tested.draws),
        since_last_relevant=int(tested.windows[1][0]),
        likely_left=min(stopping.likely_left(urn, ranked=ranked), most_left) if estimable else None,
        most_left=most_left,
        still_to_read=stopping.still_to_read(tested, rule, review.recall_target),
        update_only=bool(unresumed),
    )


def _read_after(review: Review, trails: Sequence[Trail], stop: Stop) -> list[Trail]:
    """Those imported after the stop. One that it set aside belongs to it, whoever reads it later."""
    later = review.decisions.filter(
        stage=Stage.ABSTRACT, counts_for__imported_by__admitted_at__gt=stop.created_at
    )
    citations = set(later.values_list("counts_for", flat=True))
    return [trail for trail in trails if trail.citation in citations]


def _urn(trails: Sequence[Trail], draws: QuerySet[Decision], unscreened: int) -> stopping.Urn:
    """An exclusion that awaits a second reader is still in the urn: no evidence yet, and maybe relevant."""
    drawn = set(draws.values_list("id", flat=True))
    out = [trail for trail in trails if not trail.exclusion_awaits_reader]
    return stopping.Urn(
        draws=np.array([not trail.excluded for trail in out if trail.first.position in drawn], dtype=bool),
        found=sum(trail.included for trail in out),
        unread=unscreened + len(trails) - len(out),
    )


def _draws(review: Review, stops: Sequence[Stop]) -> QuerySet[Decision]:
    """Decisions on what the queue chose while every citation that is unread now could have been chosen."""
    draws = review.decisions.filter(stage=Stage.ABSTRACT, served_as=ServedAs.RANKED)
    if arrival := _last_arrival(review):
        draws = draws.filter(created_at__gte=arrival)
    for stop in stops:
        if stop.resumed_at:
            draws = draws.exclude(created_at__range=(stop.created_at, stop.resumed_at))
    return draws


def _last_arrival(review: Review) -> datetime | None:
    """When the latest import that still has unscreened citations came in."""
    # Naming the review here would make the database search all its standings for each import.
    unscreened = Standing.objects.filter(stage=Stage.ABSTRACT, outcome=Outcome.UNSCREENED)
    for pk, admitted_at in (
        review.imports.admitted().order_by("-admitted_at").values_list("id", "admitted_at")
    ):
        if unscreened.filter(citation__imported_by=pk).exists():
            return admitted_at
    return None
