"""Chromium against a real `serve`. Every test fails on a script error or a breach of the security policy."""

import os
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.live import Site

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 844}
WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE_MS = 30_000


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as site:
        yield site.start()


@pytest.fixture(scope="package")
def browser():
    # Not for the whole session: Playwright's event loop makes Django refuse database calls while it runs.
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is not on the PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def open_page(browser, site):
    """`open_page(person, "/path/")` gives a signed-in page in a browser profile of its own."""
    contexts, faults = [], []
    log_start = len(site.log)

    def note(message):
        # A refused request is the page's to handle. The server's own faults are noted by their status.
        if message.type == "error" and not message.text.startswith(("Failed to load resource", "htmx:")):
            faults.append(message.text)

    def open_page(person=None, path=None, *, phone=False, at=site, **options):
        size = {"viewport": PHONE, "has_touch": True} if phone else {"viewport": DESKTOP}
        context = browser.new_context(base_url=at.url, **size, **options)
        context.set_default_timeout(PATIENCE_MS)
        contexts.append(context)
        if person:
            context.add_cookies([{"name": "sessionid", "value": person.session, "url": at.url}])
        context.on("console", note)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("response", lambda reply: reply.status == 500 and faults.append(f"500 from {reply.url}"))
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        if path:
            page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    print(site.log[log_start:])
    assert faults == []


@pytest.fixture
def check_page():
    """`check_page(page, "name")` checks accessibility, and that the page fits a phone.

    With SCREENSHOTS set to a folder, it also saves the page there at both widths.
    """

    def check_page(page, name):
        size = page.viewport_size
        for suffix, viewport in (("", DESKTOP), ("-phone", PHONE)):
            page.set_viewport_size(viewport)
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=Path(folder) / f"{name}{suffix}.png", full_page=True)
        overflow = page.evaluate("document.documentElement.scrollWidth - innerWidth")
        page.set_viewport_size(size)
        assert overflow <= 0, f"{name} is {overflow} px too wide for a phone"
        results = Axe().run(
            page, options={"runOnly": WCAG_AA, "resultTypes": ["violations"], "preload": False}
        )
        assert results.violations_count == 0, results.generate_report()

    return check_page
