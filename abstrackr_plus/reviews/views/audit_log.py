"""The audit log, for leads."""

from dataclasses import astuple, fields
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.urls import path

from abstrackr_plus.importers.writers.tables import write_csv

from ..downloads import download
from ..models import Member
from ..permissions import Can
from ..queries.audit_log import CHANGES, Entry, all_entries, entries, kinds_in_log, log_keys
from .base import member_page, page


class LogFilter(forms.Form):
    kind = forms.ChoiceField(label="Show", required=False)
    by = forms.TypedChoiceField(label="By", coerce=int, empty_value=None, required=False)

    def __init__(self, member: Member, *args: Any) -> None:
        super().__init__(*args)
        kinds = [(kind, kind.replace("_", " ").capitalize()) for kind in kinds_in_log(member)]
        people = [(other.pk, str(other)) for other in member.review.members.select_related("user")]
        self.fields["kind"].choices = [("", "Everything"), (CHANGES, "All but decisions"), *kinds]  # type: ignore[attr-defined]
        self.fields["by"].choices = [("", "Anyone"), *people]  # type: ignore[attr-defined]

    def chosen(self) -> dict[str, Any]:
        self.is_valid()
        return self.cleaned_data


@member_page(Can.LEAD)
def audit_log(request: HttpRequest, member: Member) -> HttpResponse:
    form = LogFilter(member, request.GET)
    shown = Paginator(log_keys(member, **form.chosen()), 100).get_page(request.GET.get("page"))
    return page(
        request,
        member,
        "reviews/dashboard/audit_log.html",
        section="dashboard",
        form=form,
        keys=shown,
        entries=entries(member, list(shown)),
    )


@member_page(Can.LEAD)
def export_log(request: HttpRequest, member: Member) -> StreamingHttpResponse:
    keys = log_keys(member, **LogFilter(member, request.GET).chosen())
    rows = (
        (entry.created_at.isoformat(timespec="seconds"), *astuple(entry)[1:])
        for entry in all_entries(member, keys)
    )
    return download("audit-log.csv", write_csv([field.name for field in fields(Entry)], rows))


urlpatterns = [
    path("reviews/<int:review_id>/audit-log/", audit_log, name="audit-log"),
    path("reviews/<int:review_id>/audit-log.csv", export_log, name="audit-log-csv"),
]
