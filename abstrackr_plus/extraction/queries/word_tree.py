"""The word tree around a phrase, with what is known of the documents on each branch."""

from dataclasses import dataclass

import numpy as np

from abstrackr_plus.learning.extracting import word_tree as trees
from abstrackr_plus.learning.extracting.passages import Piece, cut, phrase_key, sentence_around

from ..models import Document, Variable
from .variables import Findings

WIDEST = 200


@dataclass(frozen=True)
class Branch:
    words: str
    phrase: str
    sentences: int
    documents: int
    yes: int
    no: int
    children: list["Branch"]
    hidden: int


@dataclass(frozen=True)
class WordTree:
    before: Branch
    after: Branch
    documents: list[int]


def word_tree(findings: Findings, variable: Variable, phrase: str, width: int) -> WordTree | None:
    shelf = findings.shelf
    tree = trees.word_tree(shelf.corpus, phrase_key(phrase), shelf.flags(findings.ids), width)
    if tree is None:
        return None
    [column] = findings.cells([variable])
    yes, no = (shelf.flags([cell.document for cell in column if cell.value is v]) for v in (True, False))

    def described(branch: trees.Branch) -> Branch:
        return Branch(
            shelf.corpus.wording(branch.words),
            shelf.corpus.wording(branch.phrase),
            branch.sentences,
            len(branch.documents),
            int(yes[branch.documents].sum()),
            int(no[branch.documents].sum()),
            [described(child) for child in branch.children],
            branch.hidden,
        )

    holders = np.array(shelf.ids)[tree.after.documents].tolist()
    return WordTree(described(tree.before), described(tree.after), holders)


def sentences_with(findings: Findings, phrase: str, ids: list[int]) -> list[tuple[Document, list[Piece]]]:
    """Each of the documents, with the first of its sentences that holds the phrase."""
    shelf, key, found = findings.shelf, phrase_key(phrase), []
    for document in findings.documents.filter(pk__in=ids):
        for position in shelf.corpus.find(key, shelf.flags([document.pk]))[:1]:
            _, start, end = shelf.corpus.span(position, len(key.split()))
            first, last = sentence_around(document.text, start, end)
            found.append((document, cut(document.text[first:last], [(start - first, end - first)])))
    return found
