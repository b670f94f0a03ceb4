"""Explanations, suggested terms and the comparison of strategies."""

import pytest

from abstrackr_plus.reviews.actions.terms import label_terms
from abstrackr_plus.reviews.models.learning import Comparison
from tests.factories import api_as, citation_ids, join, make_review, say, work_off
from tests.learning.topical import UNWANTED, WANTED, invented

pytestmark = pytest.mark.django_db

DOCUMENTS, LABELS = invented(48)


def review_with(decided, **settings):
    lead = make_review([{"title": d.title, "abstract": d.abstract} for d in DOCUMENTS], **settings)
    screen(lead, decided)
    return lead


def screen(member, count):
    for citation, label in zip(citation_ids(member)[:count], LABELS, strict=False):
        say(member, citation, "relevant" if label else "irrelevant")
    work_off()


def get(member, path):
    return api_as(member).get(f"/api/reviews/{member.review_id}/{path}/")


def suggested(member, strength):
    results = get(member, "terms/suggestions").json()["results"]
    return [term["text"] for term in results if term["strength"] == strength]


def test_an_explanation_names_words_for_and_against_and_the_nearest_inclusions():
    lead = review_with(36)
    ids = citation_ids(lead)
    relevant, irrelevant = (get(lead, f"citations/{ids[row]}/explanation").json() for row in (41, 40))
    assert relevant["for"][0] in WANTED and irrelevant["against"][0] in UNWANTED
    assert len(relevant["nearest"]) == 3
    assert {near["id"] for near in relevant["nearest"]} <= set(ids[5:36:6])
    assert get(lead, f"citations/{citation_ids(make_review(1))[0]}/explanation").status_code == 404


def test_a_blind_reader_gets_reasons_only_after_deciding_and_sees_no_inclusion_of_others():
    lead = review_with(12, policy="dual")
    screen(join(lead), 12)
    reader, ids = join(lead), citation_ids(lead)
    assert get(reader, f"citations/{ids[17]}/explanation").status_code == 403
    say(reader, ids[17], "relevant")
    assert get(reader, f"citations/{ids[17]}/explanation").json()["nearest"] == []
    assert get(join(lead, "viewer"), f"citations/{ids[17]}/explanation").status_code == 403


def test_terms_are_suggested_from_the_criteria_and_later_from_the_model():
    lead = review_with(
        0, inclusion="Studies of placebo or unicorns", exclusion="Rats, or aspirin with surgery"
    )
    assert {"placebo", "aspirin", "migraine"} == set(suggested(lead, 1))
    assert {"rats", "surgery"} == set(suggested(lead, -1))
    label_terms(lead, {"Placebos": 2})
    assert "placebo" not in suggested(lead, 1)
    screen(lead, 48)
    assert set(" ".join(suggested(lead, 1)[:3]).split()) & (set(WANTED) - {"placebo", "aspirin", "migraine"})
    assert set(suggested(lead, -1)[0].split()) & set(UNWANTED)


def test_a_blind_readers_suggestions_owe_nothing_to_the_others():
    lead = review_with(0, policy="dual")
    reader = join(lead)
    before = suggested(reader, 1)
    screen(lead, 48)
    assert suggested(reader, 1) == before != suggested(lead, 1)


def test_an_empty_review_has_no_suggestions():
    assert suggested(make_review(), 1) == []


def test_a_lead_compares_the_strategies_once_the_review_is_finished(client):
    lead = review_with(47)
    address = f"/api/reviews/{lead.review_id}/comparison/"
    assert "finished review" in api_as(lead).post(address).json()["detail"]
    say(lead, citation_ids(lead)[47], "relevant")
    assert api_as(join(lead)).post(address).status_code == 403
    assert api_as(lead).post(address).status_code == 202
    work_off()
    results = {result["strategy"]: result for result in api_as(lead).get(address).json()["results"]}
    assert len(results) == 6
    assert results["relevant"]["read_for_95"] < 12 < results["random"]["read_for_95"]
    client.force_login(lead.user)
    assert "Most uncertain" in client.get(f"/reviews/{lead.review_id}/comparison/").text


def test_a_blind_lead_cannot_read_or_start_a_comparison():
    lead = review_with(1, policy="dual")
    Comparison.objects.create(review=lead.review, citations=2, found_at=[["relevant", [1]]])
    assert get(lead, "comparison").status_code == 404
    assert api_as(lead).post(f"/api/reviews/{lead.review_id}/comparison/").status_code == 400
