"""A review at a glance."""

from ..models import Member, Outcome, Review, Stage
from ..models.team import MemberQuerySet


def citation_count(review: Review) -> int:
    """Every record that came in, duplicates too."""
    return review.standings.filter(stage=Stage.ABSTRACT).count()


def duplicate_count(review: Review) -> int:
    return review.standings.filter(stage=Stage.ABSTRACT, outcome=Outcome.DUPLICATE).count()


def team_of(review: Review) -> MemberQuerySet:
    """Those who have not left, with any whose account is deactivated."""
    return Member.objects.filter(review=review, left_at=None).select_related("user")
