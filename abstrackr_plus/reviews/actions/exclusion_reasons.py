"""The lead's ordered list of reasons for excluding a full text."""

from django.db.models import RestrictedError
from django.shortcuts import get_object_or_404

from abstrackr_plus.refusals import Clash, Refusal

from ..models import ExclusionReason, Member
from ..permissions import Can, require
from .changes import changing, log

MOST_REASONS = 40


def add_reason(lead: Member, text: str) -> ExclusionReason:
    require(lead, Can.LEAD)
    with changing(lead.review):
        reasons = list(lead.review.exclusion_reasons.all())
        if len(reasons) >= MOST_REASONS:
            raise Refusal(f"A review can have {MOST_REASONS} reasons. Remove or reword one.")
        reason = lead.review.exclusion_reasons.create(text=_unlike(text, reasons))
        _number([*reasons, reason])
        log(lead.review, lead, "settings", f"Added the exclusion reason “{reason}”.")
    return reason


def change_reason(
    lead: Member, reason_id: int, *, text: str | None = None, position: int | None = None
) -> ExclusionReason:
    """Reword it, for the decisions that have given it too, or move it. The first position is 0."""
    require(lead, Can.LEAD)
    with changing(lead.review):
        reason = get_object_or_404(lead.review.exclusion_reasons, pk=reason_id)
        others = list(lead.review.exclusion_reasons.exclude(pk=reason_id))
        if text is not None and (text := _unlike(text, others)) != reason.text:
            log(lead.review, lead, "settings", f"Reworded the exclusion reason “{reason}” as “{text}”.")
            reason.text = text
            reason.save()
        if position is not None and position != reason.position:
            _number([*others[:position], reason, *others[position:]])
            log(
                lead.review,
                lead,
                "settings",
                f"Moved the exclusion reason “{reason}” to place {reason.position + 1}.",
            )
    return reason


def remove_reason(lead: Member, reason_id: int) -> None:
    require(lead, Can.LEAD)
    with changing(lead.review):
        reason = get_object_or_404(lead.review.exclusion_reasons, pk=reason_id)
        others = list(lead.review.exclusion_reasons.exclude(pk=reason_id))
        if not others:
            raise Refusal("Excluding a full text needs a reason, so keep at least one.")
        try:
            reason.delete()
        except RestrictedError:
            raise Clash(f"“{reason}” has been given in a decision, so it stays. You can reword it.") from None
        _number(others)
        log(lead.review, lead, "settings", f"Removed the exclusion reason “{reason}”.")


def _unlike(text: str, others: list[ExclusionReason]) -> str:
    text = " ".join(text.split())
    if not text:
        raise Refusal("Type the reason.")
    if any(other.text.casefold() == text.casefold() for other in others):
        raise Clash(f"“{text}” is on the list already.")
    return text


def _number(reasons: list[ExclusionReason]) -> None:
    for position, reason in enumerate(reasons):
        reason.position = position
    ExclusionReason.objects.bulk_update(reasons, ["position"])
