from datetime import timedelta

import pytest
from django.utils import timezone
from django_q.models import OrmQ

from abstrackr_plus.reviews import background, tasks
from abstrackr_plus.reviews.models import Reranking, Status
from tests.factories import citation_ids, make_review, say, work_off


@pytest.fixture
def lead():
    lead = make_review(5)
    work_off()
    OrmQ.objects.all().delete()
    return lead


def reranks_queued():
    return sum(queued.args()[0] == Reranking._meta.label for queued in OrmQ.objects.all())


def test_requests_coalesce_and_a_repeated_task_does_nothing(lead):
    for citation in citation_ids(lead)[:3]:
        say(lead, citation, "irrelevant")
    assert reranks_queued() == 1
    for _ in range(2):
        tasks.run(Reranking._meta.label, lead.review_id)
    assert list(lead.review.rankings.order_by("id").values_list("decisions", flat=True)) == [0, 3]


def test_the_sweep_takes_work_from_a_dead_worker_but_not_from_a_live_one(lead):
    for seconds, queued in ((30, 0), (-1, 1)):
        Reranking.objects.update(
            status=Status.RUNNING, claimed_until=timezone.now() + timedelta(seconds=seconds)
        )
        tasks.sweep()
        assert reranks_queued() == queued
    work_off()
    assert Reranking.objects.get().status == Status.DONE


def test_work_that_keeps_killing_its_worker_fails_and_is_listed(lead):
    Reranking.objects.update(
        status=Status.RUNNING, claimed_until=timezone.now(), attempts=background.MOST_ATTEMPTS
    )
    work_off()
    assert [work.error for work in background.failed_work()] == [background.CRASHED]
