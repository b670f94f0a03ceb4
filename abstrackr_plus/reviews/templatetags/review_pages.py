"""What the frame around every page of a review shows."""

from typing import NamedTuple

from django import template
from django.urls import NoReverseMatch, reverse

from ..models import Member, Stage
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
    found = []
    for name, title, can in SECTIONS:
        try:
            if member.role in can.value:
                found.append(Section(name, title, reverse(name, args=[member.review_id])))
        except NoReverseMatch:
            pass
    return found


@register.inclusion_tag("reviews/blinding_notice.html")
def blinding_notice(member: Member, stage: str = Stage.ABSTRACT) -> dict[str, object]:
    return {"member": member, "blind": is_blind(member, stage)}
