"""The one shape that every reader produces and every writer takes."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Record:
    source_id: str = ""
    title: str = ""
    abstract: str = ""
    authors: list[str] = field(default_factory=list)
    journal: str = ""
    year: int | None = None
    volume: str = ""
    issue: str = ""
    pages: str = ""
    doi: str = ""
    pmid: str = ""
    keywords: list[str] = field(default_factory=list)
    publication_types: list[str] = field(default_factory=list)
    language: str = ""
    url: str = ""
    notes: str = ""
    line: int = field(default=0, compare=False)
    # Screener's name to "relevant", "borderline" or "irrelevant"; read only when asked for.
    decisions: dict[str, str] = field(default_factory=dict, compare=False)

    @property
    def needs_fetching(self) -> bool:
        """Whether this is only a PubMed ID, as every record of an ID list is."""
        return bool(self.pmid) and not self.title and not self.abstract


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something that looked like a record and could not be read as one."""

    line: int
    reason: str

    def __str__(self) -> str:
        return f"Line {self.line}: {self.reason}"
