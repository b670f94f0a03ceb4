"""The targeted policy's step in each re-rank: ask for second readings of the exclusions worth one."""

from collections.abc import Mapping

from django.utils import timezone

from abstrackr_plus.learning.second_readings import choose

from ..bulk import batches
from ..models import Outcome, Policy, Review, SecondReading, Stage, Standing
from ..queries.blinding import reading_is_over
from ..queries.checks import exclusions_of
from ..queries.trails import trails_of
from .changes import changing
from .outcomes import refresh_outcomes


def ask_for_second_readings(review: Review, held_out_scores: Mapping[int, float], decisions: int) -> None:
    """Scores are by citation id. Every decision brings a re-rank, so this also runs after a stop."""
    if review.policy != Policy.TARGETED or not _is_due(review, decisions):
        return
    trails = trails_of(review)
    choice = choose(exclusions_of(trails, held_out_scores), seed=int(review.created_at.timestamp()))
    citations = {trail.first.number: trail.citation for trail in trails}
    for why, numbers in (
        (SecondReading.DOUBTED, choice.doubted),
        (SecondReading.SAMPLED, choice.sampled),
    ):
        for batch in batches(citations[number] for number in numbers):
            _ask(review, batch, why)


def _is_due(review: Review, decisions: int) -> bool:
    """Choosing reads every decision, so while first readings go on it waits until they have grown by 1%."""
    before = review.rankings.order_by("-id").values_list("decisions", flat=True).first()
    # With no new decision, the run was asked for by something else, such as a change of policy.
    if before is None or before == decisions:
        return True
    step = decisions // 100 + 1
    unscreened = review.standings.filter(stage=Stage.ABSTRACT, outcome=Outcome.UNSCREENED)
    return decisions // step != before // step or not unscreened.exists()


def _ask(review: Review, citation_ids: list[int], why: str) -> None:
    with changing(review):
        if review.policy != Policy.TARGETED:
            return
        if reading_is_over(review, Stage.ABSTRACT):
            # Blinding had lifted, so these readings cannot count as blind.
            review.members.update(sighted_until=timezone.now())
        # Someone may have changed their decision since the choice was made.
        Standing.objects.filter(
            citation__in=citation_ids, stage=Stage.ABSTRACT, outcome=Outcome.EXCLUDED, second_reading=""
        ).update(second_reading=why)
        refresh_outcomes(review, citation_ids)
