"""Let the background work finish before the evidence table is handed out."""

import time

from django.db.models import Sum

from abstrackr_plus.refusals import Clash
from abstrackr_plus.reviews import background
from abstrackr_plus.reviews.models import BackgroundWork, Review

from ..queries.documents import workspace_of
from .gathering import follow_citations
from .spreading import catch_up, spreading_of

# Up to this many characters, the models take moments, and the request need not wait for a worker.
SMALL_SET = 2_000_000
PATIENCE_SECONDS = 10


def finish_work(review: Review) -> None:
    """A table that silently lacked studies or answers would be worse than none, so that is refused."""
    workspace = follow_citations(review)
    if workspace.error and not workspace.under_way:
        raise Clash(workspace.error)
    size = review.documents.filter(active=True).aggregate(size=Sum("length", default=0))["size"]
    if size <= SMALL_SET and not workspace.under_way:
        catch_up(review)
        for work in _under_way(review):
            background.run(type(work), work.pk)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while _under_way(review):
        if time.monotonic() >= deadline:
            raise Clash("The evidence table is still being brought up to date. Try again in a moment.")
        time.sleep(0.2)


def _under_way(review: Review) -> list[BackgroundWork]:
    # Gathering is read first, because it queues the others before it ends.
    work = [workspace_of(review), spreading_of(review), *review.variables.all()]
    return [job for job in work if job.under_way]
