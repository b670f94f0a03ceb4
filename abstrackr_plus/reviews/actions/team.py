"""Bring people into a review, change their part in it, and let them go."""

from typing import Any

from django.utils import timezone

from abstrackr_plus.accounts.models import User
from abstrackr_plus.refusals import Clash, Refusal

from ..models import Awaiting, Invitation, Member, Review, Role
from .changes import changing, log
from .leases import release
from .outcomes import refresh_outcomes
from .pilots import end_pilot_if_complete
from .reviews import apply_changes


def add_member(lead: Member, email: str, role: str = Role.REVIEWER) -> Invitation | None:
    """An account joins at once. Any other address gets the invitation that is returned."""
    with changing(lead.review):
        user = User.objects.owner_of(email)
        if user is None:
            return invite(lead, role, email.lower())
        _join(lead.review, user, role, by=lead)
        return None


def invite(lead: Member, role: str = Role.REVIEWER, email: str = "") -> Invitation:
    with changing(lead.review):
        if email:
            lead.review.invitations.filter(email=email, closed_at=None).update(closed_at=timezone.now())
        invitation = lead.review.invitations.create(email=email, role=role)
        log(lead.review, lead, "team", f"Invited {email or 'anyone with a link'} as {role}.")
    return invitation


def revoke_invitation(lead: Member, invitation: Invitation) -> None:
    with changing(lead.review):
        _close(invitation)
        log(
            lead.review,
            lead,
            "team",
            f"Revoked the invitation for {invitation.email or 'anyone with its link'}.",
        )


def accept_invitation(invitation: Invitation, user: User) -> Member:
    with changing(invitation.review):
        if not Invitation.objects.usable().filter(pk=invitation.pk).exists():
            raise Clash("This invitation has expired or was revoked. Ask the review's lead for a new one.")
        if invitation.email:
            if invitation.email != user.email.lower():
                raise Refusal(f"This invitation is for {invitation.email}. Sign in with that address.")
            _close(invitation)
        removed = invitation.review.members.filter(user=user, left_at__gt=invitation.created_at)
        if not invitation.email and removed.exists():
            raise Refusal("You left this review after the link was made. Ask its lead to add you again.")
        return _join(invitation.review, user, invitation.role, by=None)


def change_member(lead: Member, member: Member, **settings: Any) -> None:
    review = lead.review
    with changing(review):
        member.refresh_from_db()
        was_lead = member.is_lead
        changed = apply_changes(member, settings)
        for description in changed.values():
            log(review, lead, "team", f"Changed {member}'s {description}.")
        if was_lead and not member.is_lead:
            apply_changes(member, {"looking": False, "sighted_until": timezone.now()})
        if changed.keys() & {"role", "expertise"}:
            _reshuffle(review, member)


def remove_member(by: Member, member: Member) -> None:
    """The member's decisions stay and still count."""
    with changing(by.review):
        member.left_at = timezone.now()
        member.save(update_fields=["left_at"])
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


def _join(review: Review, user: User, role: str, by: Member | None) -> Member:
    member, new = review.members.get_or_create(
        user=user, defaults={"role": role, "expertise": user.experience}
    )
    if not new and member.left_at is None:
        return member
    apply_changes(member, {"left_at": None, "role": role, "looking": False})
    log(review, by or member, "team", f"Added {member} as {role}." if by else f"Joined as {role}.")
    return member


def _reshuffle(review: Review, member: Member) -> None:
    """Pass on whatever waited for the member as they were."""
    if not Member.objects.present().filter(review=review, role=Role.LEAD).exists():
        raise Refusal("A review needs a lead. Make someone else a lead first.")
    release(member.leases.all())
    if member.left_at or not member.screens:
        member.assignments.all().delete()
    escalated = review.standings.filter(awaiting=Awaiting.SENIOR)
    refresh_outcomes(review, set(escalated.values_list("citation", flat=True)))
    end_pilot_if_complete(review)


def _close(invitation: Invitation) -> None:
    invitation.closed_at = timezone.now()
    invitation.save(update_fields=["closed_at"])
