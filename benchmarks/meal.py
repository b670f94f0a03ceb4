"""What MEAL saves against random allocation at equal recall, with simulated novices and seniors.

The error model. One citation in twenty is relevant. Its text holds evidence that is normal with a spread of
0.7, around 1.5 if it is relevant and -2.5 if not, so some citations mislead everyone. Each reading adds
normal noise, of 1.0 for a novice and 0.4 for a senior, and the reader says relevant above zero. A novice says
borderline when what they see is within their doubt of zero. A senior's reading costs three of a novice's.

MEAL asks the server's rules in the server's order. Random allocation gives each reading to a senior with a
fixed chance, and passes a borderline citation on in the same way. Seniors settle conflicts in both.
"""

import argparse
import random
from collections import Counter, deque
from dataclasses import dataclass

import numpy as np

from abstrackr_plus.learning.allocation import is_senior, takes_second_reading, within_share
from abstrackr_plus.learning.outcome import Assessment, Vote, assess

PREVALENCE = 0.05
SENIOR_CHANCES = (0, 0.25, 0.5, 0.75, 1)
COST_SAMPLE = 5000


@dataclass(frozen=True, eq=False)
class Reader:
    expertise: int
    noise: float
    cost: float
    share: int | None = None


NOVICES = [Reader(expertise=0, noise=1.0, cost=1) for _ in range(4)]
SENIORS = [Reader(expertise=10, noise=0.4, cost=3, share=5) for _ in range(2)]
TEAM = NOVICES + SENIORS
LEAD = SENIORS[0]


@dataclass(frozen=True)
class Doubt:
    width: float = 0
    idle: float = 0  # the chance of a doubt that has nothing to do with the citation


@dataclass(frozen=True)
class Citations:
    relevant: np.ndarray
    evidence: np.ndarray
    luck: np.ndarray  # the noise of each reading in turn, so that every allocation has the same

    @classmethod
    def draw(cls, size: int, seed: int) -> "Citations":
        numbers = np.random.default_rng(seed)
        relevant = numbers.random(size) < PREVALENCE
        return cls(
            relevant, numbers.normal(np.where(relevant, 1.5, -2.5), 0.7), numbers.normal(size=(size, 5))
        )

    def __getitem__(self, rows: np.ndarray | slice) -> "Citations":
        return Citations(self.relevant[rows], self.evidence[rows], self.luck[rows])


class Screening:
    def __init__(self, citations: Citations, policy: str, doubt: Doubt) -> None:
        self.relevant, self.evidence, self.luck = citations.relevant, citations.evidence, citations.luck
        size = len(self.relevant)
        self.size, self.policy, self.doubt, self.random = size, policy, doubt, random.Random(0)
        self.votes: list[list[Vote]] = [[] for _ in range(size)]
        self.included = np.zeros(size, bool)
        self.readings: Counter[Reader] = Counter()

    def read(self, reader: Reader, row: int, *, settling: bool = False) -> Assessment:
        votes = self.votes[row]
        seen = self.evidence[row] + reader.noise * self.luck[row, len(votes)]
        label = "relevant" if seen > 0 else "irrelevant"
        doubts = self.random.random() < self.doubt.idle if self.doubt.idle else abs(seen) < self.doubt.width
        if doubts and not settling and reader in NOVICES:
            label = "borderline"
        votes.append(Vote(reader, label, "settlement" if settling else "reading", reader.expertise))
        self.readings[reader] += 1
        assessment = assess(votes[-1:] if settling else votes, policy=self.policy)
        if assessment.awaiting == "settlement":
            return self.read(self.random.choice(SENIORS), row, settling=True)
        self.included[row] = assessment.outcome == "included"
        return assessment

    def is_new_to(self, reader: Reader, row: int) -> bool:
        return all(vote.reader is not reader for vote in self.votes[row])

    @property
    def recall(self) -> float:
        return float(self.included[self.relevant].mean())

    @property
    def cost(self) -> float:
        return sum(reader.cost * count for reader, count in self.readings.items()) / self.size


def by_meal(screening: Screening) -> Screening:
    """Members ask for work in random turns. An escalation comes first, as in the server's queue."""
    unread = deque(range(screening.size))
    waiting: dict[str, dict[int, Assessment]] = {"reading": {}, "senior": {}}
    senior = {reader: is_senior(reader.expertise, [one.expertise for one in TEAM]) for reader in TEAM}
    while unread or any(waiting.values()):
        reader = screening.random.choice(TEAM)
        climbing = waiting["senior"].items()
        escalated = next(
            (row for row, at in climbing if at.seniority < reader.expertise or reader is LEAD), None
        )
        second = next((row for row in waiting["reading"] if screening.is_new_to(reader, row)), None)
        own, total = screening.readings[reader], screening.readings.total()
        may_start = unread and within_share(share=reader.share, own=own, total=total)
        leans_to_second = takes_second_reading(
            policy=screening.policy,
            senior=senior[reader],
            backlog=len(waiting["reading"]),
            draw=screening.random.random(),
        )
        if escalated is not None:
            del waiting["senior"][escalated]
            screening.read(reader, escalated, settling=True)
            continue
        if second is not None and (leans_to_second or not may_start):
            del waiting["reading"][row := second]
        elif may_start:
            row = unread.popleft()
        else:
            continue
        if (assessment := screening.read(reader, row)).awaiting:
            waiting[assessment.awaiting][row] = assessment
    return screening


def at_random(screening: Screening, senior_chance: float) -> Screening:
    for row in range(screening.size):
        awaiting = "reading"
        while awaiting:
            group = SENIORS if screening.random.random() < senior_chance else NOVICES
            reader = next((one for one in group if screening.is_new_to(one, row)), group[0])
            awaiting = screening.read(reader, row, settling=awaiting == "senior").awaiting
    return screening


def compare(citations: Citations, policy: str, doubt: Doubt) -> tuple[Screening, float]:
    """Return MEAL's run, and the cost at which random allocation reaches its recall, or else its highest."""
    meal = by_meal(Screening(citations, policy, doubt))
    # Random allocation treats each citation apart, so its recall needs only the relevant ones.
    relevant, sample = citations[citations.relevant], citations[:COST_SAMPLE]
    recalls = [at_random(Screening(relevant, policy, doubt), chance).recall for chance in SENIOR_CHANCES]
    costs = [at_random(Screening(sample, policy, doubt), chance).cost for chance in SENIOR_CHANCES]
    return meal, float(np.interp(meal.recall, np.maximum.accumulate(recalls), costs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--citations", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    citations = Citations.draw(options.citations, options.seed)
    print("| Policy | Novices' doubt | Seniors' readings | Recall | MEAL's cost | Random's cost | Saved |")
    print("|---|---|---|---|---|---|---|")
    for policy in ("single", "dual"):
        for doubt in (Doubt(0.25), Doubt(0.5), Doubt(0.75), Doubt(idle=0.05)):
            meal, cost = compare(citations, policy, doubt)
            by_seniors = sum(meal.readings[reader] for reader in SENIORS) / meal.readings.total()
            print(
                f"| {policy} | {doubt.width or 'at random'} | {by_seniors:.0%} "
                f"| {meal.recall:.3f} | {meal.cost:.2f} | {cost:.2f} | {1 - meal.cost / cost:.0%} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
