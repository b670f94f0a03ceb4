import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests.extraction.helpers import Workspace, furnish, included_trials
from tests.factories import join, make_review
from tests.routes import path_of, review_routes

ROUTES = [route for route in review_routes() if "/extract/" in route]


def browser_of(member):
    client = Client()
    client.force_login(member.user)
    return client


@pytest.mark.parametrize("role", ["lead", "viewer"])
def test_every_page_and_call_answers_with_something_to_show_and_with_nothing(lead, role):
    ids = furnish(lead.member)
    lead.settle()
    for owner, known in ((lead.member, ids), (make_review(), {})):
        client = browser_of(join(owner, role))
        for route in ROUTES:
            response = client.get(path_of(route, review_id=owner.review_id, **known), {"q": "placebo"})
            allowed = {200, 405} | (set() if known else {404}) | (set() if role == "lead" else {403})
            assert response.status_code in allowed, route
            response.getvalue()


def test_another_reviews_rows_cannot_be_reached(lead):
    ids, stranger = furnish(lead.member), make_review()
    client = browser_of(stranger)
    for route in (route for route in ROUTES if any(name in route for name in ids)):
        path = path_of(route, review_id=stranger.review_id, **ids)
        for send in (client.get, client.post, client.delete):
            assert send(path).status_code in (400, 404, 405), route
    assert len(lead.get("annotations/")) == len(lead.get("variables/")) == 1


@pytest.mark.parametrize("junk", ["", "-1", "9" * 30, "\N{GRINNING FACE} <b>", "1"])
def test_junk_in_any_field_is_answered_in_words(lead, junk):
    ids, client = furnish(lead.member), browser_of(lead.member)
    names = "name text year citations tag kind value document documents start end quote phrase concept seeds"
    names += " first second strength review review_id term q width variable show order page from"
    fields = dict.fromkeys(names.split(), junk)
    for route in (route for route in ROUTES if "remove" not in route):
        path = path_of(route, review_id=lead.member.review_id, **ids)
        assert client.get(path, fields).status_code < 500, route
        assert client.post(path, fields).status_code < 500, route


def test_the_pages_forms_do_what_they_say(lead):
    ids, client = furnish(lead.member), browser_of(lead.member)
    variable, concept = f"variables/{ids['variable_id']}/", f"concepts/{ids['concept_id']}/"

    def submit(path, **fields):
        assert client.post(lead.url.removeprefix("/api") + path, fields).status_code == 302

    submit("documents/", citations="none")
    submit("documents/new/", file=[ContentFile(b"Usual care.", "a.txt"), ContentFile(b"Sham.", "b.txt")])
    assert [document["name"] for document in lead.get("documents/")] == ["Note", "a", "b"]
    submit(f"{variable}feedback/{ids['feedback_id']}/withdraw/")
    submit(f"{variable}feedback/", document=ids["document_id"], quote="beat", value="")
    assert [(item["kind"], item["quote"]) for item in lead.get(f"{variable}feedback/")] == [
        ("no_evidence", "beat")
    ]

    submit(concept, seeds="aspirin\r\nnaproxen")
    submit(f"{concept}terms/{ids['entry_id']}/remove/")
    submit("concepts/reuse/", file=ContentFile(b"class,term\ndrug,caffeine", "terms.csv"))
    submit(f"{concept}screening-terms/", strength=2)
    labelled = lead.member.review.terms.values_list("text", flat=True)
    assert list(labelled) == ["aspirin", "caffeine", "naproxen", "rizatriptan"]
    pair = [row["id"] for row in lead.get("concepts/")]
    submit("concepts/agreement/", first=pair[0], second=pair[1], alike="on")
    assert lead.get("agreement/")["alike"] == [pair]

    submit(f"{variable}change/", name="Sham?")
    submit(concept, name="Drug", delete="")
    assert list(lead.table("evidence.csv")[0])[6::4] == ["Sham?", "Symptom"]


def test_the_busy_pages_ask_no_more_of_the_database_for_more_rows():
    def queries(trials, variables):
        space = Workspace(included_trials(trials))
        for number in range(variables):
            space.teach(variable := space.variable(f"Question {number}"))
        drug, document, client = space.classes()[0], space.documents()[0], browser_of(space.member)
        space.desk()
        pages = ["", f"{variable}documents/{document}/", f"{variable}tree/?q=trial", "concepts/", "evidence/"]
        calls = [lambda page=page: client.get(space.url.removeprefix("/api") + page) for page in pages]
        counts = []
        for call in (*calls, lambda: space.annotate(document, "sumatriptan", drug)):
            with CaptureQueriesContext(connection) as captured:
                call()
            counts.append(len(captured))
        return counts

    assert queries(5, 1) == queries(12, 3) == [18, 15, 16, 17, 26, 28]
