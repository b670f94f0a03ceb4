"""A review's features, from this host's cache. Any process builds what is missing from the database."""

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from django.conf import settings

from abstrackr_plus.learning import store
from abstrackr_plus.learning.documents import Document
from abstrackr_plus.learning.features import VERSION, Features, build_features

from ..models import Review


@dataclass(frozen=True, eq=False)
class ReviewFeatures:
    ids: np.ndarray  # Of the citations that are nobody's duplicate, ascending: one for each row.
    features: Features

    def locate(self, citation_ids: Iterable[int]) -> tuple[np.ndarray, np.ndarray]:
        """The rows of those citations that have one, and for each citation whether it has."""
        wanted = np.fromiter(citation_ids, np.int64)
        rows = np.searchsorted(self.ids, wanted)
        found = rows < len(self.ids)
        found[found] = self.ids[rows[found]] == wanted[found]
        return rows[found], found

    def rows_of(self, citation_ids: Iterable[int]) -> np.ndarray:
        return self.locate(citation_ids)[0]


def cache_folder(review: Review) -> Path:
    """For anything derived from the review's citations. It is removed once they have changed."""
    return settings.CACHE_DIR / "features" / f"{review.corpus_key}-{VERSION}"


def features_of(review: Review) -> ReviewFeatures:
    def build() -> ReviewFeatures:
        remove_old_features()
        ids: list[int] = []

        def documents() -> Iterator[Document]:
            for citation_id, document in documents_of(review):
                ids.append(citation_id)
                yield document

        features = build_features(documents())
        return ReviewFeatures(np.array(ids, np.int64), features)

    return store.cached(cache_folder(review) / "words", ReviewFeatures, build)


def documents_of(review: Review, page: int = 2000) -> Iterator[tuple[int, Document]]:
    """Citation ids and their text, a page at a time, so that no read stays open during long work."""
    rows = review.citations.distinct_records().order_by("id").values_list("id", *Document.__slots__)
    last = 0
    while found := list(rows.filter(id__gt=last)[:page]):
        yield from ((citation_id, Document(*fields)) for citation_id, *fields in found)
        last = found[-1][0]


def protocol_of(review: Review) -> str:
    """What a relevant citation should resemble. The exclusion criteria describe the opposite."""
    return "\n".join(filter(None, [review.title, review.question, review.inclusion]))


def remove_old_features(**_: object) -> None:
    folders = list((settings.CACHE_DIR / "features").glob("*"))
    in_use = {cache_folder(review) for review in Review.objects.filter(deleted_at=None).only("corpus_key")}
    for folder in set(folders) - in_use:
        shutil.rmtree(folder, ignore_errors=True)
