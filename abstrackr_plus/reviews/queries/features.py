"""A review's features, from this host's cache. Any process builds what is missing from the database."""

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from django.conf import settings

from abstrackr_plus.learning import store
from abstrackr_plus.learning.documents import Document
from abstrackr_plus.learning.embeddings import unpack
from abstrackr_plus.learning.features import VERSION, Features, build_features
from abstrackr_plus.learning.meanings import Meanings, build_meanings
from abstrackr_plus.learning.phrasing import Phrasing, build_phrasing

from ..models import Review
from ..models.learning import Embedding, EmbeddingRun

PAGE = 2000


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
    return settings.CACHE_DIR / "reviews" / str(review.pk) / "features" / f"{review.corpus_key}-{VERSION}"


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


def phrasing_of(review: Review, index: ReviewFeatures) -> Phrasing:
    return store.cached(cache_folder(review) / "phrasing", Phrasing, lambda: build_phrasing(index.features))


def ready_embeddings(review: Review) -> EmbeddingRun | None:
    runs = EmbeddingRun.objects.filter(ready=True, model=settings.EMBEDDING_MODEL)
    return runs.filter(review=review, corpus_key=review.corpus_key).first()


def meanings_of(review: Review, index: ReviewFeatures, run: EmbeddingRun) -> Meanings:
    def build() -> Meanings:
        vectors = np.zeros((len(index.ids), len(unpack(run.protocol_vector))), np.float16)
        for start in range(0, len(vectors), PAGE):
            ids = index.ids[start : start + PAGE].tolist()
            stored = dict(Embedding.objects.filter(citation__in=ids).values_list("citation", "vector"))
            vectors[index.rows_of(stored)] = [unpack(vector) for vector in stored.values()] or 0
        return build_meanings(vectors)

    return store.cached(cache_folder(review) / f"meanings-{run.fingerprint}", Meanings, build)


def documents_of(review: Review, after: int = 0) -> Iterator[tuple[int, Document]]:
    """Citation ids and their text, a page at a time, so that no read stays open during long work."""
    rows = review.citations.distinct_records().order_by("id").values_list("id", *Document.__slots__)
    while found := list(rows.filter(id__gt=after)[:PAGE]):
        yield from ((citation_id, Document(*fields)) for citation_id, *fields in found)
        after = found[-1][0]


def protocol_of(review: Review) -> str:
    """What a relevant citation should resemble. The exclusion criteria describe the opposite."""
    return "\n".join(filter(None, [review.title, review.question, review.inclusion]))


def remove_old_features(**_: object) -> None:
    folders = list(settings.CACHE_DIR.glob("reviews/*/features/*"))
    in_use = {cache_folder(review) for review in Review.objects.filter(deleted_at=None).only("corpus_key")}
    for folder in set(folders) - in_use:
        shutil.rmtree(folder, ignore_errors=True)
