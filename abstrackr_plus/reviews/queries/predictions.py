"""The model's prediction for each citation that nobody has read."""

from collections.abc import Iterator, Sequence

import numpy as np

from abstrackr_plus.refusals import NotAllowed, Refusal

from ..bulk import batches
from ..models import Citation, Label, Member, Outcome, Stage
from .blinding import is_blind
from .learning import lessons_of

DETAILS = ("source_id", "title", "year", "journal", "doi", "pmid")
HEADER = ("rank", "prediction", "score", "citation", *DETAILS)


def predictions_for(lead: Member) -> Iterator[Sequence[object]]:
    """Rows for HEADER, most likely relevant first. Any refusal comes before the first row is asked for."""
    review = lead.review
    if is_blind(lead):
        raise NotAllowed(
            "Predictions show what others have decided. Choose to see everyone's decisions first."
        )
    unread = review.standings.filter(
        stage=Stage.ABSTRACT, outcome__in=[Outcome.UNSCREENED, Outcome.NOT_SCREENED]
    )
    labelled = review.standings.filter(stage=Stage.ABSTRACT)
    if not all(labelled.filter(training_label=label).exists() for label in (True, False)):
        raise Refusal("The model can predict only once it has seen a relevant and an irrelevant citation.")
    lessons = lessons_of(review)
    rows = lessons.index.rows_of(unread.values_list("citation", flat=True))
    scores = lessons.fit().scores
    order = rows[np.argsort(-scores[rows], kind="stable")]
    return _rows(dict(zip(lessons.index.ids[order].tolist(), scores[order].tolist(), strict=True)))


def _rows(scores: dict[int, float]) -> Iterator[Sequence[object]]:
    rank = 0
    for batch in batches(scores):
        details = {row[0]: row for row in Citation.objects.filter(pk__in=batch).values_list("id", *DETAILS)}
        for pk in filter(details.__contains__, batch):
            rank += 1
            prediction = Label.RELEVANT if scores[pk] > 0 else Label.IRRELEVANT
            yield rank, prediction.value, round(scores[pk], 4), *details[pk]
