"""The page on which the lead stops and resumes screening, and has the remainder verified."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from abstrackr_plus.importers.writers.tables import write_csv
from abstrackr_plus.learning.records import STOP_RECORD_SOURCE, STOP_RECORDS
from abstrackr_plus.refusals import Refusal

from ..actions import stopping as actions
from ..actions.reviews import change_review
from ..downloads import download
from ..models import Member, Review, StoppingRule
from ..permissions import Can
from ..queries import predictions
from ..queries.dashboard import stopping_for
from .base import member_page, page


class RuleForm(forms.Form):
    stopping_rule = forms.ChoiceField(choices=StoppingRule.choices)
    target = forms.FloatField(label="Recall target (%)", min_value=50, max_value=99)


class VerificationForm(forms.Form):
    verifier = forms.ModelChoiceField(Member.objects.none(), label="Who verifies", empty_label=None)
    sample = forms.IntegerField(
        label="Size of the random sample",
        help_text="Leave it empty to have them all verified.",
        min_value=1,
        required=False,
    )

    def __init__(self, review: Review, *args: Any) -> None:
        super().__init__(*args)
        juniors_first = review.members.screeners().select_related("user").order_by("expertise", "-role", "id")
        self.fields["verifier"].queryset = juniors_first  # type: ignore[attr-defined]


def cleaned(form: forms.Form) -> dict[str, Any]:
    """The browser checks these fields first, so a message is enough for what gets past it."""
    for name, errors in form.errors.items():
        raise Refusal(f"{form[name].label}: {errors[0]}")
    return form.cleaned_data


@member_page()
def stopping(request: HttpRequest, member: Member) -> HttpResponse:
    review = member.review
    return page(
        request,
        member,
        "reviews/dashboard/stopping.html",
        section="dashboard",
        stopping=stopping_for(member),
        records=STOP_RECORDS,
        record_source=STOP_RECORD_SOURCE,
        rule_form=RuleForm(initial={"target": f"{review.recall_target * 100:g}"}),
        verification_form=VerificationForm(review),
    )


@member_page(Can.LEAD)
@require_POST
def choose_rule(request: HttpRequest, member: Member) -> HttpResponse:
    sent = cleaned(RuleForm(request.POST))
    change_review(member, stopping_rule=sent["stopping_rule"], recall_target=round(sent["target"] / 100, 6))
    return _done(request, member, "The stopping rule is saved.")


@member_page(Can.LEAD)
@require_POST
def stop(request: HttpRequest, member: Member) -> HttpResponse:
    actions.stop_screening(member)
    return _done(request, member, "Screening has stopped. Whatever waits for another reading still gets it.")


@member_page(Can.LEAD)
@require_POST
def resume(request: HttpRequest, member: Member) -> HttpResponse:
    actions.resume_screening(member)
    return _done(request, member, "Screening goes on. The unread citations are back in the queue.")


@member_page(Can.LEAD)
@require_POST
def verify(request: HttpRequest, member: Member) -> HttpResponse:
    sent = cleaned(VerificationForm(member.review, request.POST))
    actions.start_verification(member, sent["verifier"], sent["sample"])
    return _done(request, member, f"{sent['verifier']} will find the citations under Screen.")


@member_page(Can.LEAD)
@require_POST
def take_back(request: HttpRequest, member: Member) -> HttpResponse:
    actions.cancel_verification(member)
    return _done(request, member, "The citations that were not verified yet have been taken back.")


@member_page(Can.LEAD)
def export_predictions(request: HttpRequest, member: Member) -> StreamingHttpResponse:
    return predictions_file(member)


def predictions_file(lead: Member) -> StreamingHttpResponse:
    return download("predictions.csv", write_csv(predictions.HEADER, predictions.predictions_for(lead)))


def _done(request: HttpRequest, member: Member, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("stopping", member.review_id)


urlpatterns = [
    path("reviews/<int:review_id>/stopping/", stopping, name="stopping"),
    path("reviews/<int:review_id>/stopping/rule/", choose_rule, name="stopping-rule"),
    path("reviews/<int:review_id>/stopping/stop/", stop, name="stop"),
    path("reviews/<int:review_id>/stopping/resume/", resume, name="resume"),
    path("reviews/<int:review_id>/stopping/verify/", verify, name="verify"),
    path("reviews/<int:review_id>/stopping/take-back/", take_back, name="take-back-verification"),
    path("reviews/<int:review_id>/predictions.csv", export_predictions, name="predictions"),
]
