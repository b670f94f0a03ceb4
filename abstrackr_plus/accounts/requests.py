"""Who is asking."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.http import HttpRequest, HttpResponse
from rest_framework.request import Request

from abstrackr_plus.accounts.models import User
from abstrackr_plus.refusals import NotAllowed


class SignedInRequest(HttpRequest):
    """What a view receives once LoginRequiredMiddleware has let the request through."""

    user: User


def signed_in_user(request: Request) -> User:
    """The caller of an API view. Its permission classes have turned away anyone anonymous."""
    return cast(User, request.user)


def administrator_only(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def guarded(request: SignedInRequest, **kwargs: Any) -> HttpResponse:
        if not request.user.is_superuser:
            raise NotAllowed("Only the site's administrators can do this.")
        return view(request, **kwargs)

    return guarded
