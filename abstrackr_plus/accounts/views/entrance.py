"""Signing in, registering and getting back in."""

from typing import Any

from allauth.account import views as allauth_views
from allauth.account.utils import get_next_redirect_url, perform_login
from allauth.decorators import rate_limit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from abstrackr_plus.accounts import invitations, mail, registration
from abstrackr_plus.accounts.forms import RegistrationForm, SignInForm
from abstrackr_plus.refusals import NotAllowed, Refusal


class SignIn(allauth_views.LoginView):
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            may_register=registration.may_register(self.request),
            has_administrator=invitations.has_administrator(),
            single_sign_on=settings.OIDC_NAME,
            **kwargs,
        )


@login_not_required
@rate_limit(action="signup")
def register(request: HttpRequest) -> HttpResponse:
    next_url = get_next_redirect_url(request) or "/"
    if request.user.is_authenticated:
        return redirect(next_url)
    if not registration.may_register(request):
        raise NotAllowed(registration.CLOSED)
    admission = registration.admission_of(request)
    form = RegistrationForm(request.POST or None, initial={"email": admission and admission.email})
    if not form.is_valid():
        context = {"form": form, "single_sign_on": settings.OIDC_NAME}
        return render(request, "accounts/register.html", context)
    user = registration.register(request, **form.cleaned_data)
    if not user.email_confirmed:
        mail.send_confirmation(request, user)
    return perform_login(request, user, redirect_url=next_url)


@login_not_required
def follow_invitation(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = invitations.find(secret)
    if invitation is None:
        raise Refusal(invitations.GONE)
    if not request.user.is_authenticated:
        if invitation.makes_administrator:
            messages.info(request, "Welcome. This first account will be the site's administrator.")
        check, accept = f"{invitations.__name__}.find", f"{invitations.__name__}.accept"
        return registration.admit(
            request, "/", check=check, accept=accept, key=secret, email=invitation.email
        )
    if not invitation.makes_administrator:
        raise Refusal("You already have an account. To make another with this link, sign out first.")
    if request.method != "POST":
        return render(request, "accounts/become_administrator.html")
    invitations.accept(secret, request.user)
    return redirect("administration")


@login_not_required
def reset_password(request: HttpRequest) -> HttpResponse:
    if settings.SENDS_MAIL:
        return allauth_views.password_reset(request)
    return render(request, "accounts/ask_for_reset_link.html")


class ChoosePassword(allauth_views.PasswordResetFromKeyView):
    def form_valid(self, form: Any) -> HttpResponse:
        registration.hand_to_address_owner(self.reset_user)
        return super().form_valid(form)
