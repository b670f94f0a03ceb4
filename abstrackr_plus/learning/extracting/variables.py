"""Everything that one training run says about a yes/no variable."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize
from scipy.special import expit, log_expit

from .corpus import Corpus, Span
from .feedback import Answer, Lesson
from .rationales import TermCounts, fit

FOLDS = 10
# Until held-out answers say otherwise, a score of 1 means odds of e^2.5 to 1.
PRIOR_SLOPE = 2.5


@dataclass(frozen=True)
class Estimate:
    """Cross-validation on the documents that people answered one by one."""

    tested: int
    right: int


@dataclass(frozen=True)
class Training:
    """`chances`, `values`, `sentences` and `highlights` have an entry for each document."""

    chances: np.ndarray
    values: list[bool]  # People's answer, or else the model's. It is what the sentence speaks for.
    sentences: list[Span | None]
    highlights: list[list[tuple[int, int, bool]]]
    indicators: dict[bool, list[Span]]
    estimate: Estimate


def train(corpus: Corpus, lesson: Lesson) -> Training | None:
    """None until the lesson has a yes and a no."""
    terms = TermCounts(corpus, lesson.no_evidence)
    if (classifier := fit(terms, lesson.answers)) is None:
        return None
    scores, truths = _held_out_scores(terms, lesson.answers)
    slope, shift = _calibrate(scores, truths)
    chances = expit(slope * classifier.scores() + shift)
    values = [
        lesson.answers[d].value if d in lesson.answers else c > 0.5 for d, c in enumerate(chances.tolist())
    ]
    return Training(
        chances,
        values,
        classifier.supporting_sentences(values),
        classifier.highlights(),
        {value: classifier.indicators(value) for value in (True, False)},
        Estimate(len(truths), _count_right(scores, truths)),
    )


def _held_out_scores(terms: TermCounts, answers: dict[int, Answer]) -> tuple[np.ndarray, np.ndarray]:
    """A document leaves with its rationales. Those answered only by a phrase would be too easy a test."""
    read = sorted((d for d, answer in answers.items() if answer.read), key=lambda d: answers[d].value)
    scores: list[float] = []
    truths: list[bool] = []
    for fold in range(min(FOLDS, len(read))):
        held = set(read[fold::FOLDS])
        if classifier := fit(terms, {d: answer for d, answer in answers.items() if d not in held}):
            scores.extend(classifier.scores()[sorted(held)])
            truths.extend(answers[document].value for document in sorted(held))
    return np.array(scores), np.array(truths, bool)


def _calibrate(scores: np.ndarray, truths: np.ndarray) -> tuple[float, float]:
    """Platt scaling, drawn towards the prior slope and no shift because answers are few."""

    def loss(line: np.ndarray) -> float:
        steepening, shift = line
        odds = PRIOR_SLOPE * np.exp(steepening) * scores + shift
        return (4 * steepening**2 + shift**2 / 4) / 2 - log_expit(np.where(truths, odds, -odds)).sum()

    steepening, shift = optimize.minimize(loss, np.zeros(2), bounds=[(-5, 5), (-20, 20)]).x
    return PRIOR_SLOPE * np.exp(steepening), shift


def _count_right(scores: np.ndarray, truths: np.ndarray) -> int:
    """Each fold of scores is judged by a calibration that did not see it."""
    right, folds = 0, np.arange(len(truths)) % FOLDS
    for fold in np.unique(folds):
        slope, shift = _calibrate(scores[folds != fold], truths[folds != fold])
        right += int(np.count_nonzero((slope * scores[folds == fold] + shift > 0) == truths[folds == fold]))
    return right
