"""Each read citation's readings, in the order in which the citations were first read. Nothing here is blinded."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from ..models import Awaiting, Label, Outcome, Review, Stage


class Reading(NamedTuple):
    position: int  # of the reader's first decision on the citation, which a change keeps
    made_at: datetime
    member: int | None
    label: str
    served_as: str
    strategy: str | None
    seconds: float | None
    is_settlement: bool


@dataclass(frozen=True, slots=True)
class Trail:
    citation: int
    outcome: str
    awaiting: str
    second_reading: str
    readings: list[Reading]  # those that stand, oldest first; never empty

    @property
    def first(self) -> Reading:
        return self.readings[0]

    @property
    def included(self) -> bool:
        return self.outcome == Outcome.INCLUDED

    @property
    def exclusion_awaits_reader(self) -> bool:
        return self.awaiting == Awaiting.READING and all(r.label == Label.IRRELEVANT for r in self.readings)


def trails_of(review: Review) -> list[Trail]:
    readings: dict[int, list[Reading]] = {}
    for citation, reading in _standing_readings(review):
        readings.setdefault(citation, []).append(reading)
    read = [Outcome.PENDING, Outcome.CONFLICT, Outcome.INCLUDED, Outcome.EXCLUDED]
    standings = review.standings.filter(stage=Stage.ABSTRACT, outcome__in=read)
    states = {
        row[0]: row for row in standings.values_list("citation", "outcome", "awaiting", "second_reading")
    }
    return [Trail(*states[citation], made) for citation, made in readings.items() if citation in states]


def _standing_readings(review: Review) -> list[tuple[int, Reading]]:
    rows = review.decisions.filter(stage=Stage.ABSTRACT).order_by("id")
    columns = ["member", "label", "served_as", "ranking__strategy", "seconds", "is_settlement"]
    latest: dict[int, tuple[int, Reading]] = {}
    for pk, superseded, citation, *values in rows.values_list(
        "id", "supersedes", "counts_for", "created_at", *columns
    ):
        reading = Reading(pk, *values)
        if superseded in latest:
            _, earlier = latest.pop(superseded)
            seconds = earlier.seconds or reading.seconds
            reading = reading._replace(position=earlier.position, made_at=earlier.made_at, seconds=seconds)
        latest[pk] = citation, reading
    return sorted((entry for entry in latest.values() if entry[1].label), key=lambda entry: entry[1].position)
