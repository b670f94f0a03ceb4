"""A small decision tree for a term that means different things in different sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from .corpus import EDGE, Corpus

DEPTH = 3
REACH = 5
CAPITALS = {
    0: "in lower case",
    1: "with a capital first letter only",
    2: "in capitals",
}


@dataclass(frozen=True)
class Rule:
    conditions: list[str]
    concept: int | None
    right: int  # Of the annotated occurrences that meet the conditions.
    examples: int


@dataclass(frozen=True)
class _Question:
    """`affirmed` and `denied` word the two answers, and `holds` is the answer for each occurrence."""

    affirmed: str
    denied: str
    holds: np.ndarray


def learn_rules(
    corpus: Corpus, firsts: np.ndarray, length: int, examples: Sequence[int], concepts: Sequence[int | None]
) -> tuple[list[Rule], list[int | None]]:
    """The rules, and the class they give each occurrence. `examples` are indices into `firsts`."""
    classes = list(dict.fromkeys(concepts))
    answers = np.array([classes.index(concept) for concept in concepts])
    questions = _distinct(_questions(corpus, firsts, length, examples), examples)
    table = np.column_stack([question.holds for question in questions])
    tree = DecisionTreeClassifier(
        criterion="entropy", max_depth=DEPTH, min_impurity_decrease=0.05, random_state=0
    )
    tree.fit(table[examples], answers)
    nodes = tree.tree_

    def walk(node: int, conditions: list[str]) -> Iterator[Rule]:
        if nodes.children_left[node] < 0:
            shares, size = nodes.value[node, 0], int(nodes.n_node_samples[node])
            yield Rule(conditions, classes[shares.argmax()], round(shares.max() * size), size)
        else:
            question = questions[nodes.feature[node]]
            yield from walk(nodes.children_right[node], [*conditions, question.affirmed])
            yield from walk(nodes.children_left[node], [*conditions, question.denied])

    return list(walk(0, [])), [classes[answer] for answer in tree.predict(table)]


def _questions(
    corpus: Corpus, firsts: np.ndarray, length: int, examples: Sequence[int]
) -> Iterator[_Question]:
    """The likeliest causes come first."""
    for shape in (2, 0):
        wording = CAPITALS[shape]
        yield _Question(
            f"it is written {wording}", f"it is not written {wording}", corpus.capitals[firsts] == shape
        )
    for offset, side, edge in ((length, "followed", "ends"), (-1, "preceded", "begins")):
        words = corpus.neighbours(firsts, offset)
        for word in _by_frequency(words[examples]):
            beside = f"{side} by “{corpus.vocabulary[word]}”"
            yield _Question(f"it is {beside}", f"it is not {beside}", words == word)
        yield _Question(f"it {edge} the sentence", f"it is {side} by something", words == EDGE)
    window = np.column_stack(
        [corpus.neighbours(firsts, offset) for offset in (*range(-REACH, 0), *range(length, length + REACH))]
    )
    for word in _by_frequency(window[examples]):
        if corpus.has_letters[word]:
            quoted = f"“{corpus.vocabulary[word]}”"
            yield _Question(f"{quoted} is near", f"{quoted} is not near", (window == word).any(axis=1))


def _by_frequency(words: np.ndarray, limit: int = 200) -> np.ndarray:
    distinct, counts = np.unique(words[words != EDGE], return_counts=True)
    return distinct[np.argsort(-counts, kind="stable")[:limit]]


def _distinct(questions: Iterator[_Question], examples: Sequence[int]) -> list[_Question]:
    """Of the questions that part the examples alike, the first. The tree would take one at random."""
    kept: dict[bytes, _Question] = {}
    for question in questions:
        answers = question.holds[examples]
        kept.setdefault((answers ^ answers[0]).tobytes(), question)
    return list(kept.values())
