"""The reports that are sought, with their PDFs and studies.

That a report is sought says that its abstract was included, so a member's lists start from `visible_reports`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.http import Http404

from ..bulk import batches
from ..models import Citation, Member, Outcome, Stage, Standing
from ..models.full_text import FailedRetrieval, FullText, PossibleMatch, Study, StudyLink
from .blinding import is_blind, visible_standings
from .conflicts import to_settle

STATES = {
    Outcome.UNSCREENED: "To assess",
    Outcome.PENDING: "Awaiting a reader",
    Outcome.CONFLICT: "Conflict",
    Outcome.INCLUDED: "Included",
    Outcome.EXCLUDED: "Excluded",
    Outcome.NOT_RETRIEVED: "Not retrieved",
}


@dataclass(frozen=True)
class Report:
    """A sought report as one member may see it."""

    citation: Citation
    outcome: str
    exclusion_reason: str
    retrieval_note: str
    pdf: FullText | None
    study: Study | None

    @property
    def state(self) -> str:
        return STATES[Outcome(self.outcome)]


def visible_reports(member: Member) -> QuerySet[Any]:
    """Full-text standings with `shown_outcome`. Someone blind on abstracts gets only those they have met."""
    sought = visible_standings(member, Stage.FULL_TEXT).exclude(outcome=Outcome.NOT_SOUGHT)
    if not is_blind(member):
        return sought
    decided = Q(citation__in=member.decisions.current().values("counts_for"))
    handed = Q(pk__in=member.leases.values("standing"))
    return sought.filter(decided | handed | Q(pk__in=to_settle(member, Stage.FULL_TEXT).values("pk")))


def find_reports(
    member: Member, *, state: str = "", has_pdf: bool | None = None, q: str = ""
) -> QuerySet[Any]:
    found = visible_reports(member).order_by("citation_id")
    if state:
        found = found.filter(shown_outcome=state)
    if has_pdf is not None:
        found = found.filter(_has_pdf(member) if has_pdf else ~_has_pdf(member))
    for word in q.split()[:20]:
        places = ("title", "authors", "year", "doi", "pmid")
        found = found.filter(
            Q(*((f"citation__{place}__icontains", word) for place in places), _connector=Q.OR)
        )
    return found


def report_counts(member: Member) -> dict[str, int]:
    reports = visible_reports(member)
    counts = dict.fromkeys(STATES, 0) | dict(reports.values_list("shown_outcome").annotate(Count("id")))
    lacking = reports.filter(~_has_pdf(member))
    return {
        **{str(state): counts[state] for state in STATES},
        "sought": sum(counts.values()),
        "no_pdf": lacking.count(),
    }


def report_standing(member: Member, citation_id: int) -> Standing:
    if not (standing := visible_reports(member).filter(citation=citation_id).first()):
        raise Http404("No such report is sought in this review.")
    return standing


def one_report(member: Member, citation_id: int) -> Report:
    return describe([report_standing(member, citation_id)])[0]


def describe(standings: Iterable[Any]) -> list[Report]:
    """`standings` come from `visible_reports`."""
    standings = list(standings)
    ids = [standing.citation_id for standing in standings]
    citations = Citation.objects.defer("abstract", "notes").in_bulk(ids)
    pdfs, studies = pdfs_of(ids), studies_of(ids)
    notes = _by_citation(FailedRetrieval.objects.all(), ids)
    reasons = (
        {reason.pk: reason.text for reason in standings[0].review.exclusion_reasons.all()} if ids else {}
    )
    return [
        Report(
            citation=citations[pk],
            outcome=standing.shown_outcome,
            exclusion_reason=reasons.get(standing.exclusion_reason_id, "")
            if standing.shown_outcome == Outcome.EXCLUDED
            else "",
            retrieval_note=notes[pk].note
            if pk in notes and standing.outcome == Outcome.NOT_RETRIEVED
            else "",
            pdf=pdfs.get(pk),
            study=studies.get(pk),
        )
        for pk, standing in zip(ids, standings, strict=True)
    ]


def pdfs_of(citation_ids: Iterable[int]) -> dict[int, FullText]:
    """Not blinded. `text` is loaded when it is asked for."""
    return _by_citation(FullText.objects.defer("text"), citation_ids)


def studies_of(citation_ids: Iterable[int]) -> dict[int, Study]:
    """Not blinded. A report that is linked to no other is left out."""
    links = _by_citation(StudyLink.objects.select_related("study"), citation_ids)
    return {citation_id: link.study for citation_id, link in links.items()}


def reports_of_study(member: Member, study: Study) -> QuerySet[Standing]:
    return (
        visible_reports(member).filter(citation__in=study.links.values(root=_root())).order_by("citation_id")
    )


def unattached_pdfs(member: Member) -> QuerySet[FullText]:
    """Even a file's name says what somebody is seeking, so a blind member sees only their own."""
    pdfs = member.review.full_texts.filter(citation=None).defer("text")
    return pdfs.filter(member=member) if is_blind(member) else pdfs


def visible_pdfs(member: Member) -> QuerySet[FullText]:
    attached = Exists(visible_reports(member).filter(citation=OuterRef("root")))
    pdfs = member.review.full_texts.defer("text").alias(root=_root())
    return pdfs.filter(attached | Q(pk__in=unattached_pdfs(member).values("pk")))


def possible_matches(member: Member) -> QuerySet[PossibleMatch]:
    return PossibleMatch.objects.filter(
        citation__in=visible_reports(member).values("citation")
    ).select_related("citation")


def _root() -> Coalesce:
    return Coalesce("citation__duplicate_of", "citation")


def _has_pdf(member: Member) -> Q:
    return Q(citation__in=member.review.full_texts.exclude(citation=None).values(root=_root()))


def _by_citation(rows: QuerySet[Any], citation_ids: Iterable[int]) -> dict[int, Any]:
    """Each citation's own row, or else that of one of its duplicates, so that a merge loses nothing."""
    found: dict[int, Any] = {}
    for batch in batches(citation_ids):
        cluster = Citation.objects.filter(Q(pk__in=batch) | Q(duplicate_of__in=batch)).values("pk")
        for row in rows.filter(citation__in=cluster).annotate(root=_root()).order_by("pk"):
            if row.root == row.citation_id or row.root not in found:
                found[row.root] = row
    return found
