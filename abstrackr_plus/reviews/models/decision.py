"""What members say about citations and terms."""

from typing import Any

from django.db import models
from django.utils import timezone

from .citation import Citation
from .review import ExclusionReason, Review
from .team import Member
from .vocabulary import Label, ServedAs, Stage, Strength

LONGEST_NOTE = 20_000


class Remark(models.Model):
    """Something said about a citation, which blinding hides from those who have not decided it."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="%(class)ss")
    citation = models.ForeignKey(Citation, models.RESTRICT, related_name="+")
    # The citation that stands for `citation` now. It follows merges, so that undoing one loses nothing.
    counts_for = models.ForeignKey(Citation, models.RESTRICT, related_name="+", db_index=False)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.ABSTRACT)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["counts_for", "stage", "member"], name="%(class)s_by_citation")]


class DecisionQuerySet(models.QuerySet["Decision"]):
    def current(self) -> "DecisionQuerySet":
        """Those that were neither changed nor undone."""
        return self.filter(superseded_by=None).exclude(label="")


class Decision(Remark):
    """Append-only. A change names the decision that it supersedes; an undo is a change to no label."""

    member = models.ForeignKey(Member, models.RESTRICT, null=True, related_name="decisions")
    # Who made an imported decision, as their file names them.
    screener = models.TextField(blank=True)
    label = models.CharField(max_length=10, choices=Label, blank=True)
    exclusion_reason = models.ForeignKey(
        ExclusionReason, models.RESTRICT, null=True, related_name="decisions"
    )
    served_as = models.CharField(max_length=14, choices=ServedAs)
    ranking = models.ForeignKey("Ranking", models.RESTRICT, null=True, related_name="+")
    seconds = models.FloatField(null=True)
    blind = models.BooleanField(default=False)
    supersedes = models.OneToOneField("self", models.RESTRICT, null=True, related_name="superseded_by")
    is_settlement = models.BooleanField(default=False)
    settles = models.ManyToManyField("self", symmetrical=False, related_name="+")
    by_consensus = models.BooleanField(default=False)
    rationale = models.TextField(blank=True)
    key = models.CharField(max_length=200, blank=True)

    objects = DecisionQuerySet.as_manager()

    class Meta(Remark.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["key", "member"], condition=models.Q(key__gt=""), name="one_decision_a_key"
            )
        ]

    def __str__(self) -> str:
        return self.label or "undone"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A decision is never changed. Add one that supersedes it.")
        super().save(*args, **kwargs)

    @property
    def reader(self) -> str:
        return str(self.member) if self.member_id else self.screener


class Note(Remark):
    member = models.ForeignKey(Member, models.RESTRICT, related_name="notes")
    text = models.TextField(max_length=LONGEST_NOTE)

    class Meta(Remark.Meta):
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text


class Tag(Remark):
    member = models.ForeignKey(Member, models.RESTRICT, related_name="tags")
    name = models.CharField(max_length=100)

    class Meta(Remark.Meta):
        constraints = [
            models.UniqueConstraint(fields=["citation", "stage", "member", "name"], name="one_tag_a_member")
        ]

    def __str__(self) -> str:
        return self.name


class Term(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="terms")
    text = models.CharField(max_length=500)
    strength = models.SmallIntegerField(choices=Strength)

    class Meta:
        ordering = ["-strength", "text"]
        constraints = [models.UniqueConstraint(fields=["review", "text"], name="one_strength_a_term")]

    def __str__(self) -> str:
        return self.text
