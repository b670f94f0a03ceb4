"""The learner on a review as it stands. It knows everyone's decisions, so callers must mind blinding."""

from dataclasses import dataclass

import numpy as np

from abstrackr_plus.learning.ranker import Learner, Model
from abstrackr_plus.learning.strategies import DEFAULT_STRATEGY

from ..models import Outcome, Review, Stage
from .features import ReviewFeatures, features_of, protocol_of


@dataclass(frozen=True)
class Lessons:
    """What the decisions so far teach, by row of `index`."""

    index: ReviewFeatures
    learner: Learner
    rows: np.ndarray
    labels: np.ndarray

    def fit(self, strategy: str = DEFAULT_STRATEGY) -> Model:
        return self.learner.fit(self.rows, self.labels, strategy)


def lessons_of(review: Review) -> Lessons:
    index = features_of(review)
    terms = dict(review.terms.values_list("text", "strength"))
    learner = Learner(index.features, protocol=protocol_of(review), terms=terms, seed=review.pk)
    settled = review.standings.filter(stage=Stage.ABSTRACT, training_label__in=[False, True])
    labels = dict(settled.values_list("citation", "training_label"))
    rows, found = index.locate(labels)
    return Lessons(index, learner, rows, np.fromiter(labels.values(), bool)[found])


def unscreened_rows(review: Review, index: ReviewFeatures) -> np.ndarray:
    # The others are far fewer, for as long as the order matters.
    others = set(Outcome.values) - {Outcome.UNSCREENED, Outcome.DUPLICATE}
    taken = review.standings.filter(stage=Stage.ABSTRACT, outcome__in=others)
    unscreened = np.ones(len(index.ids), bool)
    unscreened[index.rows_of(taken.values_list("citation", flat=True))] = False
    return np.flatnonzero(unscreened)
