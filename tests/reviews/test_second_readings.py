from datetime import UTC, datetime

from abstrackr_plus.reviews.actions.conflicts import settle
from abstrackr_plus.reviews.actions.decisions import Answer
from abstrackr_plus.reviews.actions.leases import serve
from abstrackr_plus.reviews.actions.reviews import change_review
from abstrackr_plus.reviews.actions.second_readings import ask_for_second_readings
from abstrackr_plus.reviews.actions.stopping import stop_screening
from abstrackr_plus.reviews.queries.dashboard import dashboard_for
from tests.factories import citation_ids, join, make_review, outcome, say, work_off

SLIP = "Aspirin relieves migraine attacks in teenagers"
TITLES = [
    "Aspirin relieves migraine attacks in adults",
    SLIP,
    *(f"Soil drainage in vineyard {number}" for number in range(18)),
    "Unread",
]


def review_with_a_slip(**settings):
    # The moment of creation seeds the random sample.
    lead = make_review(
        TITLES, created_at=datetime(2020, 1, 1, tzinfo=UTC), **{"policy": "targeted", **settings}
    )
    first, ids = join(lead), citation_ids(lead)
    for citation in ids[:-1]:
        say(first, citation, "relevant" if citation == ids[0] else "irrelevant")
    work_off()
    return lead, ids


def read_all(member, relevant):
    read = []
    while hand := serve(member):
        read.append(hand[0].standing.citation_id)
        say(member, read[-1], "relevant" if read[-1] in relevant else "irrelevant")
        work_off()
    return read


def test_the_exclusion_that_resembles_an_inclusion_is_read_again_in_any_order():
    for strategy in ("relevant", "random"):
        lead, ids = review_with_a_slip(strategy=strategy)
        assert outcome(ids[1]) == "pending"
        assert lead.review.standings.filter(second_reading="doubted").count() <= 4


def test_a_slip_makes_the_reading_go_deeper_even_after_a_stop():
    lead, ids = review_with_a_slip()
    stop_screening(lead)
    second = join(lead)
    assert len(read_all(second, relevant=ids[:2])) < 8
    settle(lead, Answer(ids[1], "relevant"), rationale="It is about migraine.")
    work_off()
    read_all(second, relevant=ids[:2])
    slips = dashboard_for(lead).slips
    assert (slips.doubted + slips.sampled, slips.doubted_slips, slips.waiting, slips.read_once) == (
        19,
        1,
        0,
        0,
    )
    assert outcome(ids[-1]) == "not_screened"


def test_without_a_slip_the_second_readings_come_to_an_end():
    lead, ids = review_with_a_slip()
    assert len(read_all(join(lead), relevant=ids[:1])) < 9
    assert not lead.review.standings.filter(stage="abstract").exclude(awaiting="").exists()


def test_the_choice_follows_a_change_of_policy():
    lead, ids = review_with_a_slip(policy="single")
    assert outcome(ids[1]) == "excluded"
    change_review(lead, policy="targeted")
    work_off()
    assert outcome(ids[1]) == "pending"
    change_review(lead, policy="single")
    assert outcome(ids[1]) == "excluded"


def test_a_large_review_chooses_now_and_then_but_always_after_the_last_first_reading():
    lead, ids = review_with_a_slip(policy="single")
    change_review(lead, policy="targeted")
    lead.review.rankings.create(decisions=5001)
    ask_for_second_readings(lead.review, {ids[1]: 1.0}, decisions=5002)
    assert outcome(ids[1]) == "excluded"
    say(lead, ids[-1], "relevant")
    ask_for_second_readings(lead.review, {ids[1]: 1.0}, decisions=5002)
    assert outcome(ids[1]) == "pending"
