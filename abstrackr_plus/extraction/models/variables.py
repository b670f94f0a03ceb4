"""Yes/no variables, people's feedback on them, and the model's predictions."""

from django.db import models
from django.utils import timezone

from abstrackr_plus.reviews.models import BackgroundWork, Member, Review

from .documents import Document, Quoting


class Variable(BackgroundWork):
    """A question asked of every document, and the job that trains its model."""

    runner = "abstrackr_plus.extraction.actions.training.train_variable"
    doing = "Training the model"

    review = models.ForeignKey(Review, models.CASCADE, related_name="variables")
    name = models.CharField(max_length=200)
    # Counts the changes of feedback, so that a page can tell whether the model has seen them all.
    revision = models.PositiveIntegerField(default=0)
    trained_revision = models.PositiveIntegerField(default=0)
    trained_at = models.DateTimeField(null=True)
    yes_indicators = models.JSONField(default=list)
    no_indicators = models.JSONField(default=list)
    tested = models.PositiveIntegerField(default=0)
    right = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def untaught_changes(self) -> int:
        return self.revision - self.trained_revision

    @property
    def accuracy(self) -> float | None:
        return self.right / self.tested if self.tested else None


class FeedbackKind(models.TextChoices):
    LABEL = "label"
    RATIONALE = "rationale"
    BRANCH = "branch", "Word tree branch"
    NO_EVIDENCE = "no_evidence", "No evidence"


class Feedback(Quoting):
    """Labels and rationales have a document. The other kinds have a phrase, as typed in `quote`."""

    variable = models.ForeignKey(Variable, models.CASCADE, related_name="feedback")
    member = models.ForeignKey(Member, models.RESTRICT, related_name="+")
    kind = models.CharField(max_length=12, choices=FeedbackKind)
    value = models.BooleanField(null=True)
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="feedback")
    phrase = models.TextField(blank=True)
    settles = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.get_kind_display()


class Prediction(models.Model):
    variable = models.ForeignKey(Variable, models.CASCADE, related_name="predictions", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="predictions")
    chance = models.FloatField()
    changed = models.BooleanField()
    # The sentence that speaks most for `supports`, which is a person's answer where there was one.
    supports = models.BooleanField()
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    # [start, end, whether it speaks for yes] for each indicator.
    highlights = models.JSONField(default=list)

    archived = False

    class Meta:
        constraints = [models.UniqueConstraint(fields=["variable", "document"], name="one_prediction")]

    def __str__(self) -> str:
        return f"{self.chance:.0%} yes"
