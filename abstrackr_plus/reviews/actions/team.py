"""Take people into a review, change their part in it, and let them go."""

from typing import Any

from django.utils import timezone

from abstrackr_plus.accounts.models import User
from abstrackr_plus.refusals import Refusal

from ..models import Awaiting, Member, Review, Role
from ..permissions import Can, require
from .changes import changing, log
from .leases import release
from .outcomes import refresh_outcomes
from .pilots import end_pilot_if_complete
from .reviews import apply_changes


def change_member(lead: Member, member: Member, **settings: Any) -> None:
    review = lead.review
    with changing(review):
        member.refresh_from_db()
        was_lead = member.is_lead
        changed = apply_changes(member, settings)
        for description in changed.values():
            log(review, lead, "team", f"Changed {member}'s {description}.")
        if was_lead and not member.is_lead:
            _require_a_lead(review)
            apply_changes(member, {"looking": False, "sighted_until": timezone.now()})
        if changed.keys() & {"role", "expertise"}:
            _reshuffle(review, member)


def remove_member(by: Member, member: Member) -> None:
    """The member's decisions stay and still count."""
    require(by, Can.VIEW if by == member else Can.LEAD)
    with changing(by.review):
        member.left_at = timezone.now()
        member.save(update_fields=["left_at"])
        if member.is_lead:
            _require_a_lead(by.review)
        _reshuffle(by.review, member)
        log(by.review, by, "team", "Left the review." if by == member else f"Removed {member}.")


def set_looking(lead: Member, looking: bool) -> None:
    """Lift or restore a lead's blinding."""
    with changing(lead.review):
        if apply_changes(lead, {"looking": looking}):
            apply_changes(lead, {"sighted_until": timezone.now()})
            log(
                lead.review,
                lead,
                "blinding",
                "Chose to see others' decisions." if looking else "Went blind again.",
            )


def join(review: Review, user: User, role: str, by: Member | None) -> Member:
    member, new = review.members.get_or_create(
        user=user, defaults={"role": role, "expertise": user.experience}
    )
    if not new and member.left_at is None:
        return member
    apply_changes(member, {"left_at": None, "role": role, "looking": False})
    log(review, by or member, "team", f"Added {member} as {role}." if by else f"Joined as {role}.")
    return member


def carry_on_without_the_deactivated(**_: Any) -> None:
    """Nothing may wait for an account that can no longer sign in: no review for its lead, and no pilot."""
    gone = Member.objects.filter(left_at=None, user__is_active=False, user__is_placeholder=False)
    for review in Review.objects.filter(pk__in=gone.values("review"), deleted_at=None):
        with changing(review):
            heir = review.members.screeners().order_by("-expertise", "pk").first()
            if heir and not _has_a_lead(review):
                apply_changes(heir, {"role": Role.LEAD})
                log(review, None, "team", f"{heir} became a lead, as no lead's account was active.")
            end_pilot_if_complete(review)


def _has_a_lead(review: Review) -> bool:
    return review.members.present().filter(role=Role.LEAD).exists()


def _require_a_lead(review: Review) -> None:
    if not _has_a_lead(review):
        raise Refusal("A review needs a lead. Make someone else a lead first.")


def _reshuffle(review: Review, member: Member) -> None:
    """Pass on whatever waited for the member as they were."""
    release(member.leases.all())
    if member.left_at or not member.screens:
        member.assignments.all().delete()
    escalated = review.standings.filter(awaiting=Awaiting.SENIOR)
    refresh_outcomes(review, set(escalated.values_list("citation", flat=True)))
    end_pilot_if_complete(review)
