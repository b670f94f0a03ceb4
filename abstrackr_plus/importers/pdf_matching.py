"""Which citation a PDF belongs to. A match is certain only when two kinds of evidence agree.

One alone misleads: a letter prints the DOI and title of the paper that it answers, a conference abstract
shares its title with the full paper, and a file may have been saved under the wrong name.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from urllib.parse import unquote

from rapidfuzz.fuzz import partial_ratio

from .cleaning import clean_doi
from .duplicates.titles import plain_words, title_words
from .record import Record

MOST_POSSIBLE = 3
LONGEST_PAGE = 20_000
# A title stands within this many letters of the top, even below a masthead or a cover note.
HEADING = 1500
BYLINE = 600
SHORTEST_TITLE = 20
SIMILAR = 88
DOI = re.compile(r"10\.\d{4,9}/\S+")
PRINTED_PMID = re.compile(r"\b(?:PMID|PubMed ID)\s*:?\s*(\d{1,9})\b", re.I)
NAMED_PMID = re.compile(r"(?:^|pmid ?|pubmed ?)(\d{5,9})\b")
COMPANION = re.compile(
    r"^\W*(?:author |publisher )?(?:errat|corrigend|correction|retract|comment on|reply|response to|re:"
    r"|letters? to the editor|to the editor|supplement(?:ary|al)|appendix)",
    re.I | re.M,
)


@dataclass(frozen=True)
class Match:
    citation: int
    reason: str
    certain: bool
    score: float


@dataclass(frozen=True)
class Pdf:
    name: str
    first_page: str

    @cached_property
    def name_words(self) -> list[str]:
        return plain_words(unquote(PurePosixPath(self.name).stem))

    @cached_property
    def lines(self) -> list[str]:
        return self.first_page[:LONGEST_PAGE].splitlines()

    @cached_property
    def letters(self) -> list[str]:
        """Each line without its spaces, which PDFs add and drop freely."""
        return [_letters(line) for line in self.lines]

    @cached_property
    def heading(self) -> str:
        return "".join(self.letters)[:HEADING]

    @cached_property
    def words(self) -> set[str]:
        return {*plain_words(" ".join(self.lines)), *self.name_words}

    @cached_property
    def dois(self) -> set[str]:
        return {_letters(clean_doi(doi)) for doi in DOI.findall("\n".join(self.lines))} - {""}

    @cached_property
    def pmids(self) -> set[str]:
        return set(PRINTED_PMID.findall("\n".join(self.lines)))

    @cached_property
    def is_companion(self) -> bool:
        """Whether it opens like a notice, letter or supplement that goes with a paper."""
        named = any(word.startswith(("suppl", "append", "errat")) for word in self.name_words[-2:])
        return named or bool(COMPANION.search("\n".join(self.lines[:8])))

    def is_headed(self, title: str) -> bool:
        """Whether whole lines near the top spell the title, and the next line does not go on with it."""
        start = 0
        for first in range(len(self.letters)):
            if start > HEADING:
                break
            spelled, last = self.letters[first], first
            while spelled and title.startswith(spelled) and spelled != title and last + 1 < len(self.letters):
                last += 1
                spelled += self.letters[last]
            following = "".join(self.lines[last + 1 : last + 2]).lstrip()[:1]
            if spelled == title and not self.lines[last].endswith(":") and not following.islower():
                return True
            start += len(self.letters[first])
        return False


def match_pdf(pdf: Pdf, records: Mapping[int, Record]) -> list[Match]:
    """The likeliest citations, best first. At most the first is certain."""
    found = [match for citation, record in records.items() if (match := _match(pdf, citation, record))]
    found.sort(key=lambda match: (not match.certain, -match.score))
    if sum(match.certain for match in found) > 1:
        found = [
            Match(
                m.citation,
                f"{m.reason} fits, but so does another report" if m.certain else m.reason,
                False,
                m.score,
            )
            for m in found
        ]
    return found[:MOST_POSSIBLE]


def _match(pdf: Pdf, citation: int, record: Record) -> Match | None:
    words, doi = title_words(record.title), _letters(record.doi)
    title = "".join(words)
    named, printed = _identifier_in_name(pdf, doi, record.pmid), _identifier_on_page(pdf, doi, record.pmid)
    likeness = _likeness(pdf, words)
    if not (named or printed or likeness >= SIMILAR):
        return None
    headed = len(title) >= SHORTEST_TITLE and pdf.is_headed(title)
    surname = _letters(record.authors[0].split(",")[0]) if record.authors else ""
    # A byline follows its title. In a reference, the author comes first.
    before, _, after = "".join(pdf.letters).partition(title or " ")
    has_author = bool(surname) and surname in after[:BYLINE]
    if named:
        certain = not pdf.lines or not title or bool(printed) or likeness >= SIMILAR
    elif printed:
        certain = headed or (
            len(pdf.dois) <= 1
            and (not title or (has_author and len(before) < HEADING and surname not in before))
        )
    else:
        is_named = len(title) >= SHORTEST_TITLE and "".join(pdf.name_words) == title and not pdf.lines
        certain = is_named or (headed and (has_author or not record.authors))
    reason = named or printed or ("The title" if headed or likeness == 100 else "A similar title")
    if doubt := _doubt(pdf, record, doi):
        reason, certain = f"{reason} fits, but {doubt}", False
    elif not certain:
        reason = f"{reason} fits, but nothing confirms it"
    return Match(
        citation, reason, certain, likeness + 100 * bool(named or printed) + 10 * headed + has_author
    )


def _identifier_in_name(pdf: Pdf, doi: str, pmid: str) -> str:
    if doi and "".join(pdf.name_words).endswith(doi):
        return "The DOI in the file’s name"
    return "The PubMed ID in the file’s name" if pmid in NAMED_PMID.findall(" ".join(pdf.name_words)) else ""


def _identifier_on_page(pdf: Pdf, doi: str, pmid: str) -> str:
    if doi in pdf.dois:
        return "The DOI on the first page"
    return "The PubMed ID on the first page" if pmid in pdf.pmids else ""


def _likeness(pdf: Pdf, words: list[str]) -> float:
    if not words or 2 * sum(word in pdf.words for word in words) < len(words):
        return 0
    title = "".join(words)
    places = (pdf.heading, "".join(pdf.name_words))
    return max((partial_ratio(title, place) for place in places if 2 * len(place) >= len(title)), default=0)


def _doubt(pdf: Pdf, record: Record, doi: str) -> str:
    if pdf.is_companion and not COMPANION.search(record.title):
        return "it reads like a letter, notice or supplement"
    if doi and pdf.dois and doi not in pdf.dois:
        return "the PDF has another DOI"
    if record.pmid and pdf.pmids and record.pmid not in pdf.pmids:
        return "the PDF has another PubMed ID"
    return ""


def _letters(text: str) -> str:
    return "".join(plain_words(text))
