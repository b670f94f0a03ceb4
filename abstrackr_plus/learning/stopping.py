"""Whether screening may stop, and how many relevant citations may be left.

The conservative rule is the hypergeometric test of Callaghan and Müller-Hansen (2020). The calibrated rule
is after their biased urn, with a closed form in place of Wallenius' distribution.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from math import floor, log, sqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray

RULES = ("conservative", "calibrated")
DEFAULT_TARGET = 0.95
SIGNIFICANCE = 0.05
# These three were fitted to replayed reviews. benchmarks/stopping.py measures them.
BIAS_AT_100_FOUND = 3.0
HIGHEST_BIAS = 6.0
FINDS_TO_COME = 1.6
SHORTLIST = 12


@dataclass(frozen=True)
class Urn:
    """Screening so far, seen as draws from an urn that still holds the unread citations."""

    draws: NDArray[np.bool_]  # in the order served; true unless the citation proved irrelevant
    found: int  # every inclusion, drawn or not
    unread: int

    @cached_property
    def windows(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Return the relevant counts and sizes of the trailing windows that can give the smallest chance.

        Of the windows with the same number of relevant citations, that is the longest.
        """
        sizes = np.append(np.flatnonzero(self.draws[::-1]), len(self.draws))
        return np.arange(len(sizes)), sizes

    def shortfall(self, target: float) -> int:
        """Return the fewest unread relevant citations that would put recall below the target."""
        return floor(self.found / target + 1e-9) + 1 - self.found


def p_value(urn: Urn, rule: str = "conservative", target: float = DEFAULT_TARGET) -> float:
    """Return the chance of having found so few lately, if recall were still below the target."""
    if rule == "calibrated":
        return biased_chance(urn, urn.shortfall(target), calibrated_bias(urn.found))
    return chance(urn, urn.shortfall(target))


def allows_stop(urn: Urn, rule: str, target: float) -> bool:
    """Say whether the p-value is significant, quickly enough to be asked many times over."""
    if rule == "calibrated":
        return p_value(urn, rule, target) < SIGNIFICANCE
    return chance(urn, urn.shortfall(target), SHORTLIST) < SIGNIFICANCE


def chance(urn: Urn, left: int, shortlist: int | None = None) -> float:
    """Return the smallest chance, over trailing windows, of so few relevant draws with `left` still unread.

    The exact distribution is slow, so a search tries only a `shortlist` of the windows that look best by its
    binomial approximation. Passing one over could only raise the chance.
    """
    from scipy.special import bdtr
    from scipy.stats import hypergeom

    if left > urn.unread:
        return 0.0
    relevant, sizes = urn.windows
    if sizes[-1] == 0:
        return 1.0
    best = np.argsort(bdtr(relevant, relevant + left, sizes / (sizes + urn.unread)))[:shortlist]
    relevant, sizes = relevant[best], sizes[best]
    return float(hypergeom.cdf(relevant, urn.unread + sizes, relevant + left, sizes).min())


def calibrated_bias(found: int, at_100_found: float = BIAS_AT_100_FOUND) -> float:
    """The more that was found, the less the test overshoots its target, and the less bias it can afford.

    A model that has seen hardly any relevant citation has not earned a bias yet.
    """
    affordable = max(at_100_found * sqrt(100 / max(found, 1)), 1.0)
    return min(affordable, 1 + found / 2, HIGHEST_BIAS)


def biased_chance(urn: Urn, left: int, bias: float) -> float:
    """Return `chance` for an urn in which a relevant citation is `bias` times as likely to be drawn.

    If a share q of the irrelevant citations outlasts a window, a relevant one does with chance q ** bias.
    """
    from scipy.special import bdtr

    if left > urn.unread:
        return 0.0
    relevant, sizes = urn.windows
    irrelevant_left = urn.unread - left + 1
    outlasting = irrelevant_left / (irrelevant_left + sizes - relevant)
    return float(bdtr(relevant, relevant + left, 1 - outlasting**bias).min())


def most_left(urn: Urn) -> int:
    """Return the most relevant citations that the conservative test cannot rule out among the unread."""
    counts = range(1, urn.unread + 1)
    return bisect_left(counts, True, key=lambda left: chance(urn, left, SHORTLIST) < SIGNIFICANCE)


def likely_left(urn: Urn, *, ranked: bool = True) -> int:
    """Estimate the relevant citations among the unread from the last quarter of at least four draws.

    In a ranked order their rate keeps falling, as one over the number read. In any other it is taken to hold.
    """
    recent = urn.draws[-(len(urn.draws) // 4) :]
    finds = int(recent.sum()) + 1 / 3  # the median of a Poisson rate, so that finding none promises nothing
    if ranked:
        return round(FINDS_TO_COME * finds * log(1 + urn.unread / len(urn.draws)))
    return min(round(urn.unread * finds / len(recent)), urn.unread)


def still_to_read(urn: Urn, rule: str, target: float) -> int:
    """Return how many more citations in a row must prove irrelevant for the rule to allow a stop."""

    def allowed(more: int) -> bool:
        later = Urn(np.append(urn.draws, np.zeros(more, dtype=bool)), urn.found, urn.unread - more)
        return allows_stop(later, rule, target)

    return bisect_left(range(urn.unread), True, key=allowed)


def replay_stops(
    labels: ArrayLike, target: float = DEFAULT_TARGET, drawn: ArrayLike | None = None
) -> dict[str, int | None]:
    """Return, for each rule, how many citations had been read when it first allowed a stop.

    `labels` are in screening order, and `drawn` is false for those picked by hand or by uncertainty.
    None means that the rule allowed no stop before the end.
    """
    relevant = np.asarray(labels, dtype=bool)
    counted = np.ones_like(relevant) if drawn is None else np.asarray(drawn, dtype=bool)
    return {
        rule: first_stop(relevant, counted, partial(allows_stop, rule=rule, target=target)) for rule in RULES
    }


def first_stop(
    labels: NDArray[np.bool_], drawn: NDArray[np.bool_], rule: Callable[[Urn], bool]
) -> int | None:
    def allowed(read: int) -> bool:
        return rule(Urn(labels[:read][drawn[:read]], int(labels[:read].sum()), len(labels) - read))

    # The p-value only falls between one relevant citation and the next, so each gap is tested at its end.
    start = 1
    for end in np.append(np.flatnonzero(labels[:-1]), len(labels) - 1).tolist():
        if end >= start and allowed(end):
            return start + bisect_left(range(start, end), True, key=allowed)
        start = end + 1
    return None
