"""What rationales add to a yes/no variable's average precision when few documents are labelled."""

import argparse
import json
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import average_precision_score

from abstrackr_plus.learning.extracting.corpus import Corpus, Span
from abstrackr_plus.learning.extracting.feedback import Answer
from abstrackr_plus.learning.extracting.rationales import TermCounts, fit
from benchmarks.entity_corpus import read_lines

Variable = list[Answer]


@dataclass(frozen=True)
class Gain:
    labelled: int
    labels_alone: float
    with_rationales: float
    gain: float


def read_variables(rows: list[dict[str, Any]]) -> tuple[list[str], list[Variable]]:
    """Reads labelled sentences (Hallmarks of Cancer), or one label with spans (the movie reviews)."""
    if "rationales" in rows[0]:
        spans = [[Span(document, *span) for span in row["rationales"]] for document, row in enumerate(rows)]
        answers = [Answer(bool(row["label"]), own) for row, own in zip(rows, spans, strict=True)]
        return [row["text"] for row in rows], [answers]
    names = sorted({name for row in rows for name in row["labels"]})
    variables = [[_answer(name, document, row) for document, row in enumerate(rows)] for name in names]
    return [" ".join(row["sentences"]) for row in rows], variables


def _answer(name: str, document: int, row: dict[str, Any]) -> Answer:
    starts = accumulate((len(sentence) + 1 for sentence in row["sentences"]), initial=0)
    marked = zip(starts, row["sentences"], row["sentence_labels"], strict=False)
    spans = [Span(document, start, start + len(text)) for start, text, names in marked if name in names]
    return Answer(name in row["labels"], spans)


def measure(terms: TermCounts, variables: list[Variable], labelled: int, seeds: int) -> Gain:
    """Half of the labelled documents say yes. Both learners get the same ones, and rank all the others."""
    scores = []
    for answers in variables:
        truths = np.array([answer.value for answer in answers])
        sides = [np.flatnonzero(truths == value) for value in (True, False)]
        if min(map(len, sides)) <= labelled // 2:
            continue
        for seed in range(seeds):
            random = np.random.default_rng(seed)
            chosen = np.concatenate([random.choice(side, labelled // 2, replace=False) for side in sides])
            lessons = {d: Answer(answers[d].value) for d in chosen}, {d: answers[d] for d in chosen}
            scores.append([_average_precision(terms, lesson, truths) for lesson in lessons])
    alone, helped = np.mean(scores, axis=0).tolist()
    return Gain(labelled, alone, helped, helped - alone)


def _average_precision(terms: TermCounts, lesson: dict[int, Answer], truths: np.ndarray) -> float:
    classifier = fit(terms, lesson)
    scores = classifier.scores() if classifier else np.zeros(len(truths))
    return float(average_precision_score(np.delete(truths, list(lesson)), np.delete(scores, list(lesson))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSON lines with labels and rationales")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    texts, variables = read_variables(read_lines(options.file))
    terms = TermCounts(Corpus.of(texts))
    gains = [measure(terms, variables, labelled, options.seeds) for labelled in (10, 20)]
    if options.json:
        print(json.dumps([vars(gain) for gain in gains]))
        return
    for row in gains:
        print(
            f"{row.labelled} labelled: average precision {row.labels_alone:.3f} with labels alone,",
            f"{row.with_rationales:.3f} with rationales ({row.gain:+.3f})",
        )


if __name__ == "__main__":
    main()
