from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from abstrackr_plus.prepared import prepared
from abstrackr_plus.reviews.models import Stage, Standing
from tests.factories import citation_ids, make_review


def standings(citations, stage, before):
    found = Standing.objects.filter(citation__in=citations, stage=stage, review__created_at__lt=before)
    return found.select_related("citation").order_by("id")


def test_a_prepared_query_gives_the_rows_of_the_plain_one(db):
    ids, run = citation_ids(make_review(4)), prepared(standings)

    @given(
        st.lists(st.sampled_from([*ids, 0, 2**62]), max_size=5),
        st.sampled_from([*Stage, "'%s"]),
        st.booleans(),
    )
    def same(citations, stage, late):
        arguments = (citations, stage, timezone.now() + timedelta(days=1 if late else -1))
        assert [(row.pk, row.citation.title, row.citation.authors) for row in run(*arguments)] == [
            (row.pk, row.citation.title, []) for row in standings(*arguments)
        ]

    same()


def test_a_query_that_computes_with_an_argument_is_refused(db):
    with pytest.raises(TypeError, match="unchanged"):
        prepared(lambda pk: Standing.objects.filter(pk=pk + 7))(1)
