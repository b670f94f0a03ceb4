from playwright.sync_api import expect

from tests.reviews.imports.searches import ABSTRACT, studies, study, table


def csv_file(name, text):
    return {"name": name, "mimeType": "text/csv", "buffer": text.encode()}


def test_importing_several_files_mapping_columns_and_undoing(site, open_page, check_page):
    lead = site.person()
    review = lead.post("/api/reviews/", title="Night cramps")["id"]
    page = open_page(lead, f"/reviews/{review}/imports/")
    known = csv_file("embase.csv", table([*studies(1, 2, 1), {"year": "2001"}]))
    foreign = csv_file("liste.csv", "Kopf;Jahr\nWadenkrämpfe;2001\nChinin;2002\n")
    page.get_by_label("Files").set_input_files([known, foreign])
    page.get_by_label("Its name").fill("Embase")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Needs its columns")).to_be_visible()
    check_page(page, "imports")

    page.get_by_role("link", name="Choose them").click()
    expect(page.get_by_role("cell", name="Wadenkrämpfe")).to_be_visible()
    check_page(page, "import-columns")
    page.get_by_label("Title").select_option("Kopf")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator(".stat", has_text="imported")).to_contain_text("2")
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_text("liste.csv has been removed.")).to_be_visible()

    page.get_by_role("link", name="embase.csv").click()
    expect(page.locator(".stat strong")).to_have_text(["4", "2", "1", "1", "2"])
    expect(page.get_by_role("cell", name="It has no title")).to_be_visible()
    check_page(page, "import")


def test_doubtful_pairs_are_worked_by_keyboard(site, open_page, check_page):
    lead = site.person()
    review = lead.post("/api/reviews/", title="Night cramps")["id"]
    copies = [study(number, pages="52-57", abstract=ABSTRACT) for number in (1, 2)]
    lead.import_file(review, table([*studies(1, 2), *copies]))
    page = open_page(lead, f"/reviews/{review}/duplicates/")
    check_page(page, "duplicates")

    def press(key, then):
        with page.expect_navigation():
            page.keyboard.press(key)
        expect(page.get_by_text(then).first).to_be_visible()

    press("s", then=study(2)["title"])
    press("d", then="1 pair left")
    press("u", then="2 pairs left")
    press("m", then=study(1)["title"])
    press("d", then="No pairs to compare")

    page.get_by_role("link", name="Merged").click()
    expect(page.get_by_role("link", name=study(2)["title"])).to_have_count(2)
    check_page(page, "merges")
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("link", name="Kept apart").click()
    expect(page.get_by_role("button", name="Compare again")).to_have_count(2)
    check_page(page, "kept-apart")
