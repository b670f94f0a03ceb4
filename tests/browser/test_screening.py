import csv
import io

import pytest
from playwright.sync_api import expect

from tests.live import PASSWORD, wait_until

SEARCH = "id,title,abstract,pmid\n" + "".join(
    f"{number},{topic} in {place},BACKGROUND: Little is known. METHODS: We asked in {place}.,{number}\n"
    for number, (topic, place) in enumerate(
        [
            ("Aspirin for migraine", "Norway"),
            ("Knee braces", "footballers"),
            ("Hay fever <b>pollen</b>", "cities"),
            ("Sunscreen habits", "farmers"),
            ("Night shifts and sleep", "nurses"),
            ("Dental floss", "teenagers"),
        ],
        1,
    )
)


def title(page):
    return page.locator("#card .citation-title")


def press(page, key):
    """Presses a key that leads to another citation, and returns the title that was shown before."""
    before = title(page).inner_text()
    page.keyboard.press(key)
    expect(page.locator("#card")).not_to_contain_text(before)
    return before


def decisions(person, review):
    return {row["title"]: row["label"] for row in person.get(f"/api/reviews/{review}/decisions/")["results"]}


@pytest.fixture
def lead(site):
    return site.person("Ada Okafor", experience=9)


@pytest.fixture
def review(lead):
    review = lead.post("/api/reviews/", title="Migraine", question="Does aspirin help migraine?")["id"]
    lead.import_file(review, SEARCH)
    return review


def test_a_newcomer_is_screening_after_one_click(site, open_page, check_page):
    page = open_page(site.person(), "/")
    check_page(page, "home")
    page.get_by_role("button", name="Try the sample review").click()
    expect(title(page)).to_be_visible()
    expect(page.get_by_text("every citation is invented")).to_be_visible()
    press(page, "r")
    expect(page.locator("#progress-text")).to_contain_text("You have screened 1.")
    check_page(page, "screen")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Undo")


def test_from_a_new_review_to_its_export(lead, open_page, check_page):
    page = open_page(lead, "/reviews/new/")
    page.get_by_label("Title", exact=True).fill("Migraine")
    page.get_by_label("Question").fill("Does aspirin help migraine?")
    check_page(page, "new-review")
    page.get_by_role("button", name="Create the review").click()
    review = page.url.split("/")[-2]
    check_page(page, "overview")
    page.get_by_role("link", name="Import a search").click()
    page.locator("input[type=file]").set_input_files(
        {"name": "s.csv", "mimeType": "text/csv", "buffer": SEARCH.encode()}
    )
    page.get_by_role("button", name="Import", exact=True).click()
    wait_until(lambda: lead.get(f"/api/reviews/{review}/")["ranking"])

    page.get_by_role("link", name="Team", exact=True).click()
    page.get_by_role("button", name="Invite").click()
    check_page(page, "team")
    junior = open_page(path=page.get_by_label("Anyone with the link").input_value())
    junior.get_by_role("button", name="Make an account").click()
    for label, text in {
        "Name": "Ben",
        "Email": "ben.junior@example.org",
        "Password": PASSWORD,
        "How many": "0",
    }.items():
        junior.get_by_label(label).fill(text)
    junior.get_by_role("button", name="Create account").click()
    junior.get_by_role("link", name="Start screening").click()

    expect(title(junior)).to_have_text("Aspirin for migraine in Norway")
    expect(junior.locator(".citation-heading")).to_have_text(["BACKGROUND", "METHODS"])
    title(junior).dblclick(position={"x": 20, "y": 10})
    expect(junior.locator("#term-toolbar")).to_be_visible()
    junior.keyboard.press("1")
    expect(title(junior).locator("mark.relevant.strong")).to_have_text("Aspirin")
    junior.get_by_label("Terms", exact=True).fill("little is known")
    junior.locator("#term-buttons").get_by_role("button", name="Irrelevant", exact=True).click()
    expect(junior.locator("#card mark.irrelevant")).to_have_text("Little is known")
    junior.get_by_label("Your note").fill("Is it a trial?")
    junior.get_by_label("Your tags").fill("Ask Ada")
    junior.get_by_role("button", name="Borderline").click()
    wait_until(lambda: lead.get(f"/api/reviews/{review}/conflicts/")["count"])

    page.get_by_role("link", name="Terms", exact=True).click()
    check_page(page, "terms")
    page.get_by_role("link", name="Screen", exact=True).click()
    expect(page.locator("#card")).to_contain_text("Ben notes: “Is it a trial?”")
    press(page, "r")
    wait_until(lambda: decisions(lead, review))
    page.goto(f"/reviews/{review}/exports/")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").first.click()
    first = next(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert first["outcome"] == "included"
    assert {"borderline", "relevant"} <= set(first.values())


def test_undo_brings_the_citation_back_also_after_a_reload(lead, review, open_page, check_page):
    page = open_page(lead, f"/reviews/{review}/screen/")
    first, second = press(page, "r"), press(page, "i")
    page.keyboard.press("u")
    expect(title(page)).to_have_text(second)
    wait_until(lambda: page.evaluate("localStorage.length") == 0)
    assert decisions(lead, review) == {first: "relevant"}
    page.reload()
    press(page, "u")
    expect(title(page)).to_have_text(first)
    press(page, "ArrowLeft")
    wait_until(lambda: decisions(lead, review) == {first: "irrelevant"})
    page.keyboard.press("h")
    page.get_by_role("button", name="Relevant", exact=True).click()
    check_page(page, "history")
    assert decisions(lead, review) == {first: "relevant"}


def test_decisions_made_offline_stay_visible_and_arrive_once(lead, review, open_page):
    page = open_page(lead)
    page.clock.install()
    page.goto(f"/reviews/{review}/screen/")
    expect(title(page)).to_be_visible()
    page.context.set_offline(True)
    made = {press(page, "r"): "relevant", press(page, "i"): "irrelevant"}
    for _ in range(6):
        page.clock.run_for(10_000)
        expect(page.locator("#unsent li")).to_have_count(2)
    assert decisions(lead, review) == {}

    # The connection comes back, but the server's replies are lost until after a reload.
    page.route("**/decisions/", lambda route: (route.fetch(), route.abort()))
    page.context.set_offline(False)
    page.reload()
    expect(page.locator("#unsent li")).to_have_count(2)
    page.unroute_all(behavior="wait")
    expect(page.locator("#unsent")).to_be_empty()
    expect(title(page)).to_be_visible()
    assert decisions(lead, review) == made
    wait_until(lambda: lead.get(f"/api/reviews/{review}/")["ranking"]["decisions"] == 2)


def test_swiping_decides_on_a_phone(lead, review, open_page):
    page = open_page(lead, f"/reviews/{review}/screen/", phone=True)
    touch = page.context.new_cdp_session(page)
    made = {}
    for label, path in {
        "relevant": [(60, 400), (160, 400), (300, 405)],
        "irrelevant": [(330, 400), (200, 400), (80, 390)],
        "borderline": [(195, 770), (195, 700), (195, 600)],
    }.items():
        made[before := title(page).inner_text()] = label
        for kind, (x, y) in zip(("touchStart", "touchMove", "touchMove"), path, strict=True):
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(page.locator("#card")).not_to_contain_text(before)
    wait_until(lambda: decisions(lead, review) == made)


def test_three_people_pilot_screen_escalate_and_settle(site, lead, review, open_page, check_page):
    url = f"/reviews/{review}/"
    novice, senior = site.person("Ben Adler"), site.person("Cleo Marsh", experience=4)
    for person in (novice, senior):
        lead.post(f"/api{url}members/", email=person.email)
    ada = open_page(lead, f"{url}settings/")
    ada.get_by_role("radio", name="Dual").check()
    ada.get_by_role("button", name="Save").click()
    ada.goto(f"{url}pilots/")
    ada.get_by_label("Citations in the round").fill("4")
    ada.get_by_role("button", name="Start the round").click()

    ben, cleo = open_page(novice), open_page(senior)
    for person, page, keys in ((lead, ada, "riii"), (novice, ben, "rrii"), (senior, cleo, "riii")):
        page.goto(f"{url}screen/")
        piloted = [press(page, key) for key in keys]
        wait_until(lambda person=person: len(decisions(person, review)) == 4)
        page.goto(f"{url}pilots/")
    ada.reload()
    expect(ada.get_by_text("Fleiss")).to_be_visible()
    expect(ada.get_by_role("link", name=piloted[1])).to_be_visible()
    check_page(ada, "pilots")
    ada.get_by_role("link", name="Settle them").click()
    check_page(ada, "conflicts")
    ada.get_by_label("Why").fill("It is not about migraine.")
    ada.get_by_label("The readers have discussed it").check()
    ada.get_by_role("button", name="Settle as irrelevant").click()
    expect(ada.get_by_text("Nothing to settle")).to_be_visible()

    ben.goto(f"{url}screen/")
    said = {press(ben, "b"): "i", press(ben, "r"): "i"}
    doubtful, disputed = said
    wait_until(lambda: len(decisions(novice, review)) == 6)
    cleo.goto(f"{url}screen/")
    for _ in said:
        expect(title(cleo)).to_be_visible()
        expect(cleo.locator("#card")).not_to_contain_text("Ben")
        press(cleo, "i")
    wait_until(lambda: len(decisions(senior, review)) == 6)

    ada.goto(f"{url}screen/")
    expect(title(ada)).to_have_text(doubtful)
    expect(ada.locator("#card")).to_contain_text("Ben Adler: borderline")
    press(ada, "i")
    wait_until(lambda: decisions(lead, review).get(doubtful) == "irrelevant")
    ada.get_by_role("link", name="Conflicts").click()
    expect(ada.locator(".dispute")).to_contain_text(disputed)
    ada.get_by_label("Why").fill("It may be relevant.")
    ada.get_by_role("button", name="Settle as relevant").click()
    expect(ada.get_by_text("Nothing to settle")).to_be_visible()
    rows = csv.DictReader(io.StringIO(lead.api.get(f"/api{url}export.csv").content.decode("utf-8-sig")))
    assert sorted(row["outcome"] for row in rows) == ["excluded"] * 4 + ["included"] * 2
