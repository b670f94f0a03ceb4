"""The citation list, and the page that exports it."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import path

from abstrackr_plus.refusals import Refusal

from ..actions.bulk_tags import retag
from ..downloads import download
from ..models import Member
from ..permissions import Can
from ..queries.citations import entries, select
from ..queries.exports import FORMATS, export, file_name
from ..search.index import prepare_search
from ..selecting import SelectionForm, selection_from
from .base import member_page, page

PAGE_SIZE = 50
PURPOSES = {
    "csv": "For R, Stata and spreadsheets. It has a column for each reviewer’s decision.",
    "xlsx": "The same table as a workbook.",
    "ris": "For EndNote, Zotero, Mendeley, Covidence and Rayyan. The screening is in each record’s notes.",
    "bib": "For LaTeX and JabRef.",
    "xml": "EndNote’s own format.",
}


@member_page(post=Can.SCREEN)
def citations(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        return _retag(request, member)
    shown: dict[str, Any] = {"form": SelectionForm(request.GET).offer(member)}
    try:
        outcomes = select(member, selection_from(request.GET)).values_list("citation", "shown_outcome")
        shown["page"] = Paginator(outcomes, PAGE_SIZE).get_page(request.GET.get("page"))
        shown["entries"] = entries(member, list(shown["page"]))
    except Refusal as refusal:
        shown["refusal"] = refusal
    prepare_search(member.review)
    return page(request, member, "reviews/citations/list.html", **shown)


def _retag(request: HttpRequest, member: Member) -> HttpResponse:
    ticked = [int(text) for text in request.POST.getlist("citation") if text.isdecimal() and len(text) < 19]
    chosen = selection_from(request.GET) if request.POST.get("scope") == "all" else ticked
    remove = "remove" in request.POST
    count = retag(member, request.POST.get("name", ""), chosen, remove=remove)
    done = "Took your tag off" if remove else "Tagged"
    messages.success(request, f"{done} {count:,} citation{pluralize(count)}.")
    return redirect(request.get_full_path())


@member_page()
def exports(request: HttpRequest, member: Member) -> HttpResponse:
    shown: dict[str, Any] = {"form": SelectionForm(request.GET).offer(member)}
    try:
        shown["count"] = select(member, selection_from(request.GET)).count()
    except Refusal as refusal:
        shown["refusal"] = refusal
    formats = [(extension, name, PURPOSES[extension]) for extension, name in FORMATS.items()]
    return page(
        request, member, "reviews/citations/exports.html", section="citations", formats=formats, **shown
    )


@member_page()
def exported(request: HttpRequest, member: Member, extension: str) -> StreamingHttpResponse:
    return download(file_name(member, extension), export(member, selection_from(request.GET), extension))


urlpatterns = [
    path("reviews/<int:review_id>/citations/", citations, name="citations"),
    path("reviews/<int:review_id>/exports/", exports, name="exports"),
    path("reviews/<int:review_id>/export.<slug:extension>", exported, name="export"),
]
