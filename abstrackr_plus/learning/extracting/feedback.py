"""What people's feedback on a yes/no variable adds up to, and where it contradicts itself."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from .corpus import Corpus, Span


@dataclass(frozen=True)
class Feedback:
    """A label on a document or a phrase, or a rationale. A phrase with no value is no evidence."""

    id: int
    value: bool | None
    document: int | None = None
    rationale: Span | None = None
    phrase: str = ""
    settles: bool = False  # It resolved a contradiction, so phrases no longer answer for its document.


@dataclass
class Answer:
    value: bool
    rationales: list[Span] = field(default_factory=list)
    read: bool = False  # Someone answered for this very document, not only for a phrase that it holds.


@dataclass(frozen=True)
class Contradiction:
    """Feedback that cannot all be right, about a document or (without one) about a phrase."""

    feedback: list[int]
    document: int | None = None


@dataclass
class Lesson:
    """Everything that the learner is taught. A document with a contradiction has no answer."""

    answers: dict[int, Answer]
    no_evidence: list[str] = field(default_factory=list)
    contradictions: list[Contradiction] = field(default_factory=list)


def gather(corpus: Corpus, feedback: Sequence[Feedback]) -> Lesson:
    dismissed = [item for item in feedback if item.value is None]
    lesson = Lesson({}, [item.phrase for item in dismissed])
    claims: defaultdict[int, list[tuple[Feedback, Span | None]]] = defaultdict(list)
    for document, item, span in _claims(corpus, feedback):
        claims[document].append((item, span))
    for document, said in sorted(claims.items()):
        if len({item.value for item, _ in said}) > 1:
            lesson.contradictions.append(Contradiction(sorted({item.id for item, _ in said}), document))
        else:
            lesson.answers[document] = Answer(
                bool(said[0][0].value),
                [span for _, span in said if span],
                read=any(not item.phrase for item, _ in said),
            )
    for dismissal in dismissed:
        relying = [i.id for i in feedback if i.value is not None and _evidence(corpus, i) == dismissal.phrase]
        if relying:
            lesson.contradictions.append(Contradiction([dismissal.id, *relying]))
    return lesson


def _claims(corpus: Corpus, feedback: Sequence[Feedback]) -> Iterator[tuple[int, Feedback, Span | None]]:
    for item in feedback:
        if item.document is not None:
            yield item.document, item, item.rationale
    settled = {item.document for item in feedback if item.settles}
    for item in feedback:
        if item.phrase and item.value is not None:
            positions = corpus.find(item.phrase)
            documents, firsts = np.unique(corpus.document_at[positions], return_index=True)
            for document, position in zip(documents.tolist(), positions[firsts], strict=True):
                if document not in settled:
                    yield document, item, corpus.span(position, len(item.phrase.split()))


def _evidence(corpus: Corpus, item: Feedback) -> str:
    """The phrase on which a piece of feedback rests."""
    if item.rationale is None:
        return item.phrase
    positions = corpus.positions(item.rationale)
    return corpus.key(positions[0], len(positions)) if len(positions) else ""
