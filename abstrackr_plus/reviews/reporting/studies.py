"""The tables of included studies, and of the reports that were excluded or could not be had."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from string import ascii_lowercase

from abstrackr_plus.importers.writers.tables import join_items, write_csv

from ..models import Citation, Member, Outcome
from ..queries.full_texts import Report, describe
from .flow import sought_reports

TABLES = {"included": Outcome.INCLUDED, "excluded": Outcome.EXCLUDED, "not-retrieved": Outcome.NOT_RETRIEVED}
MOST_AUTHORS = 6


@dataclass(frozen=True)
class Entry:
    """A study, with its reports of one outcome."""

    name: str
    reports: list[Report]

    @property
    def references(self) -> list[str]:
        return [reference(report.citation) for report in self.reports]

    @property
    def reason(self) -> str:
        return "; ".join(dict.fromkeys(filter(None, map(_reason, self.reports))))


def study_tables(member: Member) -> dict[str, list[Entry]]:
    """Each in order of name. A study has the same name in all of them, and no other study has it."""
    settled = sought_reports(member).filter(shown_outcome__in=TABLES.values()).order_by("citation_id")
    studies: defaultdict[object, list[Report]] = defaultdict(list)
    for report in describe(settled):
        studies[report.study or report.citation.pk].append(report)
    tables: dict[str, list[Entry]] = {table: [] for table in TABLES}
    for name, reports in sorted(_named(list(studies.values())), key=lambda entry: entry[0].casefold()):
        for table, outcome in TABLES.items():
            if chosen := [report for report in reports if report.outcome == outcome]:
                tables[table].append(Entry(name, chosen))
    return tables


def table_csv(entries: list[Entry]) -> Iterator[bytes]:
    fields = ("title", "journal", "year", "volume", "issue", "pages", "doi", "pmid", "source_id")
    rows = (
        (
            entry.name,
            _reason(report),
            join_items(report.citation.authors),
            *(getattr(report.citation, f) for f in fields),
        )
        for entry in entries
        for report in entry.reports
    )
    return write_csv(("study", "reason", "authors", *fields), rows)


def short_name(citation: Citation) -> str:
    """As Cochrane names a study: its first author's surname and its year."""
    who = citation.authors[0].split(",")[0] if citation.authors else " ".join(citation.title.split()[:4])
    return f"{who or 'Untitled'} {citation.year or ''}".strip()


def reference(citation: Citation) -> str:
    """In Vancouver style."""
    authors = [_initialled(name) for name in citation.authors[:MOST_AUTHORS]]
    authors += ["et al"] * (len(citation.authors) > MOST_AUTHORS)
    volume = citation.volume + (f"({citation.issue})" if citation.issue else "")
    place = ":".join(
        filter(None, [";".join(filter(None, [str(citation.year or ""), volume])), citation.pages])
    )
    parts = filter(None, [", ".join(authors), citation.title, citation.journal, place])
    text = " ".join(part if part.endswith((".", "?", "!")) else f"{part}." for part in parts)
    identifier = f"doi:{citation.doi}" if citation.doi else f"PMID: {citation.pmid}" if citation.pmid else ""
    return f"{text} {identifier}".strip()


def _initialled(name: str) -> str:
    surname, _, given = name.partition(", ")
    words = given.replace(".", " ").replace("-", " ").split()
    initials = "".join(word if word.isupper() and len(word) < 4 else word[0] for word in words)
    return f"{surname} {initials}".strip()


def _reason(report: Report) -> str:
    return report.exclusion_reason or report.retrieval_note


def _named(studies: list[list[Report]]) -> Iterator[tuple[str, list[Report]]]:
    """Namesakes become Smith 2019a and Smith 2019b."""
    names = [_name(reports) for reports in studies]
    shared = {name for name, count in Counter(names).items() if count > 1}
    letters = {name: _suffixes() for name in shared}
    for name, reports in zip(names, studies, strict=True):
        gap = "" if name[-1].isdigit() else " "
        yield f"{name}{gap}{next(letters[name])}" if name in shared else name, reports


def _name(reports: list[Report]) -> str:
    if reports[0].study and reports[0].study.name:
        return reports[0].study.name
    first = min(
        reports, key=lambda report: (report.outcome != Outcome.INCLUDED, report.citation.year or 9999)
    )
    return short_name(first.citation)


def _suffixes() -> Iterator[str]:
    return ("".join(letters) for size in range(1, 6) for letters in product(ascii_lowercase, repeat=size))
