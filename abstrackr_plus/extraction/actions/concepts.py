"""Name classes, fill their dictionaries, and put a dictionary to use elsewhere."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import IO

from abstrackr_plus.importers.errors import UnreadableFile
from abstrackr_plus.importers.tables import read_columns
from abstrackr_plus.learning.extracting.passages import phrase_key
from abstrackr_plus.refusals import Refusal
from abstrackr_plus.reviews.actions.changes import changing, log
from abstrackr_plus.reviews.actions.terms import label_terms
from abstrackr_plus.reviews.bulk import insert_rows
from abstrackr_plus.reviews.models import Member
from abstrackr_plus.reviews.permissions import Can, memberships, require

from ..models import AlikePair, Concept, Entry, Origin
from ..models.concepts import KEYS, LONGEST_TERM
from ..queries.dictionaries import DICTIONARY_HEADER, alike_pairs, dictionary_rows, entries_of
from .names import free_name
from .spreading import request_spreading
from .suggesting import request_candidates

MOST_ENTRIES = 50_000
TOO_MANY = f"A review's dictionaries can have at most {MOST_ENTRIES:,} terms."
# A comma between digits is part of a name: "2,4-D".
SEPARATOR = re.compile(r"[\n\r;]|(?<!\d),|,(?!\d)")


def split_terms(typed: str) -> list[str]:
    return [term for term in SEPARATOR.split(typed) if term.strip()]


def add_class(lead: Member, name: str, seeds: Iterable[str] = ()) -> Concept:
    require(lead, Can.LEAD)
    with changing(lead.review):
        concept = _new_class(lead, name)
        add_seeds(lead, concept, seeds)
    return concept


def _new_class(lead: Member, name: str) -> Concept:
    review = lead.review
    if review.concepts.count() >= len(KEYS):
        raise Refusal(f"A review can have at most {len(KEYS)} classes, one for each key.")
    name = free_name(name, review.concepts.all())
    log(review, lead, "extract", f"Added the class “{name}”.")
    return review.concepts.create(name=name)


def rename_class(lead: Member, concept: Concept, name: str) -> None:
    require(lead, Can.LEAD)
    with changing(lead.review):
        name = free_name(name, lead.review.concepts.exclude(pk=concept.pk))
        log(lead.review, lead, "extract", f"Renamed the class “{concept}” to “{name}”.")
        lead.review.concepts.filter(pk=concept.pk).update(name=name)


def remove_class(lead: Member, concept: Concept) -> None:
    require(lead, Can.LEAD)
    with changing(lead.review):
        log(lead.review, lead, "extract", f"Deleted the class “{concept}” and its annotations.")
        concept.delete()
        _dictionary_changed(lead)


def add_seeds(lead: Member, concept: Concept, texts: Iterable[str]) -> int:
    require(lead, Can.LEAD)
    with changing(lead.review):
        added = _add_entries(concept, texts, Origin.SEED)
        _dictionary_changed(lead)
    return added


def _add_entries(concept: Concept, texts: Iterable[str], origin: str) -> int:
    terms: dict[str, str] = {}
    for text in (" ".join(text.split()).strip('"“”') for text in texts):
        if len(text) > LONGEST_TERM or not any(map(str.isalnum, text)):
            raise Refusal(
                f"“{text[:50]}” is no term. Give a word, or a phrase of at most {LONGEST_TERM} characters."
            )
        terms.setdefault(phrase_key(text), text)
    for known in concept.entries.values_list("term", flat=True):
        terms.pop(known, None)
    if entries_of(concept.review).count() + len(terms) > MOST_ENTRIES:
        raise Refusal(TOO_MANY)
    insert_rows(
        Entry, ["concept", "origin", "term", "text"], [(concept.pk, origin, *t) for t in terms.items()]
    )
    return len(terms)


def remove_entry(lead: Member, entry: Entry) -> None:
    """The annotations that gave the term this class become None, so it is not proposed as new again."""
    require(lead, Can.LEAD)
    with changing(lead.review):
        lead.review.annotations.filter(term=entry.term, concept=entry.concept_id).update(concept=None)
        log(lead.review, lead, "extract", f"Removed a term from the class “{entry.concept}”.")
        entry.delete()
        _dictionary_changed(lead)


def set_alike(lead: Member, first: int, second: int, alike: bool) -> None:
    """Say whether lenient agreement takes two classes for one."""
    require(lead, Can.LEAD)
    review, pair = lead.review, {"first_id": min(first, second), "second_id": max(first, second)}
    with changing(review):
        names = [f"“{concept}”" for concept in review.concepts.filter(pk__in=[first, second])]
        if len(names) < 2:
            raise Refusal("Choose two different classes of this review.")
        alike_pairs(review).filter(**pair).delete()
        if alike:
            AlikePair.objects.create(**pair)
        log(
            review,
            lead,
            "extract",
            f"{' and '.join(names)} {'count' if alike else 'no longer count'} as agreeing.",
        )


def reuse_dictionary(lead: Member, review_id: int | None = None, file: IO[bytes] | None = None) -> int:
    """From another review of the lead's, or a table of `class` and `term`. Counts the new terms."""
    require(lead, Can.LEAD)
    if file:
        return _merge_in(lead, _read_dictionary(file))
    if there := memberships(lead.user).filter(review_id=review_id or 0).first():
        return _merge_in(lead, dictionary_rows(there.review))
    raise Refusal("Choose a file, or a review that you are a member of.")


def _read_dictionary(file: IO[bytes]) -> list[list[str]]:
    try:
        rows = list(islice(read_columns(file, DICTIONARY_HEADER[:2]), MOST_ENTRIES + 1))
    except UnreadableFile as error:
        raise Refusal(str(error)) from error
    if len(rows) > MOST_ENTRIES:
        raise Refusal(TOO_MANY)
    if nameless := next((row for row in rows if row.cells[1] and not row.cells[0]), None):
        raise Refusal(f"The term on row {nameless.line} has no class.")
    return [row.cells for row in rows if row.cells[1]]


def _merge_in(lead: Member, rows: Iterable[Sequence[str]]) -> int:
    """Terms join the class of the same name, which is made if need be."""
    by_class: defaultdict[str, list[str]] = defaultdict(list)
    for name, term, *_ in rows:
        by_class[" ".join(name.split())].append(term)
    if not by_class:
        raise Refusal("That dictionary has no terms.")
    added = 0
    with changing(lead.review):
        classes = {concept.name.casefold(): concept for concept in lead.review.concepts.all()}
        for name, terms in by_class.items():
            concept = classes[name.casefold()] = classes.get(name.casefold()) or _new_class(lead, name)
            added += _add_entries(concept, terms, Origin.IMPORTED)
        log(lead.review, lead, "extract", f"Added terms from another dictionary ({added:,}).")
        _dictionary_changed(lead)
    return added


def use_for_screening(member: Member, concept: Concept, strength: int) -> int:
    """Label the class's terms. One that the team has labelled already keeps its strength."""
    require(member, Can.SCREEN)
    with changing(member.review):
        labelled = {phrase_key(text) for text in member.review.terms.values_list("text", flat=True)}
        new = {
            text: strength
            for term, text in concept.entries.values_list("term", "text")
            if term not in labelled
        }
        return len(label_terms(member, new)) if new else 0


def _dictionary_changed(lead: Member) -> None:
    request_spreading(lead.review)
    planned = Member.objects.filter(review=lead.review, suggesting__isnull=False)
    for member in {lead, *planned}:
        request_candidates(member)
