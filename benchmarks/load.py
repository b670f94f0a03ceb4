"""Fifty reviewers over five reviews each decide every two seconds while 50,000 records import.

python -m benchmarks.load DATA [--database URL --redis URL]
"""

import argparse
import random
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import quantiles

from tests.live import Site

from .citations import real_citations, write_export
from .served import Screener, running_site, timed

POLICIES = ["single", "single", "targeted", "dual", "dual"]
TEAM = 10
PACE_SECONDS = 2
MOST_DECISIONS = 150


def form_team(site: Site, policy: str, export: Path, relevant: dict[str, bool]) -> list[Screener]:
    lead = Screener(site.person(), relevant)
    lead.create(policy)
    lead.import_export(export)
    lead.await_ranking()
    team = [lead, *(Screener(site.person(), relevant, lead.url) for _ in range(TEAM - 1))]
    for screener in team:
        lead.person.post(f"{lead.url}members/", email=screener.person.email)
        screener.fetch()
    return team


def screen(screener: Screener, finished: threading.Event) -> list[float]:
    waits: list[float] = []
    due = time.monotonic() + random.uniform(0, PACE_SECONDS)
    while len(waits) < MOST_DECISIONS and not finished.wait(max(0, due - time.monotonic())):
        waits.append(timed(screener.decide))
        due += PACE_SECONDS
    return waits


def run(site: Site, data: Path, scratch: Path) -> None:
    small, large = scratch / "small.csv", scratch / "large.csv"
    relevant = write_export(large, real_citations(data, 50_000))
    write_export(small, real_citations(data, 2_000))
    screeners = [screener for policy in POLICIES for screener in form_team(site, policy, small, relevant)]
    # The import goes into a review that people are screening, which is the harder case.
    librarian = Screener(screeners[0].person, relevant, screeners[0].url)
    librarian.pause = 0.7  # As the import page does.
    finished = threading.Event()
    with ThreadPoolExecutor(len(screeners)) as pool:
        screening = [pool.submit(screen, screener, finished) for screener in screeners]
        try:
            importing = timed(librarian.import_export, large)
            librarian.decisions = sum(screener.decisions for screener in screeners[:TEAM]) + 1
            librarian.await_ranking()
        finally:
            finished.set()
    # A failed request is raised here.
    waits = [wait for future in screening for wait in future.result()]
    stored = site.run("from abstrackr_plus.reviews.models import Decision; result = Decision.objects.count()")
    median, high = (quantiles(waits, n=20)[place] * 1000 for place in (9, 18))
    print(
        f"The import took {importing:.0f} s. {len(waits)} decisions acknowledged, {stored} stored, no error."
    )
    print(f"Median {median:.0f} ms, 95th percentile {high:.0f} ms, longest {max(waits) * 1000:.0f} ms.")
    if stored != len(waits):
        raise SystemExit("Decisions were lost or doubled.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--database", default="", help="an empty PostgreSQL database; SQLite if left out")
    parser.add_argument("--redis", default="")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        running_site(DATABASE_URL=options.database, REDIS_URL=options.redis) as site,
    ):
        run(site, options.data, Path(scratch))


if __name__ == "__main__":
    main()
