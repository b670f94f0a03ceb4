"""Why a citation ranks where it does."""

from dataclasses import dataclass, field

from abstrackr_plus.learning.explaining import nearest, reasons_for
from abstrackr_plus.refusals import NotAllowed

from ..models import Citation, Member, Outcome
from .blinding import decided_by, is_blind, visible_standings
from .learning import lessons_of
from .standings import standing_of


@dataclass(frozen=True)
class Explanation:
    in_favour: list[str] = field(default_factory=list)
    against: list[str] = field(default_factory=list)
    nearest: list[Citation] = field(default_factory=list)


def explanation_for(member: Member, citation_id: int) -> Explanation:
    review, standings = member.review, visible_standings(member)
    standing = standing_of(review, citation_id)
    if is_blind(member) and not standings.filter(decided_by(member), pk=standing.pk).exists():
        raise NotAllowed("The model learns from your colleagues, so its reasons open once you have decided.")
    lessons = lessons_of(review)
    if not len(rows := lessons.index.rows_of([standing.citation_id])):
        return Explanation()
    # Without the citation's own outcome, or the model would only be repeating it.
    others = lessons.rows != rows[0]
    model = lessons.learner.fit(lessons.rows[others], lessons.labels[others], review.strategy)
    reasons = reasons_for(lessons.learner, model, rows[0])
    included = standings.filter(outcome=Outcome.INCLUDED).filter(shown_outcome=Outcome.INCLUDED)
    among = lessons.index.rows_of(included.values_list("citation", flat=True))
    ids = lessons.index.ids[nearest(lessons.learner, rows[0], among)].tolist()
    found = Citation.objects.only("title").in_bulk(ids)
    return Explanation(reasons.in_favour, reasons.against, [found[pk] for pk in ids if pk in found])
