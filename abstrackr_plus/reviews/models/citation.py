"""Imported records, and where each stands at each stage."""

from django.db import models

from .review import ExclusionReason, Review
from .vocabulary import Awaiting, Design, Outcome, SecondReading, Stage


class CitationQuerySet(models.QuerySet["Citation"]):
    def admitted(self) -> "CitationQuerySet":
        """Leave out the rows of an import that is not whole yet."""
        return self.filter(standings__stage=Stage.ABSTRACT)

    def distinct_records(self) -> "CitationQuerySet":
        """The admitted citations that are nobody's duplicate."""
        return self.admitted().filter(duplicate_of=None)


class Citation(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="citations")
    imported_by = models.ForeignKey("Import", models.CASCADE, related_name="citations")
    source_id = models.TextField(blank=True)
    title = models.TextField(blank=True)
    abstract = models.TextField(blank=True)
    authors = models.JSONField(default=list)
    journal = models.TextField(blank=True)
    year = models.PositiveSmallIntegerField(null=True)
    volume = models.TextField(blank=True)
    issue = models.TextField(blank=True)
    pages = models.TextField(blank=True)
    doi = models.TextField(blank=True)
    pmid = models.TextField(blank=True)
    keywords = models.JSONField(default=list)
    publication_types = models.JSONField(default=list)
    language = models.TextField(blank=True)
    url = models.TextField(blank=True)
    notes = models.TextField(blank=True)
    design = models.CharField(max_length=8, choices=Design, blank=True)
    design_score = models.FloatField(null=True)
    # Always the citation that stands for it, never another duplicate.
    duplicate_of = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="duplicates", db_index=False
    )

    objects = CitationQuerySet.as_manager()

    class Meta:
        # Partial, so that no query planner mistakes "is no duplicate" for a selective condition.
        indexes = [
            models.Index(
                fields=["duplicate_of"], condition=models.Q(duplicate_of__isnull=False), name="duplicates"
            )
        ]

    def __str__(self) -> str:
        return self.title or "Untitled citation"


class Standing(models.Model):
    """A citation at one stage. Every admitted citation has one for its abstract.

    It is narrow and apart from the citation's text, so that deciding and counting stay quick.
    """

    review = models.ForeignKey(Review, models.CASCADE, related_name="standings", db_index=False)
    citation = models.ForeignKey(Citation, models.CASCADE, related_name="standings", db_index=False)
    stage = models.CharField(max_length=10, choices=Stage)

    # What the lead or the allocator has said of it.
    set_aside = models.CharField(max_length=14, choices=Outcome, blank=True, db_default="")
    second_reading = models.CharField(max_length=8, choices=SecondReading, blank=True, db_default="")
    pilot = models.ForeignKey("Pilot", models.SET_NULL, null=True, related_name="standings")

    # What `refresh_outcomes` derives from that and from the decisions.
    outcome = models.CharField(max_length=14, choices=Outcome, db_default=Outcome.UNSCREENED.value)
    awaiting = models.CharField(max_length=10, choices=Awaiting, blank=True, db_default="")
    readings_wanted = models.PositiveSmallIntegerField(db_default=0)
    seniority = models.PositiveIntegerField(db_default=0)
    training_label = models.BooleanField(null=True)
    exclusion_reason = models.ForeignKey(ExclusionReason, models.RESTRICT, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["citation", "stage"], name="one_standing_a_stage")]
        indexes = [
            models.Index(fields=["review", "stage", "outcome", "citation"], name="by_outcome"),
            models.Index(fields=["review", "stage", "awaiting"], name="by_awaiting"),
            models.Index(fields=["review", "stage", "training_label", "citation"], name="by_training_label"),
        ]

    def __str__(self) -> str:
        return self.outcome
