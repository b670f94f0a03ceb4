import re
from datetime import timedelta

import pytest
from django.utils import timezone

from abstrackr_plus.reviews.actions.leases import serve
from abstrackr_plus.reviews.actions.pilots import start_pilot
from abstrackr_plus.reviews.actions.stopping import stop_screening
from abstrackr_plus.reviews.actions.team import change_member, remove_member, set_looking
from abstrackr_plus.reviews.models import Decision, Member
from abstrackr_plus.reviews.queries.activity import Day
from abstrackr_plus.reviews.views.dashboard import pace, per_hundred
from tests.factories import api_as, citation_ids, join, make_review, say, work_off


def figures(member):
    return api_as(member).get(f"/api/reviews/{member.review_id}/dashboard/").json()


def page(client, member, name="dashboard"):
    client.force_login(member.user)
    response = client.get(f"/reviews/{member.review_id}/{name}/")
    assert response.status_code == 200
    return " ".join(re.sub(r"<[^>]*>", "", response.text).split())


def waiting(member):
    return {
        entry["queue"]: (
            entry["citations"],
            {on["member"]: on["citations"] for on in entry["on"]},
            entry["on_nobody"],
        )
        for entry in figures(member)["waiting"]
    }


def test_an_empty_review_says_what_to_do(client):
    lead = make_review()
    assert "Import a search" in page(client, lead)
    assert figures(lead)["citations"] == 0


def test_a_members_row_counts_the_decisions_that_stand():
    lead = make_review(6)
    reviewer, ids = join(lead), citation_ids(lead)
    for citation, label, seconds in zip(
        ids,
        ["relevant", "irrelevant", "irrelevant", "borderline", "relevant"],
        [10, 20, 30, 40, 500],
        strict=False,
    ):
        say(reviewer, citation, label, seconds=seconds)
    say(reviewer, ids[4], "")
    say(reviewer, ids[1], "relevant")
    shown = figures(lead)
    row = shown["members"][1]
    assert [row[name] for name in ("decisions", "relevant", "borderline", "irrelevant")] == [4, 2, 1, 1]
    assert (row["borderline_rate"], row["median_seconds"]) == (0.25, 25)
    assert (shown["read"], shown["included_at"]) == (4, [1, 2])


def test_only_a_lead_sees_how_others_work():
    lead = make_review(2)
    reviewer, viewer = join(lead), join(lead, "viewer")
    say(lead, citation_ids(lead)[0], "relevant")
    assert [row["member"] for row in figures(reviewer)["members"]] == [reviewer.pk]
    assert figures(viewer)["members"] == []
    assert figures(viewer)["read"] == 1


def test_someone_who_left_keeps_their_row(client):
    lead = make_review(2)
    leaver, newcomer = join(lead), join(lead)
    say(leaver, citation_ids(lead)[0], "relevant")
    remove_member(lead, leaver)
    remove_member(lead, newcomer)
    assert [(row["member"], row["present"]) for row in figures(lead)["members"]] == [
        (lead.pk, True),
        (leaver.pk, False),
    ]


@pytest.mark.parametrize(("days", "overdue", "needed"), [(2, False, 3), (0, False, 9), (-1, True, None)])
def test_a_quota_says_what_it_still_takes(days, overdue, needed):
    lead = make_review(2)
    change_member(lead, lead, quota=10, due=timezone.localdate() + timedelta(days))
    say(lead, citation_ids(lead)[0], "relevant")
    quota = figures(lead)["members"][0]["quota"]
    assert (quota["left"], quota["overdue"], quota["needed_a_day"]) == (9, overdue, needed)


def test_time_left_goes_by_the_recent_pace_and_both_readings(client):
    lead = make_review(24, policy="dual")
    for reader in (join(lead), join(lead)):
        for citation in citation_ids(lead)[:4]:
            say(reader, citation, "irrelevant", seconds=90)
    Decision.objects.update(created_at=timezone.now() - timedelta(days=3))
    shown = figures(lead)
    assert shown["decisions_a_day"] == 2
    assert shown["time_left"]["at_most"] == {"decisions": 40, "days": 20, "hours": 1}
    assert [(day["decisions"], day["first_readings"]) for day in shown["days"]] == [(8, 4)]
    assert "40 decisions: about 20 days (60 min of reading)" in page(client, lead)
    Decision.objects.update(created_at=timezone.now() - timedelta(days=30))
    assert figures(lead)["time_left"]["at_most"]["days"] is None


def test_agreement_ignores_a_change_made_after_seeing_the_other_reading():
    lead = make_review(2, policy="dual")
    one, other = join(lead), join(lead)
    for citation, label in zip(citation_ids(lead), ["relevant", "irrelevant"], strict=True):
        say(one, citation, "relevant")
        say(other, citation, label)
    say(other, citation, "relevant")
    shown = figures(lead)
    assert shown["agreement"]["observed"] == shown["members"][1]["agreement"]["observed"] == 0.5


def test_each_queue_names_whom_it_waits_on(client):
    lead = make_review(4, policy="dual", experience=9)
    one, other, senior = join(lead), join(lead), join(lead, experience=3)
    ids = citation_ids(lead)
    for citation, label in zip(ids, ["relevant", "borderline", "irrelevant"], strict=False):
        say(one, citation, label)
    say(other, ids[0], "irrelevant")
    say(other, ids[1], "borderline")
    assert waiting(lead) == {
        "second_reading": (1, {lead.pk: 1, other.pk: 1, senior.pk: 1}, 0),
        "escalation": (1, {lead.pk: 1, senior.pk: 1}, 0),
        "conflict": (1, {lead.pk: 1}, 0),
    }
    Member.objects.filter(pk=senior.pk).update(joined_at=timezone.now() - timedelta(days=9))
    assert f"Waiting on {lead} or {senior} idle" in page(client, lead)


def test_a_reading_that_nobody_can_give_is_pointed_out(client):
    lead = make_review(2, policy="dual")
    say(lead, citation_ids(lead)[0], "relevant")
    set_looking(lead, True)
    assert waiting(lead) == {"second_reading": (1, {}, 1)}
    assert "Nobody in the team can give 1 of these readings" in page(client, lead)


def test_a_pilot_names_those_who_have_not_finished():
    lead = make_review(5)
    reviewer = join(lead)
    start_pilot(lead, 3)
    say(reviewer, serve(reviewer)[0].standing.citation_id, "relevant")
    assert waiting(lead) == {"pilot": (3, {lead.pk: 3, reviewer.pk: 2}, 0)}


@pytest.mark.parametrize("policy", ["dual", "targeted"])
@pytest.mark.parametrize("role", ["lead", "reviewer", "viewer"])
def test_nothing_that_a_blind_member_sees_moves_with_others_decisions(client, policy, role):
    lead = make_review(8, policy=policy, full_text_policy="single")
    blind, one, other, ids = join(lead, role), join(lead), join(lead), citation_ids(lead)
    if blind.screens:
        say(blind, ids[0], "relevant")
    names = ["dashboard", "stopping"] + ["audit-log"] * blind.is_lead

    def everything():
        work_off()
        calls = [api_as(blind).get(f"/api/reviews/{lead.review_id}/{name}/").json() for name in names]
        return calls, [page(client, blind, name) for name in names]

    before = everything()
    for citation, label in zip(ids[1:], ["relevant", "irrelevant", "borderline", "relevant"], strict=False):
        say(one, citation, label, seconds=5)
    say(other, ids[1], "relevant")
    say(other, ids[1], "relevant", stage="full_text")
    assert everything() == before
    stop_screening(lead)
    assert everything()[0][1] == {**before[0][1], "stopped": True, "can_resume": True}


def test_a_lead_who_chooses_to_look_sees_the_team():
    lead = make_review(3, policy="dual")
    first, second, _ = citation_ids(lead)
    say(lead, first, "relevant")
    say(join(lead), second, "relevant")
    assert (figures(lead)["read"], figures(lead)["stopping"]["verdict"]) == (1, None)
    set_looking(lead, True)
    assert (figures(lead)["read"], figures(lead)["stopping"]["verdict"]["read"]) == (2, 2)


def test_the_page_asks_no_more_of_the_database_as_decisions_grow(client, django_assert_max_num_queries):
    lead = make_review(30, policy="targeted")
    reviewer = join(lead)
    for number, citation in enumerate(citation_ids(lead)[:20]):
        say(reviewer, citation, "irrelevant" if number % 3 else "relevant")
    client.force_login(lead.user)
    with django_assert_max_num_queries(28):
        assert client.get(f"/reviews/{lead.review_id}/dashboard/").status_code == 200


def test_a_last_handful_gets_no_bar_of_its_own():
    assert [mark.name for mark in per_hundred([1, 2, 201], read=201).marks] == ["100: 2", "201: 1"]


def test_a_long_review_shows_its_pace_by_the_week():
    today = timezone.localdate()
    chart = pace([Day(today - timedelta(days), 10, 10) for days in (69, 68, 0)])
    assert chart.y_label == "Decisions a week"
    assert [mark.name.split(": ")[1] for mark in chart.marks] == ["20", *["0"] * 8, "10"]
