"""Whatever others said of citations that a member has not decided, every route tells them the same."""

import re

import pytest
from django.db import transaction
from django.test import Client

from abstrackr_plus.reviews.actions.remarks import set_tags, write_note
from tests.factories import api_as, citation_ids, join, make_review, say, work_off
from tests.routes import path_of, review_routes

pytestmark = pytest.mark.django_db

TITLES = ["Aspirin for migraine", "Knee braces in football", "Hay fever in cities", "Sleep on night shifts"]
FILTERS = ["outcome=included", "outcome=unscreened", "decision=relevant", "tag=relevant", "q=relevant"]
# These differ from one request to the next, or hold the time.
VOLATILE = re.compile(r"[A-Za-z0-9]{64}|\d{4}-\d\d-\d\d[T ][\d:.]+|\d\d:\d\d")
PACKED = (".pdf", ".png", ".docx")


def everything_seen_by(member, citation):
    client = Client()
    client.force_login(member.user)
    known = {"citation_id": citation, "import_id": member.review.imports.get().pk}
    paths = [path_of(route, review_id=member.review_id, **known) for route in review_routes()]
    paths += [f"/api/reviews/{member.review_id}/citations/?{query}" for query in FILTERS]
    paths += [f"/api/reviews/{member.review_id}/search/?q=knee+hay+sleep"]
    seen = {}
    for path in paths:
        if not path.endswith(PACKED):
            reply = client.get(path)
            seen[path] = (reply.status_code, VOLATILE.sub("", reply.getvalue().decode(errors="replace")))
    return seen


@pytest.mark.parametrize(("policy", "role"), [("dual", "lead"), ("dual", "viewer"), ("targeted", "reviewer")])
def test_no_route_depends_on_what_others_said(policy, role):
    lead = make_review(TITLES, policy=policy, full_text_policy="single")
    watcher, ada, ben = (join(lead, role), join(lead), join(lead))
    own, *others = citation_ids(lead)
    if watcher.screens:
        say(watcher, own, "relevant")
    worlds = []
    for label in ("relevant", "irrelevant"):
        with transaction.atomic():
            for reader in (ada, ben):
                for citation in others[:2]:
                    say(reader, citation, label)
                    write_note(reader, citation, f"Plainly {label}")
                    set_tags(reader, citation, [label])
            work_off()
            worlds.append(everything_seen_by(watcher, others[0]))
            transaction.set_rollback(True)
    assert [path for path in worlds[0] if worlds[0][path] != worlds[1][path]] == []


def test_a_second_reading_looks_like_a_first():
    lead = make_review(1, policy="dual")
    ada, ben = join(lead), join(lead)
    url = f"/api/reviews/{lead.review_id}/"
    as_first = [api_as(ben).post(f"{url}next/").json(), api_as(ben).get(f"{url}progress/").json()]
    write_note(ada, *citation_ids(lead), "Unsure")
    say(ada, *citation_ids(lead), "borderline")
    ben.leases.all().delete()
    assert [api_as(ben).post(f"{url}next/").json(), api_as(ben).get(f"{url}progress/").json()] == as_first


def test_a_lead_sees_outcomes_until_they_screen_and_then_only_by_a_logged_choice():
    lead = make_review(2, policy="dual")
    first, second = citation_ids(lead)
    for _ in range(2):
        say(join(lead), first, "relevant")
    url = f"/api/reviews/{lead.review_id}/"

    def shown():
        return api_as(lead).get(f"{url}citations/{first}/").json()["outcome"]

    assert shown() == "included"
    say(lead, second, "irrelevant")
    assert shown() == "unscreened"
    api_as(lead).put(f"{url}looking/", {"looking": True})
    assert shown() == "included"
    assert lead.review.events.filter(kind="blinding", member=lead).count() == 1
    assert not say(lead, first, "relevant").blind
