"""Mean average precision for the finally included studies, by each way of fusing relevance with study design.

What a method learns (a weight, or the ranking SVM) it learns on the other reviews, as Choi et al. did on
training queries. The rest is the code that answers a search. With --served the reviews are imported, without
their labels, into a real site, and its search API gives the first 1,000 results under the shipped weights.
"""

import argparse
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from abstrackr_plus.importers.reading import read_labelled
from abstrackr_plus.importers.record import Record
from abstrackr_plus.importers.writers import WRITERS
from abstrackr_plus.learning.documents import Document
from abstrackr_plus.learning.exploring import fusion
from abstrackr_plus.learning.exploring.choices import FUSIONS
from abstrackr_plus.learning.exploring.design import shipped_classifier
from abstrackr_plus.learning.exploring.search import Query, relevance
from abstrackr_plus.learning.features import build_features

from .precision import average_precision
from .served import running_site

REVIEWS = ["clef_CD005139", "clef_CD010558", "clef_CD012069", "oud_2018"]
QUERIES = ["the protocol", "the title"]
WEIGHTS = np.arange(1, 10) / 10


@dataclass(frozen=True)
class Topic:
    """The citations that match a query, most relevant first."""

    relevance: np.ndarray
    quality: np.ndarray
    included: np.ndarray
    total_included: int

    def precision(self, scores: np.ndarray) -> float:
        return average_precision(self.included[np.argsort(-scores, kind="stable")], self.total_included)

    def fused(self, method: str, weight: float | None = None) -> float:
        return self.precision(fusion.fuse(method, self.relevance, self.quality, weight))

    def evidence(self) -> np.ndarray:
        return fusion.evidence(self.relevance, self.quality)


Table = Mapping[str, list[float]]  # By method, the average precision on each review.


def read_review(folder: Path, name: str) -> tuple[list[Record], np.ndarray, dict[str, str]]:
    """The records, which of them were included, and the queries."""
    records = read_labelled(folder / f"{name}.csv.gz", "label_final")
    included = np.array([record.decisions.pop("label_final", "") == "relevant" for record in records])
    protocol = (folder / f"{name}.protocol.txt").read_text(encoding="utf-8")
    return records, included, dict(zip(QUERIES, [protocol, protocol.splitlines()[0]], strict=True))


def read_topics(folder: Path, name: str) -> dict[str, Topic]:
    records, included, queries = read_review(folder, name)
    features = build_features(Document(r.title, r.abstract, r.keywords) for r in records)
    types = build_features(Document("", "", r.publication_types) for r in records)
    quality = shipped_classifier().classify(features.corpus, (r.publication_types for r in records)).scores
    topics = {}
    for source, query in queries.items():
        scores = relevance([features, types], Query.parse(query))
        rows = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
        topics[source] = Topic(scores[rows], quality[rows], included[rows], included.sum())
    return topics


def best_weight(method: str, topics: list[Topic]) -> float:
    return max(WEIGHTS, key=lambda weight: sum(topic.fused(method, weight) for topic in topics))


def held_out(method: str, topic: Topic, others: list[Topic]) -> float:
    if method == "svm":
        pairs = [fusion.preferences(other.evidence(), dict(enumerate(other.included))) for other in others]
        return topic.precision(topic.evidence() @ fusion.fit_ranking_svm(np.vstack(pairs)))
    return topic.fused(method, best_weight(method, others) if method in fusion.DESIGN_WEIGHTS else None)


def computed_tables(folder: Path, names: list[str]) -> dict[str, Table]:
    reviews = [read_topics(folder, name) for name in names]
    tables: dict[str, Table] = {}
    for source in QUERIES:
        topics = [review[source] for review in reviews]
        tables[source] = {
            method: [held_out(method, topic, [t for t in topics if t is not topic]) for topic in topics]
            for method in FUSIONS
        }
        best = ", ".join(f"{method} {best_weight(method, topics)}" for method in fusion.DESIGN_WEIGHTS)
        print(f"Best weights on all reviews for {source}: {best}")
    return tables


def served_tables(folder: Path, names: list[str]) -> dict[str, Table]:
    """Without the ranking SVM, which has no decisions to learn from here."""
    tables: dict[str, Table] = {source: {m: [] for m in FUSIONS if m != "svm"} for source in QUERIES}
    with running_site(ABSTRACKR_EMBEDDING_MODEL="off") as site:
        lead = site.person()
        for name in names:
            records, included, queries = read_review(folder, name)
            wanted = {record.source_id for record, kept in zip(records, included, strict=True) if kept}
            review = lead.post("/api/reviews/", title=name)["id"]
            lead.import_file(review, b"".join(WRITERS["csv"].write(records)))
            for source, query in queries.items():
                for method, row in tables[source].items():
                    found = lead.get(f"/api/reviews/{review}/search/", q=query, fusion=method, limit=1000)
                    hits = np.array([citation["source_id"] in wanted for citation in found["results"]])
                    row.append(average_precision(hits, len(wanted)))
    return tables


def print_table(names: list[str], table: Table) -> None:
    print(f"| Method | {' | '.join(names)} | MAP | Times BM25 |\n|---|{'---|' * (len(names) + 2)}")
    for method, row in table.items():
        cells = " | ".join(f"{figure:.3f}" for figure in [*row, np.mean(row)])
        print(f"| {method} | {cells} | {np.mean(row) / np.mean(table['none']):.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds NAME.csv.gz and NAME.protocol.txt")
    parser.add_argument("names", nargs="*", default=REVIEWS, help="two or more reviews")
    parser.add_argument("--served", action="store_true", help="ask a real site's search API")
    options = parser.parse_args()
    measure = served_tables if options.served else computed_tables
    for source, table in measure(options.folder, options.names).items():
        print(f"\nWith {source} as the query:\n")
        print_table(options.names, table)


if __name__ == "__main__":
    main()
