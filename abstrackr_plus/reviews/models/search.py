"""The job that prepares a review's full-text search."""

from django.db import models

from .review import Review
from .work import BackgroundWork


class SearchIndexing(BackgroundWork):
    runner = "abstrackr_plus.reviews.search.index.run_indexing"
    archived = False

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return f"Search index of {self.review}"
