"""Train a variable's model in the background, and keep what it predicts."""

from collections.abc import Iterator
from typing import Any

from django.utils import timezone

from abstrackr_plus.learning.extracting.variables import Training, train
from abstrackr_plus.refusals import Refusal
from abstrackr_plus.reviews import background
from abstrackr_plus.reviews.actions.changes import changing
from abstrackr_plus.reviews.bulk import insert_rows

from ..models import Prediction, Variable
from ..queries.shelf import Shelf
from ..queries.variables import lesson_of

COLUMNS = ["variable", "document", "chance", "changed", "supports", "start", "end", "highlights"]
NOTHING_TO_LEARN = "The model needs a Yes and a No, on documents that share words with others."


def train_variable(variable: Variable) -> None:
    shelf = Shelf(variable.review)
    training = train(shelf.corpus, lesson_of(shelf, variable.feedback.all()))
    rows = list(_predictions(variable, shelf, training)) if training else []
    with changing(variable.review):
        background.report_progress(variable, 1)
        if not shelf.is_current():
            background.request(Variable, variable.pk)
            return
        variable.predictions.all().delete()
        insert_rows(Prediction, COLUMNS, rows)
        Variable.objects.filter(pk=variable.pk).update(
            trained_revision=variable.revision, trained_at=timezone.now(), **_summary(shelf, training)
        )
    if training is None:
        raise Refusal(NOTHING_TO_LEARN)


def _predictions(variable: Variable, shelf: Shelf, training: Training) -> Iterator[tuple[Any, ...]]:
    before = dict(variable.predictions.values_list("document", "chance"))
    for place, (pk, chance) in enumerate(zip(shelf.ids, training.chances.tolist(), strict=True)):
        changed = (before.get(pk, chance) > 0.5) != (chance > 0.5)
        _, start, end = training.sentences[place] or (None, None, None)
        yield variable.pk, pk, chance, changed, training.values[place], start, end, training.highlights[place]


def _summary(shelf: Shelf, training: Training | None) -> dict[str, Any]:
    if training is None:
        return {"yes_indicators": [], "no_indicators": [], "tested": 0, "right": 0}
    yes, no = (list(map(shelf.corpus.wording, training.indicators[value])) for value in (True, False))
    return {"yes_indicators": yes, "no_indicators": no, **vars(training.estimate)}
