import csv
import io

import openpyxl
import pytest
from django.core.files.base import ContentFile

from abstrackr_plus.reviews.actions.conflicts import settle
from abstrackr_plus.reviews.actions.decisions import Answer
from abstrackr_plus.reviews.actions.imports import start_import
from abstrackr_plus.reviews.actions.merges import merge_citations
from abstrackr_plus.reviews.actions.remarks import set_tags, write_note
from abstrackr_plus.reviews.queries import exports
from tests.factories import add_citations, api_as, citation_ids, join, make_review, outcome, say, work_off
from tests.importers.helpers import read

STUDY = {
    "title": "=SUM(A1) and naïve β-blockers",
    "abstract": "BACKGROUND: One.\nRESULTS: Two.",
    "authors": ["Müller, Jörg", "Lee, A"],
    "year": 2019,
    "pmid": "123",
    "notes": "From the vendor",
}


def exported(member, extension="csv", **filters):
    response = api_as(member).get(f"/api/reviews/{member.review_id}/export.{extension}", filters)
    assert response.status_code == 200, response.content
    return b"".join(response.streaming_content)


def table(member, **filters):
    return list(csv.DictReader(io.StringIO(exported(member, **filters).decode("utf-8-sig"), newline="")))


@pytest.fixture
def team():
    """One citation included after a conflict and then excluded on its full text, and one unread."""
    lead = make_review([STUDY, "Unread"], policy="dual", full_text_policy="single")
    ann, bo = join(lead), join(lead)
    first = citation_ids(lead)[0]
    say(ann, first, "relevant")
    say(bo, first, "irrelevant")
    write_note(ann, first, "+1 for this\nsecond line")
    set_tags(bo, first, ["adults", "rct"])
    settle(lead, Answer(first, "relevant"), rationale="Fits the criteria")
    reason = lead.review.exclusion_reasons.create(text="Wrong dose")
    say(ann, first, "irrelevant", stage="full_text", exclusion_reason=reason.pk)
    return lead, ann, bo


def test_a_row_holds_every_decision_the_outcomes_the_notes_and_the_tags(team):
    lead, ann, bo = team
    decided, unread = table(lead)
    wanted = {
        "source_id": "1",
        "title": f"'{STUDY['title']}",
        "outcome": "included",
        f"decision: {ann}": "relevant",
        f"decision: {bo}": "irrelevant",
        "settlement": f"relevant, by {lead}: Fits the criteria",
        "reviewer_notes": f"{ann}: +1 for this\nsecond line",
        "tags": "adults, rct",
        "full_text_outcome": "excluded",
        "exclusion_reason": "Wrong dose",
        f"full-text decision: {ann}": "irrelevant",
    }
    assert {name: decided[name] for name in wanted} == wanted
    assert (unread["outcome"], unread[f"decision: {ann}"], unread["full_text_outcome"]) == (
        "unscreened",
        "",
        "",
    )


def test_a_workbook_holds_the_same_cells_as_text(team):
    sheet = openpyxl.load_workbook(io.BytesIO(exported(team[0], "xlsx"))).active
    header, first, _ = sheet.rows
    cells = {name.value: cell for name, cell in zip(header, first, strict=True)}
    assert list(cells) == list(table(team[0])[0])
    assert (cells["title"].value, cells["title"].data_type) == (STUDY["title"], "s")
    assert (cells["year"].value, cells["outcome"].value) == (2019, "included")


@pytest.mark.parametrize("extension", exports.FORMATS)
def test_an_export_imports_as_the_same_citations_with_decisions_only_when_asked(team, extension):
    content = exported(team[0], extension)
    first, _ = read(content)
    assert {name: getattr(first, name) for name in STUDY} == STUDY
    assert first.decisions == {}
    other = make_review()
    start_import(other, ContentFile(content, name="export"), with_decisions=True)
    work_off()
    assert [outcome(citation) for citation in citation_ids(other)] == ["included", "unscreened"]


def test_a_changed_or_undone_decision_is_exported_as_it_stands():
    lead = make_review(2)
    changed, undone = citation_ids(lead)
    for citation, label in [
        (changed, "relevant"),
        (changed, "irrelevant"),
        (undone, "relevant"),
        (undone, ""),
    ]:
        say(lead, citation, label)
    assert [row[f"decision: {lead}"] for row in table(lead)] == ["irrelevant", ""]


def test_namesakes_keep_their_own_columns():
    lead = make_review(1, policy="dual")
    for label in ("relevant", "irrelevant"):
        member = join(lead)
        member.user.name = "Ann Lee"
        member.user.save()
        say(member, citation_ids(lead)[0], label)
    [row] = table(lead)
    assert (row["decision: Ann Lee"], row["decision: Ann Lee (2)"]) == ("relevant", "irrelevant")


def test_a_duplicate_has_a_row_and_its_decisions_count_for_the_citation_that_stands_for_it():
    lead = make_review(1)
    add_citations(lead.review, 1)
    keep, duplicate = citation_ids(lead)
    lead.review.imports.filter(citations=duplicate).update(database="Embase")
    say(lead, keep, "relevant")
    say(lead, duplicate, "irrelevant")
    merge_citations(lead, *lead.review.citations.filter(pk__in=[keep, duplicate]).order_by("pk"))
    kept, merged = table(lead)
    assert kept["imported_from"] == "search.csv; Embase"
    assert kept[f"decision: {lead}"] == "relevant; irrelevant"
    assert (merged["outcome"], merged["duplicate_of"]) == ("duplicate", kept["number"])
    assert len(table(lead, duplicates="false")) == len(table(lead, duplicates="0")) == 1
    assert read(exported(lead), decisions=True)[0].decisions == {str(lead): "borderline"}


def test_a_subset_is_exported_in_its_order_across_batches(monkeypatch):
    monkeypatch.setattr(exports, "BATCH", 2)
    lead = make_review([{"title": f"Study of {year}", "year": year} for year in range(2000, 2008)])
    rows = table(lead, year_from=2003, order="newest")
    assert [row["year"] for row in rows] == ["2007", "2006", "2005", "2004", "2003"]


def test_the_number_of_queries_does_not_grow_with_the_decisions(django_assert_max_num_queries):
    lead = make_review(30)
    for citation in citation_ids(lead):
        say(lead, citation, "relevant")
    with django_assert_max_num_queries(13):
        assert len(table(lead)) == 30


@pytest.mark.parametrize(
    ("path", "status"), [("export.pdf", 404), ("export.csv?outcome=good", 400), ("export.csv?q=a+OR", 400)]
)
def test_a_bad_request_is_refused_before_any_byte(path, status):
    lead = make_review(1)
    assert api_as(lead).get(f"/api/reviews/{lead.review_id}/{path}").status_code == status
