"""Whether a review has met its recall target. Nothing here is blinded."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from django.db.models import Exists, Max, OuterRef
from django.db.models.functions import Coalesce

from abstrackr_plus.learning import stopping

from ..models import Outcome, Review, ServedAs, Stage, StoppingRule, Strategy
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
    standing = [stop for stop in stops if stop.resumed_at is None]
    if standing:
        trails = [
            trail
            for trail in trails
            if trail.first.made_at > standing[-1].created_at
            and trail.first.served_as != ServedAs.VERIFICATION
        ]
    ranked = review.strategy == Strategy.RELEVANT
    # The calibrated rule's record holds only for the order on which it was measured.
    rule = review.stopping_rule if ranked else StoppingRule.CONSERVATIVE
    unscreened = review.standings.filter(stage=Stage.ABSTRACT, outcome=Outcome.UNSCREENED).count()
    drawn = _drawn(trails, _last_arrival(review), stops)
    found = sum(trail.included for trail in trails)
    unread = unscreened + sum(trail.exclusion_awaits_reader for trail in trails)
    urn = tested = stopping.Urn(_values(drawn), found, unread)
    if rule == StoppingRule.CALIBRATED:
        by_model = [trail for trail in drawn if trail.first.strategy == Strategy.RELEVANT]
        tested = stopping.Urn(_values(by_model), found, unread)
    p_value = stopping.p_value(tested, rule, review.recall_target)
    return Verdict(
        rule=rule,
        target=review.recall_target,
        met=p_value < stopping.SIGNIFICANCE,
        p_value=p_value,
        conservative_p_value=stopping.p_value(urn, StoppingRule.CONSERVATIVE, review.recall_target),
        read=len(trails),
        found=found,
        unread=unscreened,
        draws=len(tested.draws),
        since_last_relevant=int(tested.windows[1][0]),
        likely_left=stopping.likely_left(urn, ranked=ranked) if len(drawn) >= FEWEST_DRAWS else None,
        most_left=stopping.most_left(urn),
        still_to_read=stopping.still_to_read(tested, rule, review.recall_target),
        update_only=bool(standing),
    )


def _drawn(trails: Sequence[Trail], last_arrival: datetime | None, stops: Sequence[Stop]) -> list[Trail]:
    """The citations that the queue chose while every citation that is unread now could have been chosen."""
    closed = [(stop.created_at, stop.resumed_at) for stop in stops if stop.resumed_at]
    return [
        trail
        for trail in trails
        if trail.first.served_as == ServedAs.RANKED
        and not trail.exclusion_awaits_reader
        and (last_arrival is None or trail.first.made_at >= last_arrival)
        and not any(start < trail.first.made_at < end for start, end in closed)
    ]


def _last_arrival(review: Review) -> datetime | None:
    """When the latest import that still has unscreened citations came in."""
    unscreened = review.standings.filter(
        stage=Stage.ABSTRACT, outcome=Outcome.UNSCREENED, citation__imported_by=OuterRef("pk")
    )
    open_imports = review.imports.filter(Exists(unscreened))
    return open_imports.aggregate(last=Max(Coalesce("admitted_at", "created_at")))["last"]


def _values(drawn: Sequence[Trail]) -> np.ndarray:
    return np.array([trail.outcome != Outcome.EXCLUDED for trail in drawn], dtype=bool)
