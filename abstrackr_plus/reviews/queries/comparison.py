"""What the comparison of strategies found."""

from dataclasses import dataclass

import numpy as np

from abstrackr_plus.learning.simulation import SHARES_READ, Curve

from ..models import Member, Outcome, Strategy
from ..models.learning import Comparison
from .blinding import is_blind, outcome_counts

NEEDS_BOTH_KINDS = "A comparison needs at least one included and one excluded citation."


@dataclass(frozen=True)
class Replay:
    strategy: str
    curve: Curve

    @property
    def name(self) -> str:
        return str(Strategy(self.strategy).label)

    @property
    def recall(self) -> dict[str, float]:
        return {str(share): self.curve.recall(share) for share in SHARES_READ}


def obstacle_to_comparing(lead: Member) -> str:
    """Why the strategies cannot be compared yet, or nothing."""
    if is_blind(lead):
        return "A comparison uses everyone’s decisions, so it opens once you have stopped screening."
    counts = outcome_counts(lead)
    if counts[Outcome.UNSCREENED] and not lead.review.stopped_at:
        return "A comparison replays a finished review. Screen the remaining citations, or stop screening."
    return "" if counts[Outcome.INCLUDED] and counts[Outcome.EXCLUDED] else NEEDS_BOTH_KINDS


def visible_comparison(lead: Member) -> Comparison | None:
    return None if is_blind(lead) else Comparison.objects.filter(review=lead.review).first()


def replays_of(comparison: Comparison) -> list[Replay]:
    return [Replay(name, Curve(np.array(at), comparison.citations)) for name, at in comparison.found_at]
