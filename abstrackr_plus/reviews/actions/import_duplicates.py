"""An import's second step: merge its certain duplicates and note the doubtful ones, still unseen."""

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Left

from abstrackr_plus.importers.duplicates import ABSTRACT_OPENING, Duplicates, find_duplicates
from abstrackr_plus.importers.record import Record

from ..bulk import insert_rows, update_rows
from ..models import Citation, Import
from ..models.merges import Merge, Pair
from .borrowing import refresh_fields
from .import_reading import READING_SHARE, checkpoint
from .outcomes import batches

COMPARED = (
    "title",
    "authors",
    "journal",
    "year",
    "volume",
    "issue",
    "pages",
    "doi",
    "pmid",
    "publication_types",
)


def merge_duplicates(source: Import) -> None:
    _forget_earlier_attempt(source)
    ids, first_new, found, roots = _find(source)
    reasons = {match.earlier: match.reason for match in found.certain}
    reasons |= {match.later: match.reason for match in found.certain}
    into = {at: roots.get(ids[first], ids[first]) for at, first in enumerate(found.clusters) if first != at}
    for batch in batches(at for at in into if at >= first_new):
        with transaction.atomic():
            checkpoint(source, 0.8)
            update_rows(Citation, ["duplicate_of"], [(into[at], ids[at]) for at in batch])
            merges = [(source.review_id, ids[at], into[at], reasons[at]) for at in batch]
            insert_rows(Merge, ["review", "citation", "into", "reason"], merges)
    _lend_fields(source, sorted({ids[found.clusters[at]] for at in into if found.clusters[at] >= first_new}))
    pairs = [(ids[match.earlier], ids[match.later], match.reason) for match in found.doubtful]
    # A new record can show that two earlier citations are one. They may have decisions, so a person confirms.
    pairs += [
        (ids[match.earlier], ids[match.later], match.reason)
        for match in found.certain
        if match.earlier < first_new
        and roots.get(ids[match.earlier], ids[match.earlier]) != into[match.later]
    ]
    for batch in batches(range(len(pairs))):
        with transaction.atomic():
            checkpoint(source, 0.88)
            rows = [(source.review_id, *pairs[at]) for at in batch]
            insert_rows(Pair, ["review", "earlier", "later", "reason"], rows)


def _find(source: Import) -> tuple[list[int], int, Duplicates, dict[int, int]]:
    """Citation ids by position, the first new position, what was found, and the earlier merges."""
    checkpoint(source, READING_SHARE)
    earlier = Citation.objects.filter(imported_by__in=source.review.imports.admitted())
    ids: list[int] = []
    records: list[Record] = []
    roots: dict[int, int] = {}
    _load(earlier, ids, records, roots)
    first_new = len(ids)
    _load(source.citations.all(), ids, records, roots)
    position = {citation_id: at for at, citation_id in enumerate(ids)}
    different = source.review.pairs.filter(different=True).values_list("earlier", "later")
    found = find_duplicates(
        records,
        first_new=first_new,
        merged=[(position[duplicate], position[root]) for duplicate, root in roots.items()],
        different=[(position[a], position[b]) for a, b in different if a in position and b in position],
    )
    return ids, first_new, found, roots


def _load(
    citations: QuerySet[Citation], ids: list[int], records: list[Record], roots: dict[int, int]
) -> None:
    opening = Left("abstract", ABSTRACT_OPENING)
    rows = citations.order_by("pk").values_list("pk", "duplicate_of", opening, *COMPARED)
    for citation_id, root, abstract, *values in rows.iterator(5_000):
        ids.append(citation_id)
        records.append(Record(abstract=abstract, **dict(zip(COMPARED, values, strict=True))))
        if root:
            roots[citation_id] = root


def _lend_fields(source: Import, citation_ids: list[int]) -> None:
    for batch in batches(citation_ids):
        with transaction.atomic():
            checkpoint(source, 0.85)
            refresh_fields(batch)


def _forget_earlier_attempt(source: Import) -> None:
    merged = source.citations.filter(duplicate_of__isnull=False).values_list("pk", flat=True)
    for batch in batches(merged):
        with transaction.atomic():
            checkpoint(source, READING_SHARE)
            Merge.objects.filter(citation__in=batch).delete()
            Citation.objects.filter(pk__in=batch).update(duplicate_of=None)
    with transaction.atomic():
        checkpoint(source, READING_SHARE)
        source.review.pairs.filter(later__imported_by=source).delete()
    _lend_fields(source, list(source.citations.filter(borrowed__isnull=False).values_list("pk", flat=True)))
