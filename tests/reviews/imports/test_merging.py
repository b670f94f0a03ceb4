import csv
import io

import pytest
from django.core.management import call_command
from django.utils import timezone

from abstrackr_plus.refusals import Clash
from abstrackr_plus.reviews.actions.conflicts import settle
from abstrackr_plus.reviews.actions.decisions import Answer
from abstrackr_plus.reviews.actions.leases import serve
from abstrackr_plus.reviews.actions.merges import judge_pair, merge_citations, undo_merge
from abstrackr_plus.reviews.models import Citation, Review, Standing
from abstrackr_plus.reviews.queries.merges import open_pairs, side_by_side
from tests.factories import api_as, join, make_review, outcome, say

from .searches import ABSTRACT, ids_of, imported, shown, studies, study, table

DOUBTFUL = [study(1), study(1, pages="52-57", abstract=ABSTRACT)]


@pytest.fixture
def lead():
    return make_review()


def merge(lead, keep, duplicate):
    return merge_citations(lead, Citation(pk=keep), Citation(pk=duplicate))


def test_certain_duplicates_merge_with_the_richest_fields_and_every_source(lead):
    imported(lead, [study(1, keywords="cramp"), study(1, doi="10.1000/a")], database="MEDLINE")
    imported(lead, [study(1, abstract=ABSTRACT, keywords="sleep")], database="Embase")
    [kept] = shown(lead)
    assert (kept.abstract, kept.doi, kept.keywords) == (ABSTRACT, "10.1000/a", ["cramp", "sleep"])
    assert sorted(copy.imported_by.database for copy in kept.duplicates.all()) == ["Embase", "MEDLINE"]
    assert {outcome(copy) for copy in kept.duplicates.all()} == {"duplicate"}


def test_reviews_do_not_share_duplicates(lead):
    other = make_review()
    [theirs] = ids_of(imported(other, studies(1)))
    source = imported(lead, studies(1))
    assert source.merged_count == 0
    sent = {"keep": ids_of(source)[0], "duplicate": theirs}
    assert api_as(lead).post(f"/api/reviews/{lead.review_id}/merges/", sent).status_code == 400


def test_an_undone_merge_gives_fields_back_and_no_import_makes_it_again(lead):
    imported(lead, [study(1), study(1, abstract=ABSTRACT)])
    api, url = api_as(lead), f"/api/reviews/{lead.review_id}/merges/"
    [made] = api.get(url).json()["results"]
    assert made["reason"] == "Same title, authors, year, journal, volume and pages."
    assert api.delete(f"{url}{made['id']}/").status_code == 204
    assert api.delete(f"{url}{made['id']}/").status_code == 404
    assert [(each.abstract, outcome(each)) for each in shown(lead)] == [
        ("", "unscreened"),
        (ABSTRACT, "unscreened"),
    ]
    imported(lead, studies(1))
    assert len(shown(lead)) == 2
    assert not open_pairs(lead.review).exists()


def test_undoing_a_wrong_merge_frees_the_copies_that_came_after_it(lead):
    first, second = ids_of(imported(lead, studies(1, 2)))
    wrong = merge(lead, first, second)
    imported(lead, [study(2, abstract=ABSTRACT)])
    undo_merge(lead, wrong)
    assert [(each.title, each.abstract) for each in shown(lead)] == [
        (study(1)["title"], ""),
        (study(2)["title"], ABSTRACT),
    ]


def test_a_doubtful_pair_is_merged_or_kept_apart_and_either_is_taken_back(lead):
    assert imported(lead, DOUBTFUL).doubtful_count == 1
    api, url = api_as(lead), f"/api/reviews/{lead.review_id}/duplicates/"
    [pair] = api.get(url).json()["results"]
    assert pair["reason"].endswith("but the pages differ.")

    def after(verdict):
        assert api.post(f"{url}{pair['id']}/", {"verdict": verdict}).status_code == 204
        return len(shown(lead)), api.get(url).data["count"], api.get(url, {"different": True}).data["count"]

    assert after("same") == after("same") == (1, 0, 0)
    assert api.post(f"{url}{pair['id']}/", {"verdict": "different"}).status_code == 409
    assert [after("open"), after("different"), after("open")] == [(2, 1, 0), (2, 0, 1), (2, 1, 0)]


def test_importing_a_search_again_adds_no_citation_and_no_question(lead):
    rows = [*DOUBTFUL, {"id": "7", "title": "Editorial"}]
    imported(lead, rows)
    again = imported(lead, rows)
    assert (again.imported_count, again.doubtful_count, open_pairs(lead.review).count()) == (0, 0, 1)


def test_a_new_record_that_joins_two_earlier_citations_asks_a_person(lead):
    titles = [{"title": study(1)["title"], "pmid": "5"}, {"title": study(1)["title"], "doi": "10.1000/a"}]
    imported(lead, titles)
    lead.review.pairs.all().delete()
    imported(lead, [study(1, pmid="5", doi="10.1000/a")])
    [pair] = open_pairs(lead.review)
    assert {pair.first, pair.second} == {citation.pk for citation in shown(lead)}
    judge_pair(lead, pair, "same")
    assert len(shown(lead)) == 1


@pytest.mark.parametrize(
    ("labels", "merged"),
    [
        (("relevant", "irrelevant"), "conflict"),
        (("irrelevant", "borderline"), "pending"),
        (("irrelevant", "irrelevant"), "excluded"),
        ((None, "relevant"), "included"),
    ],
)
@pytest.mark.parametrize("same_reader", [False, True])
def test_merging_loses_no_decision_and_undoing_restores_the_outcomes(lead, labels, merged, same_reader):
    ids = ids_of(imported(lead, studies(1, 2)))
    for reader, citation, label in zip((lead, lead if same_reader else join(lead)), ids, labels, strict=True):
        if label:
            say(reader, citation, label)
    before = [outcome(citation) for citation in ids]
    made = merge(lead, *ids)
    assert [outcome(citation) for citation in ids] == [merged, "duplicate"]
    undo_merge(lead, made)
    assert [outcome(citation) for citation in ids] == before


def test_a_settlement_does_not_take_the_decision_of_a_freed_citation(lead):
    ids = ids_of(imported(lead, studies(1, 2)))
    say(join(lead), ids[0], "irrelevant")
    say(join(lead), ids[1], "relevant")
    made = merge(lead, *ids)
    settle(lead, Answer(ids[0], "irrelevant"), rationale="Not adults.")
    undo_merge(lead, made)
    assert [outcome(citation) for citation in ids] == ["excluded", "included"]


def test_a_decision_on_a_citation_merged_meanwhile_is_kept(lead):
    ids = ids_of(imported(lead, studies(1, 2)))
    reviewer = join(lead)
    held = serve(reviewer)[0].standing.citation_id
    [kept] = set(ids) - {held}
    merge(lead, kept, held)
    say(reviewer, held, "relevant")
    assert outcome(kept) == "included"


def test_freeing_an_unread_citation_takes_back_the_stop(lead):
    kept, freed = ids_of(imported(lead, studies(1, 1)))
    say(lead, kept, "irrelevant")
    Review.objects.update(stopped_at=timezone.now())
    undo_merge(lead, lead.review.merges.get())
    assert lead.review.stopped_at is None
    assert [lease.standing.citation_id for lease in serve(lead)] == [freed]


def test_a_full_text_decision_outweighs_a_copy_that_was_not_retrieved():
    lead = make_review(full_text_policy="single")
    ids = ids_of(imported(lead, studies(1, 2)))
    for citation in ids:
        say(lead, citation, "relevant")
    Standing.objects.filter(citation=ids[0], stage="full_text").update(set_aside="not_retrieved")
    say(lead, ids[1], "relevant", stage="full_text")
    merge(lead, *ids)
    assert outcome(ids[0], "full_text") == "included"


def test_merges_of_merges_are_undone_in_any_order(lead):
    a, b, c = ids_of(imported(lead, studies(1, 2, 3)))
    inner, outer = merge(lead, b, c), merge(lead, a, c)
    with pytest.raises(Clash):
        merge(lead, b, a)
    assert [citation.pk for citation in shown(lead)] == [a]
    undo_merge(lead, inner)
    assert [citation.pk for citation in shown(lead)] == [a, c]
    undo_merge(lead, outer)
    assert [citation.title for citation in shown(lead)] == [row["title"] for row in studies(1, 2, 3)]


def test_the_comparison_marks_only_the_words_that_differ():
    [title] = side_by_side(Citation(title="Cramps in adults."), Citation(title="CRAMPS in children"))
    assert [[piece.text for piece in side if piece.differs] for side in title.sides] == [
        ["adults."],
        ["children"],
    ]


def test_the_command_prints_what_an_import_merges(tmp_path):
    path = tmp_path / "search.csv"
    path.write_text(table([study(1, id="a"), study(2, id="b"), study(1, id="c")]))

    def clusters(*paths):
        output = io.TextIOWrapper(io.BytesIO())
        call_command("dedupe", *map(str, paths), stdout=output)
        output.seek(0)
        return [tuple(row.values()) for row in csv.DictReader(output)]

    assert clusters(path) == [("a", "1"), ("b", "2"), ("c", "1")]
    other = tmp_path / "other.csv"
    other.write_text(table([study(2, id="a")]))
    assert clusters(path, other)[-1] == ("a", "2", str(other))
