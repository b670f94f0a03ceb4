import re

import pytest
from playwright.sync_api import expect

from tests.extraction.samples import DRUGS, SYMPTOMS, texts
from tests.live import wait_until


@pytest.fixture
def lead(site):
    """A lead with eight texts. The first begins with a character that JavaScript counts twice."""
    lead = site.person()
    lead.path = f"/reviews/{lead.post('/api/reviews/', title='Triptans')['id']}/extract/"
    first, *others = texts(8)
    for number, text in enumerate([f"😀😀 {first} It was placebo-controlled throughout.", *others]):
        lead.post(f"/api{lead.path}texts/", name=f"Trial {number}", text=text, year=2000 + number % 3)
    return lead


def select_last(page, words):
    """Drags the mouse over the words, as a reader would."""
    box = page.evaluate(
        """(words) => {
          const node = document.getElementById("text").lastChild, range = new Range();
          range.setStart(node, node.data.lastIndexOf(words));
          range.setEnd(node, range.startOffset + words.length);
          return range.getBoundingClientRect().toJSON();
        }""",
        words,
    )
    page.mouse.move(box["left"] + 1, box["top"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["right"] - 1, box["top"] + box["height"] / 2, steps=3)
    page.mouse.up()
    expect(page.locator("#quote")).to_have_value(words)


def test_a_selected_rationale_teaches_the_model(lead, open_page, check_page):
    page = open_page(lead, lead.path)
    page.get_by_label("A question that is answered").fill("Is it placebo-controlled?")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Start answering").click()
    page.wait_for_load_state()
    select_last(page, "placebo")
    page.keyboard.press("y")
    expect(page.locator("mark.rationale")).to_have_text("placebo")
    assert (
        page.locator("mark.rationale").evaluate("mark => mark.nextSibling.data") == "-controlled throughout."
    )
    check_page(page, "extract-document")

    page.keyboard.press("j")
    expect(page.locator("article")).to_contain_text("Trial 1")
    page.wait_for_load_state()
    page.keyboard.press("n")
    expect(page.locator("#verdict")).to_have_text("No person")
    page.keyboard.press("r")
    expect(page.get_by_role("row", name="Trial 2")).to_contain_text(re.compile(r"Yes \d\d%"))
    expect(page.get_by_role("row", name="Trial 5")).to_contain_text(re.compile(r"No \d\d%"))
    expect(page.get_by_role("link", name="+ placebo", exact=True)).to_be_visible()
    check_page(page, "extract-grid")

    page.get_by_role("link", name="Evidence table").click()
    expect(page.get_by_role("row", name="Trial 0")).to_contain_text("It was placebo-controlled throughout.")
    check_page(page, "extract-evidence")


def test_a_branch_of_the_word_tree_answers_for_its_documents(lead, open_page, check_page):
    variable = lead.post(f"/api{lead.path}variables/", name="Placebo?")["id"]
    page = open_page(lead, f"{lead.path}variables/{variable}/tree/")
    page.get_by_label("Word or phrase").fill("controls")
    page.keyboard.press("Enter")
    expect(page.get_by_role("group", name="Words after").get_by_role("link")).to_have_count(2)
    check_page(page, "extract-tree")
    page.get_by_role("button", name="No for all 4").click()
    expect(page.locator(".said", has_text="wherever it says")).to_be_visible()
    page.get_by_role("link", name="took a matching placebo tablet. 2").click()
    page.get_by_role("button", name="Yes for all 2").click()

    page.get_by_role("button", name="Train the model").click()
    expect(page.get_by_role("heading", name="Trial 2, Trial 6")).to_be_visible()
    check_page(page, "extract-contradiction")
    page.get_by_role("button", name="They are all Yes").click()
    page.get_by_role("link", name="Grid").click()
    expect(page.locator(".answer.by-person")).to_have_text(["Yes person", "No phrase"] * 2)


def test_annotating_by_keyboard(lead, open_page, check_page):
    page = open_page(lead, f"{lead.path}concepts/")
    for name, seeds in (("Drug", DRUGS[:2]), ("Symptom", SYMPTOMS[:2])):
        page.get_by_label("Name").fill(name)
        page.get_by_label("Seed terms").fill(", ".join(seeds))
        page.get_by_role("button", name="Add the class").click()
        expect(page.get_by_role("link", name=name)).to_be_visible()
    check_page(page, "extract-concepts")
    page.get_by_role("link", name="Annotate terms").click()
    term, api = page.locator("#candidate .term"), f"/api{lead.path}"

    def press(key):
        """The next term must be there when the key comes up: nothing is waited for."""
        before = term.inner_text()
        page.keyboard.press(key)
        assert page.evaluate("document.querySelector('#candidate .term').textContent") != before
        return before

    def saved():
        return [
            (row["quote"], bool(row["concept"]), row["garbage"])
            for row in lead.get(f"{api}annotations/")["results"]
        ]

    page.route("**/annotations/", lambda route: route.abort())
    drug, symptom, refused, garbage = map(press, "12ng")
    assert drug in DRUGS[2:] and symptom in SYMPTOMS[2:]
    expect(page.get_by_text("4 not sent yet")).to_be_visible()
    page.unroute("**/annotations/")
    page.reload()
    wait_until(lambda: len(saved()) == 4)
    assert saved() == [
        (drug, True, False),
        (symptom, True, False),
        (refused, False, False),
        (garbage, False, True),
    ]

    restore = page.get_by_role("button", name=f"Restore {garbage}")
    expect(restore).to_be_visible()
    check_page(page, "extract-annotate")
    restore.press("Enter")
    expect(term).to_have_text(garbage)
    press("1")
    page.keyboard.press("u")
    expect(page.get_by_text("Undone.")).to_be_visible()
    expect(term).to_have_text(garbage)
    assert len(saved()) == 3

    page.locator("#candidate").get_by_role("link").click()
    page.wait_for_load_state()
    page.get_by_label("Term", exact=True).fill("month")
    page.keyboard.press("Escape")
    page.keyboard.press("2")
    expect(page.locator("mark.rationale[data-class=Symptom]", has_text="month")).to_be_visible()
