"""Terms worth labelling: from the criteria at first, and from the model once it has enough to go on."""

from itertools import islice

import numpy as np

from abstrackr_plus.learning.explaining import Suggestion, terms_from_criteria, terms_from_model, unlike

from ..models import Label, Member, Stage
from .blinding import is_blind
from .features import protocol_of
from .learning import Lessons, lessons_of

EACH_SIDE = 6
FEWEST_OF_A_KIND = 5
# The relevant citations and this many others say enough about words, and keep the page quick.
MOST_IRRELEVANT = 1000


def suggested_terms(member: Member) -> list[Suggestion]:
    review = member.review
    if not review.rankings.exists():
        return []
    lessons = lessons_of(review)
    rows, labels = _own_decisions(member, lessons) if is_blind(member) else (lessons.rows, lessons.labels)
    if min(labels.sum(), (~labels).sum()) < FEWEST_OF_A_KIND:
        sides = terms_from_criteria(lessons.index.features, protocol_of(review), review.exclusion)
    else:
        used = labels | (np.cumsum(~labels) <= MOST_IRRELEVANT)
        sides = terms_from_model(lessons.learner, lessons.learner.fit(rows[used], labels[used]), rows[used])
    labelled = list(review.terms.values_list("text", flat=True))
    return [term for side in sides for term in islice(unlike(side, labelled), EACH_SIDE)]


def _own_decisions(member: Member, lessons: Lessons) -> tuple[np.ndarray, np.ndarray]:
    """A model of the team's decisions would tell a blind member what the others include."""
    own = member.decisions.filter(stage=Stage.ABSTRACT).current().exclude(label=Label.BORDERLINE)
    labels = dict(own.values_list("counts_for", "label"))
    rows, found = lessons.index.locate(labels)
    return rows, np.array([label == Label.RELEVANT for label in labels.values()], bool)[found]
