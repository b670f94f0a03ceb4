"""What Explore derives from a review's citations. Each part is built on first use, beside the features."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

from abstrackr_plus.learning import store
from abstrackr_plus.learning.documents import Document
from abstrackr_plus.learning.exploring.design import Classifier, Designs, shipped_classifier
from abstrackr_plus.learning.features import Features, build_features
from abstrackr_plus.reviews.bulk import batches
from abstrackr_plus.reviews.models import Citation, Review
from abstrackr_plus.reviews.queries.features import cache_folder, features_of

from ..models import SiteClassifier


class Index:
    def __init__(self, review: Review) -> None:
        words = features_of(review)
        self.ids, self.features, self.locate, self.rows_of = (
            words.ids,
            words.features,
            words.locate,
            words.rows_of,
        )
        self.folder = cache_folder(review)

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def types(self) -> Features:
        """Publication types, as a text apart: search reads them, and the ranker and the classifier do not."""

        def build() -> Features:
            return build_features(Document("", "", types) for types in self._publication_types())

        return store.cached(self.folder / "types", Features, build)

    @cached_property
    def designs(self) -> Designs:
        classifier = current_classifier()

        def build() -> Designs:
            return classifier.classify(self.features.corpus, self._publication_types())

        return store.cached(self.folder / f"designs-{classifier.fingerprint}", Designs, build)

    def _publication_types(self) -> Iterator[list[str]]:
        for batch in batches(self.ids.tolist()):
            typed = Citation.objects.filter(pk__in=batch).exclude(publication_types=[])
            found = dict(typed.values_list("id", "publication_types"))
            yield from (found.get(pk, []) for pk in batch)


def current_classifier() -> Classifier:
    fingerprint = SiteClassifier.objects.values_list("fingerprint", flat=True).first()
    return _site_classifier(fingerprint) if fingerprint else shipped_classifier()


@lru_cache(maxsize=1)
def _site_classifier(fingerprint: str) -> Classifier:
    saved = SiteClassifier.objects.filter(fingerprint=fingerprint).first()
    return Classifier.from_json(saved.weights) if saved else shipped_classifier()
