"""Mark reports as not retrieved, and link them into studies. The log names none: blind leads read it."""

from collections.abc import Sequence

from django.db.models import Count, Q

from abstrackr_plus.refusals import Clash, Refusal

from ..models import Member, Outcome, Standing
from ..models.full_text import FailedRetrieval, Study, StudyLink
from ..permissions import Can, require
from ..queries.full_texts import pdfs_of, report_standing, studies_of
from ..queries.standings import decisions_on
from .changes import changing, log
from .leases import release
from .outcomes import refresh_outcomes

MOST_LINKED_AT_ONCE = 200


def mark_not_retrieved(member: Member, citation_id: int, note: str = "") -> None:
    require(member, Can.SCREEN)
    with changing(member.review):
        standing = report_standing(member, citation_id)
        if pdfs_of([citation_id]):
            raise Clash("This report has a PDF. If it is the wrong one, take it off first.")
        if decisions_on(standing).current().exists():
            raise Clash(
                "Somebody has assessed this report. Ask for their copy, or have them undo their decision."
            )
        FailedRetrieval.objects.update_or_create(
            citation_id=citation_id, defaults={"member": member, "note": note}
        )
        if _set_aside(member, standing, Outcome.NOT_RETRIEVED):
            release(standing.leases.all())
            log(member.review, member, "full_text", "Marked a report as not retrieved.")


def mark_retrieved(member: Member, citation_id: int) -> None:
    require(member, Can.SCREEN)
    with changing(member.review):
        seek_again(member, report_standing(member, citation_id))


def seek_again(member: Member, standing: Standing) -> None:
    """Call inside `changing`."""
    if _set_aside(member, standing, ""):
        FailedRetrieval.objects.filter(citation=standing.citation_id).delete()
        log(member.review, member, "full_text", "Put a report that was not retrieved back in the queue.")


def link_reports(member: Member, citation_ids: Sequence[int], name: str | None = None) -> Study:
    """Make one study of these reports and of any that they are linked to. One alone only gets a name."""
    require(member, Can.SCREEN)
    ids = set(citation_ids)
    if not ids or (len(ids) == 1 and name is None):
        raise Refusal("Tick the two or more reports that belong to one study.")
    if len(ids) > MOST_LINKED_AT_ONCE:
        raise Refusal(f"Link at most {MOST_LINKED_AT_ONCE} reports at a time.")
    with changing(member.review):
        for citation_id in ids:
            report_standing(member, citation_id)
        earlier = sorted(set(studies_of(ids).values()), key=lambda study: (not study.name, study.pk))
        study = earlier[0] if earlier else member.review.studies.create()
        StudyLink.objects.filter(study__in=earlier).update(study=study)
        StudyLink.objects.bulk_create(
            [StudyLink(study=study, citation_id=pk) for pk in ids], ignore_conflicts=True
        )
        if name is not None:
            study.name = name
            study.save()
        _drop_empty_studies(member)
        log(
            member.review,
            member,
            "full_text",
            "Linked reports into a study." if len(ids) > 1 else "Named a study.",
        )
    return study


def unlink_report(member: Member, citation_id: int) -> None:
    require(member, Can.SCREEN)
    with changing(member.review):
        report_standing(member, citation_id)
        links = StudyLink.objects.filter(study__review=member.review)
        if not links.filter(Q(citation=citation_id) | Q(citation__duplicate_of=citation_id)).delete()[0]:
            raise Clash("This report is not linked to a study.")
        _drop_empty_studies(member)
        log(member.review, member, "full_text", "Took a report out of its study.")


def _drop_empty_studies(member: Member) -> None:
    member.review.studies.alias(size=Count("links")).filter(Q(size=0) | Q(size=1, name="")).delete()


def _set_aside(member: Member, standing: Standing, mark: str) -> bool:
    if standing.set_aside == mark:
        return False
    Standing.objects.filter(pk=standing.pk).update(set_aside=mark)
    refresh_outcomes(member.review, [standing.citation_id])
    return True
