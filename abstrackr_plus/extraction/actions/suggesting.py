"""Keep a list of candidates ready for each annotator, so that no key press waits for a model."""

from datetime import timedelta

from django.db.models import Min
from django.utils import timezone

from abstrackr_plus.learning.extracting import candidates as planning
from abstrackr_plus.reviews import background
from abstrackr_plus.reviews.actions.changes import changing
from abstrackr_plus.reviews.models import Member

from ..models import Candidate, Suggesting
from ..queries.candidates import HELD
from ..queries.dictionaries import dictionary_of, garbage_of
from ..queries.documents import visible_documents
from ..queries.shelf import Shelf

PLANNED = 40
AT_WORK = timedelta(minutes=2)


def request_candidates(member: Member) -> None:
    work, created = Suggesting.objects.get_or_create(member=member)
    if created:
        background.start(work)
    else:
        background.request(Suggesting, member.pk)


def ensure_candidates(member: Member) -> None:
    """Plan for someone who has just sat down: colleagues may have judged their old list since."""
    work = Suggesting.objects.filter(member=member).first()
    if not work or (not work.under_way and (work.finished_at or work.created_at) < timezone.now() - AT_WORK):
        request_candidates(member)


def suggest_terms(work: Suggesting) -> None:
    member = work.member
    shelf = Shelf(member.review)
    dictionary = dictionary_of(shelf)
    readable = shelf.flags(visible_documents(member).values_list("pk", flat=True))
    planned = []
    if dictionary.entries and readable.any():
        hidden = {row["term"] for row in garbage_of(member)}
        annotator = planning.Annotator(member.pk, readable, hidden, _reserved(member))
        planned = planning.next_candidates(shelf.corpus, shelf.index, dictionary, PLANNED, annotator)
    with changing(member.review):
        background.report_progress(work, 1)
        if not shelf.is_current():
            background.request(Suggesting, work.pk)
            return
        concepts = set(member.review.concepts.values_list("pk", flat=True))
        member.candidates.all().delete()
        Candidate.objects.bulk_create(
            Candidate(
                member=member,
                document_id=shelf.ids[candidate.span.document],
                start=candidate.span.start,
                end=candidate.span.end,
                term=candidate.term,
                concept_id=candidate.concept if candidate.concept in concepts else None,
            )
            for candidate in planned
        )


def _reserved(member: Member) -> set[str]:
    """The terms that colleagues now at work have before them."""
    busy = member.review.annotations.filter(created_at__gt=timezone.now() - AT_WORK).exclude(member=member)
    lists = Candidate.objects.filter(member__in=busy.values("member"))
    heads = dict(lists.values_list("member").annotate(Min("pk")).order_by())
    return {
        term
        for pk, owner, term in lists.values_list("pk", "member", "term")
        if pk < heads.get(owner, 0) + HELD
    }
