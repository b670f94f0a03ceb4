"""Replay a finished review under each strategy, with its own outcomes as the labels."""

import numpy as np
from django.db import transaction

from abstrackr_plus.learning.simulation import Curve, replay_until_found
from abstrackr_plus.refusals import Refusal

from .. import background
from ..models import Member, Strategy
from ..models.learning import Comparison
from ..queries.comparison import NEEDS_BOTH_KINDS, obstacle_to_comparing
from ..queries.learning import lessons_of


def request_comparison(lead: Member) -> None:
    if obstacle := obstacle_to_comparing(lead):
        raise Refusal(obstacle)
    with transaction.atomic():
        comparison, created = Comparison.objects.get_or_create(review=lead.review)
        if created:
            background.start(comparison)
        elif not comparison.under_way:
            background.request(Comparison, comparison.pk)


def compare_strategies(work: Comparison) -> None:
    if work.review.deleted_at:
        return
    lessons = lessons_of(work.review)
    if lessons.labels.all() or not lessons.labels.any():
        raise Refusal(NEEDS_BOTH_KINDS)
    labels = np.zeros(len(lessons.index.ids), bool)
    labels[lessons.rows] = lessons.labels
    found_at = []
    for strategy in Strategy.values:
        order = replay_until_found(lessons.learner, labels, strategy, among=lessons.rows)
        found_at.append([strategy, Curve.of(labels[order]).found_at.tolist()])
        background.report_progress(work, len(found_at) / len(Strategy.values))
    Comparison.objects.filter(pk=work.pk).update(
        citations=len(lessons.rows), found_at=found_at, features=lessons.learner.features_used
    )
