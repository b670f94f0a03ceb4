"""Duplicate detection beside bib-dedupe on the labelled sets, and its growth with the number of records.

    python -m benchmarks.duplicates DATA/duplicates --peer PEER_VENV/bin/python

Each tool is timed from the file to clusters, without starting Python. bib-dedupe may use every core; we use
one. The growth is in processor time, from records in memory.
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
from collections.abc import Callable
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
    began = time.perf_counter()
    table = pandas.read_csv(sys.argv[1], dtype=str, keep_default_na=False).drop(columns="cluster")
    table = table.rename(columns={"id": "ID", "authors": "author", "issue": "number"})
    table["ENTRYTYPE"] = "article"
    clusters = cluster(match(block(prep(table))))
    with open(sys.argv[2], "w") as file:
        json.dump({"seconds": time.perf_counter() - began, "clusters": clusters}, file)
"""


def read(path: Path) -> list[Record]:
    with open_citations(path) as file:
        return [item for item in file if isinstance(item, Record)]


def true_clusters(path: Path) -> dict[str, str]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as table:
        return {row["id"]: row["cluster"] for row in csv.DictReader(table)}


def score(first_of: dict[str, str], truth: dict[str, str]) -> str:
    """`first_of` names, by id, the first record of each record's cluster."""
    groups = defaultdict(list)
    for record_id, true_cluster in truth.items():
        groups[first_of.get(record_id, record_id)].append(true_cluster)
    found = sum(len(group) - len(set(group)) for group in groups.values())
    false = sum(len(set(group)) - 1 for group in groups.values())
    return f"{found} of {len(truth) - len(set(truth.values()))} found, {false} false"


def ours(path: Path) -> tuple[dict[str, str], list[tuple[str, str]], float]:
    began = time.perf_counter()
    records = read(path)
    found = find_duplicates(records)
    seconds = time.perf_counter() - began
    ids = [record.source_id for record in records]
    doubtful = [(ids[match.earlier], ids[match.later]) for match in found.doubtful]
    return {ids[at]: ids[first] for at, first in enumerate(found.clusters)}, doubtful, seconds


def peer(python: Path, path: Path) -> tuple[dict[str, str], float]:
    with tempfile.TemporaryDirectory() as scratch:
        script, result = Path(scratch, "peer.py"), Path(scratch, "result.json")
        script.write_text(PEER)
        command = [python.absolute(), script, path.absolute(), result]
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
        reply = json.loads(result.read_text())
    return {member: cluster[0] for cluster in reply["clusters"] for member in cluster}, reply["seconds"]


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
        records, began = build(size), time.process_time()
        find_duplicates(records)
        seconds = time.process_time() - began
        print(f"{name}, {size:,} records: {seconds:.2f} s, {seconds / size * 1e6:.0f} µs a record")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="labelled sets, as .csv.gz with a cluster column")
    parser.add_argument("--peer", type=Path, help="the Python of an environment that has bib-dedupe")
    parser.add_argument("--sizes", type=int, nargs="*", default=[10_000, 30_000, 100_000])
    options = parser.parse_args()
    everything: list[Record] = []
    for path in sorted(options.folder.glob("*.csv.gz")):
        everything += read(path)
        truth = true_clusters(path)
        clusters, doubtful, seconds = ours(path)
        right = sum(truth[one] == truth[other] for one, other in doubtful)
        print(f"{path.name}, {len(truth):,} records\n  ours: {score(clusters, truth)}, {seconds:.2f} s")
        print(f"    and {len(doubtful)} doubtful pairs, {right} of them duplicates")
        if options.peer:
            theirs, their_seconds = peer(options.peer, path)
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
