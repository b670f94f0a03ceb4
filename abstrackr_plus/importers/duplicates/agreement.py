"""Field by field: True where two records agree, False where they differ, None where one does not say."""

from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from .titles import Likeness, likeness
from .traits import Pages, Traits

MEETINGS = frozenset({"conference", "symposium", "congress", "workshop", "meeting"})


class Agreement(NamedTuple):
    title: Likeness
    authors: bool | None
    year: bool | None
    journal: bool | None
    volume: bool | None
    issue: bool | None
    pages: bool | None
    doi: bool | None
    pmid: bool | None
    abstract: bool | None


def agreement(one: Traits, other: Traits) -> Agreement:
    return Agreement(
        title=likeness(one.title, other.title),
        authors=_authors(one, other),
        year=_equal(one.year, other.year),
        journal=_journals(one, other),
        volume=_equal(one.volume, other.volume),
        issue=_equal(one.issue, other.issue),
        pages=_pages(one.pages, other.pages),
        doi=_equal(one.doi, other.doi),
        pmid=_equal(one.pmid, other.pmid),
        abstract=_abstracts(one.abstract, other.abstract),
    )


def _equal(one: object, other: object) -> bool | None:
    return one == other if one and other else None


def _authors(one: Traits, other: Traits) -> bool | None:
    if not (one.surnames and other.surnames):
        return None
    if _named_in(one.surnames[0], other) and _named_in(other.surnames[0], one):
        return True
    few, many = sorted((one, other), key=lambda traits: len(traits.surnames))
    return 2 * sum(_named_in(surname, many) for surname in few.surnames) > len(few.surnames)


def _named_in(surname: str, traits: Traits) -> bool:
    if surname in traits.names:
        return True
    # Müller, Mueller and Muller; but not Wang and Wong.
    return len(surname) > 4 and any(fuzz.ratio(surname, name, score_cutoff=82) for name in traits.names)


def _journals(one: Traits, other: Traits) -> bool | None:
    if not (one.journal and other.journal):
        return None
    if one.journal == other.journal or _same_meeting(one.journal, other.journal):
        return True
    return any(
        _abbreviates(ours, theirs) or _abbreviates(theirs, ours)
        for ours in (one.journal, one.journal_name)
        for theirs in (other.journal, other.journal_name)
        if ours and theirs
    )


def _same_meeting(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Databases put a sponsor, an acronym or the year's theme around a conference's name."""
    short, long = sorted((one, other), key=len)
    if MEETINGS.isdisjoint(short) or len(short) < 3:
        return False
    # The last word may be an acronym that the other puts elsewhere.
    return " ".join(short[:-1] if len(short) > 4 else short) in " ".join(long)


def _abbreviates(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    if "".join(short) in ("".join(full), "".join(word[0] for word in full)):
        return True
    return len(short) == len(full) and all(
        part[0] == word[0] and LCSseq.similarity(part, word) == min(len(part), len(word))
        for part, word in zip(short, full, strict=True)
    )


def _pages(one: Pages | None, other: Pages | None) -> bool | None:
    if not (one and other):
        return None
    if one.series and other.series and one.series != other.series:
        return False
    if one.first == other.first:
        return True
    return False if _numbering(one) == _numbering(other) else None


def _numbering(pages: Pages) -> str:
    """An article published online has a number (e1754), or pages 1 to n. No printed page contradicts them."""
    if pages.series == "s":
        return "printed"
    if pages.first == pages.last >= (1000 if pages.series else 100_000):
        return "article number"
    return "page count" if pages.first == 1 < pages.last else "printed"


def _abstracts(one: str, other: str) -> bool | None:
    if min(len(one), len(other)) < 100:
        return None
    return one == other or fuzz.partial_ratio(one[30:170], other, score_cutoff=90) > 0
