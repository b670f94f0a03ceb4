import pytest

from abstrackr_plus.refusals import Refusal
from tests.factories import api_as, citation_ids, join, make_review, outcome, say


@pytest.fixture
def conflict():
    lead = make_review(1, policy="dual")
    ada, ben = join(lead), join(lead)
    [citation] = citation_ids(lead)
    remarks = f"/api/reviews/{lead.review_id}/citations/{citation}/remarks/"
    api_as(ada).put(remarks, {"note": "Adults only?"})
    say(ada, citation, "relevant")
    say(ben, citation, "irrelevant")
    return lead, ada, citation


def listed(member):
    return api_as(member).get(f"/api/reviews/{member.review_id}/conflicts/").json()["results"]


def settle(member, citation, **details):
    body = {"citation": citation, "label": "relevant", **details}
    return api_as(member).post(f"/api/reviews/{member.review_id}/conflicts/", body)


def test_a_third_member_settles_with_a_reason_and_the_decisions_stay(conflict):
    lead, _, citation = conflict
    [dispute] = listed(lead)
    assert [decision["label"] for decision in dispute["decisions"]] == ["relevant", "irrelevant"]
    assert dispute["notes"][0]["text"] == "Adults only?"
    assert "Say why" in settle(lead, citation).json()["detail"]
    assert settle(lead, citation, rationale="They are adults.").status_code == 201
    assert outcome(citation) == "included"
    assert lead.review.decisions.current().count() == 3
    assert settle(lead, citation, rationale="Again").status_code == 409


def test_a_reader_settles_only_by_consensus(conflict):
    _, ada, citation = conflict
    assert "by consensus" in settle(ada, citation, rationale="I am right").json()["detail"]
    settle(ada, citation, rationale="We talked", by_consensus=True)
    assert outcome(citation) == "included"


def test_a_reviewer_sees_others_conflicts_only_if_the_lead_says_so(conflict):
    lead, _, citation = conflict
    third = join(lead)
    assert listed(third) == []
    assert settle(third, citation, rationale="Mine").status_code == 409
    api_as(lead).patch(f"/api/reviews/{lead.review_id}/members/{third.pk}/", {"settles": True})
    assert len(listed(third)) == 1


def test_a_borderline_with_nobody_above_waits_in_the_leads_list():
    lead = make_review(1)
    [citation] = citation_ids(lead)
    say(lead, citation, "borderline")
    assert [dispute["awaiting"] for dispute in listed(lead)] == ["senior"]
    settle(lead, citation)
    assert outcome(citation) == "included"


@pytest.mark.parametrize("label", ["relevant", "borderline", "irrelevant"])
def test_a_settlement_is_changed_only_by_undoing_it_and_giving_a_new_reason(conflict, label):
    lead, _, citation = conflict
    settle(lead, citation, rationale="Adults are in scope.")
    with pytest.raises(Refusal, match="settle again"):
        say(lead, citation, label)
    say(lead, citation, "")
    assert outcome(citation) == "conflict"
