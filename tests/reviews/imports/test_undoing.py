import pytest

from abstrackr_plus.extraction.models import Document
from abstrackr_plus.refusals import Clash
from abstrackr_plus.reviews.actions.import_undoing import undo_import
from abstrackr_plus.reviews.actions.imports import start_import
from abstrackr_plus.reviews.actions.leases import serve
from abstrackr_plus.reviews.actions.merges import judge_pair, undo_merge
from abstrackr_plus.reviews.models import Citation, Note
from abstrackr_plus.reviews.queries.merges import different_pairs, open_pairs
from tests.factories import make_review, outcome, say, work_off

from .searches import ABSTRACT, file_of, ids_of, imported, run_imports, shown, studies, study


@pytest.fixture
def lead():
    return make_review()


def undo(lead, source):
    undo_import(lead, source)
    run_imports()


def test_the_citations_leave_at_once_and_their_rows_and_file_later(lead, settings):
    source = imported(lead, [study(1, included="1"), study(2), study(2)], with_decisions=True)
    work_off()
    assert serve(lead)
    undo_import(lead, source)
    assert (shown(lead), serve(lead), lead.review.decisions.count()) == ([], [], 0)
    work_off()
    assert not (Citation.objects.exists() or lead.review.imports.exists())
    assert not any(path.is_file() for path in settings.MEDIA_ROOT.rglob("*"))
    assert imported(lead, studies(2)).imported_count == 1


def test_an_import_that_has_been_screened_or_annotated_stays(lead):
    screened, noted = imported(lead, studies(1)), imported(lead, studies(2))
    say(lead, *ids_of(screened), "irrelevant")
    citation = noted.citations.get()
    Note.objects.create(review=lead.review, member=lead, citation=citation, counts_for=citation, text="Ask.")
    for source, why in ((screened, "have been screened"), (noted, "have notes")):
        with pytest.raises(Clash, match=why):
            undo_import(lead, source)
    run_imports()
    assert len(shown(lead)) == lead.review.imports.listed().count() == 2


def test_an_import_with_extraction_work_stays(lead):
    source = imported(lead, studies(1))
    document = Document.objects.create(review=lead.review, citation=source.citations.get(), length=0)
    document.annotations.create(review=lead.review, member=lead, start=0, end=5, term="cramp")
    with pytest.raises(Clash, match="have annotations"):
        undo_import(lead, source)


def test_undoing_waits_for_imports_that_may_be_merging_with_it(lead):
    source = imported(lead, studies(1))
    start_import(lead, file_of(studies(1)))
    with pytest.raises(Clash, match="Wait"):
        undo_import(lead, source)


def test_an_earlier_citation_gives_back_the_fields_and_decisions_that_it_gained(lead):
    [earlier] = ids_of(imported(lead, studies(1)))
    say(lead, earlier, "relevant")
    source = imported(lead, [study(1, abstract=ABSTRACT, included="0")], with_decisions=True)
    assert (shown(lead)[0].abstract, outcome(earlier)) == (ABSTRACT, "conflict")
    undo(lead, source)
    assert (shown(lead)[0].abstract, outcome(earlier)) == ("", "included")


def test_a_later_copy_takes_the_place_of_a_leaving_citation(lead):
    first = imported(lead, [study(1, doi="10.1000/a"), study(1)])
    [heir] = ids_of(imported(lead, [study(1, included="1")], with_decisions=True))
    [last] = ids_of(imported(lead, [study(1, abstract=ABSTRACT)]))
    undo(lead, first)
    [citation] = shown(lead)
    assert (citation.pk, citation.abstract, citation.doi, outcome(heir)) == (heir, ABSTRACT, "", "included")
    undo_merge(lead, lead.review.merges.get())
    assert [(each.pk, each.abstract) for each in shown(lead)] == [(heir, ""), (last, ABSTRACT)]


def test_doubts_and_verdicts_pass_to_the_copies_that_stay(lead):
    rows = [study(1), study(1, pages="52-57"), study(2), study(2, pages="52-57")]
    first, second = imported(lead, rows), imported(lead, rows)
    judge_pair(lead, open_pairs(lead.review).last(), "different")
    undo(lead, first)
    pairs = [*open_pairs(lead.review), *different_pairs(lead.review)]
    assert [side for pair in pairs for side in (pair.first, pair.second)] == ids_of(second)
