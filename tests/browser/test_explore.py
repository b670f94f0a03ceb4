import csv
import io

import pytest
from playwright.sync_api import expect

from tests.explore.samples import citations

TEAL = [9, 106, 99]
WHERE_IS = """([red, green, blue]) => {
  const canvas = document.getElementById("plot");
  const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const found = [];
  for (let at = 0; at < data.length; at += 4) {
    if (data[at] === red && data[at + 1] === green && data[at + 2] === blue) found.push(at / 4);
  }
  const [pixel, box] = [found[found.length >> 1], canvas.getBoundingClientRect()];
  return found.length > 0 && [box.x + (pixel % width), box.y + Math.floor(pixel / width)];
}"""


@pytest.fixture
def explore(site, open_page):
    """Opens Explore on a new review of three subjects."""
    lead, rows = site.person(), citations()
    review = lead.post("/api/reviews/", title="Aspirin for migraine")["id"]
    table = csv.DictWriter(export := io.StringIO(), ["title", "abstract"])
    table.writeheader()
    table.writerows(rows)
    lead.import_file(review, export.getvalue())

    def outcomes():
        exported = csv.DictReader(io.StringIO(lead.api.get(f"/api/reviews/{review}/export.csv").text))
        return {row["title"]: row["outcome"] for row in exported if row["outcome"] != "unscreened"}

    def explore(query="", role="lead", **options):
        visitor = lead if role == "lead" else site.person()
        if visitor is not lead:
            lead.post(f"/api/reviews/{review}/members/", email=visitor.email, role=role)
        return open_page(visitor, f"/reviews/{review}/explore/?projection=pca{query}", **options), outcomes

    return explore


def in_bin(page, label):
    return page.locator(f"[data-bin={label}] li")


def saved(page):
    page.wait_for_function("() => !Object.keys(localStorage).some((name) => name.startsWith('outbox'))")


def place_of_the_relevant(page):
    return page.wait_for_function(WHERE_IS, arg=TEAL).json_value()


def test_sorting_by_drag_and_key_is_saved_and_resumed(explore, check_page):
    page, outcomes = explore()
    page.get_by_role("button", name="Start exploring").click()
    page.get_by_role("button", name="question and criteria").click()
    cards = page.locator("#suggested li[data-id]")
    expect(cards).to_have_count(20)
    titles = cards.locator("a").all_inner_texts()

    cards.first.drag_to(page.locator("[data-bin=irrelevant]"))
    in_bin(page, "irrelevant").first.drag_to(page.locator("[data-bin=relevant]"))
    expect(in_bin(page, "relevant")).to_have_text(titles[:1])
    for key, following in [("j", 1), ("i", 2), ("ArrowRight", 3), ("r", 4), ("u", 3)]:
        page.keyboard.press(key)
        expect(page.locator("#pane h2")).to_have_text(titles[following])
    expect(cards).to_have_count(17)
    page.keyboard.press("m")
    expect(cards).to_have_count(30)
    assert outcomes() == {titles[0]: "included", titles[1]: "excluded", titles[2]: "included"}

    page.get_by_role("button", name="Strike out aspirin").click()
    expect(page.get_by_role("button", name="Put back aspirin")).to_be_visible()
    page.goto(page.url.partition("&")[0])
    expect(in_bin(page, "relevant")).to_have_text([titles[2], titles[0]])
    expect(page.locator("#timeline")).to_contain_text("Struck out “aspirin”")
    cards.first.click()
    expect(page.locator("#drawing")).to_be_hidden()
    check_page(page, "explore")


def test_a_brushed_set_lights_up_and_is_tagged_and_screened_next(explore):
    page, _ = explore()
    page.keyboard.press("/")
    page.keyboard.type("wheezing\n")
    expect(page.locator("#results mark").first).to_have_text("wheeze")
    page.get_by_label("Prefer trials", exact=True).check()
    expect(page.locator("#results li").first).to_contain_text("Randomised trial")
    page.locator("#results li").first.drag_to(page.locator("[data-bin=relevant]"))
    page.get_by_role("tab", name="Regions").click()
    expect(page.locator("#regions button.warning")).to_have_count(2)

    x, y = place_of_the_relevant(page)
    page.mouse.click(x, y)
    expect(page.locator("#pane h2")).to_contain_text("Asthma")
    page.get_by_role("button", name="Select an area").click()
    page.mouse.move(x - 15, y - 15)
    page.mouse.down()
    page.mouse.move(x + 15, y + 15, steps=2)
    page.mouse.up()
    expect(page.locator(".bin .lit, #timeline .lit")).to_have_count(2)
    expect(page.locator("#selected li a").first).to_contain_text("Asthma")
    expect(page.locator("#selected")).not_to_contain_text("Migraine")

    page.get_by_role("tab", name="Regions").click()
    page.get_by_role("button", name="diabetes").click()
    expect(page.locator(".bin .lit")).to_have_count(0)
    page.get_by_label("Tag for the selected").fill("sugar")
    page.keyboard.press("Enter")
    expect(page.locator("#timeline")).to_contain_text("Tagged 20 citations “sugar”")
    page.get_by_role("button", name="Screen these next").click()
    page.get_by_role("link", name="Start screening").click()
    expect(page.locator(".citation-title")).to_contain_text("Diabetes")


def test_the_map_zooms_and_moves_by_wheel_drag_and_key_without_deciding(explore):
    page, outcomes = explore("&q=asthma")
    page.locator("#results li").first.click()
    page.locator("#pane").get_by_role("button", name="Relevant", exact=True).click()
    x, y = place_of_the_relevant(page)
    canvas, summary = page.locator("#plot"), page.locator("#selected [data-summary]")
    page.mouse.move(x, y)
    page.mouse.wheel(0, -600)
    canvas.press("Enter")
    expect(summary).to_contain_text("20 citations selected")

    canvas.press("Escape")
    page.mouse.down()
    box = canvas.bounding_box()
    middle = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
    page.mouse.move(*middle, steps=2)
    page.mouse.up()
    page.wait_for_function(f"([x, y]) => Math.hypot(({WHERE_IS})({TEAL})[0] - x) < 6", arg=middle)
    for key in ("ArrowLeft", "ArrowRight", "0", "Enter"):
        canvas.press(key)
    expect(summary).to_contain_text("60 citations selected")
    saved(page)
    assert list(outcomes().values()) == ["included"]


def test_swipes_on_a_phone_are_kept_through_a_lost_connection(explore):
    page, outcomes = explore("&q=migraine", phone=True)
    touch = page.context.new_cdp_session(page)

    def swipe(card, across):
        card.scroll_into_view_if_needed()
        box = card.bounding_box()
        for kind, share in [("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)]:
            point = {"x": box["x"] + box["width"] / 2 + share * across, "y": box["y"] + 30}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return card.locator("a").inner_text()

    page.route("**/sort/", lambda route: route.abort())
    kept, dropped = (
        swipe(page.locator("#results li").nth(0), 130),
        swipe(page.locator("#results li").nth(1), -130),
    )
    expect(page.locator("#unsent")).to_contain_text("2 not sent yet")
    page.unroute("**/sort/")
    page.reload()
    expect(in_bin(page, "irrelevant")).to_have_text([dropped])
    assert outcomes() == {kept: "included", dropped: "excluded"}


def test_a_viewer_searches_and_selects_but_cannot_sort(explore):
    page, outcomes = explore("&q=insulin", role="viewer")
    page.locator("#results li").first.click()
    page.keyboard.press("r")
    expect(page.locator("#pane .citation")).to_contain_text("Diabetes")
    expect(page.locator("#drawing")).to_be_hidden()
    page.locator("#plot").press("Enter")
    expect(page.locator("#selected li")).to_have_count(50)
    expect(page.locator("[data-bin], [data-label], #tag")).to_have_count(0)
    assert outcomes() == {}
