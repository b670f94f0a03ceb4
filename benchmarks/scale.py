"""Time every page, API call and command on reviews of growing size, with one citation in twenty decided.

    python -m benchmarks.scale DATA [--sizes 2000 40000 400000]

Embeddings are off: they are background work, and at 400,000 citations they take more than an hour.
"""

import argparse
import os
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

from tests.live import Site

from .citations import varied_citations, write_export
from .served import Screener, running_site, timed, wait_for

DECIDE_IN_BULK = """
from abstrackr_plus.reviews.actions.changes import changing, request_ranking
from abstrackr_plus.reviews.actions.outcomes import refresh_all_outcomes
from abstrackr_plus.reviews.models import Decision, Member

member = Member.objects.get()
review = member.review
first = review.citations.distinct_records().order_by("id").values_list("id", "source_id")[:COUNT]
with changing(review):
    Decision.objects.bulk_create(
        Decision(
            review=review, member=member, citation_id=pk, counts_for_id=pk, served_as="ranked", seconds=20,
            blind=True, label="relevant" if source_id in RELEVANT else "irrelevant",
        )
        for pk, source_id in first
    )
    refresh_all_outcomes(review)
    request_ranking(review)
"""
QUERIES = {"search/": "?q=proton+beam+dose", "explore/": "?q=proton+beam+dose"}
FILTERS = [
    "citations/?q=proton+beam",
    "citations/?outcome=included",
    "citations/?no_abstract=on&year_from=2000",
]
Times = dict[str, float]


def screening(site: Site, screener: Screener, export: Path) -> Times:
    screener.create()
    times = {"Import": timed(screener.import_export, export), "First ranking": timed(screener.await_ranking)}
    screener.decisions = len(screener.relevant) // 20
    relevant = {source_id for source_id, is_relevant in screener.relevant.items() if is_relevant}
    site.run(f"COUNT, RELEVANT = {screener.decisions}, {relevant!r}\n{DECIDE_IN_BULK}")
    screener.await_ranking()
    site.run("from abstrackr_plus.reviews.tasks import sweep; sweep()")  # As it does every minute.
    times["The rest of the background work"] = timed(wait_for, lambda: not site.run(_UNDER_WAY), 0.5)
    screener.fetch()
    pairs = [(timed(screener.decide), timed(screener.await_ranking)) for _ in range(21)]
    deciding, ranking = map(median, zip(*pairs, strict=True))
    return times | {"Decision to the next citation": deciding, "Re-ranking": ranking}


_UNDER_WAY = """
from abstrackr_plus.reviews.background import kinds_of_work
result = any(kind.objects.filter(status__in=["queued", "running"]).exists() for kind in kinds_of_work())
"""


def reading(site: Site, screener: Screener) -> Times:
    """Everything that answers a GET about the review or one of its citations."""
    api = screener.person.api
    api.cookies.set("sessionid", screener.person.session)
    values = {
        "review_id": screener.url.split("/")[-2],
        "citation_id": screener.citation["id"],
        "import_id": 1,
    }
    paths = [f"{root}{query}" for root in (screener.url, screener.url[4:]) for query in FILTERS]
    for route in site.run("from tests.routes import routes; result = list(routes())"):
        for extension in ("csv", "ris", "xlsx") if route.endswith("/export.{extension}") else ("",):
            with suppress(KeyError):
                if "{review_id}" in route:
                    path = route.format(**values, extension=extension)
                    paths.append(path + QUERIES.get(path.rpartition("/1/")[2], ""))

    def download(path: str, statuses: list[int]) -> None:
        with api.stream("GET", path) as reply:
            statuses.append(reply.status_code)
            for _ in reply.iter_raw():
                pass

    times = {}
    for path in paths:
        statuses: list[int] = []
        first = timed(download, path, statuses)
        if statuses[0] >= 500:
            raise RuntimeError(f"{path} failed")
        if statuses[0] == 200:
            name = path.replace(f"/citations/{values['citation_id']}/", "/citations/N/")
            times[f"GET {name}"] = first if first > 1 else timed(download, path, statuses)
    return times


def commands(site: Site, export: Path) -> tuple[Times, float]:
    """Their times, and the most memory that one took, in bytes."""
    times, peak = {}, 0
    for name, *arguments in (
        ("convert", export, "--to", "ris"),
        ("dedupe", export),
        ("backup", export.with_name("backup.zip")),
    ):
        process = subprocess.Popen(
            [*site.program, name, *arguments], env=site.environment, stdout=subprocess.DEVNULL
        )
        ended: list[tuple] = []
        times[f"`{name}`"] = timed(lambda pid, into: into.append(os.wait4(pid, 0)), process.pid, ended)
        _, process.returncode, usage = ended[0]
        if process.returncode:
            raise RuntimeError(f"{name} failed")
        peak = max(peak, usage.ru_maxrss * 1024)
    return times, peak


class MemoryWatch:
    """The largest resident size that any of the site's processes reaches."""

    def __init__(self, site: Site) -> None:
        self.root, self.peak, self.stopped = psutil.Process(site.process.pid), 0, threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        while not self.stopped.wait(0.5):
            for process in self.root.children(recursive=True):
                with suppress(psutil.Error):
                    self.peak = max(self.peak, process.memory_info().rss)


def measure(data: Path, size: int) -> Times:
    with tempfile.TemporaryDirectory() as scratch, running_site(ABSTRACKR_EMBEDDING_MODEL="off") as site:
        export = Path(scratch, "search.csv")
        screener = Screener(site.person(), write_export(export, varied_citations(data, size)))
        memory = MemoryWatch(site)
        times = screening(site, screener, export) | reading(site, screener)
        memory.stopped.set()
        command_times, peak = commands(site, export)
    return times | command_times | {"Largest process, in GB": max(peak, memory.peak) / 2**30}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[2_000, 40_000, 400_000])
    options = parser.parse_args()
    results = [measure(options.data, size) for size in options.sizes]
    print("| Seconds |", " | ".join(f"{size:,}" for size in options.sizes), "|")
    print("|---" * (len(results) + 1) + "|")
    for name in sorted(results[-1], key=lambda name: -results[-1][name]):
        print(f"| {name} |", " | ".join(f"{times.get(name, float('nan')):.3f}" for times in results), "|")


if __name__ == "__main__":
    main()
