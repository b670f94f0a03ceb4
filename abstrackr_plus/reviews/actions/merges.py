"""Merging citations by hand, undoing any merge, and judging doubtful pairs."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q, QuerySet

from abstrackr_plus.refusals import Clash, Refusal

from ..bulk import batches
from ..models import Citation, Member, Outcome, Review, Stage, Standing
from ..models.merges import Merge, Pair
from ..permissions import Can, require
from ..queries.merges import visible_merges
from .borrowing import refresh_fields
from .changes import changing, log, renew_corpus
from .outcomes import follow_merges, reopen
from .pilots import end_pilot_if_complete

VERDICTS = ("same", "different", "open")


def merge_citations(member: Member, keep: Citation, duplicate: Citation, reason: str = "") -> Merge:
    """Make `duplicate`, with its own duplicates, stand under `keep`. Their decisions then count together."""
    require(member, Can.LEAD)
    review = member.review
    with changing(review):
        root, other = roots_apart(review, keep.pk, duplicate.pk)
        _pairs_between(root, other).update(different=False)
        moved = list(_cluster(other).values_list("pk", flat=True))
        _cluster(other).update(duplicate_of=root)
        merge = Merge.objects.create(
            review=review, citation_id=other, into_id=root, member=member, reason=reason or "Merged by hand."
        )
        refresh_fields([other])
        refresh_fields([root])
        follow_merges(review, [root, *moved])
        end_pilot_if_complete(review)
        log(review, member, "merge", f"Merged citation {other} into {root}.")
        renew_corpus(review)
    return merge


def undo_merge(member: Member, merge: Merge, *, keep_apart: bool = True) -> None:
    """Each side gets back its own fields and decisions. With `keep_apart`, no import merges them again."""
    require(member, Can.LEAD)
    review = member.review
    with changing(review):
        if not visible_merges(review).filter(pk=merge.pk).exists():
            raise Clash("This merge has been undone already.")
        freed, root = merge.citation_id, root_of(review, merge.citation_id)
        branch = _branch(root, freed)
        Merge.objects.filter(pk=merge.pk).delete()
        for batch in batches(branch):
            Citation.objects.filter(pk__in=batch).update(duplicate_of=freed)
        Citation.objects.filter(pk=freed).update(duplicate_of=None)
        if keep_apart and not _pairs_between(root, freed).update(different=True):
            earlier, later = sorted((root, freed))
            review.pairs.create(earlier_id=earlier, later_id=later, reason=merge.reason, different=True)
        refresh_fields([root, freed])
        follow_merges(review, [root, *branch])
        sides = Standing.objects.filter(citation__in=[root, freed], stage=Stage.ABSTRACT)
        if sides.filter(outcome=Outcome.UNSCREENED).exists():
            reopen(review)
        log(review, member, "merge", f"Separated citation {freed} from {root}.")
        renew_corpus(review)


def judge_pair(member: Member, pair: Pair, verdict: str) -> None:
    """`verdict` is "same", "different", or "open" to take either back."""
    require(member, Can.LEAD)
    if verdict not in VERDICTS:
        raise Refusal("Say whether the two are the same or different.")
    review = member.review
    with changing(review):
        first, second = sorted((root_of(review, pair.earlier_id), root_of(review, pair.later_id)))
        if verdict == "same":
            if first != second:
                merge_citations(member, Citation(pk=first), Citation(pk=second), pair.reason)
        elif first != second:
            _pairs_between(first, second).update(different=verdict == "different")
            said = "are different" if verdict == "different" else "are to be compared again"
            log(review, member, "merge", f"Citations {first} and {second} {said}.")
        elif verdict == "open":
            undo_merge(member, _joining_merge(first, pair), keep_apart=False)
        else:
            raise Clash("Somebody has merged these two meanwhile. Undo that under Merged, if they differ.")


def roots_apart(review: Review, keep: int, duplicate: int) -> tuple[int, int]:
    root, other = root_of(review, keep), root_of(review, duplicate)
    if root == other:
        raise Clash("These are one citation already.")
    return root, other


def root_of(review: Review, citation_id: int) -> int:
    row = review.citations.admitted().filter(pk=citation_id).values_list("pk", "duplicate_of").first()
    if row is None:
        raise Refusal(f"This review has no citation {citation_id}.")
    return int(row[1] or row[0])


def _cluster(root: int) -> QuerySet[Citation]:
    return Citation.objects.filter(Q(pk=root) | Q(duplicate_of=root))


def _pairs_between(one: int, other: int) -> QuerySet[Pair]:
    ours, theirs = _cluster(one).values("pk"), _cluster(other).values("pk")
    return Pair.objects.filter(Q(earlier__in=ours, later__in=theirs) | Q(earlier__in=theirs, later__in=ours))


def _tree(root: int) -> QuerySet[Merge]:
    return Merge.objects.filter(citation__duplicate_of=root)


def _branch(root: int, top: int) -> list[int]:
    """`top` and all that was merged into it."""
    below = defaultdict(list)
    for citation_id, into in _tree(root).values_list("citation", "into"):
        below[into].append(citation_id)
    branch = [top]
    for citation_id in branch:
        branch += below[citation_id]
    return branch


def _joining_merge(root: int, pair: Pair) -> Merge:
    """The latest of the merges that lead from one of the pair to the other."""
    merges = {merge.citation_id: merge for merge in _tree(root)}

    def upwards(citation_id: int) -> Iterable[Merge]:
        while citation_id in merges:
            yield merges[citation_id]
            citation_id = merges[citation_id].into_id

    return max(set(upwards(pair.earlier_id)) ^ set(upwards(pair.later_id)), key=lambda merge: merge.pk)
