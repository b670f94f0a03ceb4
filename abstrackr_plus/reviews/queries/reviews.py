"""A review at a glance."""

from ..models import Outcome, Review, Stage


def citation_count(review: Review) -> int:
    """Every record that came in, duplicates too."""
    return review.standings.filter(stage=Stage.ABSTRACT).count()


def duplicate_count(review: Review) -> int:
    return review.standings.filter(stage=Stage.ABSTRACT, outcome=Outcome.DUPLICATE).count()
