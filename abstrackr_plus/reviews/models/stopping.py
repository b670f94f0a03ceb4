"""Stops that the lead has made."""

from django.db import models
from django.utils import timezone

from .review import Review
from .team import Member
from .vocabulary import StoppingRule


class Stop(models.Model):
    """A stop, with the evidence as it stood. After a reopening it covers what was imported since."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="stops")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    rule = models.CharField(max_length=12, choices=StoppingRule)
    target = models.FloatField()
    p_value = models.FloatField()
    met = models.BooleanField()
    read = models.PositiveIntegerField()
    found = models.PositiveIntegerField()
    set_aside = models.PositiveIntegerField()
    likely_left = models.PositiveIntegerField(null=True)
    most_left = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    # When its citations went back into the queue. A new import reopens the review without that.
    resumed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Stop after {self.read} citations"
