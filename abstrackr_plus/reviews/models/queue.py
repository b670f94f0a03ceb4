"""Who is to read which citation."""

from django.db import models
from django.utils import timezone

from .citation import Standing
from .review import Criteria, Review
from .team import Member
from .vocabulary import ServedAs


class Lease(models.Model):
    """A citation in a member's hands. It is kept after it expires, to explain a late decision."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="leases", db_index=False)
    standing = models.ForeignKey(Standing, models.CASCADE, related_name="leases")
    served_as = models.CharField(max_length=14, choices=ServedAs)
    ranking = models.ForeignKey("Ranking", models.SET_NULL, null=True, related_name="+")
    position = models.IntegerField(default=0)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "standing"], name="one_lease_a_citation")]

    def __str__(self) -> str:
        return f"{self.served_as} until {self.expires_at}"


class Assignment(models.Model):
    """A citation that one member is to read ahead of the ranking: to verify it, or by their own choice."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="assignments")
    standing = models.ForeignKey(Standing, models.CASCADE, related_name="assignments")
    served_as = models.CharField(max_length=14, choices=ServedAs)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["standing", "member"], name="one_assignment_a_citation")
        ]

    def __str__(self) -> str:
        return self.served_as


class Pilot(models.Model):
    """A round in which everyone screens the same citations."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="pilots")
    number = models.PositiveIntegerField()
    size = models.PositiveIntegerField()
    criteria = models.ForeignKey(Criteria, models.RESTRICT, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["review", "number"], name="one_pilot_a_number")]

    def __str__(self) -> str:
        return f"Pilot round {self.number}"
