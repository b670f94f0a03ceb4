"""Notes and tags."""

from collections.abc import Iterable

from abstrackr_plus.refusals import Refusal

from ..bulk import batches
from ..models import Citation, Member, Note, Stage, Tag
from ..queries.standings import standing_of
from .changes import changing

LONGEST_TAG = 100


def write_note(member: Member, citation_id: int, text: str, stage: str = Stage.ABSTRACT) -> Note | None:
    """Replace the member's note on the citation. An empty text removes it."""
    with changing(member.review):
        citation = standing_of(member.review, citation_id, stage).citation_id
        own = member.notes.filter(counts_for=citation, stage=stage)
        own.delete()
        if not text.strip():
            return None
        return member.notes.create(
            review=member.review, citation_id=citation, counts_for_id=citation, stage=stage, text=text.strip()
        )


def tag_citations(member: Member, citation_ids: Iterable[int], name: str, stage: str = Stage.ABSTRACT) -> int:
    """Return how many of the review's citations were among the ids."""
    name, tagged = _clean(name), 0
    # A transaction to each batch, so that tagging a whole review keeps nobody waiting.
    for batch in batches(citation_ids):
        with changing(member.review):
            rows = (
                Citation.objects.admitted().filter(pk__in=batch).values_list("id", "duplicate_of", "review")
            )
            tags = [
                Tag(
                    review=member.review,
                    member=member,
                    citation_id=pk,
                    counts_for_id=root or pk,
                    stage=stage,
                    name=name,
                )
                for pk, root, review_id in rows
                if review_id == member.review_id
            ]
            tagged += len(Tag.objects.bulk_create(tags, ignore_conflicts=True))
    return tagged


def untag_citations(member: Member, citation_ids: Iterable[int], name: str) -> None:
    """Members remove only their own tags."""
    for batch in batches(citation_ids):
        member.tags.filter(counts_for__in=batch, name=_clean(name)).delete()


def set_tags(member: Member, citation_id: int, names: Iterable[str], stage: str = Stage.ABSTRACT) -> None:
    with changing(member.review):
        citation = standing_of(member.review, citation_id, stage).citation_id
        member.tags.filter(counts_for=citation, stage=stage).delete()
        for name in {_clean(name) for name in names}:
            tag_citations(member, [citation], name, stage)


def _clean(name: str) -> str:
    cleaned = " ".join(name.lower().split())
    if not 0 < len(cleaned) <= LONGEST_TAG or "," in cleaned:
        raise Refusal(f"A tag has 1 to {LONGEST_TAG} characters, and no comma.")
    return cleaned
