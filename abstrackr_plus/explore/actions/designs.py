"""Ask for study designs, and choose the classifier. Every command loads this, so it stays light."""

from typing import TYPE_CHECKING, Any

from django.db import transaction

from abstrackr_plus.reviews import background
from abstrackr_plus.reviews.models import Ranking

from ..models import DesignRun, SiteClassifier

if TYPE_CHECKING:
    from abstrackr_plus.learning.exploring.design import Classifier


def follow_ranking(instance: Ranking, **_: Any) -> None:
    """Start after the ranking of new citations, so that it is not delayed and its features are at hand."""
    key = instance.review.corpus_key
    run, created = DesignRun.objects.get_or_create(review=instance.review, defaults={"corpus_key": key})
    if created:
        background.start(run)
    elif run.corpus_key != key:
        DesignRun.objects.filter(pk=run.pk).update(corpus_key=key)
        background.request(DesignRun, run.pk)


def use_classifier(classifier: "Classifier | None") -> None:
    """Make it the site's, or with None go back to the shipped one, and classify every review again."""
    with transaction.atomic():
        SiteClassifier.objects.all().delete()
        if classifier:
            SiteClassifier.objects.create(fingerprint=classifier.fingerprint, weights=classifier.to_json())
        for pk in DesignRun.objects.values_list("pk", flat=True):
            background.request(DesignRun, pk)
