"""The list of reviews, and creating one and changing its settings."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from abstrackr_plus.accounts.requests import SignedInRequest
from abstrackr_plus.learning.records import POLICY_RECORD_SOURCE, POLICY_RECORDS

from ..actions.reviews import change_review
from ..actions.starting import start_review, start_sample_review
from ..models import Member, Policy, Review, Stage
from ..permissions import Can, memberships
from ..queries.conflicts import to_settle
from ..queries.progress import progress
from .base import member_page, page, shown_on

POLICIES = {
    Policy.SINGLE: "One person reads each citation. It is the quickest, and nobody catches their slips.",
    Policy.TARGETED: "A second person reads every inclusion, and the exclusions that the model doubts.",
    Policy.DUAL: "Two people read every citation, each blind to the other. It is the traditional standard.",
}


class ReviewForm(forms.ModelForm):
    class Meta:
        model = Review
        fields = ["title", "question", "inclusion", "exclusion", "policy", "strategy"]
        help_texts = {
            "inclusion": "Reviewers see the criteria beside each citation, and the ranking starts from them.",
            "strategy": "“Most likely relevant” finds the relevant citations soonest.",
        }
        widgets = {
            "question": forms.Textarea({"rows": 2}),
            "inclusion": forms.Textarea({"rows": 4}),
            "exclusion": forms.Textarea({"rows": 4}),
        }

    def policies(self) -> list[dict[str, Any]]:
        return [
            {"policy": policy, "explained": explained, "record": POLICY_RECORDS[policy]}
            for policy, explained in POLICIES.items()
        ]

    record_source = POLICY_RECORD_SOURCE


class NewReviewForm(ReviewForm):
    known_relevant = forms.CharField(
        label="Their PubMed IDs", required=False, widget=forms.Textarea({"rows": 2})
    )
    known_file = forms.FileField(label="Or a file of them", required=False)


class SettingsForm(ReviewForm):
    class Meta(ReviewForm.Meta):
        fields = [*ReviewForm.Meta.fields, "full_text_policy", "forbid_novice_pairs"]


def home(request: HttpRequest) -> HttpResponse:
    standing = Q(decisions__superseded_by=None, decisions__label__gt="")
    own = memberships(request.user).annotate(decided=Count("decisions", filter=standing))
    return render(request, "reviews/home.html", {"memberships": own.order_by("-review_id")})


def new_review(request: SignedInRequest) -> HttpResponse:
    form = NewReviewForm(request.POST, request.FILES) if request.method == "POST" else NewReviewForm()
    if form.is_valid():
        with shown_on(form, "known_relevant"):
            return redirect("review", start_review(request.user, **form.cleaned_data).review_id)
    return render(request, "reviews/new.html", {"form": form})


@require_POST
def sample_review(request: SignedInRequest) -> HttpResponse:
    return redirect("screen", start_sample_review(request.user).review_id)


@member_page()
def overview(request: HttpRequest, member: Member) -> HttpResponse:
    review = member.review
    return page(
        request,
        member,
        "reviews/overview.html",
        progress=progress(member, Stage.ABSTRACT),
        team_size=review.members.present().count(),
        term_count=review.terms.count(),
        pilot_count=review.pilots.count(),
        to_settle=to_settle(member, Stage.ABSTRACT).count(),
    )


@member_page(Can.LEAD)
def settings(request: HttpRequest, member: Member) -> HttpResponse:
    # On a copy: a form writes into its instance, and the action must see what has changed.
    copy = Review.objects.get(pk=member.review_id)
    form = SettingsForm(request.POST if request.method == "POST" else None, instance=copy)
    if form.is_valid():
        change_review(member, **{name: form.cleaned_data[name] for name in form.changed_data})
        messages.success(request, "The settings are saved.")
        return redirect("settings", member.review_id)
    return page(request, member, "reviews/settings.html", form=form)


@member_page()
def criteria(request: HttpRequest, member: Member) -> HttpResponse:
    return page(
        request, member, "reviews/criteria_versions.html", versions=member.review.criteria_versions.all()
    )


urlpatterns = [
    path("", home, name="home"),
    path("reviews/new/", new_review, name="new-review"),
    path("reviews/sample/", sample_review, name="sample-review"),
    path("reviews/<int:review_id>/", overview, name="review"),
    path("reviews/<int:review_id>/settings/", settings, name="settings"),
    path("reviews/<int:review_id>/criteria/", criteria, name="criteria"),
]
