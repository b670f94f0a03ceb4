"""Look up one citation's standing and decisions, for actions. Nothing here is blinded."""

from django.db.models import QuerySet
from django.http import Http404

from abstrackr_plus.prepared import first, prepared

from ..models import Decision, Outcome, Review, Stage, Standing
from ..models.decision import DecisionQuerySet


def standing_of(review: Review, citation_id: int, stage: str = Stage.ABSTRACT) -> Standing:
    """The citation's standing or, if it has been merged, that of the citation that stands for it."""
    standing = first(_standing(citation_id, stage))
    if standing is None or standing.review_id != review.pk:
        raise Http404("This review has no such citation at this stage.")
    if standing.outcome in (Outcome.DUPLICATE, Outcome.NOT_SOUGHT) and standing.citation.duplicate_of_id:
        # A late answer is kept even if the merge has left the citation without a full-text stage.
        return Standing.objects.get_or_create(
            citation_id=standing.citation.duplicate_of_id,
            stage=stage,
            defaults={"review": review, "outcome": Outcome.NOT_SOUGHT},
        )[0]
    return standing


@prepared
def _standing(citation_id: int, stage: str) -> QuerySet[Standing]:
    return Standing.objects.filter(citation=citation_id, stage=stage)


def decisions_on(standing: Standing) -> DecisionQuerySet:
    return Decision.objects.filter(counts_for=standing.citation_id, stage=standing.stage)
