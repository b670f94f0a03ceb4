"""What an annotator is shown: a term in its sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef

from abstrackr_plus.learning.extracting.passages import cut, find_phrases, sentence_around
from abstrackr_plus.reviews.models import Member

from ..models import Annotation, Candidate, Document, Suggesting
from ..models.concepts import LONGEST_TERM
from .dictionaries import RESTORABLE, garbage_of
from .documents import visible_documents

# The one on the screen, the one held ready, and a few in case answers outrun the server's replies.
HELD = 6


@dataclass(frozen=True)
class Piece:
    text: str
    is_candidate: bool
    garbage: str | None  # The garbaged term that stands here.


@dataclass(frozen=True)
class Card:
    document: int
    document_name: str
    start: int
    end: int
    quote: str
    term: str
    suggested: int | None
    sentence: list[Piece]
    sentence_start: int


@dataclass(frozen=True)
class Desk:
    """All that the annotating page shows. While `preparing`, more candidates are on their way."""

    candidates: list[Card]
    garbage: Sequence[dict[str, Any]]
    annotated: int
    preparing: bool
    error: str


def desk_of(member: Member, again: Annotation | None = None) -> Desk:
    """`again` is an answer that was just taken back, which is asked first."""
    # Read first: a run that ends after this line has its candidates seen by the next look.
    work = Suggesting.objects.filter(member=member).first()
    garbage = list(garbage_of(member)[:RESTORABLE])
    hidden = [row["term"] for row in garbage]
    documents = visible_documents(member)
    place = {name: OuterRef(name) for name in ("document", "start", "end")}
    waiting = member.candidates.filter(
        ~Exists(member.annotations.filter(**place)), Exists(documents.filter(pk=OuterRef("document")))
    )
    rows = list(waiting.exclude(term__in=hidden).select_related("document")[:HELD])
    if again and again.start is not None and (document := documents.filter(pk=again.document_id).first()):
        first = Candidate(document=document, start=again.start, end=again.end or 0, term=again.term)
        rows = [first, *(row for row in rows if row.term != again.term)]
    cards = [_card(row, hidden) for row in rows]
    preparing = work is None or work.under_way
    return Desk(cards, garbage, member.annotations.count(), preparing, work.error if work else "")


def occurrence_at(document: Document, start: int, term: str) -> Annotation | None:
    """The term where it next stands from `start` on, as an answer that is yet to be given."""
    for first, last, _ in find_phrases(document.text[start : start + 2 * LONGEST_TERM], [term]):
        return Annotation(document=document, start=start + first, end=start + last, term=term)
    return None


def _card(candidate: Candidate, garbage: Sequence[str]) -> Card:
    document, start, end = candidate.document, candidate.start, candidate.end
    first, last = sentence_around(document.text, start, end)
    sentence = document.text[first:last]
    found = sorted(find_phrases(sentence, garbage), key=lambda match: match[0] - match[1])
    pieces = cut(sentence, [(start - first, end - first), *(match[:2] for match in found)])
    return Card(
        document.pk,
        document.name,
        start,
        end,
        document.text[start:end],
        candidate.term,
        candidate.concept_id,
        [Piece(p.text, p.mark == 0, found[p.mark - 1][2] if p.mark else None) for p in pieces],
        first,
    )
