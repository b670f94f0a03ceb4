"""An import's second step: merge its certain duplicates and note the doubtful ones, still unseen."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from django.db.models import Q

from abstrackr_plus.importers.duplicates import Match, find_duplicates

from ..bulk import batches, insert_rows, update_rows
from ..models import Citation, Import
from ..models.merges import Merge, Pair
from ..queries.likely_copies import Compared, Keys, citations_of, likely_copies
from ..queries.merges import visible_pairs
from .borrowing import BORROWERS_AT_ONCE, refresh_fields
from .import_steps import MERGING, checkpoint, unseen_step


class Copy(NamedTuple):
    """A new citation, the one that it was found to repeat, and the one that is to stand for both."""

    citation: int
    into: int
    root: int
    reason: str


def merge_duplicates(source: Import) -> Keys:
    _forget_earlier_attempt(source)
    new = citations_of(source)
    keys = new.keys()
    earlier = likely_copies(source.review, keys.keys)
    certain, doubtful = _find(source, earlier, new, keys)
    roots = {citation_id: earlier.roots.get(citation_id, citation_id) for citation_id in earlier.records}
    copies = _copies(certain, roots)
    for batch in batches(copies):
        with unseen_step(source, 0.8):
            update_rows(Citation, ["duplicate_of"], [(copy.root, copy.citation) for copy in batch])
            merges = [(source.review_id, copy.citation, copy.into, copy.reason) for copy in batch]
            insert_rows(Merge, ["review", "citation", "into", "reason"], merges)
    _lend_fields(source, sorted({copy.root for copy in copies} & new.records.keys()))
    roots |= {copy.citation: copy.root for copy in copies}
    # A new record can show that two earlier citations are one. They may have decisions, so a person confirms.
    _note_pairs(source, [*certain, *doubtful], roots)
    return keys


def _find(source: Import, earlier: Compared, new: Compared, keys: Keys) -> tuple[list[Match], list[Match]]:
    """Certain and doubtful matches, between citation ids."""
    checkpoint(source, 0.75)
    ids = [*earlier.records, *new.records]
    position = {citation_id: at for at, citation_id in enumerate(earlier.records)}

    def positions(pairs: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
        return [(position[a], position[b]) for a, b in pairs if a in position and b in position]

    found = find_duplicates(
        [*earlier.records.values(), *new.records.values()],
        keys=np.concatenate([earlier.keys().keys, keys.keys]),
        first_new=len(position),
        merged=positions(earlier.roots.items()),
        different=positions(source.review.pairs.filter(different=True).values_list("earlier", "later")),
    )
    certain, doubtful = (
        [Match(ids[one], ids[other], reason) for one, other, reason in matches]
        for matches in (found.certain, found.doubtful)
    )
    return certain, doubtful


def _copies(links: list[Match], earlier_roots: dict[int, int]) -> list[Copy]:
    """Follow the links outwards from the earlier citations, and else from the first of each new cluster."""
    linked = defaultdict(list)
    for one, other, reason in links:
        linked[one].append((other, reason))
        linked[other].append((one, reason))
    roots, copies = dict(earlier_roots), []

    def spread(reached: list[int]) -> None:
        for into in reached:
            for citation_id, reason in linked[into]:
                if citation_id not in roots:
                    roots[citation_id] = roots[into]
                    copies.append(Copy(citation_id, into, roots[into], reason))
                    reached.append(citation_id)

    spread(sorted(linked.keys() & roots.keys()))
    for citation_id in sorted(linked):
        if citation_id not in roots:
            roots[citation_id] = citation_id
            spread([citation_id])
    return sorted(copies)


def _note_pairs(source: Import, matches: list[Match], roots: dict[int, int]) -> None:
    """One pair for any two citations that are still apart, unless they have one already."""
    asked = {frozenset(pair) for pair in visible_pairs(source.review).values_list("first", "second")}
    rows = []
    for one, other, reason in matches:
        sides = frozenset((roots.get(one, one), roots.get(other, other)))
        if len(sides) == 2 and sides not in asked:
            asked.add(sides)
            rows.append((source.review_id, one, other, reason))
    for batch in batches(rows):
        with unseen_step(source, 0.88):
            insert_rows(Pair, ["review", "earlier", "later", "reason"], batch)


def _lend_fields(source: Import, citation_ids: Iterable[int]) -> None:
    for batch in batches(citation_ids, BORROWERS_AT_ONCE):
        with unseen_step(source, 0.85):
            refresh_fields(batch)


def _forget_earlier_attempt(source: Import) -> None:
    # Undoing another import since may have left a citation with only one of the two marks.
    marked = source.citations.filter(Q(duplicate_of__isnull=False) | Q(merge__isnull=False))
    for batch in batches(marked.values_list("pk", flat=True)):
        with unseen_step(source, MERGING):
            Merge.objects.filter(citation__in=batch).delete()
            Citation.objects.filter(pk__in=batch).update(duplicate_of=None)
    for batch in batches(source.review.pairs.filter(later__imported_by=source).values_list("pk", flat=True)):
        with unseen_step(source, MERGING):
            Pair.objects.filter(pk__in=batch).delete()
    _lend_fields(source, source.citations.filter(borrowed__isnull=False).values_list("pk", flat=True))
