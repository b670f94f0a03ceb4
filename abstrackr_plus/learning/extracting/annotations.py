"""What annotators have said about terms, and how far they agree."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from .corpus import Span


@dataclass(frozen=True)
class Annotation:
    """One person's class for one occurrence of a term. No concept is None, or Garbage."""

    annotator: int
    term: str
    span: Span
    concept: int | None


@dataclass
class Dictionary:
    """The team's work so far. Terms are `phrase_key`s, in the order in which they were judged."""

    concepts: list[int]
    entries: dict[str, set[int]]
    annotations: list[Annotation] = field(default_factory=list)
    garbage: set[str] = field(default_factory=set)

    def verdicts(self) -> dict[str, dict[Span, int | None]]:
        """For each term, the class of each annotated occurrence, unless the annotators are evenly split."""
        votes: defaultdict[tuple[str, Span], list[int | None]] = defaultdict(list)
        for annotation in self.annotations:
            votes[annotation.term, annotation.span].append(annotation.concept)
        verdicts: dict[str, dict[Span, int | None]] = {}
        for (term, span), concepts in votes.items():
            own = verdicts.setdefault(term, {})
            if len(leaders := most_voted(concepts)) == 1:
                own[span] = leaders[0]
        return verdicts

    def is_ambiguous(self, term: str, verdicts: Iterable[int | None]) -> bool:
        """Whether a term of the dictionary has been found to mean different things in different places."""
        return term in self.entries and len(self.entries[term] | set(verdicts)) > 1


def most_voted(concepts: Iterable[int | None]) -> list[int | None]:
    votes = Counter(concepts)
    return [concept for concept, count in votes.items() if count == max(votes.values())]
