from tests.extraction.helpers import Workspace
from tests.factories import join


def cells(space, variable, **query):
    return space.get(f"{variable}predictions/", **query)


def test_rationales_teach_the_model_the_other_documents(lead):
    variable = lead.variable()
    lead.teach(variable)
    column, summary = cells(lead, variable), lead.get(variable)
    assert [cell["value"] for cell in column] == [True, False] * 6
    assert [cell["source"] for cell in column] == ["person"] * 4 + ["model"] * 8
    assert summary["yes_indicators"][0] == "placebo"
    assert (summary["tested"], summary["untaught_changes"]) == (4, 0)
    assert summary["distribution"]["yes_by_model"] == summary["distribution"]["no_by_model"] == 4
    assert summary["least_certain"] == min(column[4:], key=lambda cell: cell["confidence"])["document"]
    document = column[4]["document"]
    text, marks = lead.get(f"documents/{document}/")["text"], lead.get(f"{variable}predictions/{document}/")
    assert ("placebo", True) in {(text[m["start"] : m["end"]], m["value"]) for m in marks["highlights"]}


def test_a_selection_grows_to_whole_words_and_a_stale_one_is_refused(lead):
    variable, document = lead.variable(), lead.documents()[0]
    at = lead.get(f"documents/{document}/")["text"].index("placebo")
    sent = {"kind": "rationale", "value": True, "document": document}
    assert (
        lead.post(f"{variable}feedback/", **sent, start=at + 2, end=at + 12)["quote"] == "placebo-controlled"
    )
    assert "does not have" in lead.refusal(f"{variable}feedback/", 409, **sent, start=0, end=4, quote="sham")
    for start, end in ((9, 3), (0, 4000), (8, 9)):
        assert "no words" in lead.refusal(f"{variable}feedback/", **sent, start=start, end=end)


def test_the_word_tree_counts_both_ways_and_a_branch_answers_for_its_documents(lead):
    variable, documents = lead.variable(), lead.documents()
    tree = lead.get(f"{variable}tree/", q="Placebo")
    assert tree["documents"] == documents[::2]
    assert {(b["words"], b["sentences"]) for b in tree["after"]["children"]} == {
        ("-controlled.", 3),
        ("tablet.", 3),
    }
    phrases = {branch["phrase"] for branch in tree["before"]["children"]}
    assert phrases == {"the trial was placebo", "controls took a matching placebo"}

    lead.post(f"{variable}feedback/", kind="branch", phrase="the trial was placebo", value=True)
    answered = cells(lead, variable, show="answered")
    assert [(cell["document"], cell["source"]) for cell in answered] == [
        (pk, "phrase") for pk in documents[::4]
    ]
    [added] = lead.post("texts/", text="THE TRIAL\nwas placebo-led.")
    assert lead.get(f"{variable}predictions/{added['id']}/")["value"] is True


def test_a_phrase_that_is_no_evidence_stops_counting(lead):
    variable = lead.variable()
    lead.teach(variable)
    assert "usual" in lead.get(variable)["no_indicators"]
    lead.post(f"{variable}feedback/", kind="no_evidence", phrase="usual care")
    lead.retrain(variable)
    assert not any("usual" in term for term in lead.get(variable)["no_indicators"])


def test_contradictions_hold_up_retraining_until_someone_resolves_them(lead, colleague):
    variable, documents = lead.variable(), lead.documents()
    lead.teach(variable)
    colleague.label(variable, documents[0], False)
    [found] = lead.get(f"{variable}contradictions/")
    assert (found["documents"], [item["value"] for item in found["feedback"]]) == (
        [documents[0]],
        [True, False],
    )
    assert cells(lead, variable)[0]["value"] is None
    assert lead.table("evidence.csv")[0]["Placebo?"] == "Contradictory"
    assert "Resolve that first" in lead.refusal(f"{variable}retrain/", 409)

    settlement = {"documents": [documents[0]], "value": True}
    Workspace(join(lead.member)).refusal(f"{variable}contradictions/", 403, **settlement)
    colleague.post(f"{variable}contradictions/", **settlement)
    assert cells(lead, variable)[0]["value"] is True
    lead.refusal(f"{variable}contradictions/", 409, **settlement)
    lead.retrain(variable)


def test_two_branches_clash_once_and_a_settlement_overrules_both(lead):
    variable, documents = lead.variable(), lead.documents()
    lead.post(f"{variable}feedback/", kind="branch", phrase="placebo", value=True)
    lead.post(f"{variable}feedback/", kind="branch", phrase="controls", value=False)
    [found] = lead.get(f"{variable}contradictions/")
    assert found["documents"] == documents[2::4]
    lead.post(f"{variable}contradictions/", documents=found["documents"], value=True)
    assert [cell["value"] for cell in cells(lead, variable)] == [True, None, True, False] * 3


def test_a_phrase_cannot_be_both_evidence_and_none(lead, colleague):
    variable = lead.variable()
    lead.label(variable, lead.documents()[2], True, "placebo")
    dismissal = lead.post(f"{variable}feedback/", kind="no_evidence", phrase="Placebo")["id"]
    assert [found["documents"] for found in lead.get(f"{variable}contradictions/")] == [[]]
    colleague.refusal(f"{variable}feedback/{dismissal}/", 403, "delete")
    lead.call("delete", f"{variable}feedback/{dismissal}/")
    assert lead.get(f"{variable}contradictions/") == []


def test_retraining_shows_which_predictions_changed(lead):
    variable, documents = lead.variable(), lead.documents()
    for document, value in zip(documents, (True, False), strict=False):
        lead.label(variable, document, value)
    lead.retrain(variable)
    before = cells(lead, variable)
    assert not any(cell["changed"] for cell in before)
    for document, value in zip(documents, (False, True), strict=False):
        lead.label(variable, document, value)
    assert lead.get(variable)["untaught_changes"] == 2
    lead.retrain(variable)
    pairs = zip(before[2:], cells(lead, variable)[2:], strict=True)
    flipped = [new["document"] for old, new in pairs if old["value"] != new["value"]]
    assert flipped and [cell["document"] for cell in cells(lead, variable, show="changed")] == flipped


def test_what_cannot_be_done_says_why(lead):
    variable, document = lead.variable(), lead.documents()[0]
    lead.label(variable, document, True)
    assert "one Yes and one No" in lead.refusal(f"{variable}retrain/")
    assert "is taken" in lead.refusal("variables/", name=" PLACEBO? ")
    assert "Say Yes or No" in lead.refusal(f"{variable}feedback/", kind="label", document=document)
    assert "which document" in lead.refusal(f"{variable}feedback/", kind="label", value=True)
    assert "Give a word" in lead.refusal(f"{variable}feedback/", kind="branch", value=True, phrase="?!")
