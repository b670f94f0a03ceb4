"""The reports that are sought, the PDFs that wait for one, and the reasons for excluding one."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from abstrackr_plus.importers.pdf import MAX_PDF_BYTES
from abstrackr_plus.refusals import Refusal

from ..actions import exclusion_reasons, pdfs, reports
from ..models import Member, Stage, Status
from ..permissions import Can
from ..queries import full_texts
from ..queries.blinding import is_blind, visible_decisions
from ..reporting.studies import reference
from .base import member_page, page

PAGE_SIZE = 50


class FilterForm(forms.Form):
    q = forms.CharField(
        label="Title, author or DOI", required=False, max_length=500, widget=forms.SearchInput
    )
    state = forms.ChoiceField(choices=[("", "Any"), *full_texts.STATES.items()], required=False)
    has_pdf = forms.NullBooleanField(
        label="PDF",
        widget=forms.Select(choices=[("", "With or without"), ("true", "Has one"), ("false", "Has none")]),
    )


class LinkForm(forms.Form):
    name = forms.CharField(label="The study’s name", required=False, max_length=200)


class ReasonForm(forms.Form):
    text = forms.CharField(label="The reason", required=False, max_length=200)
    position = forms.IntegerField(required=False, min_value=0, max_value=exclusion_reasons.MOST_REASONS)


def _sent(form: forms.Form) -> dict[str, Any]:
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise Refusal(f"{form[name].label}: {errors[0]}")
    return form.cleaned_data


def _citation_ids(request: HttpRequest) -> list[int]:
    return [int(pk) for pk in request.POST.getlist("citation") if pk.isdecimal() and len(pk) < 19]


def _page(request: HttpRequest, member: Member, name: str, **context: Any) -> HttpResponse:
    return page(
        request,
        member,
        f"reviews/full_text/{name}.html",
        section="full-text",
        tab=name,
        unattached_count=full_texts.unattached_pdfs(member).count(),
        blind_on_abstracts=is_blind(member),
        **context,
    )


@member_page()
def sought(request: HttpRequest, member: Member) -> HttpResponse:
    """With `?pdf=`, the list is for choosing that PDF's report."""
    form = FilterForm(request.GET)
    found = full_texts.find_reports(member, **_sent(form))
    shown = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    pdf_id = request.GET.get("pdf", "")
    placing = (
        full_texts.unattached_pdfs(member).filter(pk=pdf_id).first()
        if pdf_id.isdecimal() and len(pdf_id) < 19
        else None
    )
    context = {"counts": full_texts.report_counts(member), "reports": full_texts.describe(shown)}
    return _page(request, member, "list", form=form, shown=shown, placing=placing, **context)


@member_page()
def one_report(request: HttpRequest, member: Member, citation_id: int) -> HttpResponse:
    report = full_texts.one_report(member, citation_id)
    linked = (
        full_texts.reports_of_study(member, report.study).exclude(citation=citation_id)
        if report.study
        else []
    )
    decisions = visible_decisions(member).filter(counts_for=citation_id, stage=Stage.FULL_TEXT).current()
    return _page(
        request,
        member,
        "report",
        report=report,
        reference=reference(report.citation),
        linked=full_texts.describe(linked),
        decisions=decisions.select_related("member__user", "exclusion_reason").order_by("id"),
    )


@member_page(Can.SCREEN)
@require_POST
def link(request: HttpRequest, member: Member) -> HttpResponse:
    ids, name = _citation_ids(request), _sent(LinkForm(request.POST))["name"]
    reports.link_reports(member, ids, name if name or "rename" in request.POST else None)
    if len(ids) == 1:
        return redirect("full-text-report", member.review_id, ids[0])
    messages.success(request, "These reports now count as one study.")
    return redirect("full-text", member.review_id)


@member_page(Can.SCREEN)
@require_POST
def unlink(request: HttpRequest, member: Member, citation_id: int) -> HttpResponse:
    reports.unlink_report(member, citation_id)
    return redirect("full-text-report", member.review_id, citation_id)


@member_page(Can.SCREEN)
def uploads(request: HttpRequest, member: Member) -> HttpResponse:
    visible = full_texts.visible_pdfs(member)
    reading = visible.filter(status__in=[Status.QUEUED, Status.RUNNING]).count()
    if "HX-Request" in request.headers:
        return (
            page(request, member, "reviews/full_text/reading.html", reading=reading)
            if reading
            else HttpResponseClientRefresh()
        )
    waiting = full_texts.unattached_pdfs(member).filter(status__in=[Status.DONE, Status.FAILED])
    waiting = waiting.prefetch_related(Prefetch("possible_matches", full_texts.possible_matches(member)))
    matched = visible.exclude(matched_by="").exclude(citation=None).select_related("citation").order_by("-id")
    return _page(
        request,
        member,
        "pdfs",
        reading=reading,
        waiting=Paginator(waiting, PAGE_SIZE).get_page(request.GET.get("page")),
        matched=matched[:PAGE_SIZE],
        most_bytes=MAX_PDF_BYTES,
    )


@member_page(Can.SCREEN)
@require_POST
def match_again(request: HttpRequest, member: Member) -> HttpResponse:
    pdfs.match_again(member)
    return redirect("pdfs", member.review_id)


@member_page(Can.SCREEN)
@require_POST
def place(request: HttpRequest, member: Member, pdf_id: int) -> HttpResponse:
    pdf = get_object_or_404(full_texts.visible_pdfs(member), pk=pdf_id)
    if "delete" in request.POST:
        pdfs.delete_pdf(member, pdf)
    elif ids := _citation_ids(request):
        pdfs.attach_pdf(member, pdf, ids[0])
        messages.success(request, f"{pdf} is attached.")
    return redirect("pdfs", member.review_id)


@member_page(post=Can.LEAD)
def reasons(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        exclusion_reasons.add_reason(member, _sent(ReasonForm(request.POST))["text"])
        return redirect("exclusion-reasons", member.review_id)
    return _page(request, member, "reasons", reasons=member.review.exclusion_reasons.all())


@member_page(Can.LEAD)
@require_POST
def one_reason(request: HttpRequest, member: Member, reason_id: int) -> HttpResponse:
    if "remove" in request.POST:
        exclusion_reasons.remove_reason(member, reason_id)
    else:
        exclusion_reasons.change_reason(member, reason_id, **_sent(ReasonForm(request.POST)))
        messages.success(request, "The list is saved.")
    return redirect("exclusion-reasons", member.review_id)


BASE = "reviews/<int:review_id>/full-text/"
urlpatterns = [
    path(BASE, sought, name="full-text"),
    path(f"{BASE}<int:citation_id>/", one_report, name="full-text-report"),
    path(f"{BASE}<int:citation_id>/unlink/", unlink, name="unlink-report"),
    path(f"{BASE}link/", link, name="link-reports"),
    path(f"{BASE}pdfs/", uploads, name="pdfs"),
    path(f"{BASE}pdfs/match/", match_again, name="match-pdfs"),
    path(f"{BASE}pdfs/<int:pdf_id>/", place, name="place-pdf"),
    path(f"{BASE}reasons/", reasons, name="exclusion-reasons"),
    path(f"{BASE}reasons/<int:reason_id>/", one_reason, name="exclusion-reason"),
]
