from django.core.files.uploadedfile import SimpleUploadedFile

from abstrackr_plus.reviews.models import Review
from tests.factories import api_as, citation_ids, make_review, make_user, outcome, say, work_off

NEW = {"title": "Falls", "policy": "targeted", "strategy": "relevant"}


def test_the_sample_is_marked_as_invented_and_starts_with_a_relevant_citation(client):
    client.force_login(make_user())
    assert "Try the sample review" in client.get("/").text
    client.post("/reviews/sample/")
    work_off()
    review = Review.objects.get()
    assert review.citations.distinct_records().count() == 36
    assert set(review.citations.values_list("journal", flat=True)) == {
        "Invented Journal (not a real citation)"
    }
    assert "fall" in client.post(f"/api/reviews/{review.pk}/next/").json()["citation"]["title"]


def test_known_relevant_citations_train_the_model_from_the_start(client):
    client.force_login(make_user())
    known = SimpleUploadedFile("known.csv", b"title,abstract\nTai chi prevents falls,A trial.\n")
    client.post("/reviews/new/", {**NEW, "known_file": known})
    work_off()
    assert Review.objects.get().standings.get(stage="abstract").training_label is True


def test_bad_known_ids_keep_the_form_and_make_no_review(client):
    client.force_login(make_user())
    reply = client.post("/reviews/new/", {**NEW, "inclusion": "Older people", "known_relevant": "banana"})
    assert "Older people" in reply.text
    assert "errorlist" in reply.text
    assert not Review.objects.exists()


def test_earlier_criteria_are_kept():
    lead = make_review(inclusion="Adults")
    url = f"/api/reviews/{lead.review_id}/"
    api_as(lead).patch(url, {"inclusion": "Adults over 65"})
    api_as(lead).patch(url, {"strategy": "bm25"})
    versions = api_as(lead).get(f"{url}criteria/").json()["results"]
    assert [(row["version"], row["inclusion"]) for row in versions] == [(2, "Adults over 65"), (1, "Adults")]


def test_a_change_of_policy_keeps_the_decisions_and_reckons_them_anew(client):
    lead = make_review(1)
    [citation] = citation_ids(lead)
    say(lead, citation, "irrelevant")
    client.force_login(lead.user)
    for policy, expected in (("dual", "pending"), ("single", "excluded")):
        client.post(
            f"/reviews/{lead.review_id}/settings/", {**NEW, "policy": policy, "full_text_policy": "dual"}
        )
        assert outcome(citation) == expected
    assert lead.review.decisions.count() == 1


def test_the_history_changes_a_decision(client):
    lead = make_review(["Aspirin <b>works</b>"])
    [citation] = citation_ids(lead)
    say(lead, citation, "irrelevant")
    client.force_login(lead.user)
    url = f"/reviews/{lead.review_id}/history/"
    assert "Aspirin &lt;b&gt;works" in client.get(url, {"label": "irrelevant", "q": "aspirin"}).text
    client.post(url, {"citation": citation, "label": "relevant"})
    assert outcome(citation) == "included"
    client.post(url, {"citation": citation})
    assert outcome(citation) == "unscreened"
