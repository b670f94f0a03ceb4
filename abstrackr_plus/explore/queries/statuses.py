"""Where each citation stands, as far as one member may know. All of Explore reads decisions through here."""

from collections.abc import Collection

from abstrackr_plus.reviews.models import Label, Member, Outcome, Stage
from abstrackr_plus.reviews.queries.blinding import visible_standings

UNREAD, RELEVANT, IRRELEVANT, UNDECIDED = STATUSES = ("unread", "relevant", "irrelevant", "undecided")
_OF_OUTCOME = {
    Outcome.INCLUDED.value: RELEVANT,
    Outcome.EXCLUDED.value: IRRELEVANT,
    Outcome.PENDING.value: UNDECIDED,
    Outcome.CONFLICT.value: UNDECIDED,
}


def statuses(member: Member, among: Collection[int] | None = None) -> dict[int, str]:
    """By citation, leaving out the unread. While the team's outcome is pending, the member's label stands."""
    standings = visible_standings(member)
    if among is not None:
        standings = standings.filter(citation__in=among)
    # The first condition hides nothing that the second would show; it lets the database use its index.
    read = standings.filter(outcome__in=_OF_OUTCOME, shown_outcome__in=_OF_OUTCOME)
    outcomes = dict(read.values_list("citation", "shown_outcome"))
    found = {citation: _OF_OUTCOME[outcome] for citation, outcome in outcomes.items()}
    if pending := {citation for citation, outcome in outcomes.items() if outcome == Outcome.PENDING}:
        own = own_labels(member, among).items()
        found |= {pk: label for pk, label in own if pk in pending and label != Label.BORDERLINE}
    return found


def own_labels(member: Member, among: Collection[int] | None = None) -> dict[int, str]:
    decisions = member.decisions.filter(stage=Stage.ABSTRACT).current().order_by("id")
    if among is not None:
        decisions = decisions.filter(counts_for__in=among)
    return dict(decisions.values_list("counts_for", "label"))
