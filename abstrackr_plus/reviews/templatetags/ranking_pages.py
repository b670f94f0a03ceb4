from django import template

from ..models import Member
from ..queries import ranking

register = template.Library()


@register.inclusion_tag("reviews/ranking_status.html")
def ranking_status(member: Member) -> dict[str, object]:
    return {"status": ranking.ranking_status(member)}
