"""Whether two records are one publication. A false merge hides a study, so any doubt goes to a person."""

from enum import Enum, auto
from typing import NamedTuple

from ..record import Record
from .agreement import MEETINGS, Agreement, agreement
from .titles import Likeness, numbered_apart
from .traits import Traits, traits_of

# Shorter titles ("Editorial", "Hepatitis C") recur, even under the same author in the same journal.
TELLING_TITLE = 30
FIELD_NAMES = {
    "authors": "authors", "year": "year", "journal": "journal", "volume": "volume", "issue": "issue",
    "pages": "pages", "doi": "DOI", "pmid": "PubMed ID", "abstract": "abstract",
}  # fmt: skip


class Finding(Enum):
    CERTAIN = auto()
    DOUBTFUL = auto()
    UNRELATED = auto()


class Verdict(NamedTuple):
    finding: Finding
    fields: Agreement
    objection: str


def same_publication(one: Record, other: Record) -> bool:
    return judge(traits_of(one), traits_of(other)).finding is Finding.CERTAIN


def judge(one: Traits, other: Traits, *, same_id: bool = False) -> Verdict:
    fields = agreement(one, other)
    objection = _objection(one, other, fields)
    if not objection and ((same_id and one == other) or _is_certain(one, other, fields)):
        return Verdict(Finding.CERTAIN, fields, "")
    finding = Finding.DOUBTFUL if _is_worth_a_look(one, other, fields) else Finding.UNRELATED
    return Verdict(finding, fields, objection)


def explain(verdict: Verdict) -> str:
    fields = verdict.fields
    same = [name for field, name in FIELD_NAMES.items() if getattr(fields, field)]
    if fields.title == Likeness.SAME:
        reason = f"Same {_listed(['title', *same])}"
    elif fields.title == Likeness.UNRELATED:
        reason = f"Same {_listed(same)}"
    else:
        reason = "Similar title" + (f" and same {_listed(same)}" if same else "")
    if verdict.finding is Finding.CERTAIN:
        return f"{reason}."
    if verdict.objection:
        return f"{reason}, but {verdict.objection}."
    if fields.title <= Likeness.SHORTENED:
        return f"{reason}, but the titles differ."
    return f"{reason}, but too little else to be sure."


def _objection(one: Traits, other: Traits, fields: Agreement) -> str:
    """What forbids an unasked merge of these two, also by way of a third record."""
    if fields.pmid:
        return ""
    if one.notice != other.notice:
        return f"one looks like a {one.notice or other.notice}"
    if fields.pmid is False:
        return "the PubMed IDs differ"
    same_words = fields.title >= Likeness.RESPELLED
    if numbered_apart(one.title, other.title) and not _fill_same_pages(one, other, fields):
        return "the numbers in the titles differ"
    if fields.doi is False and not _registered_twice(one, other, fields):
        return "the DOIs differ"
    if fields.authors is False and not (same_words and _fill_same_pages(one, other, fields)):
        return "the authors differ"
    if fields.doi and same_words and _telling(one, other):
        return ""
    return _other_year(one, other, fields) or _other_place(one, other, fields)


def _other_year(one: Traits, other: Traits, fields: Agreement) -> str:
    """A paper can appear online, or at a conference, one year and in print the next."""
    if fields.year is not False:
        return ""
    placed = [bool(traits.volume or traits.issue) for traits in (one, other)]
    in_proceedings = not MEETINGS.isdisjoint(one.journal + other.journal)
    printed_later = (
        fields.journal
        and not (one.in_supplement or other.in_supplement)
        and not all(placed)
        and (any(placed) or in_proceedings)
    )
    same_place = fields.issue is not False and (fields.volume or (fields.pages and fields.journal))
    return "" if _years_apart(one, other) == 1 and (printed_later or same_place) else "the years differ"


def _other_place(one: Traits, other: Traits, fields: Agreement) -> str:
    telling = _telling(one, other)
    if fields.pages is False and not (telling and _repaginated(one, other, fields)):
        return "the pages differ"
    # Journals go by many names, and two hardly ever reach the same volume in the same year.
    same_volume = fields.volume and (fields.pages or (fields.year and one.volume != "1"))
    if fields.journal is False and not (same_volume or (fields.pages and _length(one) > 1)):
        return "the journals differ"
    if fields.volume is False and not (
        telling and fields.year and fields.journal and (fields.pages or fields.abstract)
    ):
        return "the volumes differ"
    if fields.issue is False and not (telling and fields.pages):
        return "the issues differ"
    if one.in_supplement != other.in_supplement and not fields.pages:
        paper = other if one.in_supplement else one
        identified = paper.pmid or (paper.doi and not fields.volume)
        if identified or _length(paper) > 2 or fields.abstract is False:
            return "one may be a conference abstract"
    return ""


def _is_certain(one: Traits, other: Traits, fields: Agreement) -> bool:
    titled = bool(one.title and other.title)
    if fields.pmid:
        return bool(fields.title or fields.authors or fields.doi or fields.pages or not titled)
    if titled and fields.authors and _fill_same_pages(one, other, fields):
        # The titles may be in two languages.
        return bool(fields.title or (fields.journal and fields.volume))
    # Databases title a correction each in their own way.
    if fields.title == Likeness.SHORTENED or (
        fields.title == Likeness.REWORDED and one.notice == "correction"
    ):
        same_pages = (fields.pages and fields.volume) or (
            min(_length(one), _length(other)) > 2 and _repaginated(one, other, fields)
        )
        # One team's abstracts share a supplement's DOI and page, and often the start of their titles.
        siblings = one.in_supplement and other.in_supplement and not fields.abstract
        return bool(
            fields.authors and (fields.doi or same_pages) and not siblings and fields.abstract is not False
        )
    if fields.title == Likeness.REWORDED:
        own_doi = fields.doi and not (one.in_supplement or other.in_supplement)
        return bool(own_doi and fields.authors and fields.abstract)
    if fields.title == Likeness.UNRELATED:
        return False
    return _same_title_is_borne_out(one, other, fields)


def _same_title_is_borne_out(one: Traits, other: Traits, fields: Agreement) -> bool:
    if fields.doi or (fields.abstract and (fields.authors or fields.volume)):
        return True
    if not _telling(one, other):
        place = fields.volume and (fields.pages or (fields.issue and fields.authors))
        return bool(place and (fields.journal or fields.authors))
    if fields.abstract or (fields.pages and (fields.volume or fields.authors or fields.journal)):
        return True
    if one.is_letter or other.is_letter:  # A correspondence goes on under one title, often for months.
        return False
    if fields.volume:
        return bool(fields.authors)
    same_source = fields.journal or not (one.journal or other.journal)
    same_team = fields.authors and len(one.surnames) == len(other.surnames)
    return bool(same_team and same_source and one.year and other.year and fields.abstract is None)


def _is_worth_a_look(one: Traits, other: Traits, fields: Agreement) -> bool:
    """Only what may be one record twice. The same work published twice is for the screeners to see."""
    if fields.pmid:
        return True
    alike = fields.title == Likeness.SAME and (fields.authors or fields.abstract)
    if False in (fields.pmid, fields.doi) and not alike:
        return False
    if fields.title <= Likeness.REWORDED and fields.pages is False and fields.abstract is False:
        return False  # One team's abstracts under a supplement's DOI.
    same_page = fields.pages and fields.volume and fields.issue is not False
    if fields.title == Likeness.UNRELATED:
        return bool(fields.authors and (fields.doi or same_page))
    if same_page or (fields.doi and fields.authors is not False):
        return True
    if fields.authors is False or _years_apart(one, other) > 1:
        return False
    differences = [fields.year, fields.journal, fields.volume, fields.issue, fields.pages, fields.doi]
    if fields.title == Likeness.SHORTENED and not (fields.authors or fields.abstract or fields.journal):
        return False
    if fields.title == Likeness.REWORDED or not _telling(one, other):
        return bool(fields.authors or fields.title == Likeness.SAME) and False not in differences
    return differences.count(False) <= (1 if fields.pages is False else 2)


def _telling(one: Traits, other: Traits) -> bool:
    return all(sum(map(len, traits.title)) >= TELLING_TITLE for traits in (one, other))


def _years_apart(one: Traits, other: Traits) -> int:
    return abs(one.year - other.year) if one.year and other.year else 0


def _length(traits: Traits) -> int:
    return traits.pages.last - traits.pages.first + 1 if traits.pages else 0


def _fill_same_pages(one: Traits, other: Traits, fields: Agreement) -> bool:
    """Several abstracts or letters can share a page or two; only one article fills the same three."""
    if not (one.pages and other.pages and _length(one) > 2 and one.pages.first > 1):
        return False
    same_range = fields.pages and one.pages.last == other.pages.last
    return bool(same_range and fields.issue is not False and (fields.volume or fields.year))


def _repaginated(one: Traits, other: Traits, fields: Agreement) -> bool:
    """Ranges that overlap in one volume: one database has a page wrong."""
    if not (one.pages and other.pages and fields.authors and fields.volume and fields.journal):
        return False
    overlap = one.pages.first <= other.pages.last and other.pages.first <= one.pages.last
    return overlap and fields.issue is not False and one.in_supplement == other.in_supplement


def _registered_twice(one: Traits, other: Traits, fields: Agreement) -> bool:
    """An archive or a new publisher gives an article a second DOI."""
    same_place = fields.year and fields.journal and fields.pages and fields.issue is not False
    return bool(fields.title == Likeness.SAME and _telling(one, other) and fields.authors and same_place)


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
