import pytest

from abstrackr_plus.reviews.actions import import_reading, pubmed_fill
from abstrackr_plus.reviews.actions.import_undoing import undo_import
from abstrackr_plus.reviews.actions.imports import import_known_relevant, retry_import
from abstrackr_plus.reviews.actions.merges import undo_merge
from tests.factories import api_as, make_review, outcome, work_off

from .searches import ABSTRACT, imported, run_imports, shown, study

DOWN = ["502"] * 6


@pytest.fixture
def lead():
    return make_review()


def fill(lead, source):
    url = f"/api/reviews/{lead.review_id}/imports/{source.pk}/"
    assert api_as(lead).post(f"{url}fill/").status_code == 202
    work_off()
    return api_as(lead).get(url).json()["fill"]


def test_pasted_ids_are_fetched_and_each_missing_one_is_reported(lead, pubmed_server):
    pubmed_server.add(11)
    pubmed_server.add(12, book=True)
    pubmed_server.faults.extend(["429", "cut"])
    api_as(lead).post(f"/api/reviews/{lead.review_id}/imports/", {"pmids": "PMID: 11, 99;\n12 11"})
    run_imports()
    source = lead.review.imports.get()
    assert [citation.title for citation in shown(lead)] == ["Invented study 11", "Invented study 12"]
    assert (source.seen, source.merged_count) == (4, 1)
    assert [skipped.reason for skipped in source.skipped.all()] == ["PubMed has no record with the ID 99."]


def test_an_id_list_goes_on_where_pubmed_failed(lead, pubmed_server, monkeypatch):
    monkeypatch.setattr(import_reading, "BATCH_FETCHES", 2)
    for pmid in range(11, 15):
        pubmed_server.add(pmid)
    pubmed_server.faults.extend([None, *DOWN])
    source = imported(lead, "11\n12\n13\n14\n")
    assert source.status == "failed" and "goes on from there" in source.error
    assert shown(lead) == []
    pubmed_server.requests.clear()
    retry_import(lead, source)
    run_imports()
    assert [request["id"] for request in pubmed_server.requests] == ["13,14"]
    assert [citation.pmid for citation in shown(lead)] == ["11", "12", "13", "14"]


def test_a_list_of_only_unknown_ids_fails_and_names_them(lead, pubmed_server):
    source = imported(lead, "98\n99\n")
    assert (source.status, source.skipped.count()) == ("failed", 2)


def test_known_relevant_ids_are_included(lead, pubmed_server):
    pubmed_server.add(11)
    import_known_relevant(lead, pmids="11")
    run_imports()
    assert [outcome(citation) for citation in shown(lead)] == ["included"]


def test_an_export_with_an_untitled_record_needs_no_pubmed_and_can_be_filled(lead, pubmed_server):
    pubmed_server.add(13)
    source = imported(lead, [study(1), study(2), {"pmid": "13"}])
    assert (source.imported_count, pubmed_server.requests) == (3, [])
    fill(lead, source)
    assert shown(lead)[2].title == "Invented study 13"


def test_filling_adds_what_is_missing_and_nothing_from_another_paper(lead, pubmed_server):
    for number in (1, 2):
        pubmed_server.add(number, study(number)["title"], "From PubMed.", mesh=["Muscle Cramp"])
    pubmed_server.add(3, "Quinine in pregnancy")
    rows = [study(1, pmid="1"), study(2, pmid="2", abstract="Own.", keywords="sleep"), study(3, pmid="3")]
    report = fill(lead, imported(lead, [*rows, study(4, pmid="4"), study(5)]))
    assert [(citation.abstract, citation.keywords) for citation in shown(lead)[:3]] == [
        ("From PubMed.", ["Muscle Cramp"]),
        ("Own.", ["sleep", "Muscle Cramp"]),
        ("", []),
    ]
    counts = [report[name] for name in ("looked_up", "not_found", "abstracts_filled", "keywords_filled")]
    assert counts == [4, 2, 1, 2]


def test_a_failed_fill_goes_on(lead, pubmed_server, monkeypatch):
    monkeypatch.setattr(pubmed_fill, "BATCH_FETCHES", 1)
    for number in (1, 2):
        pubmed_server.add(number, study(number)["title"])
    source = imported(lead, [study(1, pmid="1"), study(2, pmid="2")])
    pubmed_server.faults.extend([None, *DOWN])
    assert "could not be reached" in fill(lead, source)["error"]
    report = fill(lead, source)
    assert (report["status"], report["looked_up"], report["abstracts_filled"]) == ("done", 2, 2)


def test_a_filled_duplicate_lends_its_abstract_until_it_leaves(lead, pubmed_server):
    pubmed_server.add(1, study(1)["title"], ABSTRACT)
    imported(lead, [study(1)])
    source = imported(lead, [study(1, pmid="1")])
    fill(lead, source)
    assert [citation.abstract for citation in shown(lead)] == [ABSTRACT]
    undo_merge(lead, lead.review.merges.get())
    assert [citation.abstract for citation in shown(lead)] == ["", ABSTRACT]
    undo_import(lead, source)
    run_imports()
    assert lead.review.imports.count() == 1
