"""Imports, merges, verdicts and undoing either, in any order, lose no record, field or decision."""

import random
from contextlib import suppress

import pytest

from abstrackr_plus.refusals import Clash
from abstrackr_plus.reviews.actions.import_undoing import undo_import
from abstrackr_plus.reviews.actions.merges import VERDICTS, judge_pair, merge_citations, undo_merge
from abstrackr_plus.reviews.queries.merges import visible_pairs
from tests.factories import make_review, outcome

from .searches import imported, run_imports, shown, study

OUTCOMES = {"1": "included", "0": "excluded", "": "unscreened"}


def act(lead, draw, rows):
    review = lead.review

    def one_of(queryset):
        return draw.sample(list(queryset.order_by("pk")), min(1, queryset.count()))

    action = draw.choice(["import", "import", "merge", "separate", "judge", "undo"])
    if action == "import":
        for number in range(len(rows), len(rows) + 4):
            pages, vote = draw.choice(["394-399", "52-57", ""]), draw.choice(["", "", "1", "0"])
            rows.append(
                study(draw.randrange(1, 4), id=number, pages=pages, keywords=f"k{number}", included=vote)
            )
        assert imported(lead, rows[-4:], with_decisions=True).status == "done"
    elif action == "merge":
        for keep, duplicate in zip(one_of(review.citations), one_of(review.citations), strict=True):
            merge_citations(lead, keep, duplicate)
    elif action == "separate":
        for merge in one_of(review.merges):
            undo_merge(lead, merge)
    elif action == "judge":
        for pair in one_of(visible_pairs(review)):
            judge_pair(lead, pair, draw.choice(VERDICTS))
    else:
        for source in one_of(review.imports):
            undo_import(lead, source)
            run_imports()


def check(lead, rows):
    into = dict(lead.review.merges.values_list("citation", "into"))
    members = 0
    for root in shown(lead):
        cluster = [root, *root.duplicates.all()]
        members += len(cluster)
        own = [rows[int(citation.source_id)] for citation in cluster]
        assert sorted(root.keywords) == sorted(row["keywords"] for row in own)
        votes = {row["included"] for row in own} - {""} or {""}
        assert outcome(root) == ("conflict" if len(votes) == 2 else OUTCOMES[votes.pop()])
        for citation in cluster:
            above = citation.pk
            for _ in cluster:
                above = into.get(above, above)
            assert above == root.pk
    assert members == lead.review.citations.count() == 4 * lead.review.imports.count()
    assert (
        len(into) == lead.review.standings.filter(outcome="duplicate").count() == members - len(shown(lead))
    )


@pytest.mark.parametrize("seed", range(3))
def test_nothing_is_lost(seed):
    lead, draw, rows = make_review(), random.Random(seed), []
    for _ in range(20):
        with suppress(Clash):
            act(lead, draw, rows)
        check(lead, rows)
