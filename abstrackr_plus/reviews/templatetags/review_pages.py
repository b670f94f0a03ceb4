"""What the frame around every page of a review shows."""

import json
from typing import NamedTuple

from django import template
from django.urls import reverse
from django.utils.html import format_html

from ..api.base import CitationSerializer
from ..models import Citation, Member, Review, Stage
from ..permissions import Can
from ..queries.blinding import is_blind

register = template.Library()

SECTIONS = (
    ("screen", "Screen", Can.SCREEN),
    ("dashboard", "Dashboard", Can.VIEW),
    ("citations", "Citations", Can.VIEW),
    ("conflicts", "Conflicts", Can.SCREEN),
    ("terms", "Terms", Can.VIEW),
    ("explore", "Explore", Can.VIEW),
    ("full-text", "Full text", Can.VIEW),
    ("extract", "Extract", Can.VIEW),
    ("report", "Report", Can.VIEW),
    ("imports", "Imports", Can.LEAD),
    ("team", "Team", Can.VIEW),
    ("settings", "Settings", Can.LEAD),
)


class Section(NamedTuple):
    name: str
    title: str
    url: str


@register.simple_tag
def sections(member: Member) -> list[Section]:
    return [
        Section(name, title, reverse(name, args=[member.review_id]))
        for name, title, can in SECTIONS
        if member.role in can.value
    ]


@register.inclusion_tag("reviews/blinding_notice.html")
def blinding_notice(member: Member, stage: str = Stage.ABSTRACT) -> dict[str, object]:
    return {"member": member, "blind": is_blind(member, stage)}


@register.inclusion_tag("reviews/drawing.html")
def citation_drawing(review: Review) -> dict[str, object]:
    """For the head of a page that uses `drawn_citation`."""
    return {"terms": list(review.terms.values("text", "strength"))}


@register.simple_tag
def drawn_citation(citation: Citation) -> str:
    return format_html(
        '<div data-drawn="{}">{}</div>', json.dumps(CitationSerializer(citation).data), citation
    )
