"""Which documents there are, and which of them a member may know of."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from abstrackr_plus.reviews.models import Member, Outcome, Review, Stage, Status
from abstrackr_plus.reviews.queries.blinding import is_blind, visible_standings, visible_tags

from ..models import Document, DocumentSet, Workspace
from ..models.documents import MOST_DOCUMENTS


def workspace_of(review: Review) -> Workspace:
    idle = {"status": Status.DONE, "requested": False}
    return Workspace.objects.get_or_create(review=review, defaults=idle)[0]


def chosen_citations(workspace: Workspace) -> list[int]:
    """Every citation that some member may take to be in the set. Never show this to anyone.

    Those excluded on full text stay in, or their going would tell a blinded reader of the exclusion.
    """
    review = workspace.review
    standings = review.standings.filter(stage=Stage.ABSTRACT).exclude(outcome=Outcome.DUPLICATE)
    match workspace.citations:
        case DocumentSet.INCLUDED | DocumentSet.ABSTRACT:
            standings = review.standings.filter(stage=Stage.ABSTRACT, outcome=Outcome.INCLUDED)
        case DocumentSet.FULL_TEXT:
            standings = review.standings.filter(stage=Stage.FULL_TEXT, outcome=Outcome.INCLUDED)
        case DocumentSet.TAGGED:
            tagged = review.tags.filter(name=workspace.tag)
            standings = standings.filter(citation__in=tagged.values("counts_for"))
        case DocumentSet.NONE:
            return []
    return list(standings.order_by("citation").values_list("citation", flat=True)[: MOST_DOCUMENTS + 1])


def visible_documents(member: Member) -> QuerySet[Document]:
    """The set as far as blinding lets this member know it. Whatever is shown is narrowed to these."""
    workspace = workspace_of(member.review)

    def shown_as(stage: str, *outcomes: str) -> Q:
        standings = visible_standings(member, stage).filter(citation=OuterRef("citation"))
        return Q(Exists(standings.filter(shown_outcome__in=outcomes)))

    match workspace.citations:
        case DocumentSet.INCLUDED:
            dropped = shown_as(Stage.FULL_TEXT, Outcome.EXCLUDED, Outcome.NOT_RETRIEVED)
            chosen = shown_as(Stage.ABSTRACT, Outcome.INCLUDED) & ~dropped
        case DocumentSet.ABSTRACT:
            chosen = shown_as(Stage.ABSTRACT, Outcome.INCLUDED)
        case DocumentSet.FULL_TEXT:
            chosen = shown_as(Stage.ABSTRACT, Outcome.INCLUDED) & shown_as(Stage.FULL_TEXT, Outcome.INCLUDED)
        case DocumentSet.TAGGED:
            chosen = Q(citation__in=visible_tags(member).filter(name=workspace.tag).values("counts_for"))
        case DocumentSet.ALL:
            chosen = Q(citation__isnull=False)
        case _:
            chosen = Q(citation=None)
    documents = member.review.documents.filter(active=True)
    unscreened_too = workspace.citations in (DocumentSet.TAGGED, DocumentSet.ALL)
    if unscreened_too and is_blind(member) and documents.filter(has_pdf=True).exists():
        # Having a PDF shows that an abstract was included, and so would hiding only those that have one.
        chosen &= Q(citation__in=member.decisions.current().values("counts_for"))
    return documents.filter(chosen | Q(citation=None))


def blinded_stage(member: Member) -> str:
    """The stage to name in a page's blinding notice. Full texts only matter once some have been assessed."""
    assessing = member.review.decisions.filter(stage=Stage.FULL_TEXT).exists()
    return Stage.FULL_TEXT if assessing and not is_blind(member) else Stage.ABSTRACT
