"""Who may make an account, and what proves that an address is theirs."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.module_loading import import_string

from abstrackr_plus.accounts.models import SiteSettings, User
from abstrackr_plus.refusals import Clash, NotAllowed

SESSION_KEY = "admission"
CLOSED = (
    "Accounts on this site are by invitation. "
    "Ask a review's lead or the site's administrator for an invitation link."
)
TAKEN = "There is already an account with this address. Sign in, or reset its password."


@dataclass(frozen=True)
class Admission:
    """An invitation that a visitor has shown. It is checked again each time that it is relied on."""

    check: str
    key: str
    accept: str = ""
    email: str = ""


def admit(
    request: HttpRequest, next_url: str, *, check: str, key: str, accept: str = "", email: str = ""
) -> HttpResponseRedirect:
    """Let this visitor register for as long as `check(key)` holds.

    `check` and `accept` are dotted paths. `accept(key, user)` uses the invitation up, in the transaction
    that makes the account, and raises a Refusal if someone else got there first.
    """
    request.session[SESSION_KEY] = asdict(Admission(check, key, accept, email))
    return redirect(reverse("account_signup", query={"next": next_url}))


def admission_of(request: HttpRequest) -> Admission | None:
    if SESSION_KEY not in request.session:
        return None
    admission = Admission(**request.session[SESSION_KEY])
    is_open: Callable[[str], bool] = import_string(admission.check)
    return admission if is_open(admission.key) else None


def site_settings() -> SiteSettings:
    return SiteSettings.objects.first() or SiteSettings(pk=1)


def registration_is_open() -> bool:
    return site_settings().registration_open


def set_registration(*, is_open: bool) -> None:
    site = site_settings()
    site.registration_open = is_open
    site.save()


def may_register(request: HttpRequest) -> bool:
    return admission_of(request) is not None or registration_is_open()


def register(request: HttpRequest, *, welcome: bool = False, **fields: Any) -> User:
    """Make an account. `welcome` is for people whom the site admits without an invitation."""
    admission = admission_of(request)
    if not (welcome or admission or registration_is_open()):
        raise NotAllowed(CLOSED)
    with transaction.atomic():
        try:
            user = User.objects.create_user(email_confirmed=False, **fields)
        except IntegrityError as error:
            raise Clash(TAKEN) from error
        if admission and admission.accept:
            import_string(admission.accept)(admission.key, user)
    request.session.pop(SESSION_KEY, None)
    return user


def hand_to_address_owner(user: User) -> None:
    """Someone has proved the address theirs without signing in. Whoever registered it keeps no way in."""
    if not user.email_confirmed:
        user.tokens.all().delete()
        confirm_address(user)


def confirm_address(user: User) -> None:
    user.email_confirmed = True
    user.save(update_fields=["email_confirmed"])
