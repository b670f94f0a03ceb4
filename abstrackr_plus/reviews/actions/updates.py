"""Living reviews: which search an import belongs to. The original search is number 0."""

import time

from django.db.models import Max

from abstrackr_plus.refusals import Refusal

from .. import background
from ..models import Import, Member, Outcome, Reranking, Review, ServedAs, Stage
from ..models.imports import SourceKind
from ..permissions import Can, require
from .changes import changing, log

LONGEST_WAIT = 300


def search_name(number: int) -> str:
    return f"update {number}" if number else "the original search"


def place_search(source: Import) -> None:
    """Call inside `changing`, just before the import's citations are admitted."""
    earlier = source.review.imports.admitted().exclude(pk=source.pk)
    number = earlier.aggregate(last=Max("update_number", default=0))["last"]
    searched = earlier.aggregate(last=Max("search_date"))["last"]
    # Reference lists are checked after screening, and a forgotten file is no later search.
    is_search = source.kind != SourceKind.OTHER and not source.known_relevant
    is_later = not (searched and source.search_date and source.search_date <= searched)
    if is_search and is_later and _is_finished(source.review, number):
        number += 1
    source.update_number = number
    source.save(update_fields=["update_number"])


def rank_update(source: Import) -> None:
    """An update's import is done only once it is ranked, so that even its first citation comes in order."""
    deadline = time.monotonic() + LONGEST_WAIT
    ranked = source.review.rankings.filter(created_at__gt=source.admitted_at)
    while source.update_number and time.monotonic() < deadline:
        background.run(Reranking, source.review_id)
        # Another worker may have the run. Of two that have ended since, the second saw these citations.
        if not Reranking.objects.get(pk=source.review_id).under_way or ranked.count() > 1:
            return
        time.sleep(0.05)


def move_search(lead: Member, source: Import, number: int) -> None:
    """Correct which search an import is counted in."""
    require(lead, Can.LEAD)
    with changing(lead.review):
        others = lead.review.imports.admitted().exclude(pk=source.pk)
        if number > max(others.aggregate(last=Max("update_number", default=-1))["last"] + 1, 0):
            raise Refusal("Choose the original search, one of the updates so far, or the next update.")
        if (
            lead.review.imports.filter(pk=source.pk)
            .exclude(update_number=number)
            .update(update_number=number)
        ):
            log(lead.review, lead, "import", f"Counted {source} in {search_name(number)}.")
    source.refresh_from_db()


def _is_finished(review: Review, number: int) -> bool:
    """Whether the latest search has been screened here. One that brought only duplicates was not."""
    latest = review.imports.admitted().filter(update_number=number)
    if review.stopped_at:
        return latest.exists()
    unread = review.standings.filter(stage=Stage.ABSTRACT, outcome=Outcome.UNSCREENED)
    read = review.decisions.filter(counts_for__imported_by__in=latest.filter(known_relevant=False))
    return not unread.exists() and read.exclude(served_as=ServedAs.IMPORTED).exists()
