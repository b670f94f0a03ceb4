"""Duplicate detection beside bib-dedupe on the labelled sets, and its growth with the number of records.

    python -m benchmarks.duplicates DATA/duplicates --peer PEER_VENV/bin/python

Each tool is timed from records in memory to clusters. bib-dedupe may use every core; we use one.
"""

import argparse
import csv
import gzip
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from pathlib import Path

from abstrackr_plus.importers.duplicates import find_duplicates
from abstrackr_plus.importers.reading import open_citations
from abstrackr_plus.importers.record import Record

PEER = """
import json, sys, time
import pandas
from bib_dedupe.bib_dedupe import block, cluster, match, prep

if __name__ == "__main__":
    table = pandas.read_csv(sys.argv[1], dtype=str, keep_default_na=False).drop(columns="cluster")
    table = table.rename(columns={"id": "ID", "authors": "author", "issue": "number"})
    table["ENTRYTYPE"] = "article"
    began = time.perf_counter()
    clusters = cluster(match(block(prep(table))))
    with open(sys.argv[2], "w") as file:
        json.dump({"seconds": time.perf_counter() - began, "clusters": clusters}, file)
"""


def read(path: Path) -> tuple[list[Record], list[str]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as table:
        truth = {row["id"]: row["cluster"] for row in csv.DictReader(table)}
    with open_citations(path) as file:
        records = [item for item in file if isinstance(item, Record)]
    return records, [truth[record.source_id] for record in records]


def score(clusters: Sequence[Hashable], truth: list[str]) -> str:
    groups = defaultdict(list)
    for cluster, true_cluster in zip(clusters, truth, strict=True):
        groups[cluster].append(true_cluster)
    found = sum(len(group) - len(set(group)) for group in groups.values())
    false = sum(len(set(group)) - 1 for group in groups.values())
    return f"{found} of {len(truth) - len(set(truth))} found, {false} false"


def ours(records: list[Record]) -> tuple[list[int], float]:
    began = time.perf_counter()
    clusters = find_duplicates(records).clusters
    return clusters, time.perf_counter() - began


def peer(python: Path, path: Path, records: list[Record]) -> tuple[list[str], float]:
    with tempfile.TemporaryDirectory() as scratch:
        script, result = Path(scratch, "peer.py"), Path(scratch, "result.json")
        script.write_text(PEER)
        command = [python.absolute(), script, path.absolute(), result]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
        reply = json.loads(result.read_text())
    first = {member: cluster[0] for cluster in reply["clusters"] for member in cluster}
    return [first.get(record.source_id, record.source_id) for record in records], reply["seconds"]


def varied(records: list[Record], size: int) -> list[Record]:
    """Rounds of the real records. Each round has its own words, so it has duplicates only within itself."""
    shuffled = random.Random(0).sample(records, len(records))
    result: list[Record] = []
    for number in range(size // len(records) + 1):
        letters = "".join(random.Random(number).sample("abcdefghijklmnopqrstuvwxyz", 26))
        cipher = str.maketrans("abcdefghijklmnopqrstuvwxyz", letters)
        result += [
            replace(
                record,
                title=record.title.lower().translate(cipher),
                authors=[author.translate(cipher) for author in record.authors],
                volume=record.volume and f"{number + 1}0{record.volume}",
                doi=record.doi and f"{record.doi}.{number}",
            )
            for record in shuffled
        ]
    return result[:size]


def growth(name: str, build: Callable[[int], list[Record]], sizes: list[int]) -> None:
    for size in sizes:
        seconds = ours(build(size))[1]
        print(f"{name}, {size:,} records: {seconds:.2f} s, {seconds / size * 1e6:.0f} µs a record")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="labelled sets, as .csv.gz with a cluster column")
    parser.add_argument("--peer", type=Path, help="the Python of an environment that has bib-dedupe")
    parser.add_argument("--sizes", type=int, nargs="*", default=[10_000, 30_000, 100_000])
    options = parser.parse_args()
    everything: list[Record] = []
    for path in sorted(options.folder.glob("*.csv.gz")):
        records, truth = read(path)
        everything += records
        clusters, seconds = ours(records)
        print(f"{path.name}, {len(records):,} records\n  ours: {score(clusters, truth)}, {seconds:.2f} s")
        if options.peer:
            theirs, their_seconds = peer(options.peer, path, records)
            ratio = their_seconds / seconds
            print(f"  bib-dedupe: {score(theirs, truth)}, {their_seconds:.1f} s, {ratio:.0f} times as long")
    growth("Varied", lambda size: varied(everything, size), options.sizes)
    growth(
        "One title and DOI",
        lambda size: [replace(r, title="Editorial", doi="10.1000/1") for r in varied(everything, size)],
        options.sizes,
    )


if __name__ == "__main__":
    main()
