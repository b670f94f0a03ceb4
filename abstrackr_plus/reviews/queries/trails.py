"""Each citation's readings, in the order in which the citations were first read. Nothing here is blinded.

Every re-rank of a targeted review loads these, so they hold no more than it needs.
"""

from typing import NamedTuple

from ..models import Awaiting, Label, Outcome, Review, ServedAs, Stage

READ = (Outcome.PENDING, Outcome.CONFLICT, Outcome.INCLUDED, Outcome.EXCLUDED)
# Looking a choice up on its class takes longer than the comparison that it is for.
INCLUDED, EXCLUDED = Outcome.INCLUDED.value, Outcome.EXCLUDED.value
IRRELEVANT, READING, VERIFICATION = (
    Label.IRRELEVANT.value,
    Awaiting.READING.value,
    ServedAs.VERIFICATION.value,
)


class Reading(NamedTuple):
    position: int  # the id of the reader's first decision on the citation, which a change keeps
    number: int  # of that decision among the review's, which an archive keeps too
    label: str
    served_as: str


class Trail(NamedTuple):
    citation: int
    outcome: str
    awaiting: str
    second_reading: str
    first: Reading
    later: list[Reading]

    @property
    def included(self) -> bool:
        return self.outcome == INCLUDED

    @property
    def excluded(self) -> bool:
        return self.outcome == EXCLUDED

    @property
    def excluded_at_first(self) -> bool:
        return self.first.label == IRRELEVANT

    @property
    def verifies(self) -> bool:
        return self.first.served_as == VERIFICATION

    @property
    def exclusion_awaits_reader(self) -> bool:
        return self.awaiting == READING and self.excluded_at_first and not self.later


def trails_of(review: Review) -> list[Trail]:
    standings = review.standings.filter(stage=Stage.ABSTRACT, outcome__in=READ)
    states = {
        row[0]: row for row in standings.values_list("citation", "outcome", "awaiting", "second_reading")
    }
    trails: dict[int, Trail] = {}
    for reading, citation in _standing_readings(review):
        if citation in trails:
            trails[citation].later.append(reading)
        elif citation in states:
            trails[citation] = Trail(*states[citation], reading, [])
    return list(trails.values())


def _standing_readings(review: Review) -> list[tuple[Reading, int]]:
    rows = review.decisions.filter(stage=Stage.ABSTRACT).order_by("id")
    latest: dict[int, tuple[Reading, int]] = {}
    columns = rows.values_list("id", "supersedes", "counts_for", "label", "served_as")
    for number, (pk, superseded, citation, label, served_as) in enumerate(columns):
        origin = latest.pop(superseded)[0][:2] if superseded in latest else (pk, number)
        latest[pk] = Reading(*origin, label, served_as), citation
    return sorted(entry for entry in latest.values() if entry[0].label)
