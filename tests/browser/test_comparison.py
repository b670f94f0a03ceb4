from playwright.sync_api import expect

from tests.learning.topical import invented


def test_a_lead_replays_a_finished_review(site, open_page, check_page):
    lead, (documents, labels) = site.person(), invented(18)
    review = lead.post("/api/reviews/", title="Aspirin for migraine", policy="single")["id"]
    rows = [f"{row},{document.title},{document.abstract}" for row, document in enumerate(documents)]
    lead.import_file(review, "\n".join(["id,title,abstract", *rows]))
    citation = lead.post(f"/api/reviews/{review}/next/")["citation"]
    while citation:
        label = "relevant" if labels[int(citation["source_id"])] else "irrelevant"
        answer = {"citation": citation["id"], "label": label, "key": str(citation["id"])}
        citation = lead.post(f"/api/reviews/{review}/decisions/", **answer)["next"]
    page = open_page(lead, f"/reviews/{review}/comparison/")
    page.get_by_role("button", name="Replay the review").click()
    expect(page.get_by_role("row")).to_have_count(7)
    expect(page.get_by_role("row", name="Most likely relevant")).to_contain_text("In use")
    check_page(page, "comparison")
