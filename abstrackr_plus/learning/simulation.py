"""Replay a labelled review through the server's learner, and measure the order that results."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np

from abstrackr_plus.learning.ranker import Learner
from abstrackr_plus.learning.strategies import DEFAULT_STRATEGY

SHARES_READ = (10, 20, 50)


def batch_size(screened: int) -> int:
    return max(1, screened // 10)


def replay(
    learner: Learner,
    labels: np.ndarray,
    strategy: str = DEFAULT_STRATEGY,
    *,
    start: Sequence[int] = (),
    among: np.ndarray | None = None,
) -> Iterator[np.ndarray]:
    """Yield the rows read so far, after each batch. `among` limits the reading to some of the rows."""
    order = np.array(start, np.int64)
    unread = np.setdiff1d(np.arange(len(labels)) if among is None else among, order)
    yield order
    while len(unread):
        batch = learner.fit(order, labels[order], strategy).order(unread, batch_size(len(order)))
        order, unread = np.append(order, batch), unread[~np.isin(unread, batch)]
        yield order


def replay_until_found(
    learner: Learner,
    labels: np.ndarray,
    strategy: str = DEFAULT_STRATEGY,
    *,
    start: Sequence[int] = (),
    among: np.ndarray | None = None,
) -> np.ndarray:
    """The rows in the order read, up to the batch with the last relevant one. No measure needs the rest."""
    orders = replay(learner, labels, strategy, start=start, among=among)
    return next(order for order in orders if labels[order].sum() == labels.sum())


@dataclass(frozen=True)
class Curve:
    """How soon the relevant citations were found. There must be citations of both kinds."""

    found_at: np.ndarray  # For each relevant citation in turn, how many had been read with it.
    total: int

    @classmethod
    def of(cls, labels_in_order: np.ndarray, total: int | None = None) -> "Curve":
        return cls(np.flatnonzero(labels_in_order) + 1, total or len(labels_in_order))

    @property
    def read_for_95(self) -> int:
        return int(self.found_at[self._ninety_five_percent - 1])

    @property
    def wss(self) -> float:
        """Work saved over sampling at 95% recall."""
        return 0.95 - self.read_for_95 / self.total

    @property
    def loss(self) -> float:
        """The area above the recall curve: 0 for the best order, 1 for the worst."""
        return float(self._irrelevant_read.mean())

    @property
    def waste(self) -> float:
        """The share of the irrelevant citations read on the way to 95% recall."""
        return float(self._irrelevant_read[self._ninety_five_percent - 1])

    def recall(self, percent_read: int) -> float:
        return float(np.mean(self.found_at <= self.total * percent_read // 100))

    def points(self) -> list[tuple[float, float]]:
        """Percent read and percent found, at each relevant citation."""
        found = [
            (100 * at / self.total, 100 * n / len(self.found_at))
            for n, at in enumerate(self.found_at.tolist(), 1)
        ]
        return [(0, 0), *found, (100, 100)]

    @property
    def _ninety_five_percent(self) -> int:
        return ceil(0.95 * len(self.found_at))

    @property
    def _irrelevant_read(self) -> np.ndarray:
        relevant = len(self.found_at)
        return (self.found_at - np.arange(1, relevant + 1)) / (self.total - relevant)
