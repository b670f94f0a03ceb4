"""One django-q2 cluster, which serves one queue."""

import logging
import multiprocessing
import os
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import connection
from django.utils.module_loading import import_string
from django_q.cluster import Sentinel
from django_q.conf import Conf

from abstrackr_plus.operations import health
from abstrackr_plus.operations.sweeping import resume_abandoned, sweep_now
from abstrackr_plus.reviews.background import kinds_of_work

logger = logging.getLogger(__name__)
RESUME_SECONDS = 3
# Someone is waiting for a page, and nobody for these.
NICENESS = {"main": 10, "slow": 10, "embeddings": 19}


def load_runners() -> None:
    """Before the workers fork, so that no task waits for an import."""
    import_module("abstrackr_plus.reviews.tasks")
    for kind in kinds_of_work():
        import_string(kind.runner)


def work(queue: str) -> None:
    # django-q2 does this itself from Q_CLUSTER_NAME, but only when it is first imported.
    for name, value in {"cluster_name": queue, **settings.Q_CLUSTER["ALT_CLUSTERS"].get(queue, {})}.items():
        setattr(Conf, name.upper(), value)
    os.nice(NICENESS[queue])
    if queue == "main":
        _write_without_flushing()
    sweep_now()
    Guard(multiprocessing.Event(), multiprocessing.Event(), uuid4())


def _write_without_flushing() -> None:
    """A ranking that a power cut takes is made again, so no decision need wait while it goes to disk."""
    if connection.vendor == "sqlite":
        connection.close()
        connection.settings_dict["OPTIONS"]["init_command"] += "; PRAGMA synchronous=NORMAL"


class Guard(Sentinel):
    def __init__(self, *arguments: Any) -> None:
        self.due: dict[str, float] = {}
        super().__init__(*arguments)

    def status(self) -> str:
        """django-q2 asks for this on every round of its watch."""
        if self.start_event.is_set():
            self._every(health.HEARTBEAT_SECONDS, health.record_heartbeat)
            self._every(RESUME_SECONDS, resume_abandoned)
        return super().status()

    def _every(self, seconds: int, chore: Callable[[str], None]) -> None:
        if time.monotonic() < self.due.get(chore.__name__, 0):
            return
        self.due[chore.__name__] = time.monotonic() + seconds
        try:
            chore(Conf.CLUSTER_NAME)
        except Exception as error:  # The database or Redis is away, and the workers must outlast that.
            logger.warning("%s failed: %s", chore.__name__, error)
            connection.close()

    def reincarnate(self, process: Any) -> None:
        was_killed = (process.exitcode or 0) < 0
        was_on_a_task = process in self.pool and process.timer.value >= 0
        if was_killed and not was_on_a_task:
            # It may have held the lock of the cluster's inner queue, and no successor would ever get a task.
            logger.error("A process of the cluster was killed, so the whole cluster starts afresh.")
            os._exit(1)
        super().reincarnate(process)
