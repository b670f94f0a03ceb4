"""A review's documents as the learners read them, cached on disk under a name made from their content."""

import hashlib
import shutil
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

import numpy as np
from django.conf import settings

from abstrackr_plus.learning import store
from abstrackr_plus.learning.extracting.corpus import Corpus, Span
from abstrackr_plus.learning.extracting.indexing import TermIndex
from abstrackr_plus.refusals import Clash
from abstrackr_plus.reviews.models import Review

VERSION = 1
# A small set has too few sentences to show how words are used, so other abstracts of the review fill it up.
CONTEXT_DOCUMENTS = 2000
CHANGED = "The documents changed meanwhile. Try again."


class Shelf:
    """The active documents at one moment. The learners know each by its place in `ids`."""

    def __init__(self, review: Review) -> None:
        self.review = review
        self._documents = review.documents.filter(active=True)
        self._listing = self._list()
        self.ids = [pk for pk, _ in self._listing]
        self.places = {pk: place for place, pk in enumerate(self.ids)}

    @cached_property
    def edition(self) -> str:
        return hashlib.sha256(repr((VERSION, self._listing)).encode()).hexdigest()

    @cached_property
    def corpus(self) -> Corpus:
        return store.cached(self._folder / "corpus", Corpus, lambda: Corpus.of(self._texts()))

    @cached_property
    def index(self) -> TermIndex:
        return store.cached(self._folder / f"terms-{self.review.corpus_key}", TermIndex, self._index_terms)

    def is_current(self) -> bool:
        """Whether offsets from this shelf still hold. Ask inside the transaction that saves them."""
        return self._list() == self._listing

    def flags(self, ids: Collection[int]) -> np.ndarray:
        return np.isin(self.ids, list(ids))

    def span(self, document_id: int, start: int | None, end: int | None) -> Span | None:
        """None for a passage that the shelf does not have."""
        if document_id not in self.places or start is None or end is None:
            return None
        return Span(self.places[document_id], start, end)

    def discard_older(self) -> None:
        for folder in self._folder.parent.glob("*"):
            if folder != self._folder:
                shutil.rmtree(folder, ignore_errors=True)

    @property
    def _folder(self) -> Path:
        return settings.CACHE_DIR / "reviews" / str(self.review.pk) / "extraction" / self.edition

    def _list(self) -> list[tuple[int, str]]:
        return list(self._documents.values_list("pk", "digest"))

    def _texts(self) -> list[str]:
        rows = list(self._documents.values_list("pk", "digest", "text"))
        if [row[:2] for row in rows] != self._listing:
            raise Clash(CHANGED)
        return [row[2] for row in rows]

    def _index_terms(self) -> TermIndex:
        for older in self._folder.glob("terms-*"):
            shutil.rmtree(older, ignore_errors=True)
        others = self.review.citations.distinct_records().exclude(document__active=True).exclude(abstract="")
        lent = others.order_by("pk").values_list("title", "abstract")[
            : max(0, CONTEXT_DOCUMENTS - len(self.ids))
        ]
        if not lent:
            return TermIndex.of(self.corpus)
        return TermIndex.of(Corpus.of([*self._texts(), *map("\n\n".join, lent)]), len(self.ids))
