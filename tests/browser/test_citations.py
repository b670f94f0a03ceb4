from pathlib import Path

from playwright.sync_api import expect

SEARCH = """id,title,abstract,authors,journal,year
a,Aspirin for migraine,AIM: To try it. RESULTS: It helped.,"Lee, Ann; Chen, Bo",Headache,2020
b,Aspirin in rats,,"Diaz, Cy",Lab Animals,1999
c,<b>Triptans</b> <img src=x> for adults,A trial.,,,2011
"""


def test_finding_tagging_deciding_and_exporting(site, open_page, check_page):
    lead = site.person()
    review = lead.post("/api/reviews/", title="Migraine", policy="single")["id"]
    lead.import_file(review, SEARCH)
    page = open_page(lead, f"/reviews/{review}/citations/")
    page.get_by_role("searchbox").fill("aspirin")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="2 citations")).to_be_visible()
    page.get_by_label("Tick all on this page").check()
    page.get_by_placeholder("Tag").fill("ASA")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="#asa")).to_have_count(2)
    page.get_by_text("More filters").click()
    check_page(page, "citations")

    page.get_by_role("link", name="Aspirin for migraine").click()
    expect(page.get_by_text("It helped.")).to_be_visible()
    page.get_by_role("button", name="Relevant", exact=True).click()
    page.get_by_label("Your note").fill("Ask for the protocol")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Your note and tags are saved.")).to_be_visible()
    check_page(page, "citation")

    page.get_by_role("link", name="Citations", exact=True).click()
    with page.expect_navigation():
        page.get_by_label("Outcome", exact=True).select_option("included")
    page.get_by_role("link", name="Export these").click()
    check_page(page, "exports")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    _, row = Path(download.value.path()).read_text().splitlines()
    assert "included,relevant" in row and "Ask for the protocol,asa" in row
