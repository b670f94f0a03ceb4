"""A review, the versions of its criteria, and its log."""

from uuid import uuid4

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from .vocabulary import Policy, Stage, StoppingRule, Strategy

LONGEST_CRITERIA = 50_000


class Review(models.Model):
    title = models.CharField(max_length=500)
    question = models.TextField(blank=True, max_length=LONGEST_CRITERIA)
    inclusion = models.TextField("inclusion criteria", blank=True, max_length=LONGEST_CRITERIA)
    exclusion = models.TextField("exclusion criteria", blank=True, max_length=LONGEST_CRITERIA)
    strategy = models.CharField("order", max_length=12, choices=Strategy, default=Strategy.RELEVANT)
    policy = models.CharField(max_length=12, choices=Policy, default=Policy.SINGLE)
    full_text_policy = models.CharField(
        "full-text policy",
        max_length=12,
        choices=[(Policy.DUAL.value, "Dual"), (Policy.SINGLE.value, "Single")],
        default=Policy.DUAL,
    )
    forbid_novice_pairs = models.BooleanField("never pair two novices", default=False)
    recall_target = models.FloatField(
        default=0.95, validators=[MinValueValidator(0.5), MaxValueValidator(0.99)]
    )
    stopping_rule = models.CharField(max_length=12, choices=StoppingRule, default=StoppingRule.CONSERVATIVE)
    piloting = models.BooleanField(default=False, editable=False)
    is_sample = models.BooleanField(default=False, editable=False)
    # Changes with the citations' text or number. Random, so that a restored site never trusts an old cache.
    corpus_key = models.UUIDField(default=uuid4, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    stopped_at = models.DateTimeField(null=True, editable=False)
    deleted_at = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return self.title

    def policy_at(self, stage: str) -> str:
        return self.policy if stage == Stage.ABSTRACT else self.full_text_policy


class Criteria(models.Model):
    """The question and criteria as they stood from `created_at` on."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="criteria_versions")
    version = models.PositiveIntegerField()
    question = models.TextField(blank=True)
    inclusion = models.TextField(blank=True)
    exclusion = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-version"]
        constraints = [models.UniqueConstraint(fields=["review", "version"], name="one_criteria_a_version")]

    def __str__(self) -> str:
        return f"Version {self.version}"


class ExclusionReason(models.Model):
    """One of the lead's ordered reasons for excluding a full text."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="exclusion_reasons")
    text = models.CharField(max_length=200)
    position = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.text


class Event(models.Model):
    """A change of settings, team or citations. Decisions are their own log, and never named here."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="events")
    member = models.ForeignKey("Member", models.CASCADE, null=True, related_name="+")
    kind = models.CharField(max_length=30)
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.text
