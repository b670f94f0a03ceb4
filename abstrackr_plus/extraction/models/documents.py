"""The texts that a review extracts facts from."""

from django.db import models

from abstrackr_plus.reviews.models import BackgroundWork, Citation, Review

MOST_DOCUMENTS = 20_000
MOST_CHARACTERS = 60_000_000
LONGEST_DOCUMENT = 1_000_000


class DocumentSet(models.TextChoices):
    INCLUDED = "included", "Included citations"
    ABSTRACT = "abstract", "Included on title and abstract"
    FULL_TEXT = "full_text", "Included on full text"
    TAGGED = "tagged", "Citations with a tag"
    ALL = "all", "All citations"
    NONE = "none", "No citations, only added texts"


class Workspace(BackgroundWork):
    """Which citations the review extracts from, and the job that keeps their documents up to date."""

    runner = "abstrackr_plus.extraction.actions.gathering.gather_documents"
    doing = "Gathering the documents"

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="workspace")
    citations = models.CharField(max_length=10, choices=DocumentSet, default=DocumentSet.INCLUDED)
    tag = models.CharField(max_length=100, blank=True)
    # Of the citations and PDFs when gathering was last asked for.
    fingerprint = models.CharField(max_length=64, default="")
    # Of the documents when the models were last asked to catch up with them.
    edition = models.CharField(max_length=64, default="")

    not_archived = ("fingerprint", "edition")

    def __str__(self) -> str:
        return f"Documents of {self.review}"


class Document(models.Model):
    """A copy of a citation's title, abstract and PDF, or an added text. Offsets point into `text`."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="documents")
    citation = models.OneToOneField(Citation, models.CASCADE, null=True, related_name="document")
    # False once its citation has left the set. What people said about it waits for its return.
    # Which of the active ones a member may know of is for `visible_documents` to say.
    active = models.BooleanField(default=True)
    has_pdf = models.BooleanField(default=False)
    year = models.PositiveSmallIntegerField(null=True)
    digest = models.CharField(max_length=64)
    length = models.PositiveIntegerField()
    name = models.TextField()
    title = models.TextField(blank=True)
    text = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Quoting(models.Model):
    """Something said about a passage. While a changed text lacks the quote, it has no offsets."""

    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    quote = models.TextField(blank=True)

    class Meta:
        abstract = True
