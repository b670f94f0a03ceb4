"""Search exports of any size, made from the labelled reviews."""

import csv
import gzip
import random
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

Row = dict[str, str]
COLUMNS = [
    "id",
    "pmid",
    "doi",
    "title",
    "abstract",
    "keywords",
    "publication_types",
    "authors",
    "journal",
    "year",
]
TOPIC = "wallace_proton_beam"
QUESTION = "Proton beam radiotherapy"
DUPLICATE_SHARE = 0.05


def review_rows(data: Path, name: str) -> list[Row]:
    with gzip.open(data / "reviews" / f"{name}.csv.gz", "rt", encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table))


def real_citations(data: Path, count: int) -> list[Row]:
    """The proton beam review, padded with the other reviews' citations as irrelevant ones."""
    return list(islice((row for rows in _reviews(data) for row in rows), count))


def varied_citations(data: Path, count: int) -> Iterator[Row]:
    """Each joins halves of two citations from one review. One in twenty repeats an earlier one."""
    draw = random.Random(1)
    reviews = list(_reviews(data))
    earlier: list[Row] = []
    for number, rows in enumerate(draw.choices(reviews, [len(rows) for rows in reviews], k=count)):
        if earlier and draw.random() < DUPLICATE_SHARE:
            yield draw.choice(earlier)
            continue
        first, second, third = draw.choices(rows, k=3)
        row = third | {field: _joined(first[field], second[field]) for field in ("title", "abstract")}
        row |= {"pmid": str(50_000_000 + number), "doi": "", "label": first["label"]}
        if number % 10 == 0:
            earlier.append(row)
        yield row


def write_export(path: Path, rows: Iterable[Row]) -> dict[str, bool]:
    """Write the rows without their labels, numbered from 0, and return whether each id is relevant."""
    relevant = {}
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, COLUMNS, extrasaction="ignore")
        table.writeheader()
        for number, row in enumerate(rows):
            table.writerow(row | {"id": str(number)})
            relevant[str(number)] = row["label"] == "1"
    return relevant


def _reviews(data: Path) -> Iterator[list[Row]]:
    topic = review_rows(data, TOPIC)
    random.Random(1).shuffle(topic)
    yield topic
    for path in sorted((data / "reviews").glob("*.csv.gz")):
        if (name := path.name.removesuffix(".csv.gz")) != TOPIC:
            yield [row | {"label": "0"} for row in review_rows(data, name)]


def _joined(first: str, second: str) -> str:
    start, end = first.split(), second.split()
    return " ".join(start[: len(start) // 2] + end[len(end) // 2 :])
