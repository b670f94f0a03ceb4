"""What the learner reads of a citation."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    abstract: str = ""
    keywords: Sequence[str] = ()

    @classmethod
    def of(cls, citation: object) -> "Document":
        """From a record, a citation or anything else with these fields."""
        return cls(*(getattr(citation, name) for name in cls.__slots__))

    @property
    def passage(self) -> str:
        """The text to embed. Keywords stand in for a missing abstract."""
        return " ".join(f"{self.title} {self.abstract or ', '.join(self.keywords)}".split())
