"""The learner's slower work: sentence embeddings, and comparisons of the strategies."""

from django.db import models

from .citation import Citation
from .review import Review
from .work import BackgroundWork


class Embedding(models.Model):
    """Derived, but kept in the database: it is slow to make, and every host's ranker needs it."""

    archived = False

    citation = models.OneToOneField(Citation, models.CASCADE, primary_key=True, related_name="+")
    digest = models.BinaryField()  # Of the model and the text.
    vector = models.BinaryField()

    def __str__(self) -> str:
        return f"Embedding of citation {self.pk}"


class EmbeddingRun(BackgroundWork):
    """A review's one embedding job."""

    runner = "abstrackr_plus.reviews.actions.embeddings.embed_citations"
    queue = "embeddings"
    archived = False

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="+")

    # What the ranker wants embedded.
    model = models.TextField()
    corpus_key = models.UUIDField()
    protocol = models.TextField()

    # How far that has got.
    fingerprint = models.TextField(blank=True)
    last_citation = models.BigIntegerField(default=0)
    embedded = models.PositiveIntegerField(default=0)
    ready = models.BooleanField(default=False)
    protocol_vector = models.BinaryField(default=bytes)

    def __str__(self) -> str:
        return f"Embeddings of {self.review}"


class Comparison(BackgroundWork):
    """A finished review's latest replay under each strategy."""

    runner = "abstrackr_plus.reviews.actions.comparison.compare_strategies"
    archived = False

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="+")
    citations = models.PositiveIntegerField(default=0)
    # For each strategy, how many citations had been read at each included one.
    found_at = models.JSONField(default=list)
    features = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Comparison of strategies on {self.review}"
