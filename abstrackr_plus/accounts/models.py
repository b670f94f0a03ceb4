"""People, their API tokens, and who may register."""

import hashlib
import secrets
import uuid
from datetime import datetime, timedelta
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

MAX_EXPERIENCE = 1000
INVITATION_LIFETIME = timedelta(days=14)


def new_secret() -> str:
    return secrets.token_hex(24)


def digest_of(secret: str) -> str:
    # A secret is long and random, so a fast hash protects it as well as a slow one would.
    return hashlib.sha256(secret.encode()).hexdigest()


class UserManager(BaseUserManager["User"]):
    @classmethod
    def normalize_email(cls, email: str | None) -> str:
        return (email or "").strip().lower()

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=self.normalize_email(username))

    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        """For callers that vouch for the address. Registration leaves it unconfirmed."""
        user = self.model(email=email, **{"email_confirmed": True, **fields})
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(email, password, is_superuser=True, **fields)

    def create_placeholder(self, name: str, experience: int = 0) -> "User":
        """Someone named in an archive. The address is made up, so that it never matches a real person."""
        email = f"{uuid.uuid4().hex}@placeholder.invalid"
        return self.create_user(email, name=name, experience=experience, is_placeholder=True)

    def owner_of(self, email: str) -> "User | None":
        """The account known to belong to this address. Anyone can type an address when registering."""
        return self.filter(email=self.normalize_email(email), email_confirmed=True, is_active=True).first()


class User(AbstractBaseUser, PermissionsMixin):
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=150, blank=True)
    experience = models.PositiveIntegerField(
        "systematic reviews done", default=0, validators=[MaxValueValidator(MAX_EXPERIENCE)]
    )
    email_confirmed = models.BooleanField(
        default=False, help_text="Only an account with a confirmed address can be added to a review by email."
    )
    is_active = models.BooleanField(
        "active", default=True, help_text="A deactivated person cannot sign in. Their decisions are kept."
    )
    is_superuser = models.BooleanField(
        "administrator",
        default=False,
        help_text="Manages accounts. Gives no access to other people's reviews.",
    )
    is_placeholder = models.BooleanField(default=False, editable=False)
    date_joined = models.DateTimeField(default=timezone.now, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        verbose_name = "account"
        constraints = [
            models.UniqueConstraint(Lower("email"), name="one_account_per_address"),
            models.CheckConstraint(
                condition=models.Q(is_placeholder=False) | models.Q(is_active=False),
                name="placeholders_cannot_sign_in",
            ),
        ]

    def __str__(self) -> str:
        return self.name or self.email

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.email = UserManager.normalize_email(self.email)
        self.is_active = self.is_active and not self.is_placeholder
        super().save(*args, **kwargs)

    @property
    def is_staff(self) -> bool:
        return self.is_superuser


class Token(models.Model):
    """An API token. Only its digest is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    last_used_on = models.DateField(null=True, editable=False)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name


def invitation_expiry() -> datetime:
    return timezone.now() + INVITATION_LIFETIME


class SiteInvitation(models.Model):
    """A link that lets one person register. It is deleted when it is used or revoked."""

    email = models.EmailField(blank=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    makes_administrator = models.BooleanField(default=False)
    expires_at = models.DateTimeField(default=invitation_expiry)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.email or "Whoever has the link"


class SiteSettings(models.Model):
    """The one row of choices that an administrator makes in the browser."""

    registration_open = models.BooleanField(default=False)

    def __str__(self) -> str:
        return "Site settings"
