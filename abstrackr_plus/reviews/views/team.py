"""The team's page, invitations, and a lead's choice to look."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from abstrackr_plus.accounts.registration import admit
from abstrackr_plus.refusals import Refusal

from ..actions import invitations
from ..actions.team import change_member, remove_member, set_looking
from ..models import Member, Role
from ..permissions import Can, memberships
from ..queries.reviews import team_of
from .base import member_page, page


class InvitationForm(forms.Form):
    email = forms.EmailField(label="Email address", required=False, max_length=254)
    role = forms.ChoiceField(choices=Role, initial=Role.REVIEWER)


class MemberForm(forms.ModelForm):
    class Meta:
        model = Member
        fields = ["role", "expertise", "share", "quota", "due", "settles"]
        widgets = {"due": forms.DateInput({"type": "date"}, format="%Y-%m-%d")}


@member_page(post=Can.LEAD)
def team(request: HttpRequest, member: Member) -> HttpResponse:
    form = InvitationForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        if form.cleaned_data["email"]:
            invitations.add_member(member, **form.cleaned_data, site=request.build_absolute_uri("/"))
        else:
            invitations.invite(member, form.cleaned_data["role"])
        return redirect("team", member.review_id)
    open_ones = member.review.invitations.usable() if member.is_lead else []
    return page(
        request,
        member,
        "reviews/team.html",
        form=form,
        team=team_of(member.review),
        invitations=[(invitation, request.build_absolute_uri(invitation.path)) for invitation in open_ones],
        sends_mail=settings.SENDS_MAIL,
    )


@member_page(Can.LEAD)
def edit_member(request: HttpRequest, lead: Member, member_id: int) -> HttpResponse:
    edited = get_object_or_404(team_of(lead.review), pk=member_id)
    form = MemberForm(request.POST if request.method == "POST" else None, instance=edited)
    if form.is_valid():
        change_member(lead, edited, **form.cleaned_data)
        return redirect("team", lead.review_id)
    return page(request, lead, "reviews/member.html", section="team", form=form, edited=edited)


@member_page(post=Can.VIEW)
@require_POST
def remove(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    leaving = get_object_or_404(team_of(member.review), pk=member_id)
    remove_member(member, leaving)
    messages.success(request, f"{leaving} has left the review. Their decisions stay.")
    return redirect("home") if leaving == member else redirect("team", member.review_id)


@member_page(Can.LEAD)
@require_POST
def revoke(request: HttpRequest, lead: Member, invitation_id: int) -> HttpResponse:
    invitations.revoke_invitation(lead, get_object_or_404(lead.review.invitations.usable(), pk=invitation_id))
    return redirect("team", lead.review_id)


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    if (invitation := invitations.find_invitation(token)) is None:
        raise Refusal(invitations.GONE)
    landing = reverse("review", args=[invitation.review_id])
    if memberships(request.user).filter(review=invitation.review).exists():
        return redirect(landing)
    if request.method != "POST":
        return render(request, "reviews/join.html", {"invitation": invitation})
    if request.user.is_authenticated:
        invitations.accept_invitation(token, request.user)
        return redirect(landing)
    check, accept = (f"{invitations.__name__}.{name}" for name in ("find_invitation", "accept_invitation"))
    return admit(request, landing, check=check, accept=accept, key=token, email=invitation.email)


@member_page(Can.LEAD)
@require_POST
def look(request: HttpRequest, lead: Member) -> HttpResponse:
    set_looking(lead, "looking" in request.POST)
    origin = request.headers.get("Referer", "")
    known = url_has_allowed_host_and_scheme(origin, {request.get_host()})
    return redirect(origin if known else reverse("review", args=[lead.review_id]))


urlpatterns = [
    path("join/<str:token>/", join, name="join"),
    path("reviews/<int:review_id>/look/", look, name="look"),
    path("reviews/<int:review_id>/team/", team, name="team"),
    path("reviews/<int:review_id>/team/<int:member_id>/", edit_member, name="member"),
    path("reviews/<int:review_id>/team/<int:member_id>/remove/", remove, name="remove-member"),
    path("reviews/<int:review_id>/invitations/<int:invitation_id>/revoke/", revoke, name="revoke-invitation"),
]
