import numpy as np
import pytest

from abstrackr_plus.explore.models import Map
from abstrackr_plus.learning.exploring.choices import PROJECTIONS
from tests.explore.samples import SUBJECTS, citations
from tests.factories import add_citations, api_as, citation_ids, join, make_review, say, work_off


def ask(member, projection="pca"):
    return api_as(member).get(f"/api/reviews/{member.review_id}/map/", {"projection": projection})


def drawn(member, projection="pca"):
    ask(member, projection)
    work_off()
    reply = ask(member, projection)
    assert reply.status_code == 200 and reply.data["status"] == "done", reply.data
    return reply.json()


def statuses(picture):
    return [picture["statuses"][code] for code in picture["points"]["status"]]


def decide_a_few(member):
    ids = citation_ids(member)
    for relevant, irrelevant in zip(ids[:3], ids[20:23], strict=True):
        say(member, relevant, "relevant")
        say(member, irrelevant, "irrelevant")


@pytest.mark.parametrize("projection", PROJECTIONS)
def test_each_projection_keeps_a_subject_together(lead, projection):
    decide_a_few(lead)
    points = drawn(lead, projection)["points"]
    assert points["id"] == citation_ids(lead)
    places, subjects = np.column_stack([points["x"], points["y"]]), np.arange(60) // 20
    nearest = np.linalg.norm(places[:, None] - places, axis=2).argsort(axis=1)[:, 1]
    assert (subjects[nearest] == subjects).mean() > 0.85


def test_regions_are_named_and_say_how_much_is_read(lead):
    decide_a_few(lead)
    picture = drawn(lead)
    read = {
        subject: region["read"]
        for region in picture["regions"]
        for subject, words in SUBJECTS.items()
        if set(region["terms"]) <= set(words.split())
    }
    assert read == {"migraine": 3, "asthma": 3, "diabetes": 0}
    assert [picture["designs"][code] for code in picture["points"]["design"][:3]] == [
        "trial",
        "review",
        "other",
    ]


def test_a_map_is_drawn_once_for_everyone_and_again_when_citations_change(lead):
    assert ask(lead).status_code == 202
    drawn(lead)
    say(lead, citation_ids(lead)[0], "borderline")
    assert statuses(ask(join(lead, "viewer")).json())[:2] == ["undecided", "unread"]
    add_citations(lead.review, 1)
    assert ask(lead).status_code == 202
    assert len(drawn(lead)["points"]["id"]) == 61
    assert Map.objects.count() == 1


@pytest.mark.parametrize(
    "titles", [["One"], ["", ""], ["Same words"] * 9, ["a b", "b c", "c d", "d e", "e a"]]
)
def test_tiny_and_empty_texts_still_have_a_map(titles):
    lead = make_review(titles)
    for projection in PROJECTIONS.keys() - {"lda"}:
        assert len(drawn(lead, projection)["points"]["x"]) == len(titles)


def test_a_review_without_citations_says_so():
    reply = ask(make_review())
    assert reply.status_code == 400 and "Import citations" in str(reply.data)


@pytest.mark.parametrize("role", ["reviewer", "viewer"])
def test_a_blind_member_sees_no_trace_of_others_decisions(role):
    lead = make_review(citations(), policy="dual")
    blind = join(lead, role)
    before = drawn(blind)
    for reader in (join(lead), join(lead)):
        decide_a_few(reader)
    assert statuses(drawn(lead, "lda"))[:4] == ["relevant"] * 3 + ["unread"]
    assert drawn(blind) == before
    assert "two decisions of each kind" in str(ask(blind, "lda").data)


def test_a_blind_members_discriminants_learn_only_from_their_own_decisions():
    lead = make_review(citations(), policy="dual")
    blind = join(lead)
    decide_a_few(blind)
    before = drawn(blind, "lda")
    for reader in (join(lead), join(lead)):
        for citation in citation_ids(lead)[40:45]:
            say(reader, citation, "relevant")
    api_as(blind).post(f"/api/reviews/{lead.review_id}/map/", {"projection": "lda"})
    assert drawn(blind, "lda") == before and not before["behind"]
    say(blind, citation_ids(lead)[50], "relevant")
    assert drawn(blind, "lda")["behind"]


def test_a_lead_who_turns_blind_loses_the_map_that_knew_more():
    lead = make_review(citations(), policy="dual")
    for reader in (join(lead), join(lead)):
        decide_a_few(reader)
    drawn(lead, "lda")
    say(lead, citation_ids(lead)[50], "relevant")
    assert "points" not in ask(lead, "lda").data


def test_the_page_opens_with_or_without_citations(lead, client, django_assert_max_num_queries):
    for member, words in [(lead, "Prefer trials"), (make_review(), "Nothing to explore yet")]:
        client.force_login(member.user)
        with django_assert_max_num_queries(6):
            assert words in client.get(f"/reviews/{member.review_id}/explore/").text
