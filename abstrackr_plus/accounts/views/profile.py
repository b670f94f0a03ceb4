"""A person's own account and API tokens."""

from allauth.account.utils import get_next_redirect_url
from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from abstrackr_plus.accounts import mail, registration
from abstrackr_plus.accounts.forms import ProfileForm, TokenForm
from abstrackr_plus.accounts.requests import SignedInRequest
from abstrackr_plus.accounts.tokens import issue_token
from abstrackr_plus.refusals import Refusal, Unavailable


def profile(request: SignedInRequest) -> HttpResponse:
    form = ProfileForm(request.POST or None, instance=request.user)
    if not form.is_valid():
        return render(request, "accounts/profile.html", {"form": form, "sends_mail": settings.SENDS_MAIL})
    form.save()
    messages.success(request, "Your profile is saved.")
    return redirect(get_next_redirect_url(request) or "profile")


@require_POST
@rate_limit(action="manage_email")
def send_confirmation(request: SignedInRequest) -> HttpResponse:
    if not mail.send_confirmation(request, request.user):
        raise Unavailable("The mail could not be sent. The site's administrator can confirm your address.")
    messages.success(request, f"A link is on its way to {request.user.email}.")
    return redirect("profile")


def confirm_address(request: SignedInRequest, key: str) -> HttpResponse:
    # Signed in as that account, or the address's owner could confirm a stranger's by one careless click.
    if not mail.confirms(key, request.user):
        raise Refusal("This link has expired or is for another account. Ask for a new one on your profile.")
    registration.confirm_address(request.user)
    messages.success(request, "Your address is confirmed.")
    return redirect("profile")


@never_cache
def tokens(request: SignedInRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        _, secret = issue_token(request.user, form.cleaned_data["name"])
        form = TokenForm()
    context = {"form": form, "secret": secret, "tokens": request.user.tokens.all()}
    return render(request, "accounts/tokens.html", context)


@require_POST
def revoke_token(request: SignedInRequest, token_id: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=token_id).delete()
    messages.success(request, "The token is revoked.")
    return redirect("tokens")
