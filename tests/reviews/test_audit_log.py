from abstrackr_plus.reviews.actions.conflicts import settle
from abstrackr_plus.reviews.actions.decisions import Answer
from abstrackr_plus.reviews.actions.reviews import change_review
from abstrackr_plus.reviews.actions.team import set_looking
from tests.factories import api_as, citation_ids, join, make_review, say


def log(member, **query):
    return api_as(member).get(f"/api/reviews/{member.review_id}/audit-log/", query)


def texts(member, **query):
    return [entry["text"] for entry in log(member, **query).json()["results"]]


def test_settings_team_and_decisions_come_in_one_list_newest_first():
    lead = make_review(1)
    one, other, (citation,) = join(lead), join(lead), citation_ids(lead)
    change_review(lead, policy="dual")
    for label in ("borderline", "", "irrelevant", "relevant"):
        say(one, citation, label)
    say(other, citation, "irrelevant")
    settle(lead, Answer(citation, "relevant"), rationale="Adults after all.")
    assert texts(lead, citation=citation) == [
        "Settled as relevant (conflict). Reason: Adults after all.",
        "Decided irrelevant (picked by hand).",
        "Changed irrelevant to relevant (picked by hand).",
        "Decided irrelevant (picked by hand).",
        "Undid borderline (picked by hand).",
        "Decided borderline (picked by hand).",
    ]
    kinds = [entry["kind"] for entry in log(lead).json()["results"]]
    assert kinds == ["decision"] * 6 + ["settings", "team", "team", "review"]
    assert texts(lead, limit=2, offset=5) == texts(lead)[5:7]
    assert texts(lead, kind="changes") == texts(lead)[6:]
    assert texts(lead, kind="decision", by=other.pk) == ["Decided irrelevant (picked by hand)."]
    assert texts(lead, kind="team", citation=citation) == []


def test_a_blind_lead_sees_only_citations_that_they_decided_and_looking_is_logged():
    lead = make_review(2, policy="dual")
    reviewer, (shared, hidden) = join(lead), citation_ids(lead)
    say(lead, shared, "relevant")
    say(reviewer, shared, "borderline")
    say(reviewer, hidden, "irrelevant")
    assert texts(lead, kind="decision") == ["Decided borderline.", "Decided relevant."]
    assert log(lead, citation=hidden).json()["count"] == 0
    set_looking(lead, True)
    assert texts(lead)[:2] == ["Chose to see others' decisions.", "Decided irrelevant (picked by hand)."]


def test_the_log_is_for_leads():
    assert log(join(make_review())).status_code == 403


def test_the_page_and_its_file_show_text_as_text(client, django_assert_max_num_queries):
    lead = make_review(["=1+1 <b>"] * 12)
    for citation in citation_ids(lead):
        say(lead, citation, "relevant")
    client.force_login(lead.user)
    with django_assert_max_num_queries(12):
        page = client.get(f"/reviews/{lead.review_id}/audit-log/", {"by": "nobody", "page": "x"})
    assert page.text.count("=1+1 &lt;b&gt;") == 12
    file = client.get(f"/reviews/{lead.review_id}/audit-log.csv", {"kind": "decision"})
    rows = b"".join(file.streaming_content).decode().splitlines()
    assert len(rows) == 13
    assert rows[1].endswith(",'=1+1 <b>")
