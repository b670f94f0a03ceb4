import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from abstrackr_plus.reviews.actions.imports import start_import
from abstrackr_plus.reviews.actions.merges import judge_pair
from abstrackr_plus.reviews.queries.merges import open_pairs
from tests.factories import join, make_review, say

from .searches import file_of, ids_of, imported, run_imports, shown, studies, study

FOREIGN = "Kopf,Blatt\nCramps,Sleep\nQuinine,Muscle\n"


@pytest.fixture
def lead(client):
    lead = make_review(policy="dual")
    client.force_login(lead.user)
    return lead


def at(lead, path):
    return f"/reviews/{lead.review_id}/{path}"


def test_a_refused_upload_keeps_what_was_typed(lead, client):
    page = client.post(
        at(lead, "imports/"), {"kind": "database", "pmids": "cramp", "search_string": "night*"}
    )
    assert "is not a PubMed ID" in page.text and "night*" in page.text


def test_pages_poll_only_while_an_import_is_under_way(lead, client):
    urls = [at(lead, "imports/"), at(lead, f"imports/{start_import(lead, file_of(studies(1))).pk}/")]
    assert all("hx-get" in client.get(url).text for url in urls)
    run_imports()
    assert not any("hx-get" in client.get(url).text for url in urls)


def test_a_polling_report_moves_on_to_the_columns(lead, client):
    url = at(lead, f"imports/{imported(lead, FOREIGN).pk}/")
    assert client.get(url, headers={"HX-Request": "true"})["HX-Redirect"] == f"{url}columns/"


def test_a_mapping_without_a_title_is_asked_for_again_with_the_choices_kept(lead, client):
    source = imported(lead, FOREIGN)
    page = client.post(at(lead, f"imports/{source.pk}/columns/"), {"journal": "Blatt"})
    assert "Say which column holds the title" in page.text and '"Blatt" selected' in page.text


def test_the_comparison_shows_a_blind_reviewer_no_outcome(lead, client):
    first, _ = ids_of(imported(lead, [study(1), study(1, pages="52-57")]))
    reader, blind = join(lead), join(lead)
    client.force_login(blind.user)
    before = client.get(at(lead, "duplicates/")).context["sides"]
    say(reader, first, "relevant")
    say(join(lead), first, "relevant")
    assert client.get(at(lead, "duplicates/")).context["sides"] == before
    client.force_login(reader.user)
    assert "Included" in client.get(at(lead, "duplicates/")).text


def test_a_merge_by_hand_shows_both_citations_first(lead, client):
    keep, duplicate = ids_of(imported(lead, studies(1, 2)))
    url = at(lead, "merges/new/")
    assert "is required" not in client.get(url, {"keep": keep}).text
    sent = {"keep": keep, "duplicate": "https://example.org" + at(lead, f"citations/{duplicate}/")}
    assert "Merge these" in client.get(url, sent).text
    assert len(shown(lead)) == 2
    assert "no citation 999999" in client.get(url, sent | {"duplicate": 999_999}).text
    client.post(url, sent)
    assert len(shown(lead)) == 1


def test_no_page_makes_more_queries_for_more_rows(lead, client):
    def add(number):
        rows = [study(number), study(number), study(number, pages="52-57"), study(number, pages="9-11")]
        source = imported(lead, [*rows, {"year": "2001"}])
        judge_pair(lead, open_pairs(lead.review).last(), "different")
        return source

    def queries(path):
        with CaptureQueriesContext(connection) as captured:
            assert client.get(path).status_code == 200
        return len(captured)

    pages = ("imports/", f"imports/{add(1).pk}/", "duplicates/", "merges/")
    paths = [at(lead, "duplicates/apart/"), *(f"{api}{at(lead, p)}" for p in pages for api in ("", "/api"))]
    few = [queries(path) for path in paths]
    add(2), add(3)
    assert [queries(path) for path in paths] == few
    assert max(few) <= 14
