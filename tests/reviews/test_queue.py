from datetime import timedelta

from django.utils import timezone

from abstrackr_plus.reviews.actions.leases import screen_next, serve
from abstrackr_plus.reviews.actions.merges import merge_citations, undo_merge
from abstrackr_plus.reviews.actions.reviews import change_review
from abstrackr_plus.reviews.actions.team import change_member, remove_member
from abstrackr_plus.reviews.models import Decision, Lease, Member, Ranking
from abstrackr_plus.reviews.queries.conflicts import to_settle
from tests.factories import api_as, citation_ids, join, make_review, outcome, say


def held(member, **options):
    return [lease.standing.citation_id for lease in serve(member, **options)]


def rank(review, head, strategy="relevant"):
    return Ranking.objects.create(review=review, strategy=strategy, model="svm", decisions=0, head=head)


def read(member, label):
    citation = held(member)[0]
    say(member, citation, label)
    return citation


def test_next_repeats_the_current_citation_and_never_gives_two_people_the_same():
    lead = make_review(5)
    other = join(lead)
    mine, theirs = held(lead, prefetch=True), held(other, prefetch=True)
    assert held(lead, prefetch=True) == mine
    assert len({*mine, *theirs}) == 4


def test_the_ranking_sets_the_order_and_serving_goes_on_when_its_head_runs_out():
    lead = make_review(4)
    a, b, c, d = citation_ids(lead)
    ranking = rank(lead.review, [d, b])
    assert [read(lead, "irrelevant") for _ in range(4)] == [d, b, a, c]
    assert Decision.objects.filter(ranking=ranking, served_as="ranked").count() == 2
    assert held(lead) == []


def test_a_decision_records_that_it_was_served_by_uncertainty():
    lead = make_review(1)
    rank(lead.review, citation_ids(lead), "uncertain")
    read(lead, "relevant")
    assert Decision.objects.get().served_as == "uncertain"


def test_an_abandoned_citation_returns_and_a_late_disagreement_is_a_conflict():
    lead = make_review(1)
    other = join(lead)
    [citation] = held(lead)
    assert held(other) == []
    Lease.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert read(other, "irrelevant") == citation
    say(lead, citation, "relevant")
    assert outcome(citation) == "conflict"


def test_a_borderline_climbs_through_the_more_experienced_to_the_lead():
    lead = make_review(9, experience=1)
    novice, peer, middle, senior = (join(lead, experience=n) for n in (0, 0, 3, 8))
    citation = read(novice, "borderline")
    assert citation not in held(peer) + held(novice)
    assert read(middle, "borderline") == citation
    assert read(senior, "borderline") == citation
    assert outcome(citation) == "pending"
    assert read(lead, "relevant") == citation
    assert outcome(citation) == "included"


def test_the_leads_own_borderline_waits_in_their_list():
    lead = make_review(1)
    citation = read(lead, "borderline")
    assert held(lead) == []
    assert [standing.citation_id for standing in to_settle(lead, "abstract")] == [citation]


def test_an_escalation_takes_the_place_of_the_citation_after_the_one_shown():
    lead = make_review(6)
    junior = join(lead)
    shown, _ = held(lead, prefetch=True)
    doubted = read(junior, "borderline")
    assert held(lead, prefetch=True) == [shown, doubted]


def test_an_escalation_passes_on_when_the_senior_leaves():
    lead = make_review(4, experience=0)
    junior, senior = join(lead), join(lead, experience=9)
    doubted = read(junior, "borderline")
    assert held(senior) == [doubted]
    remove_member(lead, senior)
    assert held(lead) == [doubted]


def test_undo_withdraws_an_open_escalation_but_never_a_settlement():
    lead = make_review(4)
    junior = join(lead)
    doubted = read(junior, "borderline")
    assert held(lead) == [doubted]
    say(junior, doubted, "")
    assert held(junior) == [doubted] != held(lead)
    say(junior, doubted, "borderline")
    read(lead, "irrelevant")
    assert read(lead, "relevant") == doubted
    say(junior, doubted, "")
    assert outcome(doubted) == "included"


def test_dual_screening_has_two_different_people_read_everything():
    lead = make_review(12, policy="dual")
    team = [lead, join(lead), join(lead)]
    for _ in range(24):
        for member in team:
            if held(member):
                read(member, "irrelevant")
    for citation in citation_ids(lead):
        assert len({d.member_id for d in Decision.objects.filter(citation=citation)}) == 2
        assert outcome(citation) == "excluded"
    assert Decision.objects.filter(blind=True).count() == 24


def test_under_dual_a_borderline_escalates_only_after_both_readings():
    lead = make_review(1, policy="dual")
    first, second = join(lead), join(lead)
    citation = read(first, "borderline")
    assert not to_settle(lead, "abstract").exists()
    assert read(second, "irrelevant") == citation
    assert serve(lead)[0].served_as == "escalation"


def test_targeted_screening_reads_inclusions_twice_and_exclusions_once():
    lead = make_review(2, policy="targeted")
    other = join(lead)
    included, excluded = read(other, "relevant"), read(other, "irrelevant")
    assert (outcome(included), outcome(excluded)) == ("pending", "excluded")
    assert read(lead, "relevant") == included
    assert outcome(included) == "included"


def test_two_novices_are_not_paired_when_the_lead_forbids_it():
    lead = make_review(1, policy="dual", forbid_novice_pairs=True, experience=0)
    first, second = join(lead), join(lead)
    [citation] = held(first)
    assert held(second) == []
    say(first, citation, "relevant")
    assert held(second) == []
    assert held(lead) == [citation]


def test_a_share_holds_a_member_back_only_while_others_are_active():
    lead = make_review(3)
    other = join(lead)
    change_member(lead, lead, share=0)
    assert held(lead) == []
    Member.objects.filter(pk=other.pk).update(joined_at=timezone.now() - timedelta(days=4))
    assert len(held(lead)) == 1


def test_a_change_of_policy_loses_no_decision():
    lead = make_review(1)
    citation = read(lead, "relevant")
    change_review(lead, policy="dual")
    assert outcome(citation) == "pending"
    change_review(lead, policy="single")
    assert outcome(citation) == "included"


def test_citations_picked_by_hand_come_first_and_say_so():
    lead = make_review(4)
    last = citation_ids(lead)[-1]
    held(lead)
    assert screen_next(lead, [last]) == 1
    assert read(lead, "relevant") == last
    assert Decision.objects.get().served_as == "hand"
    assert held(lead) != [last]


def test_a_key_sent_again_adds_nothing_and_with_another_answer_clashes():
    lead = make_review(3)
    client, url = api_as(lead), f"/api/reviews/{lead.review_id}/"
    body = {"citation": client.post(url + "next/").data["citation"]["id"], "label": "relevant", "key": "k"}
    first, again = (client.post(url + "decisions/", body, format="json") for _ in range(2))
    assert first.data == again.data
    assert client.post(url + "decisions/", body | {"label": "irrelevant"}, format="json").status_code == 409
    assert Decision.objects.count() == 1


def test_a_citation_of_another_review_cannot_be_decided():
    lead, stranger = make_review(1), make_review(1)
    body = {"citation": citation_ids(stranger)[0], "label": "relevant"}
    assert api_as(lead).post(f"/api/reviews/{lead.review_id}/decisions/", body).status_code == 404


def test_a_late_answer_on_a_merged_copy_leaves_the_answer_on_the_other_copy():
    lead = make_review(2)
    kept, copy = lead.review.citations.order_by("id")
    say(lead, kept.pk, "relevant")
    merge = merge_citations(lead, kept, copy)
    say(lead, copy.pk, "irrelevant")
    assert outcome(kept.pk) == "conflict"
    undo_merge(lead, merge)
    assert (outcome(kept.pk), outcome(copy.pk)) == ("included", "excluded")


def test_a_senior_who_opens_a_borderline_citation_settles_it_and_a_peer_does_not():
    lead = make_review(1)
    citation = read(join(lead), "borderline")
    say(join(lead), citation, "relevant")
    assert outcome(citation) == "pending"
    say(join(lead, experience=3), citation, "relevant")
    assert outcome(citation) == "included"


def test_a_lone_reviewer_is_told_that_a_second_reader_is_missing():
    lead = make_review(1, policy="dual")
    read(lead, "relevant")
    url = f"/api/reviews/{lead.review_id}/"
    assert "only reviewer" in api_as(lead).post(f"{url}next/").json()["message"]
    assert [queue["on_nobody"] for queue in api_as(lead).get(f"{url}dashboard/").json()["waiting"]] == [1]
    join(lead)
    assert api_as(lead).get(f"{url}dashboard/").json()["waiting"] == []
