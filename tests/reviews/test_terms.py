from abstrackr_plus.reviews.models import Status
from tests.factories import api_as, join, make_review, work_off


def listed(member):
    terms = api_as(member).get(f"/api/reviews/{member.review_id}/terms/").json()["results"]
    return {term["text"]: term["strength"] for term in terms}


def test_labelling_a_term_again_changes_its_strength_and_the_ranking():
    lead = make_review(["Knee braces", "Proton  beam therapy"])
    work_off()
    url = f"/api/reviews/{lead.review_id}/"
    api_as(lead).post(f"{url}terms/", {"text": "Proton Beam", "strength": -1})
    api_as(join(lead)).post(f"{url}terms/", {"text": " proton  beam. ", "strength": 2})
    assert listed(lead) == {"proton beam": 2}
    lead.review.reranking.refresh_from_db()
    assert lead.review.reranking.status == Status.QUEUED
    work_off()
    assert api_as(lead).post(f"{url}next/").json()["citation"]["title"] == "Proton  beam therapy"


def test_terms_are_pasted_edited_and_removed():
    lead = make_review()
    api, url = api_as(lead), f"/api/reviews/{lead.review_id}/terms/"
    mice, rats = api.post(f"{url}pasted/", {"text": "mice\nrats,-2", "strength": -1}).json()["results"]
    assert listed(lead) == {"mice": -1, "rats": -2}
    api.patch(f"{url}{mice['id']}/", {"text": "mouse"})
    api.delete(f"{url}{rats['id']}/")
    assert listed(lead) == {"mouse": -1}


def test_a_bad_term_changes_nothing():
    lead = make_review()
    api, url = api_as(lead), f"/api/reviews/{lead.review_id}/terms/"
    assert api.post(url, {"text": "rats", "strength": 0}).status_code == 400
    assert "no letter" in api.post(f"{url}pasted/", {"text": "rats\n???", "strength": 1}).json()["detail"]
    assert listed(lead) == {}


def test_the_page_keeps_a_refused_list_for_mending(client):
    lead = make_review()
    client.force_login(lead.user)
    reply = client.post(f"/reviews/{lead.review_id}/terms/", {"text": "mice\nrats,3", "strength": 1})
    assert "Line 2 ends in 3" in reply.text
    assert "mice\nrats,3" in reply.text
