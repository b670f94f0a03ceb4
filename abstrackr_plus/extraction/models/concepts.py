"""Concept classes, their dictionaries, people's annotations, and what the model makes of them."""

from django.db import models
from django.utils import timezone

from abstrackr_plus.reviews.models import BackgroundWork, Member, Review

from .documents import Document, Quoting

# One for each class, in order. N, G and U are None, Garbage and Undo.
KEYS = "123456789abcdefhijkmopqrstvwxyz"
LONGEST_TERM = 200


class Concept(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="concepts")
    name = models.CharField(max_length=100)

    key: str  # Set by `classes_of`.

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class AlikePair(models.Model):
    """Two classes that lenient agreement takes for one."""

    first = models.ForeignKey(Concept, models.CASCADE, related_name="+")
    second = models.ForeignKey(Concept, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.first} and {self.second}"


class Origin(models.TextChoices):
    SEED = "seed"
    ANNOTATED = "annotated"
    IMPORTED = "imported"


class Entry(models.Model):
    """A term in a class's dictionary. Here and below, `term` is the `phrase_key` of what people see."""

    concept = models.ForeignKey(Concept, models.CASCADE, related_name="entries", db_index=False)
    term = models.TextField()
    text = models.TextField()
    origin = models.CharField(max_length=10, choices=Origin)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["concept", "term"], name="one_entry_a_term")]
        verbose_name_plural = "entries"

    def __str__(self) -> str:
        return self.text


class Annotation(Quoting):
    """One person's answer on one occurrence. With no concept it is None, or Garbage for the whole term."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="annotations")
    member = models.ForeignKey(Member, models.RESTRICT, related_name="annotations")
    document = models.ForeignKey(Document, models.CASCADE, related_name="annotations", db_index=False)
    term = models.TextField()
    concept = models.ForeignKey(Concept, models.CASCADE, null=True, related_name="annotations")
    garbage = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(fields=["document", "start"], name="annotation_by_place"),
            models.Index(fields=["review", "term"], name="annotation_by_term"),
            models.Index(
                fields=["review", "term", "member"], condition=models.Q(garbage=True), name="garbage"
            ),
        ]

    def __str__(self) -> str:
        return self.quote


class Candidate(models.Model):
    """The head of an annotator's order. `concept` is the class that a new term resembles."""

    archived = False

    member = models.ForeignKey(Member, models.CASCADE, related_name="candidates")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    term = models.TextField()
    concept = models.ForeignKey(Concept, models.CASCADE, null=True, related_name="+")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.term


class Mentions(models.Model):
    """Where the last spreading found a concept in a document, as [start, end, how, term] for each place."""

    archived = False

    document = models.ForeignKey(Document, models.CASCADE, related_name="mentions")
    concept = models.ForeignKey(Concept, models.CASCADE, related_name="mentions")
    spans = models.JSONField(default=list)

    class Meta:
        verbose_name_plural = "mentions"

    def __str__(self) -> str:
        return f"{self.concept} in {self.document}"


class Rule(models.Model):
    """A leaf of an ambiguous term's decision tree. `right` of the `examples` that reach it agree with it."""

    archived = False

    review = models.ForeignKey(Review, models.CASCADE, related_name="rules")
    text = models.TextField()
    conditions = models.JSONField(default=list)
    concept = models.ForeignKey(Concept, models.CASCADE, null=True, related_name="+")
    right = models.PositiveIntegerField()
    examples = models.PositiveIntegerField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        meaning = f"is {self.concept}" if self.concept_id else "belongs to no class"
        when = f"when {' and '.join(self.conditions)}" if self.conditions else "as a rule"
        return f"“{self.text}” {meaning} {when}."


class Suggesting(BackgroundWork):
    """The job that renews an annotator's candidates."""

    runner = "abstrackr_plus.extraction.actions.suggesting.suggest_terms"
    archived = False

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="suggesting")

    def __str__(self) -> str:
        return f"Term suggestions for {self.member}"


class Spreading(BackgroundWork):
    """The job that spreads a review's annotations over its documents."""

    runner = "abstrackr_plus.extraction.actions.spreading.spread_annotations"
    doing = "Spreading the annotations"
    archived = False

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="spreading")
    # Answers come every few seconds, so they only set this. The sweep or the next look starts the run.
    behind = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Spreading of annotations in {self.review}"
