from playwright.sync_api import expect

TITLES = [f"Aspirin trial {word}" for word in ("one", "two", "three")] + [
    f"{crop} yields on {soil} soil"
    for crop in ("Wheat", "Barley", "Maize")
    for soil in ("clay", "sandy", "peat")
]


def test_a_lead_stops_has_a_sample_verified_and_resumes(site, open_page, check_page):
    lead, junior = site.person(experience=5), site.person("Jo Junior")
    review = lead.post("/api/reviews/", title="Aspirin trial", policy="single", recall_target=0.5)["id"]
    api = f"/api/reviews/{review}"
    lead.post(f"{api}/members/", email=junior.email)
    lead.import_file(review, "\n".join(["title", *TITLES]))

    def decide(person, label=None):
        citation = person.post(f"{api}/next/")["citation"]
        label = label or ("relevant" if "Aspirin" in citation["title"] else "irrelevant")
        person.post(f"{api}/decisions/", citation=citation["id"], label=label, key=str(citation["id"]))

    for _ in range(9):
        decide(lead)
    page = open_page(lead, f"/reviews/{review}/dashboard/")
    expect(page.get_by_role("heading", name="The 50% recall target is met")).to_be_visible()
    check_page(page, "dashboard")

    page.get_by_role("link", name="Decide whether to stop").click()
    page.get_by_role("button", name="Stop screening").click()
    expect(page.get_by_label("Who verifies").locator("option:checked")).to_have_text("Jo Junior")
    page.get_by_label("Size of the random sample").fill("2")
    page.get_by_role("button", name="Give out for verification").click()
    expect(page.get_by_text("2 are waiting to be verified.")).to_be_visible()
    decide(junior, "relevant")
    page.reload()
    expect(page.get_by_role("link", name="1 waiting for you")).to_be_visible()
    check_page(page, "stopping")

    page.get_by_role("button", name="Resume screening").click()
    page.get_by_role("link", name="Audit log").click()
    expect(page.get_by_role("row").nth(1)).to_contain_text("Resumed screening.")
    check_page(page, "audit-log")
