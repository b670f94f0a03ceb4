"""How soon each way of ranking finds the relevant citations of fully labelled reviews.

FOLDER holds NAME.csv.gz, NAME.protocol.txt and asreview_baseline.json, whose starting pairs every run uses.
"""

import argparse
import csv
import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from abstrackr_plus.learning import text
from abstrackr_plus.learning.documents import Document
from abstrackr_plus.learning.embeddings import Embedder
from abstrackr_plus.learning.ranker import Learner, Settings
from abstrackr_plus.learning.simulation import SHARES_READ, Curve, replay_until_found
from abstrackr_plus.learning.strategies import STRATEGIES
from abstrackr_plus.reviews.labelled import LabelledReview, read_review

FLOOR = 0.002  # Keeps a nearly perfect review from dominating a ratio.
ENGLISH = {"the", "of", "and", "with", "for", "to", "was", "were", "is", "are"}


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.embedder = options, None if options.no_embeddings else Embedder(options.model)
        self.peer = json.loads((options.folder / "asreview_baseline.json").read_text())

    def reviews(self, only: str = "") -> Iterator[tuple[str, LabelledReview]]:
        for name in self.peer:
            if only in name and self.options.only in name:
                protocol = (self.options.folder / f"{name}.protocol.txt").read_text()
                yield name, read_review(self.options.folder / f"{name}.csv.gz", "label", protocol)

    def orders(
        self, name: str, review: LabelledReview, learner: Learner, strategy: str = "relevant"
    ) -> list[np.ndarray]:
        starts = [review.rows_of(run["start"]) for run in self.peer[name][: self.options.starts]]
        return [replay_until_found(learner, review.labels, strategy, start=start) for start in starts]

    def curves(
        self, name: str, review: LabelledReview, learner: Learner, strategy: str = "relevant"
    ) -> list[Curve]:
        orders = self.orders(name, review, learner, strategy)
        return [Curve.of(review.labels[order], len(review.ids)) for order in orders]

    def log_ratios(self, name: str, review: LabelledReview, tried: Settings) -> np.ndarray:
        curves = self.curves(name, review, review.learner(self.embedder, settings=tried))
        ours = np.mean([[curve.loss, curve.waste] for curve in curves], axis=0)
        theirs = np.mean([[run["loss"], run["waste"]] for run in self.peer[name][: len(curves)]], axis=0)
        return np.log((ours + FLOOR) / (theirs + FLOOR))


def strategies(bench: Bench) -> None:
    found = defaultdict(list)
    for name, review in bench.reviews():
        learner = review.learner(bench.embedder)
        for strategy in STRATEGIES:
            for curve in bench.curves(name, review, learner, strategy):
                found[strategy].append([curve.wss, curve.loss, *map(curve.recall, SHARES_READ)])
    print("strategy: WSS@95, loss, recall at", SHARES_READ)
    for strategy, rows in found.items():
        print(f"{strategy}:", np.mean(rows, axis=0).round(3))


def peer(bench: Bench) -> None:
    """Loss and waste as ratios to ASReview's, geometric means over the reviews."""
    ratios = [bench.log_ratios(name, review, Settings()) for name, review in bench.reviews()]
    print("loss x{:.3f}, waste x{:.3f}".format(*np.exp(np.mean(ratios, axis=0))))


def terms(bench: Bench) -> None:
    lists: defaultdict[str, defaultdict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
    with gzip.open(bench.options.folder.parent / "terms" / "wallace_labelled_terms.csv.gz", "rt") as file:
        for row in csv.DictReader(file):
            lists[row["review"]][row["list"]][row["term"]] = 1 if row["label"] == "1" else -1
    for name, review in bench.reviews("wallace"):
        flipped = {term: -strength for term, strength in lists[name]["original"].items()}
        for kind, strengths in {"none": {}, **lists[name], "flipped": flipped}.items():
            curves = bench.curves(name, review, review.learner(bench.embedder, terms=strengths))
            print(f"{name}, terms {kind}: loss {np.mean([curve.loss for curve in curves]):.4f}", flush=True)


def odd_citations(bench: Bench) -> None:
    """Recall by kind of citation. With --strip, every tenth loses its abstract, whatever its label."""
    shares_read = defaultdict(list)
    for name, review in bench.reviews():
        stripped = [
            bench.options.strip and row % 10 == 0 and bool(d.abstract)
            for row, d in enumerate(review.documents)
        ]
        documents = [
            replace(d, abstract="") if gone else d for d, gone in zip(review.documents, stripped, strict=True)
        ]
        review = replace(review, documents=documents)
        for order in bench.orders(name, review, review.learner(bench.embedder)):
            for read, row in enumerate(order.tolist(), 1):
                if review.labels[row] and read > 2:
                    kind = "abstract removed" if stripped[row] else kind_of(documents[row])
                    shares_read[kind].append(read / len(documents))
    for kind, shares in shares_read.items():
        recall = [round(float(np.mean(np.array(shares) <= share / 100)), 3) for share in SHARES_READ]
        print(
            f"{kind}: {len(shares) // bench.options.starts} relevant, recall at {SHARES_READ}% read {recall}"
        )


def kind_of(document: Document) -> str:
    words = text.words(document.abstract)
    if len(words) > 30 and sum(word in ENGLISH for word in words) < 0.03 * len(words):
        return "abstract not in English"
    if document.title.startswith("[") and document.title.rstrip(".").endswith("]"):
        return "title translated"
    return "with an abstract" if document.abstract else "no abstract"


def settings(bench: Bench) -> None:
    """Halve and double each setting, and score on each review the candidate that did best on the others."""
    usual, candidates = Settings(), {"as shipped": Settings()}
    for field in fields(usual):
        for factor in () if field.name.startswith("term") else (0.5, 2):
            candidates[f"{field.name} x{factor}"] = replace(
                usual, **{field.name: getattr(usual, field.name) * factor}
            )
    ratios = np.array(
        [
            [bench.log_ratios(*named, tried).mean() for tried in candidates.values()]
            for named in bench.reviews()
        ]
    )
    for name, ratio in zip(candidates, np.exp(ratios.mean(axis=0)), strict=True):
        print(f"{name}: {ratio:.3f}")
    chosen = (ratios.sum(axis=0) - ratios).argmin(axis=1)
    print(f"chosen on the other reviews: {np.exp(ratios[np.arange(len(ratios)), chosen].mean()):.3f}")


def main() -> None:
    measures = {measure.__name__: measure for measure in (peer, strategies, terms, odd_citations, settings)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="reviews whose name contains this")
    parser.add_argument("--starts", type=int, default=3, choices=[1, 2, 3])
    parser.add_argument("--model", default="Xenova/all-MiniLM-L6-v2")
    parser.add_argument("--no-embeddings", action="store_true")
    parser.add_argument("--strip", action="store_true")
    options = parser.parse_args()
    threadpool_limits(1)
    measures[options.measure](Bench(options))


if __name__ == "__main__":
    main()
