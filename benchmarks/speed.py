"""Waiting times beside ASReview LAB, on the same real citations, one tool after the other, over HTTP.

    python -m benchmarks.speed DATA --peer PEER_VENV/bin/asreview

Each decision is made once the ranking has taken in the one before, as when a person reads between them.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import median

from .asreview_lab import LabScreener, running_lab
from .citations import real_citations, write_export
from .served import Screener, running_site, timed

MEASURES = ["Upload to the first ranked citation", "Decision to the next citation", "Decision to its ranking"]


def measure(screener: Screener | LabScreener, export: Path, decisions: int) -> list[float]:
    upload = timed(screener.start, export)
    to_next, to_ranking = [], []
    for _ in range(decisions):
        to_next.append(timed(screener.decide))
        to_ranking.append(to_next[-1] + timed(screener.await_ranking))
    return [upload, median(to_next), median(to_ranking)]


def compare(data: Path, peer: Path, size: int, decisions: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        export = Path(scratch, "search.csv")
        relevant = write_export(export, real_citations(data, size))
        with running_site() as site:
            ours = measure(Screener(site.person(), relevant), export, decisions)
        with running_lab(peer) as (api, projects):
            theirs = measure(LabScreener(api, projects, relevant), export, decisions)
    for name, own, other in zip(MEASURES, ours, theirs, strict=True):
        print(f"| {size:,} | {name} | {own:.4f} s | {other:.4f} s | {other / own:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer", type=Path, required=True, help="the asreview command")
    parser.add_argument("--sizes", type=int, nargs="+", default=[2_000, 50_000])
    parser.add_argument("--decisions", type=int, default=21)
    options = parser.parse_args()
    print("| Citations | Measure | Ours | ASReview | Times faster |\n|---|---|---|---|---|")
    for size in options.sizes:
        compare(options.data, options.peer, size, options.decisions)


if __name__ == "__main__":
    main()
