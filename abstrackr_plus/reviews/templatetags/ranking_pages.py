from django import template

from ..models import Review
from ..queries import ranking

register = template.Library()


@register.inclusion_tag("reviews/ranking_status.html")
def ranking_status(review: Review) -> dict[str, object]:
    return {"status": ranking.ranking_status(review)}
