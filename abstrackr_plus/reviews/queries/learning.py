"""The learner on a review as it stands. It knows everyone's decisions, so callers must mind blinding."""

from dataclasses import dataclass

import numpy as np

from abstrackr_plus.learning.embeddings import unpack
from abstrackr_plus.learning.ranker import Learner, Model
from abstrackr_plus.learning.strategies import DEFAULT_STRATEGY

from ..models import Outcome, Review, Stage
from .features import ReviewFeatures, features_of, meanings_of, phrasing_of, protocol_of, ready_embeddings


@dataclass(frozen=True)
class Lessons:
    """What the decisions so far teach, by row of `index`."""

    index: ReviewFeatures
    learner: Learner
    rows: np.ndarray
    labels: np.ndarray

    def fit(self, strategy: str = DEFAULT_STRATEGY, held_out: bool = False) -> Model:
        return self.learner.fit(self.rows, self.labels, strategy, held_out)


def lessons_of(review: Review) -> Lessons:
    index = features_of(review)
    run = ready_embeddings(review) if len(index.ids) else None
    learner = Learner(
        index.features,
        meanings_of(review, index, run) if run else None,
        protocol=protocol_of(review),
        protocol_vector=unpack(run.protocol_vector) if run else None,
        terms=dict(review.terms.values_list("text", "strength")),
        seed=review.pk,
        phrasing=lambda: phrasing_of(review, index),
    )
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
