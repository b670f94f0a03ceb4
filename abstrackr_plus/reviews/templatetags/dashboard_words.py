"""Figures as the dashboard words them."""

from django import template
from django.template.defaultfilters import pluralize

from ..queries.dashboard import Effort

register = template.Library()


@register.filter
def percent(share: float, places: int = 1) -> str:
    return f"{round(share * 100, places):g}%"


@register.filter
def p_value(p: float) -> str:
    """With its sign, and never rounded up across the level of 0.05."""
    return "< 0.001" if p < 0.001 else f"= {int(p * 1000) / 1000:.3f}"


@register.filter
def effort(left: Effort) -> str:
    words = f"{left.decisions:,} decision{pluralize(left.decisions)}"
    if left.days:
        words += f": about {left.days:,} day{pluralize(left.days)}"
    if left.hours:
        words += (
            f" ({left.hours * 60:.0f} min of reading)"
            if left.hours < 2
            else f" ({left.hours:,.0f} hours of reading)"
        )
    return words
