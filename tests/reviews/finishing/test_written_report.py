import io
from datetime import date

import docx

from abstrackr_plus.reviews.actions import reports
from abstrackr_plus.reviews.actions.conflicts import settle
from abstrackr_plus.reviews.actions.decisions import Answer
from abstrackr_plus.reviews.actions.pilots import start_pilot
from abstrackr_plus.reviews.actions.reviews import change_review
from abstrackr_plus.reviews.actions.stopping import stop_screening
from abstrackr_plus.reviews.actions.team import set_looking
from tests.factories import add_citations, join, make_review, say, work_off
from tests.finishing import assess, call, read, search


def methods(member):
    return read(member, "report/")["methods"]


def test_the_paragraph_tells_what_happened():
    lead = make_review(policy="dual")
    other = join(lead)
    search(lead, range(6), search_date=date(2025, 3, 4))
    search(lead, [0, 6], "Embase")
    start_pilot(lead, 4)
    for reader in (lead, other):
        for label in ("relevant", "irrelevant", "irrelevant", "irrelevant" if reader == lead else "relevant"):
            last = call(reader, "post", "next/").data["citation"]["id"]
            say(reader, last, label)
    settle(lead, Answer(last, "irrelevant"), rationale="Not humans", by_consensus=True)
    work_off()
    citation = call(lead, "post", "next/").data["citation"]["id"]
    for reader in (lead, other):
        say(reader, citation, "irrelevant")
    assert "left out while you are blinded" in methods(lead) and "kappa" not in methods(lead)
    stop_screening(lead)
    for reader in (lead, other):
        assess(reader, lead.review.standings.get(stage="full_text").citation_id)
    text = methods(lead)
    for statement in (
        "We searched MEDLINE on 4 March 2025 (six records) and Embase on [date not recorded] (two records).",
        "where one duplicate was removed automatically",
        "In a pilot, two reviewers screened four records (agreement 75%; Cohen's kappa 0.50",
        "Two reviewers screened the titles and abstracts of five records, under a policy of dual screening.",
        "Each record was read by two reviewers, working independently",
        "One disagreement was settled by consensus.",
        "a linear support vector machine",
        "leaving two unscreened",
        "had not rejected the hypothesis that recall was below 95%",
        "We included one study, described in one report.",
    ):
        assert statement in text


def test_the_paragraph_claims_no_more_independence_than_there_was():
    lead = make_review()
    other, (alone, blind, sighted) = join(lead), add_citations(lead.review, 3)
    say(other, alone, "irrelevant")
    change_review(lead, policy="dual")
    for reader in (lead, other):
        say(reader, blind, "irrelevant")
    say(other, sighted, "irrelevant")
    set_looking(lead, True)
    say(lead, sighted, "irrelevant")
    text = methods(lead)
    assert "the policy was changed to dual screening" in text
    assert "one was read by one reviewer and two by two reviewers" in text
    assert "blind to each other’s decisions, on one of them" in text
    assert "[Not finished: 1 to screen or settle.]" in text


def test_the_tables_and_the_word_document_list_each_study_once():
    lead = make_review(full_text_policy="single", title="Aspirin\x0b & <migraine>")
    smith = {
        "authors": ["Smith, Jo-Ann", "Lee, KT"],
        "year": 2019,
        "journal": "BMJ",
        "volume": "4",
        "pages": "1-9",
    }
    ids = add_citations(lead.review, [{"title": title, **smith} for title in ("Trial", "Follow-up", "=Mice")])
    for citation, reason in zip(ids, (None, None, 0), strict=True):
        say(lead, citation, "relevant")
        assess(lead, citation, reason)
    reports.link_reports(lead, ids[:2])
    written = read(lead, "report/")
    assert [(entry["name"], entry["references"]) for entry in written["included"]] == [
        (
            "Smith 2019a",
            ["Smith JA, Lee KT. Trial. BMJ. 2019;4:1-9.", "Smith JA, Lee KT. Follow-up. BMJ. 2019;4:1-9."],
        )
    ]
    assert (
        b"Smith 2019b,Wrong population" in (table := read(lead, "report/excluded.csv"))
        and b",'=Mice" in table
    )
    document = docx.Document(io.BytesIO(read(lead, "report.docx")))
    assert written["methods"] in [paragraph.text for paragraph in document.paragraphs]
    assert len(document.inline_shapes) == 1
    assert [[row.cells[0].text for row in table.rows[1:]] for table in document.tables] == [
        ["Smith 2019a"],
        ["Smith 2019b"],
    ]


def test_an_empty_review_has_an_empty_report():
    lead = make_review()
    assert read(lead, "prisma/")["identified"] == 0
    assert (methods(lead), read(lead, "prisma.pdf")[:4]) == ("", b"%PDF")
