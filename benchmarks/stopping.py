"""The stopping rules' record on replayed reviews, the choice of the bias, and the estimate's error."""

import argparse
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from abstrackr_plus.learning import stopping
from abstrackr_plus.reviews.labelled import read_review

TARGET = stopping.DEFAULT_TARGET
START = 2  # each run begins with two citations picked by hand
BIASES = (2, 2.5, 2.75, 3, 3.25, 3.5, 4)
WANTED_SAVING = 0.52
HEADER = "Saved | Runs with 95% of the relevant | ... of the finally included | Mean recall | Lowest |"


@dataclass(frozen=True)
class Run:
    """Both labels, in the order read."""

    relevant: np.ndarray
    final: np.ndarray

    def stopped_by(self, rule: Callable[[stopping.Urn], bool]) -> tuple[float, float, float]:
        """Return the share unread, and the recall by each label."""
        total = len(self.relevant)
        read = stopping.first_stop(self.relevant, np.arange(total) >= START, rule) or total
        recalls = [labels[:read].sum() / labels.sum() for labels in (self.relevant, self.final)]
        return 1 - read / total, recalls[0], recalls[1]

    def estimate_and_truth(self, share_read: float) -> tuple[int, int]:
        read = int(share_read * len(self.relevant))
        urn = stopping.Urn(self.relevant[:read], self.relevant[:read].sum(), len(self.relevant) - read)
        return stopping.likely_left(urn), self.relevant[read:].sum()


def read_runs(reviews: Path, orders: Path) -> list[Run]:
    table = reviews / f"{orders.stem}.csv.gz"
    screened, final = read_review(table, "label"), read_review(table, "label_final")
    row_of = {source_id: row for row, source_id in enumerate(screened.ids)}
    runs = json.loads(orders.read_text())["runs"]
    rows = [[row_of[source_id] for source_id in run["order"]] for run in runs]
    return [Run(screened.labels[order], final.labels[order]) for order in rows]


def biased(urn: stopping.Urn, at_100_found: float) -> bool:
    bias = stopping.calibrated_bias(urn.found, at_100_found)
    return stopping.biased_chance(urn, urn.shortfall(TARGET), bias) < stopping.SIGNIFICANCE


def print_row(name: str, by_review: list[np.ndarray]) -> None:
    saved, recall, final = np.vstack(by_review).T
    shares = [saved.mean(), np.mean(recall >= TARGET), np.mean(final >= TARGET), recall.mean(), recall.min()]
    print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |")


def cross_validated(results: dict[float, list[np.ndarray]]) -> list[np.ndarray]:
    """Stop each review with the smallest bias that saves the wanted share on the other reviews."""
    savings = {bias: np.array([runs[:, 0].mean() for runs in results[bias]]) for bias in BIASES}
    held_out = []
    for review in range(len(results[BIASES[0]])):
        enough = (bias for bias in BIASES if np.delete(savings[bias], review).mean() >= WANTED_SAVING)
        held_out.append(results[next(enough, BIASES[-1])][review])
    return held_out


def print_estimates(runs: list[Run]) -> None:
    print("\n| Read | Median of estimate over truth | Within a factor of two |\n|---|---|---|")
    for share in (0.1, 0.3, 0.5, 0.7):
        # Two are added to each, so that one citation against none is no infinite error.
        estimates, truths = np.array([run.estimate_and_truth(share) for run in runs]).T + 2
        ratios = estimates / truths
        print(f"| {share:.0%} | {np.median(ratios):.2f} | {np.mean(abs(np.log2(ratios)) <= 1):.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path, help="holds NAME.csv.gz, with `label` and `label_final`")
    parser.add_argument("orders", type=Path, help="holds NAME.json, as `simulate --json` prints it")
    options = parser.parse_args()
    reviews = [read_runs(options.reviews, orders) for orders in sorted(options.orders.glob("*.json"))]

    def stop_all(rule: Callable[[stopping.Urn], bool]) -> list[np.ndarray]:
        return [np.array([run.stopped_by(rule) for run in runs]) for runs in reviews]

    print(f"{sum(map(len, reviews))} runs of {len(reviews)} reviews\n\n| Rule | {HEADER}\n|{'---|' * 6}")
    for rule in stopping.RULES:
        print_row(rule, stop_all(partial(stopping.allows_stop, rule=rule, target=TARGET)))
    results: dict[float, list[np.ndarray]] = {}
    for bias in BIASES:
        results[bias] = stop_all(partial(biased, at_100_found=bias))
        print_row(f"bias {bias} at 100 found", results[bias])
    print_row("bias chosen without the review", cross_validated(results))
    print_estimates([run for runs in reviews for run in runs])


if __name__ == "__main__":
    main()
