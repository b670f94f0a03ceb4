"""Settle a conflict, or a borderline citation from the lead's list. The original decisions stay."""

from abstrackr_plus.refusals import Clash, Refusal

from ..models import Awaiting, Decision, Label, Member, ServedAs
from ..queries.conflicts import to_settle
from ..queries.standings import decisions_on
from .changes import changing
from .decisions import Answer, append, check_reason, take_effect


def settle(member: Member, answer: Answer, *, rationale: str = "", by_consensus: bool = False) -> Decision:
    if answer.label not in (Label.RELEVANT, Label.IRRELEVANT):
        raise Refusal("A citation is settled as relevant or irrelevant.")
    with changing(member.review):
        standing = to_settle(member, answer.stage).filter(citation=answer.citation).first()
        if standing is None:
            raise Clash("This citation is not waiting for you to settle it. Someone may just have done so.")
        check_reason(member, answer)
        conflict = standing.awaiting == Awaiting.SETTLEMENT
        if conflict and not rationale.strip():
            raise Refusal("Say why the conflict is settled this way.")
        if conflict and not by_consensus and decisions_on(standing).current().filter(member=member).exists():
            raise Refusal(
                "You read this citation, so you can settle it only by consensus with the other readers."
            )
        decision = append(
            member,
            standing,
            answer,
            served_as=ServedAs.CONFLICT if conflict else ServedAs.ESCALATION,
            is_settlement=True,
            by_consensus=by_consensus,
            rationale=rationale.strip(),
        )
        member.leases.filter(standing=standing).delete()
        take_effect(member, standing)
    return decision
