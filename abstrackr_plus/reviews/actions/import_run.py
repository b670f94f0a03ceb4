"""An import from start to end. Any step can be killed and run again.

Rows are written in short transactions, unseen, and one last transaction admits them all.
"""

from django.db.models import Count, F, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from abstrackr_plus.refusals import Refusal

from .. import background
from ..bulk import batches, insert_rows, update_rows
from ..models import Citation, Decision, Import, ServedAs
from ..models.imports import PendingDecision
from ..models.merges import Merge
from ..queries.likely_copies import remember_keys
from .borrowing import BORROWERS_AT_ONCE, refresh_fields
from .changes import changing, log, renew_corpus, request_ranking
from .import_duplicates import merge_duplicates
from .import_reading import read_file
from .import_steps import ADMITTING, Cancelled, visible_step
from .import_undoing import purge
from .imports import next_turn, start_next_in_line
from .outcomes import admit_citations, refresh_outcomes
from .updates import place_search, rank_update

DECISIONS_AT_ONCE = 200


def run_import(source: Import) -> None:
    if source.undone_at:
        purge(source)
        return
    try:
        _await_turn(source)
        _run(source)
    except Cancelled:
        return  # Undoing has asked for another run, which removes the rows.
    except Refusal:
        _leave_line(source)
        raise
    _leave_line(source)


def _await_turn(source: Import) -> None:
    if source.turn is None:  # Its worker was killed just after it had left the line.
        with visible_step(source, 0):
            source.turn = next_turn(source.review)
            source.save(update_fields=["turn"])
    if source.review.imports.in_line().first() != source:
        raise background.Postponed


def _run(source: Import) -> None:
    if not source.admitted_at:
        read_file(source)
        keys = merge_duplicates(source)
        _admit(source)
        remember_keys(source, keys)
    while source.pending_decisions.exists():
        with visible_step(source, 0.95):
            _record_decisions(source)
    _enrich_earlier_citations(source)
    rank_update(source)


def _leave_line(source: Import) -> None:
    with changing(source.review):
        background.report_progress(source, 1)
        Import.objects.filter(pk=source.pk).update(turn=None)
        start_next_in_line(source.review)


def _admit(source: Import) -> None:
    distinct = source.citations.filter(duplicate_of=None)
    counts = distinct.aggregate(kept=Count("pk"), bare=Count("pk", filter=Q(abstract="")))
    report = {
        "merged_count": source.seen - source.skipped_count - counts["kept"],
        "without_abstract": counts["bare"],
        "doubtful_count": source.review.pairs.filter(later__imported_by=source).count(),
        "decision_count": source.pending_decisions.count(),
    }
    with visible_step(source, ADMITTING, admitted_at=timezone.now(), **report):
        _follow_recent_merges(source)
        place_search(source)
        admit_citations(source)
        _record_decisions(source)
        text = f"Imported {source}: {counts['kept']:,} citations and {source.merged_count:,} duplicates."
        log(source.review, source.member, "import", text)
        renew_corpus(source.review)


def _follow_recent_merges(source: Import) -> None:
    """Somebody may have merged or freed an earlier citation while its new duplicate was being written."""
    astray = Merge.objects.filter(citation__imported_by=source).annotate(
        root=Coalesce("into__duplicate_of", "into")
    )
    while rows := list(astray.exclude(citation__duplicate_of=F("root")).values_list("root", "citation")):
        update_rows(Citation, ["duplicate_of"], rows)


def _record_decisions(source: Import) -> None:
    """The next few. A citation's decisions go together, so that it never shows an outcome in passing."""
    waiting = source.pending_decisions.order_by("pk")
    if not (citations := set(waiting.values_list("citation", flat=True)[:DECISIONS_AT_ONCE])):
        return
    pending = PendingDecision.objects.filter(citation__in=citations).order_by("pk")
    root = Coalesce("citation__duplicate_of", "citation")
    rows = list(pending.values_list(root, "citation", "screener", "label"))
    insert_rows(
        Decision,
        ["review", "served_as", "counts_for", "citation", "screener", "label"],
        [(source.review_id, ServedAs.IMPORTED.value, *row) for row in rows],
    )
    pending.delete()
    refresh_outcomes(source.review, {row[0] for row in rows})
    request_ranking(source.review)


def _enrich_earlier_citations(source: Import) -> None:
    duplicates = source.citations.filter(duplicate_of__isnull=False).exclude(duplicate_of__imported_by=source)
    earlier = sorted(set(duplicates.values_list("duplicate_of", flat=True)))
    # After a kill, the batches that did change something are not known.
    changed = bool(earlier) and source.attempts > 1
    for batch in batches(earlier, BORROWERS_AT_ONCE):
        with visible_step(source, 0.97):
            changed |= refresh_fields(batch)
    if changed:
        with changing(source.review):
            renew_corpus(source.review)
