import pytest

from abstrackr_plus.importers import reading
from abstrackr_plus.reviews import background
from abstrackr_plus.reviews.actions import import_duplicates, import_reading, import_run, imports
from abstrackr_plus.reviews.actions.imports import import_known_relevant, start_import
from abstrackr_plus.reviews.models import Citation, Import, Standing
from tests.factories import api_as, join, make_review, outcome, work_off

from .searches import ABSTRACT, file_of, ids_of, imported, run_imports, shown, studies, study

REPORT = ("status", "seen", "imported", "merged", "skipped", "without_abstract")


@pytest.fixture
def lead():
    return make_review()


def upload(lead, *files, **fields):
    url = f"/api/reviews/{lead.review_id}/imports/"
    return api_as(lead).post(url, {"file": list(files), **fields}, format="multipart")


def url_of(source, rest=""):
    return f"/api/reviews/{source.review_id}/imports/{source.pk}/{rest}"


def test_the_report_accounts_for_every_record_and_keeps_the_search(lead):
    rows = [study(1, abstract=ABSTRACT), study(2), {"year": "2001"}, study(1)]
    search = {"database": "Embase", "search_date": "2024-03-01", "search_string": "cramp*\nAND night"}
    started = upload(lead, file_of(rows), **search)
    assert (started.status_code, started.data["status"]) == (201, "queued")
    work_off()
    source, api = Import.objects.get(), api_as(lead)
    report = api.get(url_of(source)).json()
    assert [report[name] for name in REPORT] == ["done", 4, 2, 1, 1, 1]
    assert {name: report[name] for name in search} == search
    [skipped] = api.get(url_of(source, "skipped/")).json()["results"]
    assert skipped == {"line": 4, "reason": "It has no title, abstract, DOI or PubMed ID."}
    review = api.get(f"/api/reviews/{lead.review_id}/").json()
    assert review["ranking"]["decisions"] == 0
    original = api.get(url_of(source, "file/"))
    assert b"".join(original.streaming_content) == file_of(rows).read()


def test_correcting_the_search_leaves_the_other_details(lead):
    source = imported(lead, studies(1), database="Embase", search_string="cramp*")
    report = api_as(lead).patch(url_of(source), {"search_date": "2024-03-01"}).json()
    assert [report[name] for name in ("database", "search_date")] == ["Embase", "2024-03-01"]


def test_several_files_take_turns_so_that_each_sees_the_ones_before(lead):
    first, broken, last = upload(
        lead, file_of(studies(1, 2)), file_of("%PDF-1.7 \x01\x02"), file_of(studies(2, 3))
    ).data["ids"]
    background.run(Import, last)
    assert shown(lead) == []
    run_imports()
    ended = {source.pk: (source.status, source.merged_count) for source in Import.objects.all()}
    assert ended == {first: ("done", 0), broken: ("failed", 0), last: ("done", 1)}
    assert len(shown(lead)) == 3


@pytest.mark.parametrize(
    "content",
    [
        "Dear colleague, here is the search.",
        b"\x89PNG\r\n\x1a\n\0\0\0",
        "title,abstract\n",
        "title,year\n,2001",
    ],
)
def test_a_bad_file_fails_with_a_reason_and_changes_nothing(lead, content):
    imported(lead, studies(1))
    lead.review.refresh_from_db()
    before = lead.review.corpus_key
    source = imported(lead, content)
    lead.review.refresh_from_db()
    assert source.status == "failed" and source.error not in ("", background.CRASHED)
    assert (Citation.objects.count(), lead.review.corpus_key) == (1, before)


def test_a_file_refused_midway_leaves_no_rows(lead, monkeypatch):
    monkeypatch.setattr(import_reading, "BATCH_FETCHES", 2)
    monkeypatch.setattr(import_reading, "BATCH_RECORDS", 2)
    monkeypatch.setattr(reading, "MAX_RECORDS", 5)
    source = imported(lead, studies(*range(6)))
    assert "more than 5 records" in source.error
    assert not Citation.objects.exists()


def test_one_refused_upload_starts_none_of_the_files(lead, monkeypatch):
    monkeypatch.setattr(imports, "MAX_FILE_BYTES", 1000)
    assert "is empty" in upload(lead, file_of(studies(1)), file_of("")).data["detail"]
    assert "is larger than" in upload(lead, file_of(studies(1)), file_of("x" * 1001)).data["detail"]
    assert "“cramp” is not a PubMed ID" in upload(lead, file_of(studies(1)), pmids="12 cramp").data["detail"]
    assert "Choose a file" in upload(lead).data["detail"]
    assert not Import.objects.exists()


def test_only_a_lead_imports_or_reads_the_original_with_its_decisions(lead):
    source, reviewer = imported(lead, studies(1)), join(lead)
    assert upload(reviewer, file_of(studies(2))).status_code == 403
    assert [api_as(reviewer).get(url_of(source, rest)).status_code for rest in ("file/", "columns/")] == [
        403
    ] * 2


def test_unknown_columns_wait_for_a_mapping(lead):
    source = imported(lead, "Überschrift;Text;Urteil\nNight\0 cramps;About cramps;yes\nQuinine;About it;no\n")
    api, columns = api_as(lead), url_of(source, "columns/")
    assert api.get(url_of(source)).data["needs_mapping"] and not Citation.objects.exists()
    preview = api.get(columns).json()
    assert (preview["columns"], preview["rows"][1]) == (
        ["Überschrift", "Text", "Urteil"],
        ["Quinine", "About it", "no"],
    )
    for wrong in ({"journal": "Text"}, {"title": "Titel"}, {"title": "Text", "colour": "Urteil"}):
        assert api.post(columns, {"mapping": wrong}).status_code == 400
    mapping = {"title": "Überschrift", "abstract": "Text"}
    api.post(columns, {"mapping": mapping, "decision_columns": ["Text"]})
    run_imports()
    assert "is not a decision" in api.get(url_of(source)).data["error"]
    api.post(columns, {"mapping": mapping, "decision_columns": ["Urteil"]})
    run_imports()
    assert [(each.title, outcome(each)) for each in shown(lead)] == [
        ("Night cramps", "included"),
        ("Quinine", "excluded"),
    ]
    assert api.post(columns, {"mapping": mapping}).status_code == 409


def test_accepting_the_suggested_columns_imports_a_table_without_titles(lead):
    source = imported(lead, [{"abstract": ABSTRACT, "year": "2001"}])
    imports.map_columns(lead, source, source.preview["mapping"])
    run_imports()
    assert [citation.abstract for citation in shown(lead)] == [ABSTRACT]


def test_asking_to_choose_columns_does_not_hold_up_other_formats(lead):
    assert imported(lead, studies(1), choose_columns=True).awaits_mapping
    assert imported(lead, "TY  - JOUR\nTI  - Cramps\nER  - \n", choose_columns=True).status == "done"


def test_decisions_come_along_only_when_asked_for_and_train_the_model(lead, monkeypatch):
    monkeypatch.setattr(import_run, "DECISIONS_AT_ONCE", 1)
    votes = [("include", "include"), ("exclude", ""), ("include", "exclude"), ("", "")]
    rows = [study(n, **{"decision: Ann": ann, "decision: Bo": bo}) for n, (ann, bo) in enumerate(votes)]
    assert imported(make_review(), rows).decision_count == 0
    source = imported(lead, rows, with_decisions=True)
    assert [outcome(pk) for pk in ids_of(source)] == ["included", "excluded", "conflict", "unscreened"]
    assert set(lead.review.decisions.values_list("screener", "served_as")) == {
        ("Ann", "imported"),
        ("Bo", "imported"),
    }
    assert Standing.objects.filter(stage="full_text").count() == 1
    work_off()
    assert lead.review.rankings.last().decisions == source.decision_count == 5


def test_a_known_relevant_citation_counts_for_its_copy_in_a_search(lead):
    [earlier] = ids_of(imported(lead, studies(1)))
    import_known_relevant(lead, file=file_of(studies(1, 2)))
    imported(lead, studies(2, 3))
    assert [outcome(citation) for citation in shown(lead)] == ["included", "included", "unscreened"]
    assert shown(lead)[0].pk == earlier


def test_an_import_into_a_large_review_reads_only_the_likely_copies(lead, settings, monkeypatch):
    imported(lead, studies(*range(1, 60)))
    compared = []
    find = import_duplicates.find_duplicates
    monkeypatch.setattr(
        import_duplicates,
        "find_duplicates",
        lambda records, **options: compared.append(len(records)) or find(records, **options),
    )
    assert imported(lead, studies(7, 100)).merged_count == 1
    for path in settings.CACHE_DIR.rglob("*.npy"):
        path.write_bytes(b"damaged")
    assert imported(lead, studies(8, 100)).merged_count == 2
    assert compared == [3, 4]


def test_a_queued_import_can_be_cancelled(lead):
    source = start_import(lead, file_of(studies(1)))
    following = start_import(lead, file_of(studies(2)))
    assert api_as(lead).delete(url_of(source)).status_code == 204
    run_imports()
    assert list(Import.objects.all()) == [following]
    assert len(shown(lead)) == Citation.objects.count() == 1
