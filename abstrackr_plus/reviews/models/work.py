"""The state of background work lives on its own row, because the task queue may lose or repeat a task."""

from typing import ClassVar

from django.db import models
from django.utils import timezone


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class BackgroundWork(models.Model):
    """Subclasses name a `runner`: the dotted path of an idempotent function that takes the row."""

    runner: ClassVar[str]
    # Only re-ranks use the main queue, so that nothing delays them.
    queue: ClassVar[str] = "slow"

    status = models.CharField(max_length=8, choices=Status, default=Status.QUEUED, editable=False)
    # Asked for since the last run began, so another run must follow it.
    requested = models.BooleanField(default=True, editable=False)
    attempts = models.PositiveSmallIntegerField(default=0, editable=False)
    claim = models.UUIDField(null=True, editable=False)
    claimed_until = models.DateTimeField(null=True, editable=False)
    progress = models.FloatField(default=0, editable=False)
    error = models.TextField(blank=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    finished_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        abstract = True

    @property
    def under_way(self) -> bool:
        return self.status in (Status.QUEUED, Status.RUNNING)
