"""The few earlier citations that an import must be compared with, found without reading the others."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from django.conf import settings
from django.db.models import Q, QuerySet
from django.db.models.functions import Left

from abstrackr_plus.importers.duplicates import ABSTRACT_OPENING, KEYS_VERSION, match_keys, share_a_key
from abstrackr_plus.importers.record import Record
from abstrackr_plus.learning import store

from ..bulk import batches
from ..models import Citation, Import, Review

COMPARED = (
    "source_id", "title", "authors", "journal", "year", "volume", "issue", "pages", "doi", "pmid",
    "publication_types",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Keys:
    """An import's citations, and a row of `match_keys` for each."""

    ids: np.ndarray
    keys: np.ndarray


@dataclass
class Compared:
    """What comparing needs of some citations, by id."""

    records: dict[int, Record] = field(default_factory=dict)
    roots: dict[int, int] = field(default_factory=dict)  # Of those that are duplicates.

    def load(self, citations: QuerySet[Citation]) -> "Compared":
        rows = citations.values_list("pk", "duplicate_of", Left("abstract", ABSTRACT_OPENING), *COMPARED)
        for citation_id, root, abstract, *values in rows:
            self.records[citation_id] = Record(abstract=abstract, **dict(zip(COMPARED, values, strict=True)))
            if root:
                self.roots[citation_id] = root
        return self

    def keys(self) -> Keys:
        return Keys(np.fromiter(self.records, np.int64), match_keys(list(self.records.values())))


def citations_of(source: Import) -> Compared:
    """In the order of the file."""
    compared = Compared()
    ids = sorted(source.citations.values_list("pk", flat=True))
    for batch in batches(ids, 5_000):
        compared.load(source.citations.filter(pk__range=(batch[0], batch[-1])).order_by("pk"))
    return compared


def likely_copies(review: Review, keys: np.ndarray) -> Compared:
    """The review's citations that share one of the keys, and all that are merged with these."""
    sources = list(review.imports.admitted().only("review", "admitted_at"))
    if not sources:
        return Compared()
    earlier = [_cached_keys(source) for source in sources]
    ids = np.concatenate([each.ids for each in earlier])
    sharing = ids[share_a_key(np.concatenate([each.keys for each in earlier]), keys)]
    return _with_their_clusters(sharing.tolist(), [source.pk for source in sources])


def remember_keys(source: Import, keys: Keys) -> None:
    with suppress(OSError):  # The next import can build them.
        store.save(keys_folder(source), keys)


def keys_folder(source: Import) -> Path:
    # A site restored from a backup gives ids out again, but never at the same moment.
    name = f"{source.pk}-{source.admitted_at:%Y%m%d%H%M%S%f}-{KEYS_VERSION}"
    return settings.CACHE_DIR / "reviews" / str(source.review_id) / "match-keys" / name


def _cached_keys(source: Import) -> Keys:
    return store.cached(keys_folder(source), Keys, lambda: citations_of(source).keys())


def _with_their_clusters(ids: Iterable[int], admitted: list[int]) -> Compared:
    roots: set[int] = set()
    for batch in batches(ids):
        rows = Citation.objects.filter(pk__in=batch).values_list("pk", "duplicate_of")
        roots.update(root or citation_id for citation_id, root in rows)
    compared = Compared()
    for batch in batches(sorted(roots)):
        members = Citation.objects.filter(Q(pk__in=batch) | Q(duplicate_of__in=batch))
        ids = [pk for pk, source in members.values_list("pk", "imported_by") if source in admitted]
        for part in batches(ids):
            compared.load(Citation.objects.filter(pk__in=part))
    return compared
