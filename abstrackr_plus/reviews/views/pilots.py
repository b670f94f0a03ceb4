"""Pilot rounds."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from ..actions.pilots import LARGEST_PILOT, end_pilot, start_pilot
from ..models import Member
from ..permissions import Can
from ..queries.pilots import rounds
from .base import member_page, page


class PilotForm(forms.Form):
    size = forms.IntegerField(
        label="Citations in the round", min_value=1, max_value=LARGEST_PILOT, initial=50
    )


@member_page(post=Can.LEAD)
def pilots(request: HttpRequest, member: Member) -> HttpResponse:
    form = PilotForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        start_pilot(member, **form.cleaned_data)
        return redirect("pilots", member.review_id)
    return page(request, member, "reviews/pilots.html", section="team", form=form, rounds=rounds(member))


@member_page(Can.LEAD)
@require_POST
def end(request: HttpRequest, lead: Member) -> HttpResponse:
    end_pilot(lead)
    return redirect("pilots", lead.review_id)


urlpatterns = [
    path("reviews/<int:review_id>/pilots/", pilots, name="pilots"),
    path("reviews/<int:review_id>/pilots/end/", end, name="end-pilot"),
]
