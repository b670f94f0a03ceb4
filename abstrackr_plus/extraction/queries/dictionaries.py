"""The classes' terms, the garbage, and how far annotators agree."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Count, Max, Min, Q, QuerySet

from abstrackr_plus.learning.extracting import annotations as learned
from abstrackr_plus.learning.extracting.agreement import AnnotatorAgreement, compare_annotators
from abstrackr_plus.learning.extracting.corpus import Span
from abstrackr_plus.reviews.models import Member, Review

from ..models import AlikePair, Concept, Entry
from ..models.concepts import KEYS
from .documents import visible_documents
from .shelf import Shelf

# So many people's Garbage hides a term from everyone.
GARBAGE_QUORUM = 2
RESTORABLE = 100
DICTIONARY_HEADER = ("class", "term", "origin")


def classes_of(review: Review) -> list[Concept]:
    """Each with the `key` that annotators press for it, and its number of `terms`."""
    concepts: list[Concept] = list(review.concepts.annotate(terms=Count("entries")).order_by("pk"))
    for concept, key in zip(concepts, KEYS, strict=False):
        concept.key = key
    return concepts


def entries_of(review: Review) -> QuerySet[Entry]:
    return Entry.objects.filter(concept__review=review)


def dictionary_rows(review: Review) -> Iterator[tuple[str, str, str]]:
    return iter(entries_of(review).order_by("concept", "pk").values_list("concept__name", "text", "origin"))


def placed_annotations(review: Review) -> QuerySet[Any]:
    """Those whose words are still in the text, and so have offsets."""
    return review.annotations.exclude(start=None)


def dictionary_of(shelf: Shelf) -> learned.Dictionary:
    review = shelf.review
    dictionary = learned.Dictionary(list(review.concepts.values_list("pk", flat=True)), {})
    for term, concept in (
        entries_of(review).filter(concept__in=dictionary.concepts).values_list("term", "concept")
    ):
        dictionary.entries.setdefault(term, set()).add(concept)
    fields = "member", "term", "concept", "garbage", "document", "start", "end"
    for member, term, concept, garbage, *place in review.annotations.values_list(*fields):
        if garbage and term not in dictionary.entries:
            dictionary.garbage.add(term)
        if span := shelf.span(*place):
            # An answer that was overruled by Garbage has no entry, and so no longer teaches its class.
            taught = concept if concept in dictionary.entries.get(term, ()) else None
            dictionary.annotations.append(learned.Annotation(member, term, span, taught))
    return dictionary


def garbage_of(member: Member) -> QuerySet[Any, Any]:
    """The terms hidden from this member, latest first, each with its `text` and how many `people` hid it."""
    terms = member.review.annotations.filter(garbage=True).values("term")
    counted = terms.annotate(
        text=Min("quote"),
        people=Count("member", distinct=True),
        own=Count("pk", filter=Q(member=member)),
        latest=Max("pk"),
    )
    return counted.filter(Q(own__gt=0) | Q(people__gte=GARBAGE_QUORUM)).order_by("-latest")


def alike_pairs(review: Review) -> QuerySet[AlikePair]:
    return AlikePair.objects.filter(first__review=review).select_related("first", "second")


def annotator_agreement(member: Member) -> AnnotatorAgreement:
    annotations = placed_annotations(member.review).filter(
        document__in=visible_documents(member).values("pk")
    )
    rows = annotations.values_list("member", "term", "concept", "document", "start", "end")
    return compare_annotators(
        (learned.Annotation(who, term, Span(*place), concept) for who, term, concept, *place in rows),
        set(alike_pairs(member.review).values_list("first", "second")),
    )
