"""How right a variable is after it was taught as the pages lead one to, and how right it claims to be."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from abstrackr_plus.learning.extracting.corpus import Corpus
from abstrackr_plus.learning.extracting.feedback import Answer, Lesson
from abstrackr_plus.learning.extracting.variables import train
from benchmarks.entity_corpus import read_lines
from benchmarks.rationales import Variable, read_variables

STEP = 10
ROUNDS = 5


def teach(corpus: Corpus, answers: Variable, seed: int) -> Iterator[tuple[float, float, float, float]]:
    """Ten random documents, a Yes and a No among them, and then the ten least certain after each training."""
    truths = np.array([answer.value for answer in answers])
    order = np.random.default_rng(seed).permutation(len(truths))
    chosen = list(dict.fromkeys([order[truths[order]][0], order[~truths[order]][0], *order]))[:STEP]
    for _ in range(ROUNDS):
        training = train(
            corpus, Lesson({d: Answer(answers[d].value, answers[d].rationales, True) for d in chosen})
        )
        assert training is not None
        rest = np.delete(np.arange(len(truths)), chosen)
        chances, estimate = training.chances[rest], training.estimate
        yield (
            f1_score(truths[rest], chances > 0.5, zero_division=0),
            np.mean(truths[rest] == (chances > 0.5)),
            np.mean(np.maximum(chances, 1 - chances)),
            estimate.right / estimate.tested,
        )
        chosen += rest[np.argsort(np.abs(chances - 0.5), kind="stable")[:STEP]].tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSON lines with labels and rationales")
    parser.add_argument("--seeds", type=int, default=2)
    options = parser.parse_args()
    texts, variables = read_variables(read_lines(options.file))
    corpus = Corpus.of(texts)
    runs = [list(teach(corpus, answers, seed)) for answers in variables for seed in range(options.seeds)]
    for rounds, (f1, accuracy, confidence, estimate) in enumerate(np.mean(runs, axis=0), 1):
        print(
            f"{rounds * STEP} answered: on the rest F1 {f1:.2f}, accuracy {accuracy:.2f},",
            f"confidence {confidence:.2f}; cross-validated estimate {estimate:.2f}",
        )


if __name__ == "__main__":
    main()
