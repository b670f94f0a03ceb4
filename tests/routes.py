"""Every route of the site."""

import re
from collections import defaultdict

from django.urls import URLResolver, get_resolver

PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield "/" + PARAMETER.sub(r"{\1}", prefix + str(pattern.pattern))


def review_routes():
    return [route for route in routes() if "{review_id}" in route]


def path_of(route, **values):
    """Fills the parameters that are not given with an id that no row has."""
    return route.format_map(defaultdict(lambda: 999_999, {"extension": "csv", **values}))
