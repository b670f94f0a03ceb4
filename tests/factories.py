"""Small real reviews, made through the same actions as the product's."""

from itertools import count

from django.utils import timezone
from rest_framework.test import APIClient

from abstrackr_plus.accounts.models import User
from abstrackr_plus.reviews import background
from abstrackr_plus.reviews.actions.changes import changing, renew_corpus
from abstrackr_plus.reviews.actions.decisions import Answer, decide
from abstrackr_plus.reviews.actions.invitations import add_member
from abstrackr_plus.reviews.actions.outcomes import admit_citations
from abstrackr_plus.reviews.actions.reviews import create_review
from abstrackr_plus.reviews.models import Citation, Import, Member, Standing, Status

_numbers = count(1)


def make_user(experience=0, **fields):
    number = next(_numbers)
    fields = {"email": f"person{number}@example.org", "name": f"Person {number}", **fields}
    return User.objects.create_user(experience=experience, **fields)


def make_review(citations=0, experience=5, **settings):
    """Return the lead of a new review. `citations` is a number, or a list of titles or of field dicts."""
    lead = create_review(make_user(experience), **{"title": "Aspirin for migraine", **settings})
    if citations:
        add_citations(lead.review, citations)
    return lead


def join(lead, role="reviewer", experience=0):
    user = make_user(experience)
    add_member(lead, user.email, role)
    return Member.objects.get(review=lead.review, user=user)


def add_citations(review, citations):
    if isinstance(citations, int):
        citations = [f"Study number {next(_numbers)}" for _ in range(citations)]
    source = Import.objects.create(
        review=review,
        name="search.csv",
        status=Status.DONE,
        requested=False,
        admitted_at=timezone.now(),
        seen=len(citations),
    )
    rows = [{"title": row} if isinstance(row, str) else row for row in citations]
    made = Citation.objects.bulk_create(
        Citation(review=review, imported_by=source, **{"source_id": str(number), **row})
        for number, row in enumerate(rows, 1)
    )
    with changing(review):
        admit_citations(source)
        renew_corpus(review)
    return [citation.pk for citation in made]


def citation_ids(member):
    return list(member.review.citations.order_by("id").values_list("id", flat=True))


def say(member, citation, label, **details):
    return decide(member, Answer(citation, label, **details))


def outcome(citation, stage="abstract"):
    return Standing.objects.get(citation=citation, stage=stage).outcome


def api_as(member):
    client = APIClient()
    client.force_authenticate(member.user)
    return client


def work_off():
    """Run all queued background work here and now. A runner that crashes leaves failed work and a log."""
    for _ in range(10):
        queued = [
            (kind, work.pk) for kind in background.kinds_of_work() for work in background.claimable(kind)
        ]
        for kind, pk in queued:
            background.run(kind, pk)
        if not queued:
            return
