"""Doubtful pairs and merges, without those of an import that is not whole yet."""

from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce
from rapidfuzz.distance import Indel

from abstrackr_plus.importers.duplicates.titles import plain_words

from ..models import Citation, Review
from ..models.merges import Merge, Pair

SHOWN_FIELDS = {
    "title": "Title", "authors": "Authors", "journal": "Journal", "year": "Year", "volume": "Volume",
    "issue": "Issue", "pages": "Pages", "doi": "DOI", "pmid": "PubMed ID", "publication_types": "Type",
    "abstract": "Abstract",
}  # fmt: skip


def visible_pairs(review: Review) -> QuerySet[Any]:
    """With `first` and `second`, the ids of the citations that now stand for the two."""
    whole = review.imports.admitted()
    pairs = Pair.objects.filter(review=review, earlier__imported_by__in=whole, later__imported_by__in=whole)
    return pairs.annotate(
        first=Coalesce("earlier__duplicate_of", "earlier"), second=Coalesce("later__duplicate_of", "later")
    ).order_by("pk")


def open_pairs(review: Review) -> QuerySet[Any]:
    return visible_pairs(review).filter(different=False).exclude(first=F("second"))


def different_pairs(review: Review) -> QuerySet[Any]:
    return visible_pairs(review).filter(different=True).exclude(first=F("second"))


def visible_merges(review: Review, citation_id: int | None = None) -> QuerySet[Merge]:
    """The latest first; with `citation_id`, those that involve that citation."""
    merges = Merge.objects.filter(review=review, citation__imported_by__in=review.imports.admitted())
    if citation_id:
        merges = merges.filter(Q(citation=citation_id) | Q(citation__duplicate_of=citation_id))
    return merges.order_by("-pk")


class Piece(NamedTuple):
    text: str
    differs: bool


class ComparedField(NamedTuple):
    name: str
    sides: tuple[list[Piece], list[Piece]]


def side_by_side(one: Citation, other: Citation) -> list[ComparedField]:
    """The fields that either citation has, with the words in which they differ marked."""
    texts = {label: (_text(one, name), _text(other, name)) for name, label in SHOWN_FIELDS.items()}
    return [ComparedField(label, _marked(*sides)) for label, sides in texts.items() if any(sides)]


def _text(citation: Citation, name: str) -> str:
    value = getattr(citation, name)
    return "; ".join(value) if isinstance(value, list) else str(value or "")


def _marked(one: str, other: str) -> tuple[list[Piece], list[Piece]]:
    if not (one and other):
        return [Piece(one, False)], [Piece(other, False)]
    left, right = one.split(), other.split()
    steps = Indel.opcodes(*(["".join(plain_words(word)) for word in words] for words in (left, right)))
    return (
        [
            Piece(" ".join(left[s.src_start : s.src_end]), s.tag != "equal")
            for s in steps
            if s.tag != "insert"
        ],
        [
            Piece(" ".join(right[s.dest_start : s.dest_end]), s.tag != "equal")
            for s in steps
            if s.tag != "delete"
        ],
    )
