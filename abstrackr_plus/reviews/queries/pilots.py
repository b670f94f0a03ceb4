"""How a pilot round is going, and what came of it."""

from dataclasses import dataclass, field

from django.db.models import Count

from abstrackr_plus.learning.agreement import Agreement, agreement

from ..models import Citation, Decision, Member, Pilot, Stage
from .agreement import blind_labels
from .blinding import visible_decisions, visible_standings
from .queue import pilot_left_for


@dataclass
class Disagreement:
    citation: Citation
    outcome: str
    decisions: list[Decision]


@dataclass
class Round:
    pilot: Pilot
    # While it is under way: each screener, with how many they have yet to read.
    waiting_for: list[tuple[Member, int]] = field(default_factory=list)
    # Once it has ended, as far as the member may see.
    agreement: Agreement | None = None
    disagreements: list[Disagreement] = field(default_factory=list)


def rounds(member: Member) -> list[Round]:
    pilots = member.review.pilots.select_related("criteria").order_by("-number")
    return [_ended(member, pilot) if pilot.ended_at else _under_way(pilot) for pilot in pilots]


def _under_way(pilot: Pilot) -> Round:
    screeners = Member.objects.screeners().filter(review=pilot.review_id).select_related("user", "review")
    return Round(pilot, waiting_for=[(screener, pilot_left_for(screener).count()) for screener in screeners])


def _ended(member: Member, pilot: Pilot) -> Round:
    in_round = visible_decisions(member).filter(
        counts_for__in=pilot.standings.values("citation"), stage=Stage.ABSTRACT
    )
    made = in_round.filter(created_at__lte=pilot.ended_at, is_settlement=False)
    # As they stood when the round ended, so that a later change of mind does not hide a disagreement.
    final = made.exclude(superseded_by__created_at__lte=pilot.ended_at).exclude(label="")
    differing = final.values("counts_for").annotate(labels=Count("label", distinct=True)).filter(labels__gt=1)
    standings = visible_standings(member).filter(citation__in=[row["counts_for"] for row in differing])
    found = {
        standing.citation_id: Disagreement(standing.citation, standing.shown_outcome, [])
        for standing in standings.select_related("citation").order_by("id")
    }
    for decision in final.filter(counts_for__in=found).select_related("member__user").order_by("member"):
        found[decision.counts_for_id].decisions.append(decision)
    return Round(pilot, agreement=agreement(blind_labels(made)), disagreements=list(found.values()))
