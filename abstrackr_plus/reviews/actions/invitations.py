"""Ask people into a review, by their address or with a link."""

import logging

from django.conf import settings
from django.core import signing
from django.core.mail import send_mail
from django.urls import reverse
from django.utils import timezone

from abstrackr_plus.accounts.models import User
from abstrackr_plus.refusals import Refusal

from ..models import Invitation, Member, Role
from ..models.team import INVITATION_SALT
from .changes import changing, log
from .team import join

logger = logging.getLogger(__name__)

GONE = "This invitation has been used, has been revoked or has expired. Ask the review's lead for a new one."


def add_member(lead: Member, email: str, role: str = Role.REVIEWER, *, site: str = "") -> None:
    """An account joins at once, and any other address is invited. A mailed link begins with `site`."""
    review = lead.review
    with changing(review):
        if user := User.objects.owner_of(email):
            join(review, user, role, by=lead)
            link = reverse("review", args=[review.pk])
        else:
            link = invite(lead, role, email.lower()).path
    if settings.SENDS_MAIL:
        body = f"{lead} asks you to join the review “{review}” as a {role}:\n\n{site.rstrip('/')}{link}\n"
        try:
            send_mail("You are invited to a review on Abstrackr Plus", body, None, [email])
        except OSError:
            # The lead can still pass the link on by hand.
            logger.exception("The mail server did not take an invitation")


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
        addressee = invitation.email or "anyone with its link"
        log(lead.review, lead, "team", f"Revoked the invitation for {addressee}.")


def find_invitation(token: str) -> Invitation | None:
    try:
        pk = signing.Signer(salt=INVITATION_SALT).unsign(token).partition("-")[0]
    except signing.BadSignature:
        return None
    invitation = Invitation.objects.usable().filter(pk=pk).select_related("review").first()
    return invitation if invitation and invitation.token == token else None


def accept_invitation(token: str, user: User) -> Member:
    if (invitation := find_invitation(token)) is None:
        raise Refusal(GONE)
    with changing(invitation.review):
        if find_invitation(token) is None:
            raise Refusal(GONE)
        if invitation.email:
            if invitation.email != user.email:
                raise Refusal(
                    f"This invitation is for {invitation.email}. Use that address, or ask for another."
                )
            _close(invitation)
        if invitation.review.members.filter(user=user, left_at__gt=invitation.created_at).exists():
            raise Refusal("You left this review after the link was made. Ask its lead to add you again.")
        return join(invitation.review, user, invitation.role, by=None)


def _close(invitation: Invitation) -> None:
    invitation.closed_at = timezone.now()
    invitation.save(update_fields=["closed_at"])
