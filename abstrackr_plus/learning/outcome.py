"""What the decisions on one citation add up to. The server and the simulator both ask here."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

# Above any member's expertise, so that only a lead can take the escalation.
LEAD_ONLY = 10_000


@dataclass(frozen=True, slots=True)
class Vote:
    """A decision that stands and that no settlement has dealt with."""

    reader: Hashable
    label: str
    kind: Literal["reading", "verification", "escalation", "settlement"] = "reading"
    expertise: int = 0
    exclusion_reason: int | None = None


@dataclass(frozen=True, slots=True)
class Assessment:
    outcome: str
    awaiting: Literal["", "reading", "senior", "settlement"] = ""
    readings_wanted: int = 0
    # The expertise that someone must exceed to take the escalation.
    seniority: int = 0
    # What the ranker may learn from the citation; None while the readers doubt or differ.
    training_label: bool | None = None
    exclusion_reason: int | None = None


def assess(
    votes: Sequence[Vote], *, policy: str, second_reading: bool = False, in_pilot: bool = False
) -> Assessment:
    """Add up the votes under `policy`: single, dual or targeted.

    `second_reading` says that the targeted policy has chosen to check this exclusion.
    `in_pilot` keeps the outcome open until the round ends.
    """
    if not votes:
        return Assessment("unscreened")
    if any(vote.kind == "settlement" for vote in votes):
        return _verdict([vote for vote in votes if vote.label != "borderline"])
    verdict = _verdict(votes)
    kinds = {vote.kind for vote in votes}
    if "verification" in kinds and "reading" not in kinds:
        flagged = verdict.outcome != "excluded"
        return Assessment("pending", "senior", seniority=LEAD_ONLY) if flagged else verdict
    readers = {vote.reader for vote in votes if vote.kind != "escalation"}
    checked = policy == "targeted" and (second_reading or verdict.outcome != "excluded")
    wanted = 1 if in_pilot else (2 if policy == "dual" or checked else 1) - len(readers)
    if wanted > 0:
        return Assessment("pending", "reading", wanted, training_label=verdict.training_label)
    return verdict


def _verdict(votes: Sequence[Vote]) -> Assessment:
    labels = {vote.label for vote in votes}
    reasons = {vote.exclusion_reason for vote in votes if vote.label == "irrelevant"}
    if {"relevant", "irrelevant"} <= labels or len(reasons) > 1:
        return Assessment("conflict", "settlement")
    if "borderline" in labels:
        return Assessment("pending", "senior", seniority=max(vote.expertise for vote in votes))
    if "relevant" in labels:
        return Assessment("included", training_label=True)
    return Assessment("excluded", training_label=False, exclusion_reason=reasons.pop())
