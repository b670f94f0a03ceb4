"""What the pages of the Extract workspace share."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.db.models import BigIntegerField, QuerySet
from django.http import HttpRequest, HttpResponse

from abstrackr_plus.learning.extracting.passages import cut
from abstrackr_plus.reviews.models import BackgroundWork, Member
from abstrackr_plus.reviews.selecting import cleaned
from abstrackr_plus.reviews.views.base import page

from ..models.documents import LONGEST_DOCUMENT
from ..queries.documents import blinded_stage


class IdField(forms.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=BigIntegerField.MAX_BIGINT, **options)


class AnswerField(forms.TypedChoiceField):
    def __init__(self, **options: Any) -> None:
        choices = [("yes", "Yes"), ("no", "No")]
        super().__init__(choices=choices, coerce=lambda value: value == "yes", empty_value=None, **options)


class PassageForm(forms.Form):
    start = forms.IntegerField(required=False, min_value=0, max_value=LONGEST_DOCUMENT)
    end = forms.IntegerField(required=False, min_value=0, max_value=LONGEST_DOCUMENT)
    quote = forms.CharField(required=False)


def posted(request: HttpRequest, form_class: type[forms.Form]) -> dict[str, Any]:
    return cleaned(form_class(request.POST, request.FILES))


def page_of(request: HttpRequest, rows: Sequence[Any] | QuerySet[Any], size: int = 25) -> "Page[Any]":
    return Paginator(rows, size).get_page(request.GET.get("page"))


def marked(text: str, marks: Sequence[Any]) -> list[tuple[str, Any]]:
    """The text in pieces, each with the mark that covers it. A mark has a `start` and an `end`."""
    pieces = cut(text, [(mark.start, mark.end) for mark in marks])
    return [(piece.text, None if piece.mark is None else marks[piece.mark]) for piece in pieces]


def extract_page(
    request: HttpRequest, member: Member, template: str, *work: BackgroundWork | None, **context: Any
) -> HttpResponse:
    """The page keeps itself up to date while any of the `work` is under way."""
    jobs = [job for job in work if job]
    return page(
        request,
        member,
        f"extraction/{template}.html",
        section="extract",
        busy=next((job for job in jobs if job.under_way), None),
        errors=[job.error for job in jobs if job.error and not job.under_way],
        blinded_stage=partial(blinded_stage, member),
        **context,
    )
