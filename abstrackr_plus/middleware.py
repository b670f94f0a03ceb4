"""Turns refusals and impossible input into clear answers, once for every page and API call."""

from collections.abc import Callable
from itertools import chain
from typing import Any

from django.contrib import messages
from django.db.models import BigIntegerField
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRefresh

from abstrackr_plus.errors import error_response
from abstrackr_plus.refusals import Refusal

NUL_MESSAGE = "The text contains a NUL character, which cannot be stored. Remove it and try again."


class RefusalMiddleware(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], args: Any, kwargs: dict[str, Any]
    ) -> HttpResponse | None:
        if any(isinstance(value, int) and value > BigIntegerField.MAX_BIGINT for value in kwargs.values()):
            raise Http404
        if _contains_nul(request):
            return error_response(request, NUL_MESSAGE, 400)
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Refusal):
            return None
        origin = request.headers.get("Referer", "")
        if request.method != "POST" or not url_has_allowed_host_and_scheme(origin, {request.get_host()}):
            return error_response(request, str(exception), exception.status)
        messages.error(request, str(exception))
        return HttpResponseClientRefresh() if "HX-Request" in request.headers else redirect(origin)


def _contains_nul(request: HttpRequest) -> bool:
    fields = chain(request.GET.lists(), request.POST.lists())
    return "\0" in request.path or any("\0" in text for name, values in fields for text in (name, *values))
