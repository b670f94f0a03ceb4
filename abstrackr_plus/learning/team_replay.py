"""Replay a review with recorded votes as its readers, through the server's outcome and allocation rules."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from abstrackr_plus.learning import second_readings
from abstrackr_plus.learning.allocation import takes_second_reading
from abstrackr_plus.learning.outcome import Assessment, Vote, assess
from abstrackr_plus.learning.ranker import Model
from abstrackr_plus.learning.simulation import batch_size

Rank = Callable[[Sequence[int], Sequence[bool]], Model]
# For each row, every reader's label: relevant, borderline or irrelevant.
RecordedVotes = Mapping[int, Mapping[str, str]]


@dataclass(frozen=True)
class TeamRun:
    order: list[int]  # rows, by first reading
    readings: int  # first, second and the senior's
    included: list[int]


def replay_team(
    rank: Rank,
    labels: Sequence[bool] | np.ndarray,
    votes: RecordedVotes,
    *,
    policy: str,
    seed: int = 0,
    start: Iterable[int] = (),
) -> TeamRun:
    """Screen every citation. `labels` speak for the senior, who settles and reads what has no vote."""
    team = Team(labels, votes, policy, seed)
    team.read(start)
    while True:
        model = team.refit(rank)
        if unread := [row for row in range(len(labels)) if row not in team.assessments]:
            team.read(model.order(np.array(unread), batch_size(len(team.assessments))).tolist())
        elif team.waiting:
            while team.waiting:
                team.read_again()
        else:
            return team.result()


class Team:
    def __init__(self, labels: Sequence[bool] | np.ndarray, votes: RecordedVotes, policy: str, seed: int):
        self.policy, self.seed = policy, seed
        self.random = np.random.default_rng(seed)
        self.senior = ["relevant" if label else "irrelevant" for label in labels]
        # Drawn before anything else, so that a seed gives every policy the same readers.
        self.readers = [self.draw_readers(row, votes.get(row, {})) for row in range(len(labels))]
        self.votes: dict[int, list[Vote]] = {}
        self.assessments: dict[int, Assessment] = {}
        self.waiting: deque[int] = deque()
        self.chosen: set[int] = set()
        self.slips: list[bool] = []

    def draw_readers(self, row: int, recorded: Mapping[str, str]) -> list[str]:
        given = [recorded[reader] for reader in sorted(recorded)]
        shuffled = [given[position] for position in self.random.permutation(len(given))]
        return [*shuffled, self.senior[row], self.senior[row]][:2]

    def read(self, rows: Iterable[int]) -> None:
        for row in rows:
            while self.waiting and takes_second_reading(
                policy=self.policy, senior=False, backlog=len(self.waiting), draw=self.random.random()
            ):
                self.read_again()
            self.votes[row] = [Vote("first", self.readers[row][0])]
            self.reassess(row)

    def read_again(self) -> None:
        row = self.waiting.popleft()
        self.votes[row].append(Vote("second", self.readers[row][1]))
        self.reassess(row)
        if self.excluded_at_first(row):
            self.slips.append(self.assessments[row].outcome == "included")

    def reassess(self, row: int) -> None:
        assessment = assess(self.votes[row], policy=self.policy, second_reading=row in self.chosen)
        self.assessments[row] = assessment
        if assessment.awaiting == "reading":
            self.waiting.append(row)
        elif assessment.awaiting:
            settlement = Vote("senior", self.senior[row], "settlement")
            self.votes[row].append(settlement)
            self.assessments[row] = assess([settlement], policy=self.policy)

    def excluded_at_first(self, row: int) -> bool:
        return self.readers[row][0] == "irrelevant"

    def refit(self, rank: Rank) -> Model:
        known = {
            row: assessment.training_label
            for row, assessment in self.assessments.items()
            if assessment.training_label is not None
        }
        model = rank(list(known), list(known.values()))
        if self.policy == "targeted":
            self.ask_for_second_readings(dict(zip(known, model.held_out_scores.tolist(), strict=True)))
        return model

    def ask_for_second_readings(self, held_out_scores: Mapping[int, float]) -> None:
        excluded = [row for row in self.assessments if self.excluded_at_first(row)]
        exclusions = second_readings.Exclusions(
            read_once={row: held_out_scores[row] for row in excluded if row not in self.chosen},
            waiting=len(self.chosen) - len(self.slips),
            slips=self.slips,
            other_first_readings=len(self.assessments) - len(excluded),
        )
        choice = second_readings.choose(exclusions, self.seed)
        for row in choice.doubted + choice.sampled:
            self.chosen.add(row)
            self.reassess(row)

    def result(self) -> TeamRun:
        included = [row for row, assessment in self.assessments.items() if assessment.outcome == "included"]
        return TeamRun(list(self.assessments), sum(map(len, self.votes.values())), included)
