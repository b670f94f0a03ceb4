"""Stop and resume screening, and have what a stop left unread verified. Only a lead ever stops."""

import random

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from abstrackr_plus.refusals import Clash, Refusal

from ..bulk import batches
from ..models import Assignment, Lease, Member, Outcome, Review, ServedAs, Stage, Standing
from ..models.stopping import Stop
from ..queries.stopping import verdict_of
from ..queries.trails import trails_of
from .changes import changing, log, request_ranking
from .leases import assign, release
from .outcomes import reopen

# Every decision waits while the review is being changed, so a large remainder is moved in turns.
ROWS_A_TURN = 20_000


def stop_screening(lead: Member) -> Stop:
    """Set the unread citations aside. Those that wait for another reading still get it."""
    review = lead.review
    corpus = review.corpus_key
    # Worked out before the lock is taken, so that nobody's decision waits for it.
    verdict = verdict_of(review, trails_of(review))
    with changing(review):
        if review.stopped_at:
            raise Clash("Screening has already been stopped.")
        if review.piloting:
            raise Refusal("End the pilot round before you stop screening.")
        if not review.standings.exists():
            raise Refusal("This review has no citations yet, so there is nothing to stop.")
        if review.corpus_key != corpus:
            raise Clash(
                "The review's citations have just changed. Look at the dashboard again before you stop."
            )
        evidence = ("rule", "target", "p_value", "met", "read", "found", "likely_left", "most_left")
        stop = review.stops.create(
            member=lead, set_aside=0, **{name: getattr(verdict, name) for name in evidence}
        )
        review.stopped_at = stop.created_at
        review.save(update_fields=["stopped_at"])
        # A blind lead reads the log too, so the figures stay on the stop.
        log(review, lead, "stopping", "Stopped screening.")
        # An import may come in between two turns, and its citations are no part of this stop.
        newest = Standing.objects.latest("id").pk
        more = _set_some_aside(stop, newest)
    while more:
        with changing(review):
            more = _set_some_aside(stop, newest)
    request_ranking(review)
    return stop


def _set_some_aside(stop: Stop, newest: int) -> bool:
    """Return whether more may be left."""
    stop.refresh_from_db(fields=["resumed_at"])
    if stop.resumed_at:
        return False
    unread = _abstracts(stop.review).filter(outcome=Outcome.UNSCREENED, pk__lte=newest)
    count = _one_turn_of(unread).update(set_aside=Outcome.NOT_SCREENED, outcome=Outcome.NOT_SCREENED)
    stop.set_aside += count
    stop.save(update_fields=["set_aside"])
    return count == ROWS_A_TURN


def resume_screening(lead: Member) -> None:
    """Put everything that was set aside back into the queue. If it is interrupted, it can be done again."""
    review = lead.review
    in_force = review.stops.filter(resumed_at=None)
    while True:
        with changing(review):
            if not in_force.exists():
                raise Clash("Screening has not been stopped.")
            aside = _abstracts(review).filter(outcome=Outcome.NOT_SCREENED)
            if _one_turn_of(aside).update(set_aside="", outcome=Outcome.UNSCREENED) == ROWS_A_TURN:
                continue
            _abstracts(review).filter(set_aside=Outcome.NOT_SCREENED).update(set_aside="")
            _withdraw_verification(review)
            in_force.update(resumed_at=timezone.now())
            reopen(review)
            log(review, lead, "stopping", "Resumed screening.")
            request_ranking(review)
            return


def start_verification(lead: Member, verifier: Member, sample: int | None = None) -> None:
    """Give the verifier a random sample of the citations that a stop set aside, or all of them.

    They come in random order either way, so that whatever part gets read is a random sample.
    """
    review = lead.review
    given = Assignment.objects.filter(standing=OuterRef("pk"), served_as=ServedAs.VERIFICATION)
    free = _abstracts(review).filter(~Exists(given), outcome=Outcome.NOT_SCREENED)
    remainder = list(free.values_list("id", flat=True))
    if not remainder:
        raise Refusal("There is nothing to verify: no citation is set aside and still free to be given out.")
    chosen = random.sample(remainder, min(sample or len(remainder), len(remainder)))
    for batch in batches(chosen):
        with changing(review):
            if not review.members.screeners().filter(pk=verifier.pk).exists():
                raise Refusal("Choose someone who screens in this review.")
            still_free = set(free.filter(pk__in=batch).values_list("id", flat=True))
            assign(verifier, (pk for pk in batch if pk in still_free), ServedAs.VERIFICATION)
    part = f"a random sample of up to {sample:,}" if sample else "all"
    log(review, lead, "stopping", f"Gave {verifier} {part} of the unread citations to verify.")


def cancel_verification(lead: Member) -> None:
    """Take back what has not been verified yet."""
    with changing(lead.review):
        if not _withdraw_verification(lead.review):
            raise Clash("No citation is waiting to be verified.")
        log(lead.review, lead, "stopping", "Took back the citations that were waiting to be verified.")


def _withdraw_verification(review: Review) -> int:
    release(Lease.objects.filter(member__review=review, served_as=ServedAs.VERIFICATION))
    return Assignment.objects.filter(member__review=review, served_as=ServedAs.VERIFICATION).delete()[0]


def _abstracts(review: Review) -> QuerySet[Standing]:
    return review.standings.filter(stage=Stage.ABSTRACT)


def _one_turn_of(standings: QuerySet[Standing]) -> QuerySet[Standing]:
    return Standing.objects.filter(pk__in=standings.values("id")[:ROWS_A_TURN])
