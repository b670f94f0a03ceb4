import pytest

from abstrackr_plus.reviews.queries.queue import latest_ranking
from tests.factories import citation_ids, make_review, say, work_off

pytestmark = pytest.mark.django_db

TITLES = [
    "Knee surgery in runners",
    "Aspirin for migraine in adults",
    "Hip surgery in the old",
    "Triptans in adults",
]


def test_the_model_grows_with_the_decisions():
    lead = make_review(TITLES)
    knee, aspirin, hip, triptans = citation_ids(lead)
    work_off()
    assert (latest_ranking(lead.review).model, latest_ranking(lead.review).head[0]) == ("bm25", aspirin)
    say(lead, aspirin, "relevant")
    work_off()
    assert (latest_ranking(lead.review).model, latest_ranking(lead.review).head[0]) == ("rocchio", triptans)
    say(lead, knee, "irrelevant")
    work_off()
    ranking = latest_ranking(lead.review)
    assert (ranking.model, ranking.head, ranking.decisions) == ("svm", [triptans, hip], 2)
