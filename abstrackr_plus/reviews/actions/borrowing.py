"""A citation shows the richest fields among its duplicates, and gives them back when they leave."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

from django.db.models import F, Q
from django.db.models.functions import Coalesce

from abstrackr_plus.importers.duplicates import MERGED_FIELDS, richest_fields
from abstrackr_plus.importers.record import Record

from ..bulk import insert_rows, update_rows
from ..models import Citation
from ..models.merges import BorrowedFields

BORROWERS_AT_ONCE = 150

_values = attrgetter(*MERGED_FIELDS)


def refresh_fields(citation_ids: Sequence[int]) -> bool:
    """Give one batch of citations what their present duplicates lend. Says whether any changed."""
    shown = _shown(citation_ids)
    own = _own(shown)
    lenders = _lenders(citation_ids)
    borrowed, changed = [], []
    for citation_id, record in own.items():
        taken = richest_fields([record, *lenders[citation_id]]) if citation_id in lenders else {}
        if taken:
            borrowed.append((citation_id, {name: getattr(record, name) for name in taken}, taken))
        if (best := replace(record, **taken)) != shown[citation_id]:
            changed.append((*_values(best), citation_id))
    BorrowedFields.objects.filter(citation__in=citation_ids).delete()
    insert_rows(BorrowedFields, ["citation", "own", "taken"], borrowed)
    update_rows(Citation, MERGED_FIELDS, changed)
    return bool(changed)


def replace_own_fields(records: Mapping[int, Record]) -> None:
    """Give citations other fields of their own, and lend them on."""
    BorrowedFields.objects.filter(citation__in=records).delete()
    update_rows(Citation, MERGED_FIELDS, [(*_values(record), pk) for pk, record in records.items()])
    roots = Citation.objects.filter(pk__in=records).values_list(Coalesce("duplicate_of", "pk"), flat=True)
    refresh_fields(sorted(set(roots)))


def own_records(citation_ids: Sequence[int]) -> dict[int, Record]:
    """The citations without what they have borrowed."""
    return _own(_shown(citation_ids))


def _own(shown: dict[int, Record]) -> dict[int, Record]:
    own = dict(shown)
    for borrowed in BorrowedFields.objects.filter(citation__in=shown):
        record = shown[borrowed.pk]
        # A field that has been corrected since is the citation's own.
        back = {
            name: value
            for name, value in borrowed.own.items()
            if getattr(record, name) == borrowed.taken[name]
        }
        own[borrowed.pk] = replace(record, **back)
    return own


def _lenders(citation_ids: Sequence[int]) -> dict[int, list[Record]]:
    # The rows of an import that is not whole yet lend only to each other.
    may_lend = Q(imported_by__admitted_at__isnull=False) | Q(imported_by=F("duplicate_of__imported_by"))
    duplicates = Citation.objects.filter(may_lend, duplicate_of__in=citation_ids)
    lenders = defaultdict(list)
    for root, *values in duplicates.order_by("pk").values_list("duplicate_of", *MERGED_FIELDS):
        lenders[root].append(_record(values))
    return dict(lenders)


def _shown(citation_ids: Sequence[int]) -> dict[int, Record]:
    rows = Citation.objects.filter(pk__in=citation_ids).values_list("pk", *MERGED_FIELDS)
    return {citation_id: _record(values) for citation_id, *values in rows}


def _record(values: list[Any]) -> Record:
    return Record(**dict(zip(MERGED_FIELDS, values, strict=True)))
