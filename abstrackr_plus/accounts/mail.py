"""Links that prove an address: sent by mail, or by an administrator where there is no mail server."""

import logging

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.core import signing
from django.core.mail import send_mail
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse

from abstrackr_plus.accounts.models import INVITATION_LIFETIME, User

logger = logging.getLogger(__name__)
_signer = signing.TimestampSigner(salt="confirm-address")


def reset_path(user: User) -> str:
    key = default_token_generator.make_token(user)
    return reverse("account_reset_password_from_key", args=[user_pk_to_url_str(user), key])


def send_confirmation(request: HttpRequest, user: User) -> bool:
    if not settings.SENDS_MAIL:
        return False
    path = reverse("confirm_address", args=[_signer.sign_object([user.pk, user.email])])
    body = render_to_string("accounts/confirm_address.txt", {"link": request.build_absolute_uri(path)})
    try:
        send_mail("Confirm your address for Abstrackr Plus", body, None, [user.email])
    except OSError:
        logger.exception("The mail server did not take a message")
        return False
    return True


def confirms(key: str, user: User) -> bool:
    try:
        return _signer.unsign_object(key, max_age=INVITATION_LIFETIME) == [user.pk, user.email]
    except signing.BadSignature:
        return False
