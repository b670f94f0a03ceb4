"""How django-allauth fits this site."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse

from abstrackr_plus.accounts import registration
from abstrackr_plus.accounts.models import User
from abstrackr_plus.refusals import NotAllowed, Unavailable

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):
    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kwargs: Any
    ) -> None:
        if not message_template.endswith(("logged_in.txt", "logged_out.txt")):
            super().add_message(request, level, message_template, *args, **kwargs)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.exception("The mail server did not take a message")
            raise Unavailable(
                "The mail could not be sent. Ask the site's administrator for a link."
            ) from error

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        logger.info("A sign-in from %s failed", self.get_client_ip(request))


class SingleSignOnAdapter(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        """Ties a first sign-in to the account of its address, making that account if need be."""
        if sociallogin.is_existing:
            return
        email = next((address.email for address in sociallogin.email_addresses if address.verified), None)
        if email is None:
            raise NotAllowed(f"{settings.OIDC_NAME} did not vouch for your email address.")
        with transaction.atomic():
            user = User.objects.filter(email=User.objects.normalize_email(email)).first()
            user = user or self._register(request, sociallogin, email)
            if not user.email_confirmed:
                user.set_unusable_password()
            registration.hand_to_address_owner(user)
            sociallogin.connect(request, user)

    def _register(self, request: HttpRequest, sociallogin: SocialLogin, email: str) -> User:
        claims = sociallogin.provider.extract_common_fields(sociallogin.account.extra_data)
        name = (claims["name"] or "")[:150]
        user = registration.register(request, welcome=settings.OIDC_ADMITS_ALL, email=email, name=name)
        messages.info(request, "Welcome. Please say how many systematic reviews you have done.")
        sociallogin.state["next"] = reverse("profile", query={"next": sociallogin.state.get("next") or "/"})
        return user
