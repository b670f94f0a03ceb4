"""Merges of duplicates, and the pairs that a person must judge."""

from django.db import models
from django.utils import timezone

from .citation import Citation
from .review import Review
from .team import Member


class Merge(models.Model):
    """Why a citation is a duplicate.

    `into` stood for it when it was merged, and may have been merged itself since. So the merges of one
    publication form a tree, and undoing one cuts a branch off whole.
    """

    review = models.ForeignKey(Review, models.CASCADE, related_name="merges")
    citation = models.OneToOneField(Citation, models.CASCADE, related_name="merge")
    into = models.ForeignKey(Citation, models.CASCADE, related_name="+")
    reason = models.TextField()
    # None for a merge made unasked.
    member = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.reason


class Pair(models.Model):
    """Two citations that may be one publication. It is open until they are merged or said to differ."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="pairs")
    earlier = models.ForeignKey(Citation, models.CASCADE, related_name="+")
    later = models.ForeignKey(Citation, models.CASCADE, related_name="+")
    reason = models.TextField()
    different = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.reason


class BorrowedFields(models.Model):
    """What a citation took from its duplicates, and what it had there before."""

    citation = models.OneToOneField(Citation, models.CASCADE, primary_key=True, related_name="borrowed")
    own = models.JSONField()
    taken = models.JSONField()

    def __str__(self) -> str:
        return ", ".join(self.taken)
