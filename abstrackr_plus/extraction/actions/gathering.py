"""Keep the documents in step with the chosen citations and their PDFs."""

from django.db.models import Sum
from django.utils.text import Truncator

from abstrackr_plus.learning.extracting.passages import relocate, without_references
from abstrackr_plus.refusals import Refusal
from abstrackr_plus.reviews import background
from abstrackr_plus.reviews.actions.changes import changing
from abstrackr_plus.reviews.bulk import batches
from abstrackr_plus.reviews.models import Citation, Review
from abstrackr_plus.reviews.queries.full_texts import pdfs_of

from ..models import Candidate, Document, Suggesting, Variable, Workspace
from ..models.documents import LONGEST_DOCUMENT, MOST_CHARACTERS, MOST_DOCUMENTS
from ..queries.documents import chosen_citations, workspace_of
from ..queries.shelf import Shelf
from .documents import TOO_MUCH, digest_of
from .spreading import request_spreading

# Up to this many are gathered in less time than a page of progress would take to read.
AT_ONCE = 300
BATCH = 50
COPIED = ["name", "title", "year", "has_pdf", "text", "length", "digest"]


def follow_citations(review: Review) -> Workspace:
    """Call before showing documents. It starts gathering if the set, a citation or a PDF has changed."""
    workspace = workspace_of(review)
    chosen = chosen_citations(workspace)
    pdfs = sorted((citation, pdf.digest, pdf.pages) for citation, pdf in pdfs_of(chosen).items())
    fingerprint = digest_of(repr((review.corpus_key, chosen, pdfs)))
    if fingerprint != workspace.fingerprint:
        with changing(review):
            Workspace.objects.filter(pk=workspace.pk).update(fingerprint=fingerprint)
            background.request(Workspace, workspace.pk)
    elif not workspace.under_way:
        return workspace
    if len(chosen) <= AT_ONCE:
        background.run(Workspace, workspace.pk)
    return workspace_of(review)


def gather_documents(workspace: Workspace) -> None:
    review, chosen = workspace.review, chosen_citations(workspace)
    added = review.documents.filter(citation=None)
    if len(chosen) + added.count() > MOST_DOCUMENTS:
        raise Refusal(TOO_MUCH)
    characters = added.aggregate(length=Sum("length", default=0))["length"]
    for at in range(0, len(chosen), BATCH):
        copies = _copies(review, chosen[at : at + BATCH])
        if (characters := characters + sum(copy.length for copy in copies)) > MOST_CHARACTERS:
            raise Refusal(TOO_MUCH)
        _save(workspace, copies, at / len(chosen))
    with changing(review):
        background.report_progress(workspace, 1)
        _activate(review, set(chosen))
        _tell_learners(workspace)


def _copies(review: Review, citation_ids: list[int]) -> list[Document]:
    pdfs, copies = pdfs_of(citation_ids), []
    for citation in review.citations.filter(pk__in=citation_ids).order_by("pk"):
        pdf = pdfs.get(citation.pk)
        parts = [citation.title, citation.abstract, without_references(pdf.text) if pdf else ""]
        text = "\n\n".join(filter(None, parts)).replace("\r\n", "\n").replace("\r", "\n")[:LONGEST_DOCUMENT]
        copies.append(
            Document(
                review=review,
                citation=citation,
                active=False,
                name=_short_name(citation),
                title=citation.title,
                year=citation.year,
                has_pdf=bool(parts[2].strip()),
                text=text,
                length=len(text),
                digest=digest_of(text),
            )
        )
    return copies


def _short_name(citation: Citation) -> str:
    """As studies are named in a review: "Okafor 2019"."""
    name = citation.authors[0].partition(",")[0] if citation.authors else Truncator(citation.title).words(4)
    return f"{name or 'Untitled'} {citation.year or ''}".strip()


def _save(workspace: Workspace, copies: list[Document], progress: float) -> None:
    """New documents stay inactive until all are there, so that the learners see the set change once."""
    review, compared = workspace.review, ["name", "year", "digest"]
    kept = review.documents.filter(citation__in=[copy.citation_id for copy in copies])
    same = set(kept.values_list("citation", *compared))
    copies = [
        copy for copy in copies if (copy.citation_id, *(getattr(copy, f) for f in compared)) not in same
    ]
    if not copies:
        return
    with changing(review):
        background.report_progress(workspace, progress)
        olds = {old.citation_id: old for old in kept.filter(citation__in=[c.citation_id for c in copies])}
        Document.objects.bulk_create(copy for copy in copies if copy.citation_id not in olds)
        for copy in copies:
            if old := olds.get(copy.citation_id):
                kept.filter(pk=old.pk).update(**{field: getattr(copy, field) for field in COPIED})
                if old.digest != copy.digest:
                    _follow_text(old, copy.text)


def _follow_text(old: Document, text: str) -> None:
    """What people said moves with its words. What the models said is worked out again."""
    for said in (*old.feedback.exclude(quote=""), *old.annotations.all()):
        if said.start is None or text[: said.end] != old.text[: said.end]:
            said.start, said.end = relocate(said.quote, said.start or 0, old.text, text) or (None, None)
            said.save(update_fields=["start", "end"])
    old.predictions.update(start=None, end=None, highlights=[])
    old.mentions.all().delete()
    Candidate.objects.filter(document=old).delete()


def _activate(review: Review, chosen: set[int]) -> None:
    rows = review.documents.exclude(citation=None).values_list("pk", "citation", "active")
    wrong = [(pk, active) for pk, citation, active in rows if active != (citation in chosen)]
    for was in (True, False):
        for batch in batches(pk for pk, active in wrong if active == was):
            Document.objects.filter(pk__in=batch).update(active=not was)


def _tell_learners(workspace: Workspace) -> None:
    review = workspace.review
    shelf = Shelf(review)
    if shelf.edition == workspace.edition:
        return
    Workspace.objects.filter(pk=workspace.pk).update(edition=shelf.edition)
    request_spreading(review)
    for pk in review.variables.exclude(trained_at=None).values_list("pk", flat=True):
        background.request(Variable, pk)
    # Each annotator's list is made again when they next ask for it.
    Suggesting.objects.filter(member__review=review).delete()
