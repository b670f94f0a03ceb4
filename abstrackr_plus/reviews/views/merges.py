"""Doubtful pairs side by side, and the merges that have been made."""

import re
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import BigIntegerField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from ..actions import merges as actions
from ..models import Citation, Member, Outcome
from ..permissions import Can
from ..queries.blinding import visible_standings
from ..queries.merges import different_pairs, open_pairs, side_by_side, visible_merges, visible_pairs
from .base import member_page, page, shown_on

ID_RANGE: dict[str, Any] = {"min_value": 1, "max_value": BigIntegerField.MAX_BIGINT}


class CitationField(forms.IntegerField):
    """A citation's number, or the address of its page."""

    widget = forms.TextInput
    default_error_messages = {"invalid": "Paste the address of a citation’s page, or type its number."}

    def to_python(self, value: Any) -> int | None:
        address = re.search(r"/citations/(\d+)", value or "")
        return super().to_python(address[1] if address else value)


class MergeForm(forms.Form):
    keep = CitationField(label="The citation to keep", **ID_RANGE)
    duplicate = CitationField(label="Its duplicate", **ID_RANGE)


def asked_id(request: HttpRequest, name: str) -> int:
    try:
        return int(forms.IntegerField(**ID_RANGE).clean(request.GET.get(name)))
    except forms.ValidationError:
        return 0


def comparison(member: Member, one: int, other: int) -> dict[str, object]:
    citations = member.review.citations.admitted().select_related("imported_by")
    sides = [get_object_or_404(citations, pk=citation_id) for citation_id in (one, other)]
    shown = dict(
        visible_standings(member).filter(citation__in=sides).values_list("citation", "shown_outcome")
    )
    return {"sides": [(side, Outcome(shown[side.pk])) for side in sides], "fields": side_by_side(*sides)}


@member_page()
def doubtful(request: HttpRequest, member: Member) -> HttpResponse:
    """The first open pair from `?from=` on. `?judged=` is the pair that Undo takes back."""
    waiting = open_pairs(member.review)
    pair = waiting.filter(pk__gte=asked_id(request, "from")).first() or waiting.first()
    return page(
        request,
        member,
        "reviews/merges/doubtful.html",
        section="imports",
        pair=pair,
        left=waiting.count(),
        judged=visible_pairs(member.review).filter(pk=asked_id(request, "judged")).first(),
        **(comparison(member, pair.first, pair.second) if pair else {}),
    )


@member_page(Can.LEAD)
@require_POST
def judge(request: HttpRequest, member: Member, pair_id: int) -> HttpResponse:
    verdict = request.POST.get("verdict", "")
    actions.judge_pair(member, get_object_or_404(visible_pairs(member.review), pk=pair_id), verdict)
    query = {"from": pair_id} if verdict == "open" else {"from": pair_id, "judged": pair_id}
    return redirect(reverse("duplicates", args=[member.review_id], query=query))


@member_page()
def kept_apart(request: HttpRequest, member: Member) -> HttpResponse:
    pairs = different_pairs(member.review).select_related("earlier", "later").reverse()
    shown = Paginator(pairs, 50).get_page(request.GET.get("page"))
    return page(request, member, "reviews/merges/apart.html", section="imports", pairs=shown)


@member_page()
def merges(request: HttpRequest, member: Member) -> HttpResponse:
    citation_id = asked_id(request, "citation")
    made = visible_merges(member.review, citation_id).select_related(
        "citation__duplicate_of", "citation__imported_by", "member__user"
    )
    return page(
        request,
        member,
        "reviews/merges/list.html",
        section="imports",
        citation_id=citation_id,
        merges=Paginator(made, 50).get_page(request.GET.get("page")),
    )


@member_page(Can.LEAD)
def merge_by_hand(request: HttpRequest, member: Member) -> HttpResponse:
    """Shows the two citations first, because a mistyped number would hide a study."""
    sent = request.POST if request.method == "POST" else request.GET
    form = MergeForm(sent if "duplicate" in sent else None, initial={"keep": sent.get("keep")})
    compared = {}
    if form.is_valid():
        with shown_on(form):
            keep, duplicate = actions.roots_apart(member.review, **form.cleaned_data)
            if request.method == "POST":
                actions.merge_citations(member, Citation(pk=keep), Citation(pk=duplicate))
                messages.success(request, "The citations are merged.")
                return redirect(reverse("merges", args=[member.review_id], query={"citation": keep}))
            compared = comparison(member, keep, duplicate)
    return page(request, member, "reviews/merges/by_hand.html", section="imports", form=form, **compared)


@member_page(Can.LEAD)
@require_POST
def undo(request: HttpRequest, member: Member, merge_id: int) -> HttpResponse:
    actions.undo_merge(member, get_object_or_404(visible_merges(member.review), pk=merge_id))
    messages.success(request, "The citations are separate again, and no import will merge them.")
    return redirect("merges", member.review_id)


urlpatterns = [
    path("reviews/<int:review_id>/duplicates/", doubtful, name="duplicates"),
    path("reviews/<int:review_id>/duplicates/apart/", kept_apart, name="kept-apart"),
    path("reviews/<int:review_id>/duplicates/<int:pair_id>/", judge, name="judge-pair"),
    path("reviews/<int:review_id>/merges/", merges, name="merges"),
    path("reviews/<int:review_id>/merges/new/", merge_by_hand, name="merge-by-hand"),
    path("reviews/<int:review_id>/merges/<int:merge_id>/undo/", undo, name="undo-merge"),
]
