"""Files and ID lists that bring citations into a review."""

from uuid import uuid4

from django.db import models

from .citation import Citation
from .review import Review
from .team import Member
from .vocabulary import Label
from .work import BackgroundWork, Status

LONGEST_SEARCH_STRING = 200_000


class SourceKind(models.TextChoices):
    """PRISMA counts these apart."""

    DATABASE = "database", "A database"
    REGISTER = "register", "A trial register"
    OTHER = "other", "Other, such as reference lists or experts"


class ImportQuerySet(models.QuerySet["Import"]):
    def admitted(self) -> "ImportQuerySet":
        """Those whose citations are in the review."""
        return self.filter(admitted_at__isnull=False)

    def listed(self) -> "ImportQuerySet":
        return self.filter(undone_at=None)

    def in_line(self) -> "ImportQuerySet":
        """Those that wait or run. Only the first may run, so that it sees all earlier citations."""
        waiting = self.filter(turn__isnull=False, status__in=[Status.QUEUED, Status.RUNNING])
        return waiting.order_by("turn")


def upload_path(source: "Import", filename: str) -> str:
    return f"imports/{uuid4().hex}"


class Import(BackgroundWork):
    runner = "abstrackr_plus.reviews.actions.import_run.run_import"

    review = models.ForeignKey(Review, models.CASCADE, related_name="imports")
    member = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+", editable=False)
    name = models.TextField()
    file = models.FileField(upload_to=upload_path, blank=True)
    kind = models.CharField("source", max_length=10, choices=SourceKind, default=SourceKind.DATABASE)
    database = models.CharField(max_length=200, blank=True)
    search_date = models.DateField(null=True, blank=True)
    search_string = models.TextField(blank=True, max_length=LONGEST_SEARCH_STRING)
    # 0 for the original search. PRISMA counts each update apart.
    update_number = models.PositiveSmallIntegerField(default=0, editable=False)

    # How to read the file.
    with_decisions = models.BooleanField(default=False)
    known_relevant = models.BooleanField(default=False)
    needs_mapping = models.BooleanField(default=False)
    # The first rows of a table that waits for its mapping.
    preview = models.JSONField(default=dict, blank=True)
    mapping = models.JSONField(default=dict, blank=True)
    decision_columns = models.JSONField(default=list, blank=True)

    turn = models.PositiveIntegerField(null=True, editable=False)
    admitted_at = models.DateTimeField(null=True, editable=False)
    undone_at = models.DateTimeField(null=True, editable=False)

    # The report. `seen` is saved with each batch, so it is also where an interrupted run goes on.
    format = models.CharField(max_length=100, blank=True)
    seen = models.PositiveIntegerField(default=0)
    skipped_count = models.PositiveIntegerField(default=0)
    merged_count = models.PositiveIntegerField(default=0)
    doubtful_count = models.PositiveIntegerField(default=0)
    without_abstract = models.PositiveIntegerField(default=0)
    decision_count = models.PositiveIntegerField(default=0)

    objects = ImportQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    @property
    def awaits_mapping(self) -> bool:
        return self.status == Status.FAILED and self.needs_mapping and bool(self.preview)

    @property
    def imported_count(self) -> int:
        return self.seen - self.skipped_count - self.merged_count if self.admitted_at else 0


class SkippedRecord(models.Model):
    source = models.ForeignKey(Import, models.CASCADE, related_name="skipped")
    line = models.PositiveIntegerField()
    reason = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Line {self.line}: {self.reason}"


class PendingDecision(models.Model):
    """A decision read from a file. It becomes a Decision when its citation is admitted."""

    source = models.ForeignKey(Import, models.CASCADE, related_name="pending_decisions")
    citation = models.ForeignKey(Citation, models.CASCADE, related_name="+")
    screener = models.TextField()
    label = models.CharField(max_length=10, choices=Label)

    def __str__(self) -> str:
        return self.label


class PubmedFill(BackgroundWork):
    """Looking up an import's missing abstracts and MeSH terms."""

    runner = "abstrackr_plus.reviews.actions.pubmed_fill.run_fill"

    source = models.OneToOneField(Import, models.CASCADE, related_name="fill")
    last_citation_id = models.BigIntegerField(default=0)
    looked_up = models.PositiveIntegerField(default=0)
    not_found = models.PositiveIntegerField(default=0)
    abstracts_filled = models.PositiveIntegerField(default=0)
    keywords_filled = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Filling {self.source} from PubMed"
