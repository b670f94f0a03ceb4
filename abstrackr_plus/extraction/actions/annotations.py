"""Annotate a term where it stands, take that back, and restore garbage."""

from typing import Any

from abstrackr_plus.learning.extracting.passages import phrase_key
from abstrackr_plus.refusals import Clash, NotAllowed, Refusal
from abstrackr_plus.reviews.actions.changes import changing, log
from abstrackr_plus.reviews.models import Member, Review
from abstrackr_plus.reviews.permissions import Can, require

from ..models import Annotation, Document, Entry, Origin
from ..models.concepts import LONGEST_TERM
from ..queries.dictionaries import GARBAGE_QUORUM, entries_of
from .documents import locate
from .spreading import fall_behind
from .suggesting import request_candidates


def annotate(
    member: Member,
    document: Document,
    start: int | None = None,
    end: int | None = None,
    quote: str = "",
    concept: int | None = None,
    garbage: bool = False,
) -> Annotation:
    """It replaces the member's own answer on that occurrence, so sending it twice does no harm."""
    require(member, Can.SCREEN)
    if garbage and concept:
        raise Refusal("Garbage has no class. Give one or the other.")
    review = member.review
    with changing(review):
        if concept and not review.concepts.filter(pk=concept).exists():
            raise Clash("This review has no such class. It may have been deleted; reload the page.")
        start, end = locate(document, start, end, quote)
        quote = " ".join(document.text[start:end].split())
        if len(quote) > LONGEST_TERM or not any(map(str.isalnum, quote)):
            raise Refusal(f"A term is a word, or a phrase of at most {LONGEST_TERM} characters.")
        term = phrase_key(quote)
        answer = {"review": review, "quote": quote, "term": term, "concept_id": concept, "garbage": garbage}
        place: dict[str, Any] = {"member": member, "document": document, "start": start, "end": end}
        annotation, _ = Annotation.objects.update_or_create(answer, **place)
        if concept:
            # Giving a term a class takes back one's own "never".
            member.annotations.filter(review=review, term=term, garbage=True).update(garbage=False)
        _follow(member, term)
    return annotation


def undo_annotation(member: Member, annotation: Annotation) -> None:
    require(member, Can.SCREEN)
    with changing(member.review):
        annotation.delete()
        _follow(member, annotation.term)


def restore(member: Member, term: str) -> Annotation:
    """Take a term out of the garbage. Returns the answer that put it there, to be asked again."""
    require(member, Can.SCREEN)
    review, term = member.review, phrase_key(term)
    with changing(review):
        marks = list(review.annotations.filter(term=term, garbage=True))
        others = {mark.member_id for mark in marks} - {member.pk}
        own = [mark for mark in marks if mark.member_id == member.pk]
        if len(others) >= GARBAGE_QUORUM:
            if not member.is_lead:
                raise NotAllowed("Two other people call this term garbage, so only a lead can restore it.")
            review.annotations.filter(term=term).update(garbage=False)
            log(review, member, "extract", "Restored a term that the team had called garbage.")
        elif not own:
            raise Clash("This term is not in your garbage.")
        review.annotations.filter(pk__in=[mark.pk for mark in own]).delete()
        _follow(member, term)
    return (own or marks)[-1]


def _follow(member: Member, term: str) -> None:
    _revise_entries(member.review, term)
    fall_behind(member.review)
    request_candidates(member)


def _revise_entries(review: Review, term: str) -> None:
    """A term is in a class while an annotation says so, unless its author or the team call it garbage."""
    answers = list(review.annotations.filter(term=term).values_list("member", "concept", "garbage", "quote"))
    against = {member for member, _, garbage, _ in answers if garbage}
    wanted = {
        concept: quote
        for member, concept, _, quote in reversed(answers)
        if concept and member not in against and len(against) < GARBAGE_QUORUM
    }
    entries = list(entries_of(review).filter(term=term))
    for entry in entries:
        if entry.origin == Origin.ANNOTATED and entry.concept_id not in wanted:
            entry.delete()
    for concept in wanted.keys() - {entry.concept_id for entry in entries}:
        Entry.objects.create(concept_id=concept, term=term, text=wanted[concept], origin=Origin.ANNOTATED)
