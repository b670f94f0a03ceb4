import numpy as np
import pytest
from buscarpy import calculate_h0

from abstrackr_plus.learning import stopping
from abstrackr_plus.learning.stopping import Urn, likely_left, most_left, p_value, replay_stops


def ranked_labels(seed, total=1500, relevant=60, bias=8):
    """Return labels in an order that favours the relevant ones `bias` times."""
    labels = np.arange(total) < relevant
    clocks = np.random.default_rng(seed).exponential(size=total) / np.where(labels, bias, 1)
    return labels[np.argsort(clocks)]


def urn_after(labels, read):
    return Urn(labels[:read], int(labels[:read].sum()), len(labels) - read)


@pytest.mark.parametrize("target", [0.8, 0.95, 0.99])
@pytest.mark.parametrize("read", [1, 40, 500, 900, 1400])
def test_the_conservative_rule_agrees_with_buscarpy(read, target):
    labels = ranked_labels(read)
    expected = calculate_h0(labels[:read].astype(int), len(labels), target)
    assert p_value(urn_after(labels, read), target=target) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_the_shortlist_of_windows_gives_the_same_answer_near_the_level(seed):
    labels = ranked_labels(seed, total=2000, relevant=250)
    urn = urn_after(labels, replay_stops(labels)["conservative"])
    assert stopping.chance(urn, urn.shortfall(0.95), stopping.SHORTLIST) == p_value(urn) < 0.05


def test_the_calibrated_rule_trusts_the_ranking_less_as_more_is_found():
    biases = [stopping.calibrated_bias(found) for found in (10, 50, 200, 5000)]
    assert (
        stopping.HIGHEST_BIAS
        == biases[0]
        > biases[1]
        > biases[2]
        > biases[3]
        == 1
        == stopping.calibrated_bias(0)
    )


def test_the_biased_urn_is_close_to_wallenius():
    labels = ranked_labels(1)
    urn = urn_after(labels, 600)
    expected = calculate_h0(labels[:600].astype(int), len(labels), bias=3)
    assert stopping.biased_chance(urn, urn.shortfall(0.95), 3) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("rule", stopping.RULES)
def test_no_draws_are_no_evidence(rule):
    assert p_value(Urn(np.zeros(0, bool), found=50, unread=100), rule) == 1


@pytest.mark.parametrize("rule", stopping.RULES)
def test_the_target_is_met_when_too_few_are_unread_to_miss_it(rule):
    assert p_value(Urn(np.ones(100, bool), found=100, unread=5), rule) == 0


def test_an_unsettled_citation_never_helps_a_stop():
    labels = ranked_labels(2)
    as_irrelevant = urn_after(labels, 900)
    draws = as_irrelevant.draws.copy()
    draws[-50] = True
    unsettled = Urn(draws, as_irrelevant.found, as_irrelevant.unread)
    as_relevant = Urn(draws, as_irrelevant.found + 1, as_irrelevant.unread)
    assert p_value(unsettled) >= p_value(as_relevant)
    assert p_value(unsettled) > p_value(as_irrelevant)


@pytest.mark.parametrize("rule", stopping.RULES)
def test_a_replay_stops_at_the_first_count_that_passes(rule):
    labels = ranked_labels(3, total=400, relevant=25)
    passing = (read for read in range(1, 400) if p_value(urn_after(labels, read), rule) < 0.05)
    assert replay_stops(labels)[rule] == next(passing)


def test_citations_that_were_not_drawn_delay_the_stop():
    labels = ranked_labels(4)
    assert (
        replay_stops(labels, drawn=np.arange(1500) > 1100)["conservative"]
        > replay_stops(labels)["conservative"]
    )


def test_a_review_that_finds_relevant_citations_to_the_end_never_stops():
    assert replay_stops([1, 0, 1, 1, 0, 1]) == {"conservative": None, "calibrated": None}


def test_the_upper_bound_is_below_the_shortfall_exactly_when_the_test_passes():
    labels = ranked_labels(5)
    for read in range(100, 1500, 200):
        urn = urn_after(labels, read)
        assert (most_left(urn) < urn.shortfall(0.95)) == (p_value(urn) < 0.05)


def test_the_estimate_is_near_the_truth_in_a_random_order():
    labels = ranked_labels(6, total=4000, relevant=400, bias=1)
    assert likely_left(urn_after(labels, 2000), ranked=False) == pytest.approx(labels[2000:].sum(), rel=0.35)
