"""The Explore page. Its scripts do everything else through the API."""

from django.http import HttpRequest, HttpResponse

from abstrackr_plus.learning.exploring.choices import FEEDBACK_METHODS, FUSIONS, PREFER_TRIALS, PROJECTIONS
from abstrackr_plus.reviews.models import Design, Member
from abstrackr_plus.reviews.queries.blinding import is_blind
from abstrackr_plus.reviews.views.base import member_page, page


@member_page()
def explore(request: HttpRequest, member: Member) -> HttpResponse:
    if not member.review.standings.exists():
        return page(request, member, "explore/empty.html")
    return page(
        request,
        member,
        "explore/workspace.html",
        blind=is_blind(member),
        fusions={name: title for name, title in FUSIONS.items() if name != "none"},
        prefer_trials=PREFER_TRIALS,
        designs=Design.choices,
        feedback_methods=FEEDBACK_METHODS,
        projections=PROJECTIONS,
    )
