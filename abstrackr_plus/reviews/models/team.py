"""The people in a review, and those invited to it."""

from datetime import datetime, timedelta

from django.conf import settings
from django.core import signing
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from .review import Review
from .vocabulary import Role

INVITATION_LIFETIME = timedelta(days=14)
INVITATION_SALT = "review invitation"


class MemberQuerySet(models.QuerySet["Member"]):
    def present(self) -> "MemberQuerySet":
        return self.filter(left_at=None, user__is_active=True, user__is_placeholder=False)

    def screeners(self) -> "MemberQuerySet":
        return self.present().exclude(role=Role.VIEWER)


class Member(models.Model):
    """A person in a review. The row outlives their leaving, because their decisions do."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.REVIEWER)
    expertise = models.PositiveIntegerField(
        default=0, validators=[MaxValueValidator(1000)], help_text="Reviews done before. 0 is a novice."
    )
    share = models.PositiveSmallIntegerField(
        "workload share",
        null=True,
        blank=True,
        validators=[MinValueValidator(0), MaxValueValidator(100)],
        help_text="Percent of the team's readings. Leave it empty for no limit.",
    )
    quota = models.PositiveIntegerField(null=True, blank=True, help_text="Citations to screen.")
    due = models.DateField("due date", null=True, blank=True)
    settles = models.BooleanField(
        "settles conflicts",
        default=False,
        help_text="Sees others' conflicts and settles them. Leads always do.",
    )
    has_screened = models.BooleanField(default=False, editable=False)
    looking = models.BooleanField(default=False, editable=False)
    # Others' decisions up to this moment may have been seen, so agreeing with them proves nothing.
    sighted_until = models.DateTimeField(null=True, editable=False)
    joined_at = models.DateTimeField(default=timezone.now, editable=False)
    left_at = models.DateTimeField(null=True, editable=False)

    objects = MemberQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["review", "user"], name="one_membership_a_review")]

    def __str__(self) -> str:
        return str(self.user)

    @property
    def is_lead(self) -> bool:
        return self.role == Role.LEAD

    @property
    def screens(self) -> bool:
        return self.role != Role.VIEWER

    @property
    def is_novice(self) -> bool:
        return self.expertise == 0 and not self.is_lead


def invitation_expiry() -> datetime:
    return timezone.now() + INVITATION_LIFETIME


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def usable(self) -> "InvitationQuerySet":
        return self.filter(closed_at=None, expires_at__gt=timezone.now(), review__deleted_at=None)


class Invitation(models.Model):
    """A link that admits one addressee, or with no address anyone who has it."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="invitations")
    email = models.EmailField(blank=True)
    role = models.CharField(max_length=10, choices=Role, default=Role.REVIEWER)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    expires_at = models.DateTimeField(default=invitation_expiry, editable=False)
    closed_at = models.DateTimeField(null=True, editable=False)

    objects = InvitationQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.email or "Anyone with the link"

    @property
    def token(self) -> str:
        # Signed and not stored, so a copy of the database admits nobody. The expiry ties it to this row.
        return signing.Signer(salt=INVITATION_SALT).sign(f"{self.pk}-{self.expires_at.timestamp():.0f}")

    @property
    def path(self) -> str:
        return reverse("join", args=[self.token])
