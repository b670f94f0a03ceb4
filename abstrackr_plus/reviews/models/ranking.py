"""Runs of the learner."""

from django.db import models
from django.utils import timezone

from .review import Review
from .vocabulary import Strategy
from .work import BackgroundWork


class Ranking(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="rankings")
    strategy = models.CharField(max_length=12, choices=Strategy)
    model = models.CharField(max_length=100)
    features = models.JSONField(default=list)
    # Every decision that the run saw, trained on or not.
    decisions = models.PositiveIntegerField()
    # The ids of the first unscreened citations, best first. Only the latest ranking keeps them.
    head = models.JSONField(default=list)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["review", "id"], name="latest_ranking")]

    def __str__(self) -> str:
        return f"{self.model} after {self.decisions} decisions"


class Reranking(BackgroundWork):
    """A review's one re-ranking job. It is under way whenever the ranking is behind."""

    runner = "abstrackr_plus.reviews.actions.ranking.rerank"
    queue = "main"

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="reranking")

    def __str__(self) -> str:
        return f"Re-ranking of {self.review}"
