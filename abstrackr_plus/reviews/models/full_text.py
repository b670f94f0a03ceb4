"""Reports at the full-text stage: their PDFs, those that could not be had, and the studies they belong to."""

from uuid import uuid4

from django.db import models
from django.utils import timezone

from .citation import Citation
from .review import Review
from .team import Member
from .work import BackgroundWork


def pdf_path(pdf: "FullText", filename: str) -> str:
    return f"full-texts/{uuid4().hex}.pdf"


class FullText(BackgroundWork):
    """A PDF, and the job that reads its text and looks for its citation."""

    runner = "abstrackr_plus.reviews.actions.pdfs.read_and_match"

    review = models.ForeignKey(Review, models.CASCADE, related_name="full_texts")
    citation = models.OneToOneField(Citation, models.SET_NULL, null=True, related_name="full_text")
    # Who last handled it. It is matched only against the reports that they may know of.
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    name = models.TextField()
    file = models.FileField(upload_to=pdf_path)
    size = models.PositiveBigIntegerField()
    digest = models.CharField(max_length=64)
    # Once a person has put it on a citation or taken it off one, it is never attached unasked.
    by_hand = models.BooleanField(default=False)
    matched_by = models.CharField(max_length=100, blank=True)
    pages = models.PositiveIntegerField(default=0)
    text = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]
        verbose_name = "PDF"

    def __str__(self) -> str:
        return self.name


class PossibleMatch(models.Model):
    """A citation that an unattached PDF may belong to, for a person to confirm."""

    pdf = models.ForeignKey(FullText, models.CASCADE, related_name="possible_matches")
    citation = models.ForeignKey(Citation, models.CASCADE, related_name="+")
    reason = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.reason


class FailedRetrieval(models.Model):
    """Who marked a report as not retrieved, and what they had tried."""

    citation = models.OneToOneField(Citation, models.CASCADE, related_name="failed_retrieval")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    note = models.CharField(max_length=500, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.note


class Study(models.Model):
    """Several reports of one piece of research. A report that is linked to none is a study of its own."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="studies")
    name = models.CharField(max_length=200, blank=True)

    class Meta:
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.name


class StudyLink(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="links")
    citation = models.OneToOneField(Citation, models.CASCADE, related_name="study_link")

    def __str__(self) -> str:
        return f"{self.citation} in {self.study}"
