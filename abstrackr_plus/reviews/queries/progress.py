"""A member's own progress, and why the queue may have nothing for them."""

from django.db.models import Count

from ..models import Member, Outcome, Stage, Status
from ..models.decision import DecisionQuerySet
from .blinding import is_blind
from .queue import is_over_share, lacking_a_colleague, pilot_left_for


def own_decisions(member: Member, stage: str) -> DecisionQuerySet:
    return member.decisions.filter(stage=stage).current().order_by("-id")


def progress(member: Member, stage: str) -> dict[str, int | None]:
    """`team` is None for a blind member: watching it move would tell a first reading from a second."""
    review = member.review
    counted = review.standings.filter(stage=stage).values_list("outcome").annotate(Count("id"))
    counts = {
        outcome: count for outcome, count in counted if outcome not in (Outcome.DUPLICATE, Outcome.NOT_SOUGHT)
    }
    unread = counts.get(Outcome.UNSCREENED, 0) + counts.get(Outcome.NOT_SCREENED, 0)
    return {
        "own": own_decisions(member, stage).count(),
        "team": None if is_blind(member, stage) else sum(counts.values()) - unread,
        "citations": sum(counts.values()),
        "quota": member.quota,
        "pilot_left": pilot_left_for(member).count() if review.piloting and stage == Stage.ABSTRACT else None,
    }


def why_nothing(member: Member, stage: str) -> str:
    review = member.review
    if stage == Stage.ABSTRACT:
        if review.piloting:
            return "You have finished the pilot. Screening goes on when the others have, or the lead ends it."
        if review.imports.filter(status__in=[Status.QUEUED, Status.RUNNING]).exists():
            return "Citations are being imported. They will appear here by themselves."
        if not review.standings.exists():
            return "This review has no citations yet. The lead can import a search."
        if review.stopped_at:
            return "The lead has stopped screening, and nothing is waiting for you."
    if lacking_a_colleague(member, stage):
        return (
            "What you have read needs a second reader, and you are the only reviewer. "
            "Invite someone under Team, or choose single screening under Settings."
        )
    if is_over_share(member, stage):
        return "You are ahead of your share of the work. More will come as the others catch up."
    return "Nothing is waiting for you. More may come as the others decide."
