"""Fit the study-design classifier."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import normalize

from abstrackr_plus.learning import counting
from abstrackr_plus.learning.corpus import Corpus, read_corpus
from abstrackr_plus.learning.documents import Document
from abstrackr_plus.learning.exploring import design
from abstrackr_plus.learning.exploring.design import REVIEW, TRIAL, Classifier

COST = 10.0
COMMON_OVERALL, COMMON_IN_CLASS = 0.01, 0.05  # A term is kept if either share of documents has it.
FOLDS = 3


def train(
    documents: Sequence[Document], kinds: np.ndarray, provenance: dict[str, Any] | None = None
) -> Classifier:
    """`kinds` holds each document's place in DESIGNS. Each of the three must occur."""
    corpus = read_corpus(documents)
    rows = np.arange(len(corpus))
    keys = np.union1d(_common_keys(corpus, rows, COMMON_OVERALL), _class_keys(corpus, kinds))
    terms = [design.term_name(corpus, key) for key in keys.tolist()]
    present = sparse.vstack(
        [design.terms_present(corpus, part, keys) for part in counting.chunks(len(rows))], format="csr"
    )
    worded = np.array([not term.startswith("keyword ") for term in terms])
    fits = [
        _fit(present, kinds == kind, usable)
        for usable in (np.ones_like(worded), worded)
        for kind in (TRIAL, REVIEW)
    ]
    scales, weights, biases = (np.array(numbers).T for numbers in zip(*fits, strict=True))
    # Through JSON, so that what is measured has the rounding of what is saved.
    return Classifier.from_json(Classifier(terms, scales, weights, biases, provenance or {}).to_json())


def cross_validated_chances(documents: Sequence[Document], kinds: np.ndarray) -> np.ndarray:
    """Each document's chances from a classifier that was fitted without it."""
    chances = np.zeros((len(documents), 2))
    for seen, unseen in StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(kinds, kinds):
        classifier = train([documents[row] for row in seen], kinds[seen])
        chances[unseen] = classifier.chances(read_corpus(documents[row] for row in unseen))
    return chances


def areas_under_curve(chances: np.ndarray, kinds: np.ndarray) -> dict[str, float]:
    return {
        design.DESIGNS[kind]: round(float(roc_auc_score(kinds == kind, chances[:, column])), 3)
        for column, kind in enumerate((TRIAL, REVIEW))
    }


def _class_keys(corpus: Corpus, kinds: np.ndarray) -> np.ndarray:
    members = (np.flatnonzero(kinds == kind) for kind in (TRIAL, REVIEW))
    return np.concatenate([_common_keys(corpus, rows, COMMON_IN_CLASS) for rows in members])


def _common_keys(corpus: Corpus, rows: np.ndarray, share: float) -> np.ndarray:
    once_a_document = []
    for part in counting.chunks(len(rows)):
        keys, owners = design.term_keys(corpus, rows[part])
        once_a_document.append(np.unique(keys * counting.CHUNK + owners) // counting.CHUNK)
    keys, frequency = np.unique(np.concatenate(once_a_document), return_counts=True)
    return keys[frequency >= max(2, share * len(rows))]


def _fit(present: sparse.csr_array, labels: np.ndarray, usable: np.ndarray) -> tuple[Any, Any, float]:
    """Terms are scaled by their log-count ratio, after Wang and Manning's NBSVM."""
    inside, outside = (present[rows].sum(axis=0) + 1 for rows in (labels, ~labels))
    scales = usable * np.abs(np.log(inside / inside.sum() * outside.sum() / outside))
    model = LogisticRegression(C=COST, solver="liblinear", random_state=0)
    model.fit(normalize(present @ sparse.diags_array(scales)), labels)
    return scales, model.coef_[0], model.intercept_[0]
