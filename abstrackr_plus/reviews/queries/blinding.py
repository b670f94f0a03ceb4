"""What a member may know of others' work. Every page, count, filter and export reads through here.

A blind member sees others' decisions, notes and tags, and the outcome, only on citations that they have
decided themselves. To them every other citation is unscreened.
"""

from typing import Any

from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Value, When

from ..models import Awaiting, Decision, Member, Note, Outcome, Policy, Review, Stage, Standing, Tag
from ..models.decision import DecisionQuerySet


def is_blind(member: Member, stage: str = Stage.ABSTRACT) -> bool:
    review = member.review
    if member.is_lead and member.looking:
        return False
    if review.piloting and stage == Stage.ABSTRACT:
        return True
    if review.policy_at(stage) == Policy.SINGLE or (member.is_lead and not member.has_screened):
        return False
    return not reading_is_over(review, stage)


def reading_is_over(review: Review, stage: str) -> bool:
    """Whether the lead has stopped and nobody will be asked for another reading at this stage."""
    if review.stopped_at is None:
        return False
    standings = review.standings.filter(stage=stage)
    if (
        standings.filter(awaiting=Awaiting.READING).exists()
        or standings.filter(outcome=Outcome.UNSCREENED).exists()
    ):
        return False
    return stage == Stage.ABSTRACT or reading_is_over(review, Stage.ABSTRACT)


def decided_by(member: Member, citation: str = "citation", stage: str | None = None) -> Exists:
    """Whether the member's decision stands on the outer row's citation, at `stage` or the row's own."""
    own = Decision.objects.filter(
        member=member, counts_for=OuterRef(citation), stage=stage or OuterRef("stage")
    )
    return Exists(own.current())


def visible_standings(member: Member, stage: str = Stage.ABSTRACT) -> QuerySet[Any]:
    """The stage's standings with `shown_outcome`, the only outcome that this member may be told."""
    standings = Standing.objects.filter(review_id=member.review_id, stage=stage)
    if not is_blind(member, stage):
        return standings.annotate(shown_outcome=F("outcome"))
    decided = member.decisions.filter(stage=stage).current().values("counts_for")
    open_to_all = [Outcome.DUPLICATE, Outcome.NOT_RETRIEVED, Outcome.NOT_SOUGHT]
    shown = When(Q(outcome__in=open_to_all) | Q(citation__in=decided), then=F("outcome"))
    return standings.annotate(shown_outcome=Case(shown, default=Value(Outcome.UNSCREENED.value)))


def outcome_counts(member: Member, stage: str = Stage.ABSTRACT) -> dict[str, int]:
    counted = visible_standings(member, stage).values_list("shown_outcome").annotate(Count("id"))
    return dict.fromkeys(Outcome.values, 0) | dict(counted)


def visible_decisions(member: Member) -> DecisionQuerySet:
    """Decisions of both stages, superseded ones too; narrow them with `.current()`."""
    return Decision.objects.filter(_may_see(member))


def visible_notes(member: Member) -> QuerySet[Note]:
    return Note.objects.filter(_may_see(member))


def visible_tags(member: Member) -> QuerySet[Tag]:
    return Tag.objects.filter(_may_see(member))


def _may_see(member: Member) -> Q:
    in_review = Q(review_id=member.review_id)
    earned = Q(member=member) | Q(decided_by(member, "counts_for"))
    match is_blind(member, Stage.ABSTRACT), is_blind(member, Stage.FULL_TEXT):
        case False, False:
            return in_review
        case False, True:
            return in_review & (earned | Q(stage=Stage.ABSTRACT))
        case True, False:
            # Anything said of a full text shows that its abstract was included.
            return in_review & (earned | Q(decided_by(member, "counts_for", Stage.ABSTRACT)))
    return in_review & earned
