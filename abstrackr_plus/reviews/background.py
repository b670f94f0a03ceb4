"""Request, claim and finish background work. Requests coalesce, and one row has one run at a time."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from uuid import uuid4

from django.apps import apps
from django.conf import settings
from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django_q.tasks import async_task

from abstrackr_plus.errors import disk_is_full
from abstrackr_plus.refusals import Refusal

from .models import BackgroundWork, Status

logger = logging.getLogger(__name__)

CLAIM = timedelta(seconds=30)
MOST_ATTEMPTS = 3
CRASHED = (
    "This work failed several times. Try again; if it fails again, ask the administrator to read the log."
)


class Postponed(Exception):
    """Raised by a runner that cannot start yet. The work stays queued for the next request or sweep."""


class ClaimLost(Exception):
    """Another worker has taken the work over, or its row is gone."""


def kinds_of_work() -> list[type[BackgroundWork]]:
    return [model for model in apps.get_models() if issubclass(model, BackgroundWork)]


def failed_work() -> list[BackgroundWork]:
    return [work for kind in kinds_of_work() for work in kind._default_manager.filter(status=Status.FAILED)]


def start(work: BackgroundWork) -> None:
    """Queue a row that has just been created."""
    enqueue(type(work), work.pk)


def request(kind: type[BackgroundWork], pk: int) -> None:
    """Have the work run again, after the run under way if there is one."""
    row = kind._default_manager.filter(pk=pk)
    with transaction.atomic(savepoint=False):
        # This write comes first: it holds off a finishing run until the caller's changes are committed.
        row.update(requested=True)
        if row.filter(status__in=[Status.DONE, Status.FAILED]).update(status=Status.QUEUED, attempts=0):
            enqueue(kind, pk)


def enqueue(kind: type[BackgroundWork], pk: int) -> None:
    send = partial(async_task, "abstrackr_plus.reviews.tasks.run", kind._meta.label, pk, cluster=kind.queue)
    if settings.REDIS_URL:
        # If Redis is down the caller's change still stands, and the sweep finds the work.
        transaction.on_commit(lambda: send(), robust=True)
    else:
        send()


def claimable(kind: type[BackgroundWork]) -> QuerySet[BackgroundWork]:
    abandoned = Q(status=Status.RUNNING, claimed_until__lt=timezone.now())
    return kind._default_manager.filter(Q(status=Status.QUEUED) | abandoned)


def run(kind: type[BackgroundWork], pk: int) -> None:
    claim = uuid4()
    # In a transaction, because on SQLite those take turns, and a bare statement could wait much longer.
    with transaction.atomic():
        claimable(kind).filter(pk=pk).update(
            status=Status.RUNNING,
            requested=False,
            claim=claim,
            claimed_until=timezone.now() + CLAIM,
            attempts=F("attempts") + 1,
            progress=0,
        )
    row = kind._default_manager.filter(pk=pk, claim=claim)
    if not (work := row.first()):
        return
    try:
        if work.attempts > MOST_ATTEMPTS:
            raise Refusal(CRASHED)
        with _claim_kept(row):
            import_string(kind.runner)(work)
    except ClaimLost:
        logger.warning("%s %s was taken over or deleted", kind.__name__, pk)
    except Postponed:
        row.update(status=Status.QUEUED, attempts=F("attempts") - 1)
    except Refusal as refusal:
        _finish(work, Status.FAILED, str(refusal))
    except Exception as error:
        logger.exception("%s %s failed on attempt %s", kind.__name__, pk, work.attempts)
        # A full disk or a database that is away is no fault of the work, which resumes once that is mended.
        passing = disk_is_full(error) or isinstance(error, OperationalError | InterfaceError)
        row.update(status=Status.QUEUED, attempts=work.attempts - passing)
    else:
        _finish(work, Status.DONE)


def report_progress(work: BackgroundWork, progress: float) -> None:
    """Record a share from 0 to 1. Inside a transaction, this also proves that the run still owns the work."""
    if not _claimed(work).update(progress=progress):
        raise ClaimLost


def _claimed(work: BackgroundWork) -> QuerySet[BackgroundWork]:
    return type(work)._default_manager.filter(pk=work.pk, claim=work.claim)


def _finish(work: BackgroundWork, status: Status, error: str = "") -> None:
    row = _claimed(work)
    ended = {"error": error, "attempts": 0, "progress": 1, "finished_at": timezone.now()}
    with transaction.atomic():
        if not row.filter(requested=False).update(status=status, **ended):
            row.update(status=Status.QUEUED, **ended)
            enqueue(type(work), work.pk)


@contextmanager
def _claim_kept(row: QuerySet[BackgroundWork]) -> Iterator[None]:
    """Renew the claim while this process lives, so that long work keeps it and killed work soon loses it."""
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(CLAIM.total_seconds() / 4):
            try:
                row.update(claimed_until=timezone.now() + CLAIM)
            except DatabaseError:
                logger.warning("A claim could not be renewed", exc_info=True)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
