import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from abstrackr_plus.learning.agreement import agreement


def pairs(both, only_ann, only_bo, neither):
    labels = [(1, 1)] * both + [(1, 0)] * only_ann + [(0, 1)] * only_bo + [(0, 0)] * neither
    return [{"ann": ann, "bo": bo} for ann, bo in labels]


def test_two_readers_get_cohens_kappa():
    labels = np.random.default_rng(0).choice(3, size=(200, 2), p=[0.7, 0.2, 0.1])
    labels[:120, 1] = labels[:120, 0]
    result = agreement({"ann": ann, "bo": bo} for ann, bo in labels)
    assert result.method == "Cohen's kappa"
    assert result.kappa == pytest.approx(cohen_kappa_score(labels[:, 0], labels[:, 1]))


def test_more_readers_get_fleiss_kappa():
    # Of 12 pairs 8 agree, and both labels are equally common: (2/3 - 1/2) / (1 - 1/2).
    result = agreement(dict(enumerate(labels)) for labels in ("yyy", "nnn", "yyn", "ynn"))
    assert (result.method, result.strength) == ("Fleiss' kappa", "fair")
    assert (result.observed, result.kappa) == pytest.approx((2 / 3, 1 / 3))


@pytest.mark.parametrize("readers", [2, 4])
def test_the_interval_covers_the_true_kappa(readers):
    rng = np.random.default_rng(1)
    covered = 0
    for _ in range(200):
        truth = rng.random((150, 1)) < 0.5
        labels = truth ^ (rng.random((150, readers)) < 0.1)
        result = agreement(dict(enumerate(row)) for row in labels.tolist())
        covered += result.low <= 0.64 <= result.high
    assert 180 <= covered <= 198


def test_perfect_agreement_on_a_few_citations_is_not_certain():
    few, many = agreement(pairs(3, 0, 0, 7)), agreement(pairs(30, 0, 0, 70))
    assert (few.kappa, few.high) == (1, 1)
    assert few.low < many.low < 1


def test_kappa_is_undefined_when_only_one_label_was_used():
    result = agreement(pairs(0, 0, 0, 9))
    assert (result.observed, result.kappa, result.strength) == (1, None, "")


def test_citations_with_one_reader_do_not_count():
    assert agreement([{"ann": 1}]) is None
    assert agreement([*pairs(2, 1, 1, 6), {"cy": 1}]) == agreement(pairs(2, 1, 1, 6))
