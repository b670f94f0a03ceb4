"""Every route, as every role. A new route is closed to all but leads until it is listed here."""

import re

import pytest
from django.db import transaction
from django.test import Client

from tests.factories import citation_ids, join, make_review, make_user, say, work_off
from tests.routes import path_of, review_routes, routes

pytestmark = pytest.mark.django_db

METHODS = ["get", "post", "put", "patch", "delete"]
PUBLIC = r"/accounts/.*|/admin/login/|/health/|/api/schema/|/join/.*"
# Below the review's own address, on its pages and in the API alike.
VIEWERS_MAY_SEND = r"team/\d+/remove/|members/\d+/|map/"
REVIEWERS_MAY_SEND = "|".join(
    [
        VIEWERS_MAY_SEND,
        r"next/|decisions/|undo/|screen/.*|history/|conflicts/|terms/.*|citations/.*|explorations/.*",
        r"full-texts/\d+/.+|studies/|pdfs/.*|full-text/(\d+/unlink/|link/|pdfs/.*)",
        r"extract/(annotat.*|garbage/restore/|texts/|documents/(new|\d+)/|concepts/\d+/screening-terms/)",
        r"extract/variables/\d+/(feedback/.*|contradictions/|resolve/|retrain/)",
    ]
)


def answers(client, paths, methods=METHODS):
    """The status of each request. Whatever a request changes is rolled back."""
    statuses = {}
    for path in paths:
        for method in methods:
            with transaction.atomic():
                reply = getattr(client, method)(path, content_type="application/json")
                statuses[method, path] = reply.status_code
                transaction.set_rollback(True)
    return statuses


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture
def lead():
    lead = make_review(4, question="Aspirin")
    say(lead, citation_ids(lead)[0], "relevant")
    work_off()
    return lead


@pytest.fixture
def paths(lead):
    known = {"citation_id": citation_ids(lead)[0], "import_id": lead.review.imports.get().pk}
    return [path_of(route, review_id=lead.review_id, **known) for route in review_routes()]


def test_a_visitor_who_is_not_signed_in_gets_only_the_entrance():
    paths = [path_of(route) for route in routes() if not re.fullmatch(PUBLIC, route) and "(?P" not in route]
    statuses = answers(Client(), paths, ["get", "post"])
    assert {request: status for request, status in statuses.items() if status not in (302, 401)} == {}


@pytest.mark.parametrize("who", ["stranger", "administrator", "former member"])
def test_to_an_outsider_nothing_of_a_review_exists(lead, paths, who):
    user = make_user(is_superuser=who == "administrator")
    if who == "former member":
        lead.review.members.create(user=user, role="lead", left_at=lead.joined_at)
    statuses = answers(client_of(user), paths, METHODS if who == "stranger" else ["get", "post"])
    assert {request: status for request, status in statuses.items() if status != 404} == {}


@pytest.mark.parametrize(
    ("role", "allowed"), [("viewer", VIEWERS_MAY_SEND), ("reviewer", REVIEWERS_MAY_SEND)]
)
def test_a_member_changes_only_what_their_role_allows(lead, paths, role, allowed):
    client = client_of(join(lead, role).user)
    closed = [path for path in paths if not re.fullmatch(rf"(/api)?/reviews/\d+/({allowed})", path)]
    statuses = answers(client, closed, METHODS[1:])
    assert {request: status for request, status in statuses.items() if status not in (403, 405)} == {}
    assert max(answers(client, paths, ["get"]).values()) < 500


def test_a_lead_is_refused_nothing_and_an_empty_request_breaks_nothing(lead, paths):
    statuses = answers(client_of(lead.user), paths)
    assert {request: status for request, status in statuses.items() if status == 403 or status >= 500} == {}


def test_a_lead_cannot_reach_another_reviews_rows_through_their_own(lead):
    other = make_review(1)
    theirs = {
        "citation_id": citation_ids(lead)[0],
        "import_id": lead.review.imports.get().pk,
        "member_id": lead.pk,
        "term_id": lead.review.terms.create(text="aspirin", strength=1).pk,
        "invitation_id": lead.review.invitations.create().pk,
        "reason_id": lead.review.exclusion_reasons.first().pk,
    }
    aimed = [route for route in review_routes() if any(f"{{{name}}}" in route for name in theirs)]
    statuses = answers(
        client_of(other.user), [path_of(route, review_id=other.review_id, **theirs) for route in aimed]
    )
    assert {
        request: status for request, status in statuses.items() if status not in (400, 404, 405, 415)
    } == {}
