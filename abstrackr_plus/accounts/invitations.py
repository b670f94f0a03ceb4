"""Invitations to the site, from an administrator or, for the first administrator, from `serve`."""

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from abstrackr_plus.accounts.models import SiteInvitation, User, digest_of, new_secret
from abstrackr_plus.refusals import Refusal

GONE = "This invitation has been used, has been revoked or has expired. Ask for a new one."


def invite(*, email: str = "", makes_administrator: bool = False) -> tuple[SiteInvitation, str]:
    """Returns the invitation and the path of its link, which cannot be read again."""
    secret = new_secret()
    invitation = SiteInvitation.objects.create(
        email=User.objects.normalize_email(email),
        makes_administrator=makes_administrator,
        digest=digest_of(secret),
    )
    return invitation, reverse("site_invitation", args=[secret])


def invite_first_administrator() -> str | None:
    return None if has_administrator() else invite(makes_administrator=True)[1]


def has_administrator() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()


def open_invitations() -> QuerySet[SiteInvitation]:
    return SiteInvitation.objects.filter(expires_at__gt=timezone.now())


def find(secret: str) -> SiteInvitation | None:
    invitation = open_invitations().filter(digest=digest_of(secret)).first()
    return None if invitation and invitation.makes_administrator and has_administrator() else invitation


def accept(secret: str, user: User) -> None:
    invitation = find(secret)
    if invitation is None or not invitation.delete()[0]:
        raise Refusal(GONE)
    if invitation.makes_administrator:
        user.is_superuser = True
        SiteInvitation.objects.filter(makes_administrator=True).delete()
    # The administrator sent the link to this address, which is as good as a confirmation by mail.
    user.email_confirmed |= invitation.makes_administrator or invitation.email == user.email
    user.save()
