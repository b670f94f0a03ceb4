"""Keep the stored outcomes equal to what the decisions add up to. Call these inside `changing`."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal

from django.db import connection
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from abstrackr_plus.learning.outcome import Assessment, Vote, assess
from abstrackr_plus.prepared import prepared

from ..bulk import batches
from ..models import (
    Citation,
    Decision,
    Import,
    Label,
    Note,
    Outcome,
    Review,
    ServedAs,
    Stage,
    Standing,
    Tag,
)


def admit_citations(source: Import) -> None:
    """Make an import's citations visible, all at once. One statement, because the write lock is held."""
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {Standing._meta.db_table} (review_id, citation_id, stage, outcome) "
            "SELECT review_id, id, %s, CASE WHEN duplicate_of_id IS NULL THEN %s ELSE %s END "
            f"FROM {Citation._meta.db_table} WHERE imported_by_id = %s ORDER BY id",
            [Stage.ABSTRACT.value, Outcome.UNSCREENED.value, Outcome.DUPLICATE.value, source.pk],
        )
    reopen(source.review)


def reopen(review: Review) -> None:
    """Take back the stop. Citations that it set aside stay so until someone clears `set_aside`."""
    if review.stopped_at:
        review.stopped_at = None
        review.save(update_fields=["stopped_at"])
        review.members.update(sighted_until=timezone.now())


def follow_merges(review: Review, citation_ids: Iterable[int]) -> None:
    """Call with every citation on either side of a merge that was made or undone."""
    stands_for = Citation.objects.filter(pk=OuterRef("citation")).values(root=Coalesce("duplicate_of", "id"))
    ids = list(citation_ids)
    for batch in batches(ids):
        for remark in (Decision, Note, Tag):
            remark.objects.filter(citation__in=batch).update(counts_for=Subquery(stands_for))
    refresh_outcomes(review, ids)


def refresh_all_outcomes(review: Review) -> None:
    refresh_outcomes(review, review.decisions.values_list("counts_for", flat=True).distinct())


def refresh_outcomes(review: Review, citation_ids: Iterable[int]) -> None:
    for batch in batches(citation_ids):
        changes: defaultdict[Assessment, list[int]] = defaultdict(list)
        for standing, assessment in _assess(review, batch):
            if any(getattr(standing, name) != value for name, value in _columns(assessment).items()):
                changes[assessment].append(standing.pk)
        for assessment, standings in changes.items():
            Standing.objects.filter(pk__in=standings).update(**_columns(assessment))


def _assess(review: Review, citation_ids: list[int]) -> Iterable[tuple[Standing, Assessment]]:
    votes = _votes(_decisions(citation_ids))
    rows = _standings(citation_ids)
    standings: dict[tuple[int, str], Any] = {(row.citation_id, row.stage): row for row in rows}
    for (citation_id, stage), standing in standings.items():
        if stage != Stage.ABSTRACT:
            continue
        abstract = _assess_abstract(review, standing, votes[citation_id, stage])
        yield standing, abstract
        included = abstract.outcome == Outcome.INCLUDED
        if report := standings.get((citation_id, Stage.FULL_TEXT)):
            yield report, _assess_report(review, report, included, votes[citation_id, Stage.FULL_TEXT])
        elif included:
            report = Standing.objects.create(review=review, citation_id=citation_id, stage=Stage.FULL_TEXT)
            yield report, _assess_report(review, report, included, votes[citation_id, Stage.FULL_TEXT])


def _assess_abstract(review: Review, standing: Any, votes: list[Vote]) -> Assessment:
    if standing.merged_into:
        return Assessment(Outcome.DUPLICATE)
    if standing.set_aside and not votes:
        return Assessment(standing.set_aside)
    return assess(
        votes,
        policy=review.policy,
        second_reading=bool(standing.second_reading),
        in_pilot=standing.pilot_id is not None and standing.pilot_ended is None,
    )


def _assess_report(review: Review, standing: Standing, included: bool, votes: list[Vote]) -> Assessment:
    if not included:
        return Assessment(Outcome.NOT_SOUGHT)
    if standing.set_aside and not votes:
        return Assessment(standing.set_aside)
    return assess(votes, policy=review.full_text_policy)


@prepared
def _standings(citation_ids: list[int]) -> QuerySet[Standing]:
    return Standing.objects.filter(citation__in=citation_ids).annotate(
        merged_into=F("citation__duplicate_of"), pilot_ended=F("pilot__ended_at")
    )


@prepared
def _decisions(citation_ids: list[int]) -> QuerySet[Decision]:
    made = Decision.objects.filter(counts_for__in=citation_ids)
    return made.annotate(expertise=F("member__expertise")).order_by("id")


def _votes(rows: list[Any]) -> defaultdict[tuple[int, str], list[Vote]]:
    superseded = {row.supersedes_id for row in rows}
    current = [row for row in rows if row.label and row.pk not in superseded]
    settled: set[int | None] = set()
    if settlements := [row.pk for row in current if row.is_settlement]:
        # Once a merge is undone, a settlement no longer speaks for the other citation's readings.
        links = Decision.settles.through.objects.filter(
            from_decision__in=settlements, to_decision__counts_for=F("from_decision__counts_for")
        )
        settled.update(links.values_list("to_decision", flat=True))
        # Changing a reading that has been settled does not unsettle the citation.
        for row in rows:
            if row.supersedes_id in settled and not row.is_settlement:
                settled.add(row.pk)
    votes = defaultdict(list)
    for row in current:
        if row.pk not in settled:
            reader = row.member_id or row.screener
            vote = Vote(reader, row.label, _kind(row), row.expertise or 0, row.exclusion_reason_id)
            votes[row.counts_for_id, row.stage].append(vote)
    return votes


def _kind(decision: Decision) -> Literal["reading", "verification", "escalation", "settlement"]:
    if decision.is_settlement:
        return "settlement"
    if decision.served_as == ServedAs.ESCALATION and decision.label == Label.BORDERLINE:
        return "escalation"
    return "verification" if decision.served_as == ServedAs.VERIFICATION else "reading"


def _columns(assessment: Assessment) -> dict[str, Any]:
    return {
        "outcome": assessment.outcome,
        "awaiting": assessment.awaiting,
        "readings_wanted": assessment.readings_wanted,
        "seniority": assessment.seniority,
        "training_label": assessment.training_label,
        "exclusion_reason_id": assessment.exclusion_reason,
    }
