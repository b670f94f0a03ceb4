"""What every API call shares: parsing, paging and the shape of an error."""

import json
from collections.abc import Iterable, Mapping
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from rest_framework import exceptions, negotiation, pagination, parsers, views
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.json import strict_constant

from abstrackr_plus.middleware import NUL_MESSAGE
from abstrackr_plus.refusals import Refusal


class JSONParser(parsers.JSONParser):
    """Refuses what is valid JSON but cannot be stored: NULs, halves of characters, endless nesting."""

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        body = stream.read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
        if len(body) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise RequestDataTooBig
        try:
            data = json.loads(body, parse_constant=strict_constant)
            canonical = json.dumps(data, ensure_ascii=False, allow_nan=False).encode()
        except (ValueError, RecursionError) as error:
            raise exceptions.ParseError(f"The body is not usable JSON: {error}") from error
        if rb"\u0000" in canonical.replace(rb"\\", b""):
            raise exceptions.ParseError(NUL_MESSAGE)
        return data


class AnyAccept(negotiation.DefaultContentNegotiation):
    """Each call has one format, so `Accept: text/csv` on an export is no reason to refuse."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class Pagination(pagination.LimitOffsetPagination):
    default_limit = 100
    max_limit = 1000


def answer_exception(exception: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(exception, Refusal):
        return Response({"detail": str(exception)}, status=exception.status)
    return views.exception_handler(exception, context)
