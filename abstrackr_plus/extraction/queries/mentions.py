"""Where concepts are mentioned: people's annotations as they stand, and the last spreading around them."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Count

from abstrackr_plus.learning.extracting.annotations import most_voted
from abstrackr_plus.learning.extracting.passages import phrase_key
from abstrackr_plus.reviews.models import Member, Review

from ..models import Concept, Mentions
from .dictionaries import entries_of, placed_annotations
from .documents import visible_documents

BY_PERSON = "annotation"


@dataclass(frozen=True, order=True)
class Mention:
    start: int
    end: int
    concept: int
    found_by: str


@dataclass(frozen=True)
class YearShare:
    year: int
    documents: int
    mentioning: int

    @property
    def share(self) -> float:
        return self.mentioning / self.documents


def mentions_in(review: Review, document_ids: Collection[int]) -> dict[int, list[Mention]]:
    """An answer counts from the moment it is given, without waiting for the next spreading."""
    verdicts = _verdicts(review, document_ids)
    found: defaultdict[int, list[Mention]] = defaultdict(list)
    for document, judged in verdicts.items():
        found[document] += [Mention(*span, c, BY_PERSON) for span, c in judged.items() if c is not None]
    rows = Mentions.objects.filter(document__in=document_ids).values_list("document", "concept", "spans")
    for document, concept, spans in rows:
        judged = verdicts.get(document, {})
        found[document] += [
            Mention(start, end, concept, how)
            for start, end, how, _ in spans
            if how != BY_PERSON and (start, end) not in judged
        ]
    return {document: sorted(mentions) for document, mentions in found.items()}


def _verdicts(review: Review, document_ids: Collection[int]) -> dict[int, dict[tuple[int, int], int | None]]:
    annotations = placed_annotations(review).filter(document__in=document_ids)
    listed = set(
        entries_of(review).filter(term__in=annotations.values("term")).values_list("term", "concept")
    )
    votes = defaultdict(list)
    for term, concept, *place in annotations.values_list("term", "concept", "document", "start", "end"):
        votes[tuple(place)].append(concept if (term, concept) in listed else None)
    verdicts: defaultdict[int, dict[tuple[int, int], int | None]] = defaultdict(dict)
    for (document, start, end), concepts in votes.items():
        if len(leaders := most_voted(concepts)) == 1:
            verdicts[document][start, end] = leaders[0]
    return verdicts


class Prevalence:
    """How many of the documents that a member may know mention a concept, by the last spreading."""

    def __init__(self, member: Member) -> None:
        documents = visible_documents(member)
        self._totals = dict(documents.order_by("year").values_list("year").annotate(Count("pk")))
        self._mentions = Mentions.objects.filter(document__in=documents.values("pk"))

    def by_year(self, concept: Concept, term: str = "") -> list[YearShare]:
        """Of the whole class, or of one of its terms. Documents with no year are left out."""
        counts = self.terms(concept)[phrase_key(term)] if term else self._classes[concept.pk]
        return [YearShare(year, total, counts[year]) for year, total in self._totals.items() if year]

    def documents(self, concept: Concept) -> int:
        return self._classes[concept.pk].total()

    def terms(self, concept: Concept) -> dict[str, Counter[int | None]]:
        """For each term that was found, its number of documents in each year."""
        found: defaultdict[str, Counter[int | None]] = defaultdict(Counter)
        for year, spans in self._mentions.filter(concept=concept).values_list("document__year", "spans"):
            for term in {span[3] for span in spans}:
                found[term][year] += 1
        return found

    @cached_property
    def _classes(self) -> dict[int, Counter[int | None]]:
        found: defaultdict[int, Counter[int | None]] = defaultdict(Counter)
        for concept, year, count in self._mentions.values_list("concept", "document__year").annotate(
            Count("pk")
        ):
            found[concept][year] = count
        return found
