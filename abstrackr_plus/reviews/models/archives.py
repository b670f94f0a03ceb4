"""The jobs that bring a whole review in, and that take one away for good."""

from uuid import uuid4

from django.conf import settings
from django.db import models

from .review import Review
from .work import BackgroundWork


def archive_path(upload: "ArchiveImport", filename: str) -> str:
    return f"archives/{uuid4().hex}.zip"


class ArchiveImport(BackgroundWork):
    runner = "abstrackr_plus.reviews.actions.archives.run_archive_import"
    archived = False

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="archive_imports")
    name = models.TextField()
    file = models.FileField(upload_to=archive_path, blank=True)
    # Until the import is whole, this review counts as deleted and has no real member.
    review = models.ForeignKey(Review, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Import of the archive {self.name}"


class Purge(BackgroundWork):
    runner = "abstrackr_plus.reviews.actions.deletion.run_purge"
    archived = False

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="purge")

    def __str__(self) -> str:
        return f"Purge of review {self.pk}"
