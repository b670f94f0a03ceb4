"""Learn from the decisions so far, and put a new order in place."""

import time
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from .. import background
from ..models import Decision, Policy, Ranking, Reranking, Review
from ..queries.features import phrasing_of, remove_old_features
from ..queries.learning import lessons_of, unscreened_rows
from ..signals import swept
from .embeddings import request_embeddings
from .second_readings import ask_for_second_readings

HEAD = 2000
# A site is busy when this many people have decided lately.
CROWD, LATELY = 5, timedelta(seconds=2)
REST_SECONDS = 0.5

swept.connect(remove_old_features)


def rerank(work: Reranking) -> None:
    review = work.review
    if review.deleted_at:
        return
    # Counted before the labels are read, so that a ranking never claims a decision that it missed.
    decisions = review.decisions.count()
    lessons = lessons_of(review)
    ids = lessons.index.ids
    if not len(ids):
        return
    targeted = review.policy == Policy.TARGETED
    model = lessons.fit(review.strategy, held_out=targeted)
    head = ids[model.order(unscreened_rows(review, lessons.index), HEAD)].tolist()
    if targeted:
        # First, so that whoever sees the new ranking also finds the readings that it asks for.
        scores = zip(ids[lessons.rows].tolist(), model.held_out_scores.tolist(), strict=True)
        ask_for_second_readings(review, dict(scores), decisions)
    with transaction.atomic():
        background.report_progress(work, 1)
        _drop_head(review)
        Ranking.objects.create(
            review=review,
            strategy=review.strategy,
            model=model.name,
            features=model.features,
            decisions=decisions,
            head=head,
        )
    # Built now, while someone reads the first citation, so that the first SVM need not wait for it.
    phrasing_of(review, lessons.index)
    request_embeddings(review)
    if _site_is_busy():
        # Requests coalesce meanwhile, so one run takes in several decisions and leaves the cores to people.
        time.sleep(REST_SECONDS)


def _site_is_busy() -> bool:
    latest = Decision.objects.order_by("-id").values_list("member", "created_at")[: 2 * CROWD]
    since = timezone.now() - LATELY
    return len({member for member, made in latest if made > since}) >= CROWD


def _drop_head(review: Review) -> None:
    Ranking.objects.filter(pk__in=review.rankings.order_by("-id").values("id")[:1]).update(head=[])
