import logging
import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

logger = logging.getLogger("abstrackr_plus.requests")
SLOW_SECONDS = 2


def log_requests(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Logs slow requests, and at the DEBUG level all of them."""

    def timed(request: HttpRequest) -> HttpResponse:
        start = time.monotonic()
        response = respond(request)
        seconds = time.monotonic() - start
        if match := request.resolver_match:
            # The route and its numbers, because an address can hold an invitation's or a reset link's secret.
            ids = {name: value for name, value in match.kwargs.items() if isinstance(value, int)}
            level = logging.WARNING if seconds > SLOW_SECONDS else logging.DEBUG
            line = (request.method, match.route, ids or "", response.status_code, seconds)
            logger.log(level, "%s /%s %s answered %s in %.3f s", *line)
        return response

    return timed
