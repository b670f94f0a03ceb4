import pytest
from django.core.files.base import ContentFile

from abstrackr_plus.extraction.actions.concepts import split_terms
from abstrackr_plus.extraction.queries import candidates
from abstrackr_plus.reviews import tasks
from abstrackr_plus.reviews.actions.reviews import create_review
from abstrackr_plus.reviews.actions.terms import label_terms
from tests.extraction.helpers import Workspace
from tests.extraction.samples import DRUGS, SYMPTOMS
from tests.factories import join, make_review, work_off


def answer(space, card, concept=None, **more):
    place = {name: card[name] for name in ("document", "start", "end")}
    return space.post("annotations/", **place, concept=concept, **more)


def offered(space):
    space.desk()
    return set(space.member.candidates.values_list("term", flat=True))


def test_seeds_bring_related_terms_and_each_answer_brings_the_next(lead):
    drug, symptom = lead.classes()
    card, *held = lead.desk()["candidates"]
    assert card["quote"] in DRUGS[2:] + SYMPTOMS[2:]
    assert [piece["text"] for piece in card["sentence"] if piece["is_candidate"]] == [card["quote"]]
    # No worker has run, and the next one is there all the same.
    assert answer(lead, card, card["suggested"])["candidates"][0] == held[0]
    for _ in range(12):
        card = lead.desk()["candidates"][0]
        known = drug if card["quote"] in DRUGS else symptom if card["quote"] in SYMPTOMS else None
        answer(lead, card, known, garbage=not known)
    assert sorted(lead.terms(drug)) == sorted(DRUGS)
    assert sorted(lead.terms(symptom)) == sorted(SYMPTOMS)


def test_an_answer_sent_twice_counts_once_and_undo_asks_again(lead):
    drug, _ = lead.classes()
    card = lead.desk()["candidates"][0]
    first, again = answer(lead, card, drug), answer(lead, card, drug)
    assert (again["id"], again["annotated"]) == (first["id"], 1)
    assert lead.call("delete", f"annotations/{first['id']}/")["candidates"][0]["start"] == card["start"]
    assert lead.terms(drug) == DRUGS[:2]


def test_garbage_is_hidden_from_its_author_and_with_a_second_voice_from_all(lead, colleague):
    lead.classes()
    third, document = Workspace(join(lead.member)), lead.documents()[2]
    colleague.annotate(document, "zolmitriptan", garbage=True)
    assert "zolmitriptan" not in offered(colleague)
    assert "zolmitriptan" in offered(third) & offered(lead)
    third.annotate(document, "zolmitriptan", garbage=True)
    desk = lead.get("candidates/")
    assert "zolmitriptan" not in [card["term"] for card in desk["candidates"]]
    assert desk["garbage"] == [{"term": "zolmitriptan", "text": "zolmitriptan", "people": 2}]

    assert "only a lead" in Workspace(join(lead.member)).refusal("garbage/restore/", 403, term="zolmitriptan")
    assert lead.post("garbage/restore/", term="zolmitriptan")["candidates"][0]["quote"] == "zolmitriptan"
    assert colleague.get("candidates/")["garbage"] == []


def test_garbage_shows_in_a_sentence_and_can_be_restored_there(lead, monkeypatch):
    monkeypatch.setattr(candidates, "RESTORABLE", 2)
    lead.classes()
    for word in ("Oslo", "Adults", "month"):
        lead.annotate(lead.documents()[0], word, garbage=True)
    desk = lead.desk()
    assert [row["text"] for row in desk["garbage"]] == ["month", "Adults"]
    card = next(card for card in desk["candidates"] if card["quote"] in DRUGS)
    assert [piece["garbage"] for piece in card["sentence"] if piece["garbage"]] == ["adults", "month"]
    restored = lead.post(
        "garbage/restore/", term="adults", document=card["document"], start=card["sentence_start"]
    )
    assert (restored["candidates"][0]["document"], restored["candidates"][0]["quote"]) == (
        card["document"],
        "Adults",
    )
    assert [row["text"] for row in restored["garbage"]] == ["month", "Oslo"]


def test_calling_a_term_garbage_takes_back_ones_own_class_for_it(lead):
    (drug, _), documents = lead.classes(), lead.documents()
    lead.annotate(documents[0], "Adults", drug)
    lead.annotate(documents[1], "Adults", garbage=True)
    lead.settle()
    assert "Adults" not in lead.terms(drug)
    assert "Adults" not in lead.table("evidence.csv")[0]["Drug"]


def test_an_ambiguous_term_gets_rules_in_words_that_decide_the_rest():
    space = Workspace(make_review())
    sentences = [
        "We measured recall at ten.",
        "Now recall that it rained.",
        "Its recall was high.",
        "You recall that day.",
    ]
    sentences += ["Mean recall rose.", "They recall that song."]
    ids = [space.post("texts/", text=sentence)[0]["id"] for sentence in sentences]
    measure = space.post("concepts/", name="Measure", seeds=["recall"])["id"]
    for document, concept in zip(ids, [measure, None, measure, None], strict=False):
        space.annotate(document, "recall", concept)
    tasks.sweep()
    work_off()
    assert [rule["words"] for rule in space.get("rules/")] == [
        "“recall” belongs to no class when it is followed by “that”.",
        "“recall” is Measure when it is not followed by “that”.",
    ]
    found = [[m["found_by"] for m in space.get(f"documents/{pk}/")["mentions"]] for pk in ids[2:]]
    assert found == [["annotation"], [], ["rule"], []]


def test_agreement_is_strict_and_lenient(lead, colleague):
    (drug, symptom), document = lead.classes(), lead.documents()[0]
    for word, ours, theirs in (
        ("sumatriptan", drug, drug),
        ("nausea", symptom, drug),
        ("Oslo", None, None),
        ("month", None, drug),
    ):
        lead.annotate(document, word, ours)
        colleague.annotate(document, word, theirs)
    assert lead.get("agreement/")["overall"] == {"pairs": 4, "strict": 2, "lenient": 2}
    found = lead.post("agreement/", first=symptom, second=drug)
    assert found["overall"] == {"pairs": 4, "strict": 2, "lenient": 3}
    assert found["without_none"] == {"pairs": 2, "strict": 1, "lenient": 2}
    assert lead.post("agreement/", first=drug, second=symptom, alike=False)["alike"] == []


def test_share_of_documents_by_year(lead):
    design = lead.post("concepts/", name="Design", seeds=["Open-Label", "Oslo"])["id"]
    lead.settle()
    years = lead.get(f"concepts/{design}/years/", term="oslo")
    assert [(year["year"], year["share"]) for year in years] == [(2000, 0.25), (2001, 0.25), (2002, 0)]
    assert [year["mentioning"] for year in lead.get(f"concepts/{design}/years/")] == [2, 2, 1]


@pytest.mark.parametrize("way", ["csv", "xlsx", "review"])
def test_a_dictionary_can_be_used_in_another_review(lead, way):
    lead.post(f"concepts/{lead.classes()[0]}/terms/", seeds=["=2,4-D"])
    other = Workspace(create_review(lead.member.user, title="Another"))
    for added in (5, 0):
        file = way != "review" and ContentFile(lead.send("get", f"dictionary.{way}").getvalue(), "terms")
        source = {"file": file} if file else {"review": lead.member.review_id}
        assert other.post("dictionary/", **source) == {"added": added}
    drug, symptom = (concept["id"] for concept in other.get("concepts/"))
    assert (other.terms(drug), other.terms(symptom)) == ([*DRUGS[:2], "=2,4-D"], SYMPTOMS[:2])


def test_a_dictionary_as_people_type_it_and_what_is_refused(lead):
    def file(text):
        return ContentFile(text.encode(), "terms.csv")

    drug, _ = lead.classes()
    assert lead.post("dictionary/", file=file("Our terms\n\nTerm;CLASS\nAspirin; drug\n;\n")) == {"added": 1}
    assert lead.terms(drug)[-1] == "Aspirin"
    assert "no column named “class”" in lead.refusal("dictionary/", file=file("term\naspirin\n"))
    assert "row 3 has no class" in lead.refusal("dictionary/", file=file("class,term\nA,b\n,c\n"))
    assert "member of" in lead.refusal("dictionary/", review=make_review().review_id)
    assert len(lead.get("concepts/")) == 2
    assert split_terms("2,4-D, aspirin;\r\nnaproxen,") == ["2,4-D", " aspirin", "naproxen"]


def test_a_dictionary_becomes_labelled_terms_without_overruling_any(lead):
    label_terms(lead.member, {"Sumatriptan": -2})
    assert lead.post(f"concepts/{lead.classes()[0]}/screening-terms/", strength=1) == {"added": 1}
    assert dict(lead.member.review.terms.values_list("text", "strength")) == {
        "sumatriptan": -2,
        "rizatriptan": 1,
    }


def test_removing_a_term_or_a_class_takes_its_mentions_away(lead):
    (drug, symptom), document = lead.classes(), lead.documents()[0]
    lead.annotate(document, "Oslo", drug)
    lead.settle()
    lead.call("delete", f"concepts/{drug}/terms/{lead.get(f'concepts/{drug}/terms/')[-1]['id']}/")
    lead.call("delete", f"concepts/{symptom}/")
    lead.settle()
    assert [row["Drug"] for row in lead.table("evidence.csv")[::7]] == DRUGS[:2]
    assert "no such class" in lead.refusal(
        "annotations/", 409, document=document, quote="nausea", concept=symptom
    )
