"""Time a search and a round of feedback against a re-rank, on a real site with 5% of citations decided.

    python -m benchmarks.exploring DATA [--size 50000]

Embeddings are off, which makes the re-rank quicker and so the comparison stricter.
"""

import argparse
import shutil
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from abstrackr_plus.learning.exploring.choices import FEEDBACK_METHODS, PREFER_TRIALS, PROJECTIONS
from tests.browser.conftest import QUIET
from tests.live import Site

from .citations import QUESTION, varied_citations, write_export
from .scale import Times, screening
from .served import Screener, running_site, timed, wait_for

REPEATS = 7
SEARCHES: dict[str, dict[str, object]] = {
    "words": {"q": QUESTION},
    "words, preferring trials": {"q": QUESTION, "fusion": PREFER_TRIALS},
    "words, Borda": {"q": QUESTION, "fusion": "borda"},
    "words, ranking SVM": {"q": QUESTION, "fusion": "svm"},
    "words, 1,000 results": {"q": QUESTION, "limit": 1000},
}
# Each is asked once, since the matches of a phrase are remembered.
PHRASES = ["quality of life", "follow up", "clinical trial", "adverse events", "risk factors"]

# Zooms and pans by the map's own keys, one step a frame, and gives the mean seconds from frame to frame.
MOVE_THE_MAP = """async () => {
  const keys = Array(15).fill(["+", "ArrowLeft", "ArrowUp", "-", "ArrowRight", "ArrowDown"]).flat();
  const began = await new Promise(requestAnimationFrame);
  for (const key of keys) {
    document.getElementById("plot").dispatchEvent(new KeyboardEvent("keydown", { key }));
    await new Promise(requestAnimationFrame);
  }
  return (performance.now() - began) / keys.length / 1000;
}"""


def searching(screener: Screener) -> Times:
    search = partial(screener.person.get, f"{screener.url}search/")
    times = {"First search of a web process": timed(partial(search, q=QUESTION))}
    for name, options in SEARCHES.items():
        times[f"Search: {name}"] = median(timed(partial(search, **options)) for _ in range(REPEATS))
    return times | {"Search: a phrase": median(timed(partial(search, q=f'"{p}"')) for p in PHRASES)}


def feedback_round(screener: Screener, method: str) -> float:
    """From asking for more, with the last batch sorted, to having the next."""
    post = screener.person.post
    started = post(f"{screener.url}explorations/", text=QUESTION, method=method)
    url, rounds = f"{screener.url}explorations/{started['id']}/", []
    for _ in range(3):
        for number, citation in enumerate(screener.person.get(url)["suggestions"]):
            post(f"{url}sort/", citation=citation["id"], label="irrelevant" if number % 3 else "relevant")
            screener.decisions += 1
        screener.await_ranking()
        rounds.append(timed(post, f"{url}more/"))
    return median(rounds)


def mapping(screener: Screener) -> Times:
    def is_drawn(projection: str) -> bool:
        drawn = screener.person.get(f"{screener.url}map/", projection=projection)
        if drawn["error"]:
            raise RuntimeError(drawn["error"])
        return "points" in drawn

    # The first also finds the topics that the others start from.
    times = {f"Drawing: {PROJECTIONS[p]}": timed(wait_for, partial(is_drawn, p), 0.1) for p in PROJECTIONS}
    return times | {"Fetching a drawn map": timed(is_drawn, "tsne")}


def frame_seconds(site: Site, screener: Screener) -> float:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        page.context.add_cookies([{"name": "sessionid", "value": screener.person.session, "url": site.url}])
        page.goto(f"{site.url}{screener.url.removeprefix('/api')}explore/")
        page.wait_for_selector("#drawing", state="hidden")
        return page.evaluate(MOVE_THE_MAP)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--size", type=int, default=50_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, running_site(ABSTRACKR_EMBEDDING_MODEL="off") as site:
        export = Path(scratch, "search.csv")
        screener = Screener(site.person(), write_export(export, varied_citations(options.data, options.size)))
        times = {"Re-ranking": screening(site, screener, export)["Re-ranking"]} | searching(screener)
        times |= {f"Feedback: {name}": feedback_round(screener, m) for m, name in FEEDBACK_METHODS.items()}
        times |= mapping(screener) | {"A frame of the moving map": frame_seconds(site, screener)}
    print(f"| {options.size:,} citations | Seconds |\n|---|---|")
    for name, seconds in times.items():
        print(f"| {name} | {seconds:.3f} |")


if __name__ == "__main__":
    main()
