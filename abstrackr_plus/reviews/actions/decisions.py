"""Make, change and undo decisions. Each only ever adds rows."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from abstrackr_plus.prepared import first, prepared
from abstrackr_plus.refusals import Clash, Refusal

from ..models import Assignment, Awaiting, Decision, Label, Lease, Member, Outcome, ServedAs, Stage, Standing
from ..queries.blinding import is_blind
from ..queries.queue import Offer, escalations_for
from ..queries.standings import decisions_on, standing_of
from .changes import changing, request_ranking
from .leases import fill_hand, hand_back
from .outcomes import refresh_outcomes
from .pilots import end_pilot_if_complete


@dataclass(frozen=True)
class Answer:
    """What a member says of a citation. An empty label undoes what they said before."""

    citation: int
    label: str
    stage: str = Stage.ABSTRACT
    exclusion_reason: int | None = None
    key: str = ""
    seconds: float | None = None


def decide(member: Member, answer: Answer) -> Decision:
    """Keep the answer whether or not the member still holds the citation. Sent again, it changes nothing."""
    with changing(member.review):
        return _record(member, answer)


def decide_and_serve(
    member: Member, answer: Answer, *, prefetch: bool = False
) -> tuple[Decision, list[Lease]]:
    with changing(member.review):
        return _record(member, answer), fill_hand(member, answer.stage, prefetch=prefetch)


def check_reason(member: Member, answer: Answer) -> None:
    needed = answer.stage == Stage.FULL_TEXT and answer.label == Label.IRRELEVANT
    if needed and not member.review.exclusion_reasons.filter(pk=answer.exclusion_reason or 0).exists():
        raise Refusal("Excluding a full text needs one of the review's reasons.")
    if not needed and answer.exclusion_reason:
        raise Refusal("Only the exclusion of a full text takes a reason.")


def append(member: Member, standing: Standing, answer: Answer, **fields: Any) -> Decision:
    """Add the row. A settlement names the decisions that it deals with, so that a later one can reopen it."""
    decision = Decision.objects.create(
        review=member.review,
        member=member,
        counts_for_id=standing.citation_id,
        stage=answer.stage,
        label=answer.label,
        exclusion_reason_id=answer.exclusion_reason,
        seconds=answer.seconds,
        **{"citation_id": standing.citation_id, "key": answer.key, **fields},
    )
    if decision.is_settlement:
        decision.settles.add(*decisions_on(standing).current().exclude(pk=decision.pk))
    return decision


def take_effect(member: Member, standing: Standing) -> None:
    refresh_outcomes(member.review, [standing.citation_id])
    if member.review.piloting:
        end_pilot_if_complete(member.review)
    request_ranking(member.review)


def _record(member: Member, answer: Answer) -> Decision:
    standing = standing_of(member.review, answer.citation, answer.stage)
    if answer.key and (repeated := _repeated(member, standing, answer)):
        return repeated
    check_reason(member, answer)
    history = _history(standing.citation_id, answer.stage)
    superseded = {decision.supersedes_id for decision in history}
    own = [
        decision for decision in history if decision.member_id == member.pk and decision.pk not in superseded
    ]
    if answer.citation != standing.citation_id:
        # It was merged while the member read it. What they said of the other copy must not be overwritten.
        own = [decision for decision in own if decision.citation_id == answer.citation]
    lease = first(_lease(member.pk, standing.pk))
    blind = _is_unswayed(member, answer.stage, history)
    if standing_decisions := [decision for decision in own if decision.label]:
        decision = _revise(member, standing, answer, standing_decisions, blind)
    elif answer.label:
        held = lease if answer.citation == standing.citation_id else None
        decision = _first(member, standing, answer, held, undone=own[-1] if own else None, blind=blind)
    else:
        raise Clash("You have no decision on this citation to undo.")
    if answer.label:
        for done in (lease, first(_assignment(member.pk, standing.pk))):
            if done:
                done.delete()
    elif decision.served_as != ServedAs.CONFLICT and len(standing_decisions) == 1:
        hand_back(member, Offer(standing.pk, decision.served_as, decision.ranking_id))
    take_effect(member, standing)
    return decision


def _repeated(member: Member, standing: Standing, answer: Answer) -> Decision | None:
    earlier = first(_sent_with(member.pk, answer.key))
    sent = (standing.citation_id, answer.stage, answer.label, answer.exclusion_reason)
    if earlier and (earlier.counts_for_id, earlier.stage, earlier.label, earlier.exclusion_reason_id) != sent:
        raise Clash("This key was already used for a different decision.")
    return earlier


def _first(
    member: Member,
    standing: Standing,
    answer: Answer,
    lease: Lease | None,
    *,
    undone: Decision | None,
    blind: bool,
) -> Decision:
    served_as = lease.served_as if lease else _picked_as(member, standing)
    if served_as == ServedAs.ESCALATION:
        if standing.awaiting == Awaiting.SENIOR:
            settles = answer.label != Label.BORDERLINE
            return append(member, standing, answer, served_as=served_as, is_settlement=settles)
        # The escalation was withdrawn or settled meanwhile, so this is one more reading.
        served_as, blind = ServedAs.HAND, False
    elif served_as in (ServedAs.RANKED, ServedAs.UNCERTAIN) and standing.outcome != Outcome.UNSCREENED:
        served_as = ServedAs.SECOND_READING
    if not member.has_screened:
        _begin_screening(member)
    return append(
        member,
        standing,
        answer,
        citation_id=undone.citation_id if undone else answer.citation,
        supersedes=undone,
        served_as=served_as,
        ranking_id=lease.ranking_id if lease else None,
        blind=blind,
    )


def _picked_as(member: Member, standing: Standing) -> str:
    """A senior who opens a borderline citation settles it, as if the queue had brought it."""
    if standing.awaiting == Awaiting.SENIOR and not is_blind(member, standing.stage):
        team = list(member.review.members.screeners())
        if escalations_for(member, standing.stage, team).filter(pk=standing.pk).exists():
            return ServedAs.ESCALATION
    return ServedAs.HAND


def _revise(member: Member, standing: Standing, answer: Answer, own: list[Decision], blind: bool) -> Decision:
    """Supersede the member's settlement if they made one, or else their reading: several, after a merge."""
    settlement = [decision for decision in own if decision.is_settlement][-1:]
    if settlement and answer.label and settlement[0].served_as == ServedAs.CONFLICT:
        raise Refusal("You settled this conflict. To change that, undo it and settle again with a reason.")
    definite = answer.label in (Label.RELEVANT, Label.IRRELEVANT)
    for position, earlier in enumerate(settlement or own):
        still_escalated = earlier.served_as == ServedAs.ESCALATION and standing.awaiting == Awaiting.SENIOR
        decision = append(
            member,
            standing,
            answer,
            citation_id=earlier.citation_id,
            key="" if position else answer.key,
            supersedes=earlier,
            served_as=earlier.served_as,
            ranking_id=earlier.ranking_id,
            blind=blind,
            is_settlement=definite and (earlier.is_settlement or still_escalated),
        )
    return decision


def _is_unswayed(member: Member, stage: str, history: list[Decision]) -> bool:
    """Whether the member cannot have seen anyone else's decision on the citation."""
    others = [decision.created_at for decision in history if decision.member_id != member.pk]
    if not others:
        return True
    # Deciding lifts the blind on a citation, so a second thought is not independent.
    if len(others) < len(history) or not is_blind(member, stage):
        return False
    return member.sighted_until is None or min(others) > member.sighted_until


def _begin_screening(member: Member) -> None:
    if member.is_lead and not is_blind(member):
        member.sighted_until = timezone.now()
    member.has_screened = True
    member.save(update_fields=["has_screened", "sighted_until"])


@prepared
def _history(citation_id: int, stage: str) -> QuerySet[Decision]:
    return Decision.objects.filter(counts_for=citation_id, stage=stage).order_by("id")


@prepared
def _sent_with(member_id: int, key: str) -> QuerySet[Decision]:
    # The redundant comparison lets SQLite use the partial index on keys.
    return Decision.objects.filter(member=member_id, key=key, key__gt="")


@prepared
def _lease(member_id: int, standing_id: int) -> QuerySet[Lease]:
    return Lease.objects.filter(member=member_id, standing=standing_id)


@prepared
def _assignment(member_id: int, standing_id: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(member=member_id, standing=standing_id)
