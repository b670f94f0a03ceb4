"""The model's prediction for each citation that nobody has read."""

from collections.abc import Iterator, Sequence

import numpy as np

from abstrackr_plus.refusals import NotAllowed, Refusal

from ..bulk import batches
from ..models import Citation, Label, Member, Outcome, Stage
from .blinding import is_blind
from .learning import lessons_of

DETAILS = ("source_id", "title", "year", "journal", "doi", "pmid")
RELEVANT_BELOW_CUT = 0.1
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
    lessons = lessons_of(review)
    if lessons.labels.all() or not lessons.labels.any():
        raise Refusal("The model can predict only once it has seen a relevant and an irrelevant citation.")
    rows = lessons.index.rows_of(unread.values_list("citation", flat=True))
    model = lessons.fit()
    # The model is fitted to rank, so its own zero marks no boundary. The known relevant citations do.
    scores = model.scores - np.quantile(model.held_out_scores[lessons.labels], RELEVANT_BELOW_CUT)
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
