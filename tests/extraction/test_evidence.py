import io

import openpyxl
from django.core.files.base import ContentFile

from abstrackr_plus.extraction.actions import evidence
from abstrackr_plus.reviews.actions.archives import export_archive, start_archive_import
from abstrackr_plus.reviews.actions.deletion import purge
from abstrackr_plus.reviews.actions.reports import link_reports
from tests.extraction.helpers import Workspace
from tests.factories import citation_ids, make_user, work_off


def filled(lead):
    variable, (drug, _) = lead.variable(), lead.classes()
    lead.teach(variable)
    lead.annotate(lead.documents()[2], "zolmitriptan", drug)
    lead.settle()
    return variable


def cell(row, column):
    return row[column], row[f"{column}: filled by"], row[f"{column}: sentence"]


def test_each_cell_has_its_value_who_filled_it_and_its_sentence(lead):
    filled(lead)
    rows = lead.table("evidence.csv")
    assert [row["Study"] for row in rows[:2]] == ["Author00 2000", "Author01 2001"]
    assert cell(rows[2], "Placebo?") == ("Yes", "person", "Controls took a matching placebo tablet.")
    assert cell(rows[4], "Placebo?") == ("Yes", "model", "The trial was placebo-controlled.")
    assert rows[2]["Placebo?: confidence"] == "" and 0.5 < float(rows[4]["Placebo?: confidence"]) < 1
    sentence = "Adults were treated with zolmitriptan for a month."
    assert cell(rows[2], "Drug") == ("zolmitriptan", "person", sentence)
    assert cell(rows[8], "Drug") == ("zolmitriptan", "model", sentence)


def test_a_correction_shows_before_any_model_has_run_again(lead, monkeypatch):
    monkeypatch.setattr(evidence, "SMALL_SET", 0)
    variable, document = filled(lead), lead.documents()[8]
    lead.label(variable, document, False)
    lead.annotate(document, "zolmitriptan", None)
    row = lead.table("evidence.csv")[8]
    assert (cell(row, "Placebo?"), cell(row, "Drug")) == (("No", "person", ""), ("", "", ""))


def test_a_download_waits_for_the_models(lead):
    lead.classes()
    assert lead.table("evidence.csv")[0]["Drug"] == "sumatriptan"


def test_the_reports_of_one_study_share_a_row(lead):
    filled(lead)
    ids = citation_ids(lead.member)
    link_reports(lead.member, [ids[1], ids[2]], "Both by people")
    link_reports(lead.member, [ids[3], ids[6]], "Person and model")
    *others, by_people, mixed = lead.table("evidence.csv")
    assert len(others) == 8
    assert cell(by_people, "Placebo?")[:2] == ("Yes", "person")
    assert cell(by_people, "Drug")[:2] == ("zolmitriptan; rizatriptan", "person and model")
    assert cell(mixed, "Placebo?")[:2] == ("No", "person")


def test_the_workbook_says_the_same_and_text_stays_text(lead):
    filled(lead)
    lead.post("texts/", name="=1+1", text="Nothing here.")
    sheet = openpyxl.load_workbook(io.BytesIO(lead.send("get", "evidence.xlsx").getvalue())).active
    rows = lead.table("evidence.csv")
    assert (sheet["A2"].value, sheet["A2"].data_type, rows[0]["Study"]) == ("=1+1", "s", "'=1+1")
    header, _, *written = [["" if value is None else str(value) for value in row] for row in sheet.values]
    assert [dict(zip(header, row, strict=True)) for row in written] == rows[1:]


def test_an_archive_carries_the_work_and_a_purge_leaves_nothing(lead, settings):
    filled(lead)
    importer, content = make_user(), export_archive(lead.member, unblind=True).getvalue()
    start_archive_import(importer, ContentFile(content, "review.zip"))
    work_off()
    copy = Workspace(importer.memberships.get())
    copy.settle()
    assert copy.table("evidence.csv") == lead.table("evidence.csv")
    purge(copy.member.review)
    assert not copy.member.review.documents.exists()
    assert not (settings.CACHE_DIR / "reviews" / str(copy.member.review_id)).exists()
