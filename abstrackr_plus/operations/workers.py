"""One django-q2 cluster, which serves one queue."""

import gc
import logging
import multiprocessing
import os
import time
from importlib import import_module
from typing import Any
from uuid import uuid4

from django.db import DatabaseError, connection
from django.utils.module_loading import import_string
from django_q.cluster import Sentinel
from django_q.models import Schedule
from django_q.tasks import async_task

from abstrackr_plus.operations import health
from abstrackr_plus.reviews.background import kinds_of_work

logger = logging.getLogger(__name__)
SWEEP = "abstrackr_plus.reviews.tasks.sweep"


def schedule_sweep() -> None:
    Schedule.objects.update_or_create(
        pk=1, defaults={"name": "sweep", "func": SWEEP, "schedule_type": Schedule.MINUTES, "minutes": 1}
    )


def work(queue: str) -> None:
    multiprocessing.set_start_method("fork", force=True)
    _load_runners(queue)
    if queue == "embeddings":
        os.nice(19)
    if queue == "main":
        async_task(SWEEP)
    Guard(multiprocessing.Event(), multiprocessing.Event(), uuid4())


def _load_runners(queue: str) -> None:
    """Before the workers fork, so that they share the memory and no task waits for an import."""
    import_module("abstrackr_plus.reviews.tasks")
    for kind in kinds_of_work():
        if (kind.queue or "main") == queue:
            try:
                import_string(kind.runner)
            except ImportError:
                logger.exception("%s cannot run", kind.__name__)
    gc.freeze()


class Guard(Sentinel):
    next_heartbeat = 0.0

    def status(self) -> str:
        """django-q2 asks for this on every round of its watch."""
        if time.monotonic() >= self.next_heartbeat:
            self.next_heartbeat = time.monotonic() + health.HEARTBEAT_SECONDS
            try:
                health.record_heartbeat(os.environ["Q_CLUSTER_NAME"])
            except DatabaseError as error:
                logger.warning("A heartbeat could not be recorded: %s", error)
            finally:
                connection.close()
        return super().status()

    def reincarnate(self, process: Any) -> None:
        was_killed = (process.exitcode or 0) < 0
        was_on_a_task = process in self.pool and process.timer.value >= 0
        if was_killed and not was_on_a_task:
            # It may have held the lock of the cluster's inner queue, and no successor would ever get a task.
            logger.error("A process of the cluster was killed, so the whole cluster starts afresh.")
            os._exit(1)
        super().reincarnate(process)
