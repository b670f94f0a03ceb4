"""Agreement between annotators on the occurrences that several of them judged, as in DASyR's Table II."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import combinations

from ..agreement import Agreement, agreement
from .annotations import Annotation
from .corpus import Span


@dataclass(frozen=True)
class Tally:
    """Of `pairs` of answers, how many were the same class, and how many the same or alike."""

    pairs: int
    strict: int
    lenient: int


@dataclass(frozen=True)
class AnnotatorAgreement:
    overall: Tally
    without_none: Tally
    kappa: Agreement | None


def compare_annotators(
    annotations: Iterable[Annotation], alike: Collection[tuple[int, int]]
) -> AnnotatorAgreement:
    """Being alike does not chain: A with B and B with C leaves A and C apart."""
    answers: defaultdict[Span, dict[int, int | None]] = defaultdict(dict)
    for annotation in annotations:
        answers[annotation.span][annotation.annotator] = annotation.concept
    pairs = [pair for given in answers.values() for pair in combinations(given.values(), 2)]

    def count(chosen: list[tuple[int | None, int | None]]) -> Tally:
        lenient = sum(a == b or (a, b) in alike or (b, a) in alike for a, b in chosen)
        return Tally(len(chosen), sum(a == b for a, b in chosen), lenient)

    return AnnotatorAgreement(
        count(pairs), count([p for p in pairs if None not in p]), agreement(answers.values())
    )
