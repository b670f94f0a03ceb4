"""Which exclusions get a second reader under the targeted policy, and how many slips may remain.

A slip is a citation that its first reader excluded and the team then included.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from heapq import nlargest
from math import ceil

# Inclusions and doubted exclusions together make up at least this share of the citations read...
READ_TWICE = 0.2
# ...and doubted exclusions at least this share of the exclusions.
LEAST_DOUBTED = 0.1
# After a slip, reading goes on until this many second readings in a row have found no other.
PATIENCE = 80
PATIENCE_SHARE = 0.01
SAMPLE_RATE = 0.01


@dataclass(frozen=True)
class Exclusions:
    """Where the citations stand whose first reading was "irrelevant"."""

    # Those with no second reading made or asked for, each scored by a model that never saw its label.
    read_once: Mapping[int, float]
    waiting: int  # asked for and not yet made
    slips: Sequence[bool]  # for each second reading in the order made, whether it found a slip
    other_first_readings: int  # citations whose first reading was relevant or borderline

    @property
    def chosen(self) -> int:
        return self.waiting + len(self.slips)

    @property
    def count(self) -> int:
        return len(self.read_once) + self.chosen


@dataclass(frozen=True)
class Choice:
    doubted: list[int]
    sampled: list[int]


def doubts_wanted(exclusions: Exclusions) -> int:
    """Return how many more exclusions should be read again now."""
    read = exclusions.count + exclusions.other_first_readings
    least = max(READ_TWICE * read - exclusions.other_first_readings, LEAST_DOUBTED * exclusions.count)
    wanted = ceil(least + SAMPLE_RATE * len(exclusions.read_once)) - exclusions.chosen
    if any(exclusions.slips):
        since_last_slip = list(exclusions.slips)[::-1].index(True) + exclusions.waiting
        wanted = max(wanted, max(PATIENCE, ceil(PATIENCE_SHARE * read)) - since_last_slip)
    return max(0, min(wanted, len(exclusions.read_once)))


def choose(exclusions: Exclusions, seed: int) -> Choice:
    """Pick the exclusions that the model doubts most, and the random sample of the others."""
    doubted = nlargest(doubts_wanted(exclusions), exclusions.read_once, key=exclusions.read_once.__getitem__)
    others = set(exclusions.read_once).difference(doubted)
    return Choice(doubted, sorted(citation for citation in others if lot(citation, seed) < SAMPLE_RATE))


def lot(citation: int, seed: int) -> float:
    """Return a citation's fixed random number in [0, 1), so that waiting longer gives it no extra chance."""
    return int.from_bytes(blake2b(b"%d:%d" % (seed, citation), digest_size=6).digest()) / 2**48


@dataclass(frozen=True)
class Missed:
    likely: int
    at_most: int  # with 95% confidence


def estimate_missed(*, sampled: int, found: int, unchecked: int) -> Missed | None:
    """Scale what a random sample found up to the citations outside it. The bound is Clopper and Pearson's."""
    from scipy.special import betaincinv

    if not sampled:
        return None
    highest_rate = 1.0 if found == sampled else float(betaincinv(found + 1, sampled - found, 0.95))
    return Missed(round(unchecked * found / sampled), ceil(unchecked * highest_rate))
