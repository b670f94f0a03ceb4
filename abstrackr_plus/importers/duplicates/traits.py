"""A record's fields in the form in which they are compared."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..record import Record
from .titles import notice_kind, plain_words, title_words

# No more of an abstract than this is read, so a caller need not load more.
ABSTRACT_OPENING = 300

NUMBER = re.compile(r"\d{1,9}")
PAGES = re.compile(r"(?:pp?\.? )?([a-z]{0,3})(\d{1,9})[a-z]?(?:\.?e\d+)?(?: ?[-–—]+ ?[a-z]{0,3}(\d{1,9}))?")
ISSUE_IN_VOLUME = re.compile(r"\d+ ?\((\d+)\)")
INITIALS = re.compile(r"\b[A-Z]{1,3}\b")
NO_NAME = frozenset({"anonymous", "anon", "unknown", "and", "et", "al", "jr", "no", "authors", "listed"})
PARTICLES = frozenset({"de", "del", "der", "van", "von", "da", "di", "la", "el"})
JOURNAL_FILLERS = frozenset({"the", "of", "and", "for", "in", "on", "de", "la", "et", "und", "fur", "amp"})
JOURNAL_SUBTITLE = re.compile(r"\s?[:=(\[]|\. ?Conference\b")
LETTER = re.compile(r"\[(?:letter|comment)\]", re.IGNORECASE)
SUPPLEMENT = re.compile(r"sup|abstract|conference:|congress|meeting|^\d*\)$|^s\d+$", re.IGNORECASE)


class Pages(NamedTuple):
    series: str  # The S of S12.
    first: int
    last: int


class Traits(NamedTuple):
    title: tuple[str, ...]
    notice: str
    is_letter: bool
    surnames: tuple[str, ...]
    names: frozenset[str]
    year: int | None
    journal: tuple[str, ...]
    journal_name: tuple[str, ...]  # Without its subtitle.
    volume: str
    issue: str
    pages: Pages | None
    in_supplement: bool
    doi: str
    pmid: str
    abstract: str


def traits_of(record: Record) -> Traits:
    authors = [words for author in record.authors[:30] if (words := name_words(author))]
    pages = page_range(record.pages)
    volume = first_number(record.volume)
    places = (record.volume, record.issue, record.journal, *record.publication_types)
    return Traits(
        title=tuple(title_words(record.title)),
        notice=notice_kind(record.title, record.publication_types),
        is_letter=bool(LETTER.search(f"{record.title[-60:]}[{']['.join(record.publication_types)}]")),
        surnames=tuple(words[0] for words in authors),
        names=frozenset(word for words in authors for word in words),
        year=record.year,
        journal=_journal_words(record.journal),
        journal_name=_journal_words(JOURNAL_SUBTITLE.split(record.journal, 1)[0]),
        volume="" if volume == str(record.year) else volume,
        issue=_issue(record),
        pages=pages,
        in_supplement=any(map(SUPPLEMENT.search, places)) or bool(pages and pages.series == "s"),
        doi=record.doi.lower(),
        pmid=record.pmid,
        abstract="".join(plain_words(record.abstract[:ABSTRACT_OPENING])),
    )


def name_words(author: str) -> list[str]:
    author = author[:300].replace("'", "").replace("’", "")
    words = plain_words(author if author.isupper() else INITIALS.sub(" ", author))
    return [word for word in words if len(word) > 1 and word not in NO_NAME and word not in PARTICLES]


def first_number(text: str) -> str:
    found = NUMBER.search(text)
    return found[0].lstrip("0") if found else ""


def page_range(text: str) -> Pages | None:
    """None also for what a spreadsheet has turned into a date, such as 12-Mar."""
    text = text.lower()
    found = PAGES.match(text)
    if not found or (not found[3] and text[found.end() :].startswith(("-", "/"))):
        return None
    first, last = found[2], found[3] or found[2]
    # MEDLINE writes 394-399 as 394-9.
    last = first[: max(0, len(first) - len(last))] + last
    return Pages(found[1], *sorted((int(first), int(last))))


def _issue(record: Record) -> str:
    """Embase can put the issue after the volume, "11 (3)", and an article number in its place."""
    after_volume = ISSUE_IN_VOLUME.match(record.volume)
    issue = after_volume[1] if after_volume else record.issue
    return issue.lstrip("0") if issue.isdecimal() else ""


@lru_cache(maxsize=8192)
def _journal_words(journal: str) -> tuple[str, ...]:
    words = plain_words(journal[:300])
    return tuple(word for word in words if word not in JOURNAL_FILLERS and not word[0].isdigit())
