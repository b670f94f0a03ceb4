"""The busiest pages and calls take a fixed number of queries, however large the review and its team."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.factories import citation_ids, join, make_review, say, work_off

PINNED = {
    "home": 3,
    "overview": 9,
    "screen": 3,
    "history": 5,
    "conflicts": 9,
    "team": 5,
    "terms": 4,
    "progress": 5,
    "next": 15,
    "decide": 28,
}


@pytest.mark.parametrize("size", [1, 5])
def test_query_counts(client, size):
    lead = make_review(size * 2 + 3)
    citations = citation_ids(lead)
    for own, disputed in zip(citations[:size], citations[size:], strict=False):
        say(lead, own, "irrelevant")
        say(join(lead), disputed, "relevant")
        say(join(lead), disputed, "irrelevant")
    work_off()
    client.force_login(lead.user)
    url, counts = f"/reviews/{lead.review_id}/", {}

    def count(name, send, *arguments):
        with CaptureQueriesContext(connection) as queries:
            reply = send(*arguments)
        assert reply.status_code < 300
        counts[name] = len(queries)
        return reply

    count("home", client.get, "/")
    count("overview", client.get, url)
    for name in ("screen", "history", "conflicts", "team", "terms"):
        count(name, client.get, f"{url}{name}/")
    count("progress", client.get, f"/api{url}progress/")
    shown = count("next", client.post, f"/api{url}next/").json()["citation"]["id"]
    count(
        "decide", client.post, f"/api{url}decisions/", {"citation": shown, "label": "irrelevant", "key": "1"}
    )
    assert counts == PINNED
