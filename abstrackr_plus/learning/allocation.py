"""Who reads what, after multiple-expert active learning (MEAL; Wallace, Small, Brodley and Trikalinos, 2011).

The server's queue and the team replay both call these functions.
"""

from collections.abc import Iterable

# The chance of a second reading when hardly any are waiting.
JUNIOR_LEAN = 0.1
SENIOR_LEAN = 0.7
# Never certain, so that a reader cannot tell which reading they have.
HIGHEST_CHANCE = 0.85
# How many waiting second readings it takes to add certainty to that chance.
DUAL_BACKLOG = 40
TARGETED_BACKLOG = 100
# Readings by which a member may run ahead of their share, so that a day's work can start.
SHARE_SLACK = 25


def is_senior(expertise: int, team_expertise: Iterable[int]) -> bool:
    """Whether more of the team ranks below this expertise than above it. Among equals nobody is senior."""
    return sum((expertise > other) - (expertise < other) for other in team_expertise) > 0


def takes_second_reading(*, policy: str, senior: bool, backlog: int, draw: float) -> bool:
    """Choose between a first and a second reading, when a member could be given either.

    `backlog` counts the second readings that wait, and `draw` is uniform on [0, 1). The chance grows with
    the backlog, which therefore levels off: under dual screening, at 16 in a team with no senior.
    """
    lean = SENIOR_LEAN if senior else JUNIOR_LEAN
    pressure = backlog / (DUAL_BACKLOG if policy == "dual" else TARGETED_BACKLOG)
    return draw < min(lean + pressure, HIGHEST_CHANCE)


def within_share(*, share: int | None, own: int, total: int) -> bool:
    """Say whether a member who made `own` of the `total` decisions may take another first reading.

    `share` is their percentage of all readings, or None for no limit. Escalations count in `own`.
    """
    if share is None:
        return True
    return share > 0 and own < total * share / 100 + SHARE_SLACK
