"""How soon the next term shows after a key press, beside the next citation in screening on the same site.

python -m benchmarks.next_candidate DATA
"""

import argparse
import shutil
import tempfile
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from tests.live import Person

from .citations import real_citations, write_export
from .served import Screener, running_site, wait_for

PAUSE_MS = 400
SEEDS = {
    "Disease": ["melanoma", "carcinoma", "chordoma", "sarcoma", "glioma"],
    "Organ": ["prostate", "lung", "liver", "brain", "eye"],
}
# Counts frames until another element stands there. A message posted from a frame arrives once it is painted.
WATCH = """(selector) => {
  window.waits = [];
  addEventListener("keydown", async ({ timeStamp }) => {
    const before = document.querySelector(selector);
    let frames = 0;
    do await new Promise(requestAnimationFrame);
    while (++frames && [null, before].includes(document.querySelector(selector)));
    const channel = new MessageChannel();
    channel.port1.onmessage = () => waits.push([frames, performance.now() - timeStamp]);
    channel.port2.postMessage(0);
  }, true);
}"""
REPLIES = """(ending) => performance.getEntriesByType("resource")
  .filter(({ name }) => name.endsWith(ending)).map(({ duration }) => duration)"""


def time_presses(page: Page, selector: str, keys: str, presses: int, call: str) -> str:
    """Presses the `keys` in turn. `selector` is what each must replace, and `call` the request behind it."""
    page.wait_for_selector(selector)
    page.evaluate("performance.setResourceTimingBufferSize(10000)")
    page.evaluate(WATCH, selector)
    for key in islice(cycle(keys), presses):
        page.wait_for_timeout(PAUSE_MS)
        page.wait_for_selector(selector)
        page.keyboard.press(key)
    wait_for(lambda: page.evaluate("waits.length") == presses, seconds=60)
    frames, painted = np.array(page.evaluate("waits")).T
    saved = page.evaluate(REPLIES, call)
    return (
        f"at most {frames.max():.0f} frame(s); painted after a median of {np.median(painted):.0f} ms "
        f"and at most {painted.max():.0f} ms; saved after a median of {np.median(saved):.0f} ms"
    )


def prepare(lead: Person, url: str) -> None:
    lead.api.put(url, json={"citations": "all"}).raise_for_status()
    wait_for(lambda: lead.get(url)["gathering"]["status"] == "done", pause=0.2)
    for name, seeds in SEEDS.items():
        lead.post(f"{url}concepts/", name=name, seeds=seeds)
    wait_for(lambda: lead.get(url)["spreading"]["status"] == "done", pause=0.2)
    wait_for(lambda: not lead.get(f"{url}candidates/")["preparing"], pause=0.2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--citations", type=int, default=2000)
    parser.add_argument("--presses", type=int, default=50)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, running_site() as site, sync_playwright() as playwright:
        export, lead = Path(scratch, "search.csv"), site.person()
        screener = Screener(lead, write_export(export, real_citations(options.data, options.citations)))
        screener.start(export)
        prepare(lead, f"{screener.url}extract/")
        quiet = ["--disable-background-networking"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet).new_page()
        page.set_default_timeout(120_000)
        page.context.add_cookies([{"name": "sessionid", "value": lead.session, "url": site.url}])
        review = site.url + screener.url.removeprefix("/api")
        page.goto(f"{review}extract/annotate/")
        print("Next term:", time_presses(page, "#candidate .term", "121ng", options.presses, "/annotations/"))
        page.goto(f"{review}screen/")
        print(
            "Next citation:", time_presses(page, "#card .citation", "riiii", options.presses, "/decisions/")
        )


if __name__ == "__main__":
    main()
