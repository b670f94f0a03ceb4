"""The transactions of an import's run. Each is short, and fails unless the run may go on."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction

from .. import background
from ..models import Import
from .changes import changing

# Where the progress bar stands when each stage begins.
MERGING, ADMITTING = 0.7, 0.9


class Cancelled(Exception):
    """The lead has removed the import that is running."""


@contextmanager
def unseen_step(source: Import, progress: float, **changes: Any) -> Iterator[None]:
    """For rows that nobody sees yet, which need not wait for the review's turn."""
    with transaction.atomic():
        checkpoint(source, progress, **changes)
        yield


@contextmanager
def visible_step(source: Import, progress: float, **changes: Any) -> Iterator[None]:
    with changing(source.review):
        checkpoint(source, progress, **changes)
        yield


def checkpoint(source: Import, progress: float, **changes: Any) -> None:
    """Save the changes, if the import is still this worker's and still wanted."""
    background.report_progress(source, progress)
    if not Import.objects.listed().filter(pk=source.pk).update(progress=progress, **changes):
        raise Cancelled
    for name, value in changes.items():
        setattr(source, name, value)
