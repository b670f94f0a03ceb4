"""A member's explorations, a review's maps, and the study-design classifier."""

from django.db import models
from django.utils import timezone

from abstrackr_plus.learning.exploring.choices import FEEDBACK_METHODS, PROJECTIONS
from abstrackr_plus.reviews.models import BackgroundWork, Citation, Decision, Member, Review


class Exploration(models.Model):
    """One member's run of relevance feedback. Its bins are their decisions on what they sorted in it."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, related_name="explorations")
    title = models.CharField(max_length=200)
    seed = models.TextField(blank=True)
    seed_citation = models.ForeignKey(Citation, models.SET_NULL, null=True, related_name="+")
    method = models.CharField(max_length=10, choices=FEEDBACK_METHODS, default="rocchio")
    # Each struck stem, with the word as the member saw it.
    struck = models.JSONField(default=dict)
    # Since the latest batch. If not, the next one goes on from where that ended.
    query_changed = models.BooleanField(default=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-updated_at", "-id"]

    def __str__(self) -> str:
        return self.title


class Suggestion(models.Model):
    """A citation of the latest batch, or of an earlier batch for the same query."""

    exploration = models.ForeignKey(Exploration, models.CASCADE, related_name="suggestions")
    citation = models.ForeignKey(Citation, models.CASCADE, related_name="+")
    position = models.PositiveIntegerField(null=True)  # In the latest batch.

    def __str__(self) -> str:
        return str(self.citation)


class Step(models.Model):
    """An entry of an exploration's timeline: a decision, or else a sentence."""

    exploration = models.ForeignKey(Exploration, models.CASCADE, related_name="steps")
    decision = models.OneToOneField(Decision, models.CASCADE, null=True, related_name="+")
    text = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.text or str(self.decision)


class Map(BackgroundWork):
    """A projection of a review's citations. One that learns from decisions belongs to one member."""

    runner = "abstrackr_plus.explore.actions.maps.draw"
    archived = False

    review = models.ForeignKey(Review, models.CASCADE, related_name="maps")
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    projection = models.CharField(max_length=10, choices=PROJECTIONS)

    # What it was drawn from.
    corpus_key = models.UUIDField(null=True)
    blind = models.BooleanField(default=False)
    statuses_key = models.BigIntegerField(null=True)

    points = models.BinaryField(default=b"")  # An array of queries.maps.POINT.
    laid_out = models.PositiveIntegerField(default=0)
    region_terms = models.JSONField(default=list)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "projection"], name="one_map_a_member"),
            models.UniqueConstraint(
                fields=["review", "projection"], condition=models.Q(member=None), name="one_map_a_review"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_projection_display()} map of {self.review}"


class DesignRun(BackgroundWork):
    """A review's one job that writes each citation's study design."""

    runner = "abstrackr_plus.explore.actions.design_run.write_designs"
    archived = False

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="+")
    corpus_key = models.UUIDField()  # The latest one that it was asked for.

    def __str__(self) -> str:
        return f"Study designs of {self.review}"


class SiteClassifier(models.Model):
    """A study-design classifier trained on this site's labels. Without one, the shipped one serves."""

    fingerprint = models.CharField(max_length=8)
    weights = models.TextField()

    def __str__(self) -> str:
        return self.fingerprint
