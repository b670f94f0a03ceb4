"""What an exploration holds: its query, its bins and its timeline."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from django.db.models import F

from abstrackr_plus.learning.exploring.feedback import Feedback, query_weights
from abstrackr_plus.learning.exploring.wording import heaviest
from abstrackr_plus.reviews.models import Label, Stage

from ..models import Exploration
from .cards import citations_with_status
from .index import Index

SHOWN_TERMS = 12
SHOWN_STEPS = 1000


@dataclass(frozen=True)
class Workspace:
    exploration: Exploration
    suggestions: list[Any]
    relevant: list[Any]
    irrelevant: list[Any]
    terms: list[dict[str, Any]]
    timeline: list[dict[str, Any]]

    @property
    def struck(self) -> list[str]:
        return sorted(self.exploration.struck.values())


def bins(exploration: Exploration) -> tuple[list[int], list[int]]:
    """The relevant and the irrelevant, latest first. A decision changed on another page counts here too."""
    touched = exploration.steps.exclude(decision=None).values("decision__counts_for")
    own = exploration.member.decisions.filter(stage=Stage.ABSTRACT, counts_for__in=touched).current()
    labels = dict(own.order_by("id").values_list("counts_for", "label"))
    relevant, irrelevant = (
        [pk for pk in reversed(labels) if labels[pk] == label] for label in (Label.RELEVANT, Label.IRRELEVANT)
    )
    return relevant, irrelevant


def weights_of(exploration: Exploration, index: Index) -> np.ndarray:
    relevant, irrelevant = map(index.rows_of, bins(exploration))
    feedback = Feedback(exploration.seed, relevant, irrelevant, exploration.struck)
    return query_weights(index.features, feedback, exploration.method)


def workspace(exploration: Exploration) -> Workspace:
    batch = exploration.suggestions.exclude(position=None).order_by("position")
    suggested, relevant, irrelevant = (
        citations_with_status(exploration.member, ids, whole=False)
        for ids in (list(batch.values_list("citation", flat=True)), *bins(exploration))
    )
    return Workspace(
        exploration, suggested, relevant, irrelevant, _terms(exploration), _timeline(exploration)
    )


def _terms(exploration: Exploration) -> list[dict[str, Any]]:
    index = Index(exploration.member.review)
    weights, corpus = weights_of(exploration, index), index.features.corpus
    stems = heaviest(corpus, weights, SHOWN_TERMS)
    return [{"text": corpus.spelling(stem), "weight": weights[stem] / weights[stems[0]]} for stem in stems]


def _timeline(exploration: Exploration) -> list[dict[str, Any]]:
    steps = exploration.steps.order_by("-id").values(
        "text",
        "created_at",
        citation=F("decision__counts_for"),
        title=F("decision__counts_for__title"),
        label=F("decision__label"),
    )
    return [dict(step) for step in steps[:SHOWN_STEPS]]
