import pytest
from django.core.files.base import ContentFile

from abstrackr_plus.extraction.actions import documents, evidence, gathering
from abstrackr_plus.reviews.actions.remarks import set_tags
from abstrackr_plus.reviews.models import Citation
from tests.extraction.helpers import Workspace, included_trials
from tests.extraction.samples import trial
from tests.factories import add_citations, citation_ids, join, make_review, say, work_off
from tests.finishing import assess, pdf_bytes, send_pdf


def citations_in(space):
    return [document["citation"] for document in space.get("documents/")]


def test_the_lead_chooses_the_set_and_it_follows_screening():
    lead = make_review([trial(number) for number in range(5)], full_text_policy="single")
    space, (kept, dropped, waiting, irrelevant, tagged) = Workspace(lead), citation_ids(lead)
    assert citations_in(space) == []
    for citation in (kept, dropped, waiting):
        say(lead, citation, "relevant")
    say(lead, irrelevant, "irrelevant")
    assess(lead, kept)
    assess(lead, dropped, reason=0)
    set_tags(lead, tagged, ["pilot"])
    assert citations_in(space) == [kept, waiting]
    for chosen, expected in {
        "abstract": [kept, dropped, waiting],
        "full_text": [kept],
        "tagged": [tagged],
        "all": citation_ids(lead),
        "none": [],
    }.items():
        space.call("put", "", citations=chosen, tag=" Pilot")
        assert sorted(citations_in(space)) == expected
    assert "which tag" in space.refusal("", method="put", citations="tagged")


def test_answers_wait_for_a_citation_that_leaves_and_returns(lead):
    variable, document, citation = lead.variable(), lead.documents()[0], citation_ids(lead.member)[0]
    lead.label(variable, document, True)
    say(lead.member, citation, "irrelevant")
    assert lead.get(f"{variable}predictions/", show="answered") == lead.get(f"{variable}feedback/") == []
    say(lead.member, citation, "relevant")
    assert [cell["document"] for cell in lead.get(f"{variable}predictions/", show="answered")] == [document]


def test_a_pdf_joins_its_document_and_the_model_reads_it(lead):
    variable, (*_, last) = lead.variable(), lead.documents()
    lead.teach(variable)
    assert lead.get(f"{variable}predictions/{last}/")["value"] is False
    sentence = "In its second phase the trial was placebo-controlled."
    report = pdf_bytes(sentence, "References", "1. Haas. A placebo trial.")
    send_pdf(lead.member, f"full-texts/{citation_ids(lead.member)[-1]}/pdf/", report)
    work_off()
    lead.settle()
    document = lead.get(f"documents/{last}/")
    assert document["has_pdf"] and document["text"].endswith(sentence)
    cell = lead.get("evidence/")[-1]["variables"][0]
    assert (cell["value"], cell["sentence"]) == ("Yes", sentence)


def test_what_people_said_moves_with_its_words_when_the_text_changes(lead):
    variable, document, (drug, _) = lead.variable(), lead.documents()[0], lead.classes()
    lead.label(variable, document, True, "placebo-controlled")
    lead.annotate(document, "sumatriptan", drug)

    def rewrite(abstract):
        Citation.objects.filter(document=document).update(abstract=abstract)
        add_citations(lead.member.review, 1)
        lead.settle()
        text = lead.get(f"documents/{document}/")["text"]
        said = [*lead.get(f"{variable}feedback/"), *lead.get("annotations/")]
        return [item["start"] and text[item["start"] : item["end"]] for item in said]

    assert rewrite("BACKGROUND: none. " + trial(0)["abstract"]) == ["placebo-controlled", "sumatriptan"]
    assert rewrite("Withdrawn.") == [None, None]
    assert lead.get(f"{variable}predictions/{document}/")["source"] == "person"
    assert rewrite(trial(0)["abstract"]) == ["placebo-controlled", "sumatriptan"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_reads_the_same_however_it_was_saved_and_is_added_once(encoding):
    space, text = Workspace(make_review()), "Dr Müller’s café trial\nwas placebo-controlled."
    [pasted] = space.post("texts/", name="Pasted", text=text, year=2020)
    file = ContentFile(text.replace("\n", "\r\n").encode(encoding), name="note.txt")
    assert space.post("texts/", file=file) == [pasted]
    assert space.get(f"documents/{pasted['id']}/")["text"] == text
    space.call("delete", f"documents/{pasted['id']}/")
    assert space.documents() == []


def test_what_is_no_plain_text_is_refused_by_name(lead):
    before = lead.documents()
    assert "“a.pdf” is not a plain text" in lead.refusal("texts/", file=ContentFile(pdf_bytes("x"), "a.pdf"))
    assert "“blank” is empty" in lead.refusal("texts/", text="Fine", file=ContentFile(b" \n", "blank.txt"))
    assert "Split it" in lead.refusal("texts/", text="word " * 250_000)
    assert "Only an added text" in lead.refusal(f"documents/{before[0]}/", method="delete")
    assert lead.documents() == before


def test_a_large_set_is_gathered_in_the_background_and_never_exported_in_part(monkeypatch):
    monkeypatch.setattr(gathering, "AT_ONCE", 2)
    monkeypatch.setattr(evidence, "PATIENCE_SECONDS", 0)
    space = Workspace(included_trials(3))
    assert space.get()["gathering"]["status"] == "queued"
    assert "still being brought up to date" in space.refusal("evidence.csv", 409, "get")
    work_off()
    assert len(space.table("evidence.csv")) == 3


def test_too_many_documents_are_refused_with_advice(lead, monkeypatch):
    for module in (documents, gathering):
        monkeypatch.setattr(module, "MOST_DOCUMENTS", 5)
    assert "Choose a smaller set" in lead.get()["gathering"]["error"]
    assert "Choose a smaller set" in lead.refusal("", method="put", citations="all")
    assert lead.call("put", "", citations="none")["gathering"] == {"status": "done", "error": ""}


def test_a_blind_reader_learns_nothing_of_what_others_included():
    lead = make_review([trial(number) for number in range(8)], policy="dual")
    ada, ben, cy = join(lead), join(lead), join(lead)
    ids, chief, blind = citation_ids(lead), Workspace(lead), Workspace(cy)
    for citation in ids:
        say(ada, citation, "relevant")
        say(cy if citation == ids[1] else ben, citation, "relevant")
    variable, (drug, _), (hidden, own, *_) = chief.variable(), chief.classes(), chief.documents()
    chief.teach(variable)
    chief.annotate(hidden, "Oslo", drug)
    chief.settle()

    assert blind.documents() == [own]
    assert {card["document"] for card in blind.desk()["candidates"]} == {own}
    for path in ("predictions/", "feedback/"):
        assert [row["document"] for row in blind.get(variable + path)] == [own]
    assert blind.get(f"{variable}tree/", q="trial")["documents"] == [own]
    assert blind.get(f"{variable}tree/", q="Oslo")["after"] is None
    assert sum(blind.get(variable)["distribution"].values()) == 1
    assert [year["documents"] for year in blind.get(f"concepts/{drug}/years/")] == [1]
    assert blind.get("annotations/") == []
    assert [row["Study"] for row in blind.table("evidence.csv")] == ["Author01 2001"]
    for path in (f"documents/{hidden}/", f"{variable}predictions/{hidden}/"):
        assert blind.send("get", path).status_code == 404
    assert blind.send("post", "annotations/", document=hidden, quote="Oslo").status_code == 404


def test_a_report_that_others_excluded_stays_for_someone_blind_to_full_texts():
    lead = included_trials(2)
    ada, ben, cy = join(lead), join(lead), join(lead)
    first, second = citation_ids(lead)
    for reader in (ada, ben):
        assess(reader, first, reason=0)
    assert citations_in(Workspace(ada)) == [second]
    assert citations_in(Workspace(cy)) == [first, second]


def test_among_all_citations_a_pdf_does_not_give_an_inclusion_away():
    lead = make_review([trial(0), trial(1)], policy="dual")
    (first, second), blind = citation_ids(lead), Workspace(join(lead))
    Workspace(lead).call("put", "", citations="all")
    assert citations_in(blind) == [first, second]
    for _ in range(2):
        say(join(lead), first, "relevant")
    send_pdf(lead, f"full-texts/{first}/pdf/", pdf_bytes("The whole report."))
    work_off()
    assert citations_in(blind) == []
