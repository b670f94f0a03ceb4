"""Bringing searches into a review, and each import's report."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import path, reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from abstrackr_plus.importers.cleaning import FIELDS
from abstrackr_plus.importers.limits import MAX_FILE_BYTES, MAX_RECORDS

from ..actions import imports as actions
from ..actions.import_undoing import undo_import
from ..actions.pubmed_fill import fill_from_pubmed
from ..models import Import, Member
from ..models.imports import PubmedFill
from ..permissions import Can
from ..queries.imports import find_import, original_file
from ..queries.merges import open_pairs
from .base import member_page, page, shown_on

FIELD_LABELS = {"source_id": "Record ID", "doi": "DOI", "pmid": "PubMed ID", "url": "Link"}


class SearchForm(forms.ModelForm):
    class Meta:
        model = Import
        fields = ["kind", "database", "search_date", "search_string"]
        labels = {"database": "Its name"}
        widgets = {
            "database": forms.TextInput({"placeholder": "MEDLINE (Ovid)"}),
            "search_date": forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
            "search_string": forms.Textarea({"rows": 3}),
        }


class UploadForm(SearchForm):
    pmids = forms.CharField(label="Or paste PubMed IDs", required=False, widget=forms.Textarea({"rows": 2}))
    with_decisions = forms.BooleanField(
        label="Bring along the decisions in an Abstrackr, Rayyan or ASReview export", required=False
    )
    choose_columns = forms.BooleanField(
        label="Let me choose a table’s columns, such as those that hold decisions", required=False
    )
    known_relevant = forms.BooleanField(label="All of these are known to be relevant", required=False)


class MappingForm(forms.Form):
    def __init__(self, preview: dict[str, Any], data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        columns = [(name, name) for name in dict.fromkeys(preview["columns"]) if name]
        for field in FIELDS:
            label = FIELD_LABELS.get(field, field.replace("_", " ").capitalize())
            self.fields[field] = forms.ChoiceField(
                label=label, choices=[("", "None"), *columns], required=False
            )
        self.fields["decision_columns"] = forms.MultipleChoiceField(
            label="Columns that hold decisions",
            help_text="One for each screener, with include, maybe and exclude, or 1 and 0.",
            choices=columns,
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )


@member_page(post=Can.LEAD)
def imports(request: HttpRequest, member: Member) -> HttpResponse:
    form = UploadForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with shown_on(form):
            started = actions.start_imports(member, request.FILES.getlist("file"), **form.cleaned_data)
            if len(started) == 1:
                return redirect("import", member.review_id, started[0].pk)
            return redirect("imports", member.review_id)
    listed = member.review.imports.listed().defer("search_string").order_by("-pk")
    shown = Paginator(listed, 50).get_page(request.GET.get("page"))
    return page(
        request,
        member,
        "reviews/imports/list.html",
        section="imports",
        form=form,
        imports=shown,
        under_way=any(source.under_way for source in shown),
        doubtful=open_pairs(member.review).count(),
        upload_limit=settings.MAX_UPLOAD_BYTES,
        most_bytes=min(MAX_FILE_BYTES, settings.MAX_UPLOAD_BYTES),
        most_records=MAX_RECORDS,
    )


@member_page(post=Can.LEAD)
def report(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    source = find_import(member, import_id)
    form = SearchForm(request.POST if request.method == "POST" else None, instance=source)
    if form.is_valid():
        actions.describe_import(member, source, **form.cleaned_data)
        messages.success(request, "The search details are saved.")
        return redirect("import", member.review_id, source.pk)
    if member.is_lead and source.awaits_mapping:
        url = reverse("import-columns", args=[member.review_id, source.pk])
        return HttpResponseClientRedirect(url) if "HX-Request" in request.headers else redirect(url)
    return page(
        request,
        member,
        "reviews/imports/report.html",
        section="imports",
        source=source,
        form=form,
        fill=PubmedFill.objects.filter(source=source).first(),
        has_pmids=source.admitted_at and source.citations.exclude(pmid="").exists(),
        doubtful=open_pairs(member.review).count(),
        skipped=Paginator(source.skipped.all(), 100).get_page(request.GET.get("page")),
    )


@member_page(Can.LEAD)
def columns(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    source = find_import(member, import_id)
    if not source.awaits_mapping:
        return redirect("import", member.review_id, source.pk)
    initial = {**(source.mapping or source.preview["mapping"]), "decision_columns": source.decision_columns}
    form = MappingForm(source.preview, request.POST if request.method == "POST" else None, initial)
    if form.is_valid():
        mapping = dict(form.cleaned_data)
        decision_columns = mapping.pop("decision_columns")
        with shown_on(form):
            actions.map_columns(member, source, mapping, decision_columns)
            return redirect("import", member.review_id, source.pk)
    return page(request, member, "reviews/imports/columns.html", section="imports", source=source, form=form)


@member_page(Can.LEAD)
def original(request: HttpRequest, member: Member, import_id: int) -> HttpResponseBase:
    return original_file(member, import_id)


@member_page(Can.LEAD)
@require_POST
def retry(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    actions.retry_import(member, find_import(member, import_id))
    return redirect("import", member.review_id, import_id)


@member_page(Can.LEAD)
@require_POST
def fill(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    fill_from_pubmed(member, find_import(member, import_id))
    return redirect("import", member.review_id, import_id)


@member_page(Can.LEAD)
@require_POST
def undo(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    source = find_import(member, import_id)
    undo_import(member, source)
    messages.success(request, f"{source} has been removed.")
    return redirect("imports", member.review_id)


ONE = "reviews/<int:review_id>/imports/<int:import_id>/"
urlpatterns = [
    path("reviews/<int:review_id>/imports/", imports, name="imports"),
    path(ONE, report, name="import"),
    path(f"{ONE}columns/", columns, name="import-columns"),
    path(f"{ONE}file/", original, name="import-file"),
    path(f"{ONE}retry/", retry, name="retry-import"),
    path(f"{ONE}fill/", fill, name="fill-import"),
    path(f"{ONE}undo/", undo, name="undo-import"),
]
