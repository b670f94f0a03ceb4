"""What the site answers when a request fails: a page, or JSON below /api/."""

import errno
import sqlite3
import sys

from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

HEADINGS = {403: "You are not allowed to do that", 404: "There is no such page", 500: "Something went wrong"}
POSTGRESQL_DISK_FULL = "53100"


def error_response(request: HttpRequest, message: str, status: int, *, bare: bool = False) -> HttpResponse:
    """A `bare` page leaves out the account menu, and so needs no database."""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    context = {"heading": HEADINGS.get(status, "That could not be done"), "message": message}
    if bare:
        return HttpResponse(render_to_string("error.html", context), status=status)
    return render(request, "error.html", context, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        message = "The site does not know itself by this name. Its operator should set ABSTRACKR_URL to it."
    elif isinstance(exception, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        message = "That is more than one request can carry. Send it in parts, or upload long text as a file."
    else:
        message = "The request could not be understood."
    return error_response(request, message, 400, bare=True)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_response(request, "Your role does not include it.", 403)


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = "The form had expired, so nothing was changed. Go back, reload the page and try again."
    return error_response(request, message, 403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "The address may be mistyped, or it may belong to a review that you are not a member of."
    return error_response(request, message, 404)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if disk_is_full(error):
        status, cause = 507, "The server's disk is full, so this was not saved."
    elif isinstance(error, OperationalError | InterfaceError):
        status, cause = 503, "The database is busy or out of reach."
    else:
        status, cause = 500, "The server ran into a fault."
    advice = "All that you saved before is safe. Try again, and tell the site's administrator if it goes on."
    return error_response(request, f"{cause} {advice}", status, bare=True)


def disk_is_full(error: BaseException | None) -> bool:
    return error is not None and (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(error, "sqlstate", None) == POSTGRESQL_DISK_FULL
        or disk_is_full(error.__cause__ or error.__context__)
    )
