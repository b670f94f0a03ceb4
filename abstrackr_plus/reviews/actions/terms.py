"""Label words and phrases."""

from collections.abc import Mapping

from abstrackr_plus.refusals import Refusal

from ..models import Member, Strength, Term
from .changes import changing, log, request_ranking

LONGEST_TERM = 500
MOST_TERMS = 5_000


def label_terms(member: Member, strengths: Mapping[str, int]) -> list[Term]:
    """Add the terms, or give them their new strength. Case and spacing make no difference."""
    review = member.review
    cleaned = {_clean(text): strength for text, strength in strengths.items()}
    with changing(review):
        if len(cleaned.keys() | set(review.terms.values_list("text", flat=True))) > MOST_TERMS:
            raise Refusal(f"A review can have at most {MOST_TERMS:,} terms.")
        terms = Term.objects.bulk_create(
            [Term(review=review, text=text, strength=strength) for text, strength in cleaned.items()],
            update_conflicts=True,
            unique_fields=["review", "text"],
            update_fields=["strength"],
        )
        described = ", ".join(f"“{term}” {Strength(term.strength).label.lower()}" for term in terms)
        log(review, member, "terms", f"Labelled {described}.")
        request_ranking(review)
    return terms


def edit_term(member: Member, term: Term, text: str, strength: int) -> Term:
    with changing(member.review):
        if _clean(text) != term.text:
            remove_term(member, term)
        return label_terms(member, {text: strength})[0]


def remove_term(member: Member, term: Term) -> None:
    with changing(member.review):
        log(member.review, member, "terms", f"Removed the term “{term}”.")
        term.delete()
        request_ranking(member.review)


def _clean(text: str) -> str:
    cleaned = " ".join(text.lower().split()).strip(" .,;:\"“”'‘’")
    if not any(character.isalnum() for character in cleaned):
        raise Refusal(f"“{text[:50]}” has no letter or digit, so it cannot be a term.")
    if len(cleaned) > LONGEST_TERM:
        raise Refusal(f"A term can have at most {LONGEST_TERM} characters.")
    return cleaned
