"""The addresses of OpenID Connect sign-in, included only when a provider is set."""

import logging

from allauth.socialaccount.providers.openid_connect import views
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.generic import RedirectView
from requests import RequestException

from abstrackr_plus.refusals import Refusal, Unavailable

logger = logging.getLogger(__name__)


@login_not_required
def begin(request: HttpRequest, provider_id: str) -> HttpResponse:
    if request.GET.get("process", "login") != "login" or request.method != "GET":
        raise Refusal("This address is only for signing in.")
    try:
        return views.login(request, provider_id)
    except RequestException as error:
        logger.exception("The sign-in provider did not answer")
        raise Unavailable(f"{settings.OIDC_NAME} is not answering. Try again in a moment.") from error


urlpatterns = [
    path("<slug:provider_id>/login/", begin, name="openid_connect_login"),
    path("<slug:provider_id>/login/callback/", views.callback, name="openid_connect_callback"),
    path("cancelled/", RedirectView.as_view(url="/"), name="socialaccount_login_cancelled"),
]
