"""Who may do what in a review. To an outsider, a review does not exist."""

from enum import Enum

from django.contrib.auth.models import AbstractBaseUser, AnonymousUser
from django.http import Http404

from abstrackr_plus.prepared import first, prepared
from abstrackr_plus.refusals import NotAllowed

from .models import Member, Role
from .models.team import MemberQuerySet


class Can(Enum):
    VIEW = frozenset(Role.values)
    SCREEN = frozenset([Role.LEAD, Role.REVIEWER])
    LEAD = frozenset([Role.LEAD])


def memberships(user: AbstractBaseUser | AnonymousUser) -> MemberQuerySet:
    return _memberships(user.pk or 0)


def _memberships(user_id: int) -> MemberQuerySet:
    present = Member.objects.present().filter(user_id=user_id, review__deleted_at=None)
    return present.select_related("review", "user")


@prepared
def _membership(user_id: int, review_id: int) -> MemberQuerySet:
    return _memberships(user_id).filter(review_id=review_id)


def member_for(user: AbstractBaseUser | AnonymousUser, review_id: int, can: Can) -> Member:
    member = first(_membership(user.pk or 0, review_id))
    if member is None:
        raise Http404("There is no such review.")
    require(member, can)
    return member


def require(member: Member, can: Can) -> None:
    if member.role not in can.value:
        raise NotAllowed(
            "Only a lead of this review can do that."
            if can is Can.LEAD
            else "Viewers can look but not change."
        )


def settles_for_others(member: Member) -> bool:
    """Whether the member sees and settles conflicts that they were no party to."""
    return member.is_lead or (member.screens and member.settles)
