import docx
from playwright.sync_api import expect

from tests.finishing import paper, pdf_bytes, pdf_of, search_file
from tests.live import wait_until

TITLE = "Drugs for migraine"


def upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def download(page, control):
    with page.expect_download() as started:
        control.click()
    return started.value.path()


def test_from_two_imports_to_a_diagram_a_report_and_an_archive(site, open_page, check_page):
    lead = site.person()
    review = lead.post("/api/reviews/", title=TITLE, full_text_policy="single")["id"]
    page, home = open_page(lead), f"/reviews/{review}/"
    for database, numbers in (("MEDLINE", [0, 1, 2, 4]), ("Embase", [0, 3, 8])):
        page.goto(f"{home}imports/")
        page.get_by_label("Files").set_input_files(upload("search.csv", search_file(numbers)))
        page.get_by_label("Its name").fill(database)
        page.get_by_label("Search date").fill("2026-03-04")
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.locator(".stat", has_text="imported")).to_be_visible()
    page.goto(f"{home}screen/")
    answer_each(page, {number: "i" if number == 4 else "r" for number in (0, 1, 2, 3, 4, 8)})
    wait_until(lambda: lead.get(f"/api/reviews/{review}/prisma/")["screened"] == 6)

    attach_pdfs(page, home, check_page)
    assess_and_link(page, home, check_page)
    wait_until(lambda: lead.get(f"/api/reviews/{review}/prisma/")["studies_included"] == 2)

    page.get_by_role("link", name="Report", exact=True).click()
    expect(page.locator("#methods")).to_contain_text("MEDLINE on 4 March 2026 (four records) and Embase")
    check_page(page, "report")
    svg = download(page, page.get_by_role("link", name="SVG")).read_text()
    for line in ("Embase (n = 3)", "removed (n = 1)", "not retrieved (n = 1)", "Wrong population (n = 1)"):
        assert line in svg
    assert download(page, page.get_by_role("link", name="PDF", exact=True)).read_bytes().startswith(b"%PDF")
    document = docx.Document(str(download(page, page.get_by_role("link", name="Download for Word"))))
    assert [len(table.rows) - 1 for table in document.tables] == [2, 1, 1]

    delete_and_bring_back(page, check_page)
    assert download(page, page.get_by_role("link", name="SVG")).read_text() == svg


def answer_each(page, keys):
    """Presses each paper's keys, in whatever order they are served."""
    titles = {paper(number)["title"]: pressed for number, pressed in keys.items()}
    while titles:
        shown = wait_until(
            lambda: next((title for title in titles if title in page.locator("#card").inner_text()), None)
        )
        for key in titles.pop(shown):
            page.keyboard.press(key)


def attach_pdfs(page, home, check_page):
    page.goto(f"{home}full-text/pdfs/")
    doubtful = pdf_bytes(paper(1)["title"], "Conference abstract")
    files = [upload("0.pdf", pdf_of(0)), upload("1.pdf", doubtful), upload("page.pdf", b"<html>")]
    page.get_by_label("PDFs", exact=True).set_input_files(files)
    page.get_by_role("button", name="Upload and match").click()
    expect(page.get_by_text("0.pdf · The DOI on the first page")).to_be_visible()
    expect(page.get_by_role("button", name="It is this one")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("page.pdf is not a PDF")
    check_page(page, "pdfs")
    page.get_by_role("button", name="It is this one").click()
    expect(page.get_by_text("1.pdf is attached.")).to_be_visible()
    page.get_by_role("link", name="Reasons for exclusion").click()
    check_page(page, "reasons")


def assess_and_link(page, home, check_page):
    page.goto(f"{home}full-text/")
    page.get_by_role("link", name=paper(8)["title"]).click()
    page.get_by_label("What was tried").fill("The library has no copy")
    check_page(page, "report-without-pdf")
    page.get_by_role("button", name="Mark as not retrieved").click()
    expect(page.locator(".badge.not_retrieved")).to_be_visible()
    page.get_by_role("link", name="All reports").click()
    page.get_by_role("link", name="Assess full texts").click()
    expect(page.get_by_role("link", name="Open ").first).to_be_visible()
    answer_each(page, {0: "r", 1: "r", 2: "i1", 3: "r"})
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible()
    page.goto(f"{home}full-text/?q=aspirin")
    page.get_by_label(paper(0)["title"]).check()
    page.goto(f"{home}full-text/?q=topiramate")
    page.get_by_label(paper(1)["title"]).check()
    page.get_by_role("button", name="Link as one study").click()
    expect(page.get_by_text("Linked", exact=True)).to_have_count(2)
    check_page(page, "full-text")


def delete_and_bring_back(page, check_page):
    """From the archive, which ends on the new review's report."""
    report = page.url
    page.get_by_role("link", name="Archive").click()
    archive = download(page, page.get_by_role("button", name="Download the archive"))
    page.goto(report.partition("report/")[0] + "delete/")
    page.get_by_label("Type the review’s name").fill(TITLE)
    check_page(page, "delete")
    page.get_by_role("button", name="Delete the review").click()
    expect(page.get_by_role("button", name="Bring it back")).to_be_visible()
    check_page(page, "deleted")
    page.goto("/reviews/archives/")
    page.get_by_label("The archive").set_input_files(archive)
    page.get_by_role("button", name="Import").click()
    page.get_by_role("link", name="Open the review").click()
    page.get_by_role("navigation", name="Review").get_by_role("link", name="Report", exact=True).click()
