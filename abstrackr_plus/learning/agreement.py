"""How far readers agree: Cohen's kappa for two, Fleiss' kappa for more, each with a 95% interval."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Z_95 = 1.959964
# The bands of Landis and Koch (1977), by their upper ends.
BANDS = ((0.2, "slight"), (0.4, "fair"), (0.6, "moderate"), (0.8, "substantial"), (1.0, "almost perfect"))

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Agreement:
    method: str
    citations: int
    observed: float  # the share of pairs of readings that agree
    kappa: float | None  # None when everyone gave one and the same label throughout
    low: float | None
    high: float | None

    @property
    def strength(self) -> str:
        if self.kappa is None:
            return ""
        if self.kappa <= 0:
            return "no better than chance"
        return next(name for upper, name in BANDS if round(self.kappa, 2) <= upper)


def agreement(readings: Iterable[Mapping[Any, Hashable]]) -> Agreement | None:
    """Measure agreement from one {reader: label} for each citation; None if no citation has two readers."""
    shared = [labels for labels in readings if len(labels) > 1]
    if not shared:
        return None
    readers = list({reader for labels in shared for reader in labels})
    categories = list({label for labels in shared for label in labels.values()})
    given = [list(labels.values()) for labels in shared]
    counts = np.array([[labels.count(category) for category in categories] for labels in given], dtype=float)
    sizes = counts.sum(axis=1)
    agreeing = (counts * (counts - 1)).sum(axis=1) / (sizes * (sizes - 1))
    if len(readers) == 2:
        first = np.array([[labels[readers[0]] == c for c in categories] for labels in shared], dtype=float)
        second = counts - first
        expected = (first @ second.mean(axis=0) + second @ first.mean(axis=0)) / 2
        return _kappa("Cohen's kappa", agreeing, expected)
    shares = counts / sizes[:, None]
    return _kappa("Fleiss' kappa", agreeing, shares @ shares.mean(axis=0))


def _kappa(method: str, agreeing: Array, expected: Array) -> Agreement:
    """Combine each citation's observed and chance agreement; the interval is by the delta method."""
    count, observed, by_chance = len(agreeing), float(agreeing.mean()), float(expected.mean())
    if by_chance > 1 - 1e-12:
        return Agreement(method, count, observed, None, None, None)
    kappa = (observed - by_chance) / (1 - by_chance)
    influence = (agreeing - 2 * (1 - kappa) * expected) / (1 - by_chance)
    margin = Z_95 * float(influence.std()) / count**0.5
    low, high = kappa - margin, kappa + margin
    if margin < 1e-9:
        # With no spread the delta method claims certainty: allow for what a sample this size can miss.
        unseen = (1 - 0.025 ** (1 / count)) / (1 - by_chance)
        low, high = kappa - unseen, kappa + unseen
    return Agreement(method, count, observed, kappa, max(low, -1.0), min(high, 1.0))
