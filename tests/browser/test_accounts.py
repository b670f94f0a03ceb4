import re

from playwright.sync_api import expect

from tests.live import PASSWORD, Site


def register(page, name, email=None):
    page.get_by_label("Name").fill(name)
    if email:
        page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("How many systematic reviews").fill("3")
    page.get_by_role("button", name="Create account").click()
    expect(page.locator(".menu summary")).to_have_text(name)


def test_a_new_site_gets_its_administrator_who_invites_someone(tmp_path, open_page, check_page):
    with Site(tmp_path) as site:
        site.start("--only", "web")
        link = re.search(r"http\S+/invitation/\S+", site.log)[0]
        page = open_page(path=link, at=site)
        check_page(page, "register")
        register(page, "Ada Okafor", "ada@example.org")
        expect(open_page(path=link, at=site).get_by_text("This invitation has been used")).to_be_visible()

        page.locator(".menu summary").click()
        page.get_by_role("link", name="Administration").click()
        page.get_by_label("Email").fill("ben@example.org")
        page.get_by_role("button", name="Make an invitation link").click()
        check_page(page, "administration")
        register(open_page(path=page.locator("#shown-once").input_value(), at=site), "Ben Adler")

        page.get_by_role("link", name="Background work").click()
        expect(page.locator(".stat", has_text="Ranking workers")).to_contain_text("Failing")
        check_page(page, "background-work")


def test_an_administrator_issues_a_reset_link(site, open_page):
    forgetful = site.person()
    page = open_page(site.person(is_superuser=True), f"/admin/accounts/user/?q={forgetful.email}")
    page.locator(".action-select").check()
    page.locator("select[name=action]").select_option("issue_reset_link")
    page.get_by_role("button", name="Go").click()

    page = open_page(path=page.locator(".messagelist code").inner_text())
    for field in page.locator("input[type=password]").all():
        field.fill("another long password")
    page.get_by_role("button", name="Save password").click()
    expect(page.locator(".menu summary")).to_have_text(forgetful.name)


def test_someone_signs_in_and_makes_and_revokes_a_token(site, open_page, check_page):
    person = site.person()
    page = open_page(
        path="/accounts/tokens/", color_scheme="dark", permissions=["clipboard-read", "clipboard-write"]
    )
    check_page(page, "sign-in")
    page.get_by_label("Email").fill(person.email.upper())
    page.get_by_label("Password").fill(person.password)
    page.get_by_role("button", name="Sign in").click()

    page.get_by_label("What will use it?").fill("My script")
    page.get_by_role("button", name="Make a token").click()
    check_page(page, "tokens")
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    person.api.headers["Authorization"] = f"Token {page.evaluate('navigator.clipboard.readText()')}"
    assert person.get("/api/me/")["email"] == person.email

    page.get_by_role("row", name="My script").get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("The token is revoked.")).to_be_visible()
    assert person.api.get("/api/me/").status_code == 401


def test_the_api_reference_calls_the_api_with_nothing_from_elsewhere(site, open_page):
    person, requested = site.person(), []
    page = open_page(person)
    page.on("request", lambda request: requested.append(request.url))
    page.goto("/api/docs/")
    page.locator(".opblock-tag[data-tag=me]").click()
    page.locator(".opblock-get").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text(person.email)
    assert all(url.startswith((site.url, "data:")) for url in requested)
