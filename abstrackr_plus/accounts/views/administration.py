"""Who may join the site."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from abstrackr_plus.accounts import invitations, registration
from abstrackr_plus.accounts.forms import InvitationForm
from abstrackr_plus.accounts.requests import administrator_only


@administrator_only
@never_cache
def administration(request: HttpRequest) -> HttpResponse:
    form, link = InvitationForm(request.POST or None), None
    if form.is_valid():
        _, path = invitations.invite(email=form.cleaned_data["email"])
        form, link = InvitationForm(), request.build_absolute_uri(path)
    context = {
        "form": form,
        "link": link,
        "invitations": invitations.open_invitations(),
        "registration_open": registration.registration_is_open(),
    }
    return render(request, "accounts/administration.html", context)


@administrator_only
@require_POST
def set_registration(request: HttpRequest) -> HttpResponse:
    registration.set_registration(is_open=request.POST.get("registration") == "open")
    return redirect("administration")


@administrator_only
@require_POST
def revoke_invitation(request: HttpRequest, invitation_id: int) -> HttpResponse:
    get_object_or_404(invitations.open_invitations(), pk=invitation_id).delete()
    messages.success(request, "The invitation is revoked.")
    return redirect("administration")
