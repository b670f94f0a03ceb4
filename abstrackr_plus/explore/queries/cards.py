"""Citations as Explore shows them."""

from collections.abc import Sequence
from typing import Any

from abstrackr_plus.reviews.bulk import batches
from abstrackr_plus.reviews.models import Citation, Member

from .statuses import UNREAD, own_labels, statuses

CARD_FIELDS = ("id", "title", "year", "design")


def citations_with_status(member: Member, ids: Sequence[int], *, whole: bool = True) -> list[Any]:
    """Those of the ids that are in the review, in the order given, with `status` and the member's `label`."""
    found: dict[int, Any] = {}
    for batch in batches(ids):
        citations = Citation.objects.distinct_records().filter(pk__in=batch)
        shown, own = statuses(member, batch), own_labels(member, batch)
        for citation in citations if whole else citations.only("review", *CARD_FIELDS):
            if citation.review_id == member.review_id:
                found[citation.pk] = citation
                vars(citation).update(status=shown.get(citation.pk, UNREAD), label=own.get(citation.pk, ""))
    return [found[pk] for pk in dict.fromkeys(ids) if pk in found]
