"""An import from start to end. Any step can be killed and run again.

Rows are written in short transactions, unseen, and one last transaction admits them all.
"""

from django.db.models.functions import Coalesce
from django.utils import timezone

from abstrackr_plus.refusals import Refusal

from .. import background
from ..models import Citation, Decision, Import, ServedAs
from ..models.merges import Pair
from .borrowing import refresh_fields
from .changes import changing, log, renew_corpus, request_ranking
from .import_duplicates import merge_duplicates
from .import_reading import Cancelled, checkpoint, read_file
from .import_undoing import purge
from .imports import next_turn
from .outcomes import admit_citations, batches, refresh_outcomes

DECISIONS_AT_ONCE = 5_000


def run_import(source: Import) -> None:
    if source.undone_at:
        purge(source)
        return
    if source.turn is None:  # Its worker was killed just after it had left the line.
        with changing(source.review):
            checkpoint(source, 0, turn=next_turn(source.review))
    if source.review.imports.in_line().first() != source:
        raise background.Postponed
    try:
        _run(source)
    except Cancelled:
        return  # Undoing has asked for another run, which removes the rows.
    except Refusal:
        _leave_line(source)
        raise
    _leave_line(source)


def _run(source: Import) -> None:
    if not source.admitted_at:
        read_file(source)
        merge_duplicates(source)
        _admit(source)
    while source.pending_decisions.exists():
        with changing(source.review):
            checkpoint(source, 0.95)
            _record_decisions(source)
    _enrich_earlier_citations(source)


def _leave_line(source: Import) -> None:
    with changing(source.review):
        background.report_progress(source, 1)
        Import.objects.filter(pk=source.pk).update(turn=None)
        if following := source.review.imports.in_line().first():
            background.start(following)


def _admit(source: Import) -> None:
    distinct = source.citations.filter(duplicate_of=None)
    kept = distinct.count()
    report = {
        "merged_count": source.seen - source.skipped_count - kept,
        "without_abstract": distinct.filter(abstract="").count(),
        "doubtful_count": Pair.objects.filter(review=source.review, later__imported_by=source).count(),
        "decision_count": source.pending_decisions.count(),
    }
    with changing(source.review):
        checkpoint(source, 0.9, admitted_at=timezone.now(), **report)
        _follow_recent_merges(source)
        admit_citations(source)
        _record_decisions(source)
        text = f"Imported {source}: {kept:,} citations and {source.merged_count:,} duplicates."
        log(source.review, source.member, "import", text)
        renew_corpus(source.review)


def _follow_recent_merges(source: Import) -> None:
    """Somebody may have merged an earlier citation while its new duplicate was being written."""
    moved = Citation.objects.filter(duplicate_of__isnull=False, duplicates__imported_by=source)
    for earlier, root in set(moved.values_list("pk", "duplicate_of")):
        source.citations.filter(duplicate_of=earlier).update(duplicate_of=root)


def _record_decisions(source: Import) -> None:
    waiting = source.pending_decisions.annotate(root=Coalesce("citation__duplicate_of", "citation"))
    if not (pending := list(waiting.order_by("pk")[:DECISIONS_AT_ONCE])):
        return
    Decision.objects.bulk_create(
        Decision(
            review=source.review,
            citation_id=row.citation_id,
            counts_for_id=row.root,
            screener=row.screener,
            label=row.label,
            served_as=ServedAs.IMPORTED,
        )
        for row in pending
    )
    source.pending_decisions.filter(pk__lte=pending[-1].pk).delete()
    refresh_outcomes(source.review, {row.root for row in pending})
    request_ranking(source.review)


def _enrich_earlier_citations(source: Import) -> None:
    duplicates = source.citations.filter(duplicate_of__isnull=False).exclude(duplicate_of__imported_by=source)
    earlier = sorted(set(duplicates.values_list("duplicate_of", flat=True)))
    # After a kill, the batches that did change something are not known.
    changed = bool(earlier) and source.attempts > 1
    for batch in batches(earlier):
        with changing(source.review):
            checkpoint(source, 0.97)
            changed |= refresh_fields(batch)
    if changed:
        with changing(source.review):
            renew_corpus(source.review)
