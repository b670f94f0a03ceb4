"""Give each citation its study design, in the background, and choose the classifier that tells it."""

import time
from collections.abc import Sequence
from typing import Any

from django.db import transaction

from abstrackr_plus.learning.exploring.design import Classifier
from abstrackr_plus.reviews import background
from abstrackr_plus.reviews.actions.changes import changing
from abstrackr_plus.reviews.bulk import update_rows
from abstrackr_plus.reviews.models import Citation, Ranking

from ..models import DesignRun, SiteClassifier
from ..queries.index import Index

BATCH = 500


def follow_ranking(instance: Ranking, **_: Any) -> None:
    """Start after the ranking of new citations, so that it is not delayed and its features are at hand."""
    key = instance.review.corpus_key
    run, created = DesignRun.objects.get_or_create(review=instance.review, defaults={"corpus_key": key})
    if created:
        background.start(run)
    elif run.corpus_key != key:
        DesignRun.objects.filter(pk=run.pk).update(corpus_key=key)
        background.request(DesignRun, run.pk)


def write_designs(work: DesignRun) -> None:
    if work.review.deleted_at:
        return
    index = Index(work.review)
    _ = index.types  # So that the first search finds them ready.
    rows = [(*design, pk) for design, pk in zip(index.designs.named(), index.ids.tolist(), strict=True)]
    for start in range(0, len(rows), BATCH):
        _write_changed(work, rows[start : start + BATCH], start / len(rows))


def use_classifier(classifier: Classifier | None) -> None:
    """Make it the site's, or with None go back to the shipped one, and classify every review again."""
    with transaction.atomic():
        SiteClassifier.objects.all().delete()
        if classifier:
            SiteClassifier.objects.create(fingerprint=classifier.fingerprint, weights=classifier.to_json())
        for pk in DesignRun.objects.values_list("pk", flat=True):
            background.request(DesignRun, pk)


def _write_changed(work: DesignRun, rows: Sequence[tuple[str, float, int]], progress: float) -> None:
    stored = Citation.objects.filter(pk__in=[pk for *_, pk in rows])
    if not (changed := set(rows) - set(stored.values_list("design", "design_score", "id"))):
        return
    began = time.monotonic()
    with changing(work.review):
        background.report_progress(work, progress)
        update_rows(Citation, ["design", "design_score"], changed)
    # SQLite has one writer and no queue: someone deciding gets in only while the lock lies free.
    time.sleep(min(2 * (time.monotonic() - began), 0.2))
