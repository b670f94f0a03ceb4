"""Finding work that the queue has lost."""

from django_q.brokers import get_broker
from django_q.models import Schedule
from django_q.tasks import async_task

from abstrackr_plus.reviews import background
from abstrackr_plus.reviews.models import Status

SWEEP = "abstrackr_plus.reviews.tasks.sweep"


def schedule_sweep() -> None:
    Schedule.objects.update_or_create(
        pk=1, defaults={"name": "sweep", "func": SWEEP, "schedule_type": Schedule.MINUTES, "minutes": 1}
    )


def sweep_now() -> None:
    async_task(SWEEP, cluster="main")


def resume_abandoned(queue: str) -> None:
    """Queues work whose worker has died, without waiting for the next sweep."""
    for kind in background.kinds_of_work():
        if kind.queue == queue:
            for pk in background.claimable(kind).filter(status=Status.RUNNING).values_list("pk", flat=True):
                if not get_broker(queue).queue_size():
                    background.enqueue(kind, pk)
