from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from rest_framework import authentication, exceptions

from abstrackr_plus.accounts.models import Token, User, digest_of
from abstrackr_plus.prepared import first, prepared


@prepared
def _tokens_with(digest: str) -> QuerySet[Token]:
    return Token.objects.select_related("user").filter(digest=digest)


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, Any]:
        token = first(_tokens_with(digest_of(key)))
        if token is None or not token.user.is_active:
            raise exceptions.AuthenticationFailed("This token is unknown or has been revoked.")
        # By the day, so that reading through the API does not write on every call.
        today = timezone.localdate()
        if token.last_used_on != today:
            Token.objects.filter(pk=token.pk).update(last_used_on=today)
        return token.user, token
