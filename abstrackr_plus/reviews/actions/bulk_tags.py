"""Tag, or untag, many citations at once."""

from collections.abc import Sequence

from abstrackr_plus.refusals import Refusal

from ..models import Member
from ..queries.citations import Selection, select
from .remarks import tag_citations, untag_citations

MOST_AT_ONCE = 50_000


def retag(member: Member, name: str, citations: Selection | Sequence[int], *, remove: bool = False) -> int:
    """Return how many citations were tagged, or lost a tag of the member's own."""
    if isinstance(citations, Selection):
        citations = list(select(member, citations).values_list("citation", flat=True)[: MOST_AT_ONCE + 1])
    if not citations:
        raise Refusal("Choose at least one citation.")
    if len(citations) > MOST_AT_ONCE:
        raise Refusal(
            f"Up to {MOST_AT_ONCE:,} citations can be tagged at once. Narrow the list, such as by year."
        )
    if not remove:
        return tag_citations(member, citations, name)
    before = member.tags.count()
    untag_citations(member, citations, name)
    return before - member.tags.count()
