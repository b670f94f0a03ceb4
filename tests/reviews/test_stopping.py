import csv
import io

import pytest
from buscarpy import calculate_h0

from abstrackr_plus.reviews.actions.leases import serve
from abstrackr_plus.reviews.actions.pilots import start_pilot
from abstrackr_plus.reviews.actions.reviews import change_review
from abstrackr_plus.reviews.actions.team import remove_member
from abstrackr_plus.reviews.queries.blinding import outcome_counts
from tests.factories import add_citations, api_as, citation_ids, join, make_review, outcome, say, work_off


def call(member, method="get", name="stopping/", /, **body):
    return getattr(api_as(member), method)(f"/api/reviews/{member.review_id}/{name}", body or None)


def verdict(member):
    return call(member).json()["verdict"]


def screen(member, labels):
    """Decide what the queue serves: 1 is relevant, 0 irrelevant and ? borderline."""
    read = []
    for label in labels:
        read.append(serve(member)[0].standing.citation_id)
        say(member, read[-1], {"1": "relevant", "0": "irrelevant", "?": "borderline"}[label])
    return read


def counts(member):
    member.review.refresh_from_db()
    return {name: count for name, count in outcome_counts(member).items() if count}


def test_the_verdict_agrees_with_buscarpy_and_never_stops_by_itself():
    lead = make_review(40, recall_target=0.7)
    labels = "111101" + "0" * 16
    screen(lead, labels)
    early = verdict(lead)
    assert early["p_value"] == pytest.approx(calculate_h0([int(label) for label in labels], 40, 0.7))
    assert not early["met"]
    screen(lead, "0" * (early["still_to_read"] - 1))
    assert not verdict(lead)["met"]
    screen(lead, "0")
    assert verdict(lead)["met"]
    assert serve(lead)


def test_citations_picked_by_hand_or_by_uncertainty_are_no_draws():
    lead = make_review(10, strategy="uncertain")
    work_off()
    say(lead, citation_ids(lead)[-1], "relevant")
    screen(lead, "000")
    assert [verdict(lead)[name] for name in ("read", "found", "draws", "p_value")] == [4, 1, 0, 1]


def test_an_unsettled_citation_counts_against_stopping_but_is_not_found():
    lead = make_review(10)
    screen(join(lead), "100?0")
    assert [verdict(lead)[name] for name in ("found", "draws", "since_last_relevant")] == [1, 5, 1]


def test_under_dual_screening_a_citation_is_one_draw_once_both_have_read_it():
    lead = make_review(30, policy="dual", recall_target=0.5)
    read = screen(join(lead), "1" + "0" * 28)
    assert [verdict(lead)[name] for name in ("draws", "since_last_relevant", "met")] == [1, 0, False]
    second = join(lead)
    for number, citation in enumerate(read):
        say(second, citation, "irrelevant" if number else "relevant")
    assert [verdict(lead)[name] for name in ("draws", "since_last_relevant", "met")] == [29, 28, True]


def test_a_changed_decision_keeps_its_place_in_the_sequence():
    lead = make_review(10)
    say(lead, screen(lead, "00000")[1], "relevant")
    assert verdict(lead)["since_last_relevant"] == 3


def test_the_calibrated_rule_stops_sooner_but_only_in_the_order_of_its_record(client):
    lead = make_review(40)
    work_off()
    screen(lead, "1" * 10 + "0" * 15)
    client.force_login(lead.user)
    sent = {"stopping_rule": "calibrated", "target": "95"}
    page = client.post(f"/reviews/{lead.review_id}/stopping/rule/", sent, follow=True)
    assert "recall target is met" in page.text
    assert verdict(lead)["p_value"] < 0.05 < verdict(lead)["conservative_p_value"]
    change_review(lead, strategy="random")
    assert (verdict(lead)["rule"], verdict(lead)["met"]) == ("conservative", False)


@pytest.mark.parametrize("target", ["100", "0.95", "nan", ""])
def test_an_impossible_target_is_refused(client, target):
    lead = make_review(1)
    client.force_login(lead.user)
    sent = {"stopping_rule": "conservative", "target": target}
    response = client.post(f"/reviews/{lead.review_id}/stopping/rule/", sent)
    assert response.status_code == 400
    assert "Recall target" in response.text


def test_a_stop_sets_the_unread_aside_and_lets_second_readings_finish():
    lead = make_review(6, policy="dual")
    (read,) = screen(join(lead), "1")
    stop = call(lead, "post").json()["stops"][0]
    assert (stop["set_aside"], stop["met"], stop["read"]) == (5, False, 1)
    assert counts(lead) == {"pending": 1, "not_screened": 5}
    second = join(lead)
    assert screen(second, "1") == [read]
    assert serve(second) == []
    assert counts(lead) == {"included": 1, "not_screened": 5}


def test_a_decision_that_arrives_after_the_stop_is_kept():
    lead = make_review(3)
    reviewer = join(lead)
    held = serve(reviewer)[0].standing.citation_id
    call(lead, "post")
    say(reviewer, held, "relevant")
    assert outcome(held) == "included"
    say(reviewer, held, "")
    assert outcome(held) == "not_screened"


def test_resuming_brings_back_the_citations_and_the_evidence(monkeypatch):
    monkeypatch.setattr("abstrackr_plus.reviews.actions.stopping.ROWS_A_TURN", 2)
    lead = make_review(9)
    screen(lead, "1000")
    before = verdict(lead)
    assert call(lead, "post").json()["stops"][0]["set_aside"] == counts(lead)["not_screened"] == 5
    assert call(lead, "delete").json()["verdict"] == before
    assert counts(lead) == {"included": 1, "excluded": 3, "unscreened": 5}


def test_stopping_is_refused_with_a_reason():
    assert "no citations" in call(make_review(), "post").json()["detail"]
    lead = make_review(4)
    assert call(join(lead), "post").status_code == 403
    assert call(lead, "delete").status_code == 409
    assert [call(lead, "post").status_code for _ in range(2)] == [200, 409]
    piloting = make_review(4)
    start_pilot(piloting, 2)
    assert "pilot" in call(piloting, "post").json()["detail"]


def test_a_new_import_takes_back_a_met_target_until_it_has_been_read():
    lead = make_review(12, recall_target=0.5)
    screen(lead, "11" + "0" * 8)
    assert verdict(lead)["met"]
    added = add_citations(lead.review, 2)
    assert (verdict(lead)["met"], verdict(lead)["draws"]) == (False, 0)
    for citation in added:
        say(lead, citation, "irrelevant")
    assert verdict(lead)["met"]


def test_an_import_after_a_stop_is_judged_apart():
    lead = make_review(6)
    screen(lead, "110")
    call(lead, "post")
    add_citations(lead.review, 5)
    screen(lead, "10")
    state = call(lead).json()
    assert (state["stopped"], state["not_screened"]) == (False, 3)
    assert [state["verdict"][name] for name in ("update_only", "read", "found", "unread")] == [True, 2, 1, 3]


def test_a_verifiers_flags_go_to_the_lead_and_not_to_a_senior():
    lead = make_review(12, policy="dual")
    junior, senior = join(lead), join(lead, experience=20)
    call(lead, "post")
    state = call(lead, "post", "verification/", member=junior.pk, sample=3).json()
    assert state["verification"]["waiting"] == 3
    flagged, *cleared = screen(junior, "100")
    assert [outcome(citation) for citation in (flagged, *cleared)] == ["pending", "excluded", "excluded"]
    assert serve(junior) == serve(senior) == []
    assert screen(lead, "1") == [flagged]
    found = call(lead).json()["verification"]
    assert [found[name] for name in ("verified", "flagged", "with_lead", "included")] == [3, 1, 0, 1]
    assert found["missed"] == {"likely": 3, "at_most": 8}
    add_citations(lead.review, 5)
    assert call(lead, "post").json()["verification"]["missed"] is None


def test_what_is_not_verified_can_be_given_to_someone_else():
    lead = make_review(4)
    one, other = join(lead), join(lead)
    call(lead, "post")
    call(lead, "post", "verification/", member=one.pk)
    assert call(lead, "post", "verification/", member=other.pk).status_code == 400
    screen(one, "0")
    serve(one)
    call(lead, "delete", "verification/")
    assert serve(one) == []
    assert call(lead, "post", "verification/", member=other.pk).json()["verification"]["waiting"] == 3
    remove_member(lead, other)
    assert call(lead, "post", "verification/", member=one.pk).json()["verification"]["waiting"] == 3


def test_only_a_screener_of_this_review_can_verify():
    lead = make_review(4)
    call(lead, "post")
    for someone in (join(lead, "viewer"), make_review()):
        assert call(lead, "post", "verification/", member=someone.pk).status_code == 400


def test_predictions_cover_the_unread_most_likely_first():
    titles = ["Aspirin eases migraine", "Soil of vineyards", "Soil of orchards", "=Aspirin eases a migraine"]
    lead = make_review([*titles, "Aspirin eases migraine pain", "Migraine and aspirin"])
    ids = citation_ids(lead)
    say(lead, ids[0], "relevant")
    assert "a relevant and an irrelevant" in call(lead, "get", "predictions.csv").json()["detail"]
    for citation, label in ((ids[1], "irrelevant"), (ids[4], "relevant"), (ids[5], "relevant")):
        say(lead, citation, label)
    call(lead, "post")
    text = b"".join(call(lead, "get", "predictions.csv").streaming_content).decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["title"] for row in rows] == [f"'{titles[3]}", titles[2]]
    assert [row["prediction"] for row in rows] == ["relevant", "irrelevant"]
    assert counts(lead)["not_screened"] == 2


def test_predictions_are_closed_to_reviewers_and_to_a_blind_lead():
    lead = make_review(4, policy="dual")
    screen(lead, "10")
    assert call(lead, "get", "predictions.csv").status_code == 403
    assert call(join(lead), "get", "predictions.csv").status_code == 403
