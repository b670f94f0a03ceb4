import numpy as np
import pytest
from scipy.stats import binom

from abstrackr_plus.learning.ranker import Model
from abstrackr_plus.learning.second_readings import (
    PATIENCE,
    Exclusions,
    choose,
    doubts_wanted,
    estimate_missed,
)
from abstrackr_plus.learning.team_replay import replay_team

LABELS = np.arange(1200) % 12 == 0
SCORES = 3 * LABELS + np.random.default_rng(0).normal(size=len(LABELS))


def exclusions(read_once=1000, waiting=0, slips=(), others=300):
    return Exclusions({row: -row for row in range(read_once)}, waiting, slips, others)


def test_the_highest_scores_are_chosen_and_a_few_others_at_random():
    choice = choose(exclusions(), seed=1)
    assert choice.doubted == list(range(110))
    assert 2 <= len(choice.sampled) <= 20
    assert min(choice.sampled) >= 110
    assert choose(exclusions(), seed=1) == choice != choose(exclusions(), seed=2)


def test_readings_that_are_waiting_are_not_asked_for_again():
    assert doubts_wanted(exclusions(read_once=890, waiting=110)) == 0


@pytest.mark.parametrize(("clean", "wanted"), [(0, PATIENCE), (30, PATIENCE - 30), (PATIENCE, 0)])
def test_reading_goes_on_until_a_long_run_has_found_no_slip(clean, wanted):
    assert doubts_wanted(exclusions(slips=[False] * 200 + [True] + [False] * clean)) == wanted


def test_the_bound_on_what_is_missed_leaves_five_percent():
    missed = estimate_missed(sampled=200, found=2, unchecked=100_000)
    assert missed.likely == 1000
    assert binom.cdf(2, 200, missed.at_most / 100_000) == pytest.approx(0.05, abs=1e-3)
    assert estimate_missed(sampled=3, found=3, unchecked=10).at_most == 10
    assert estimate_missed(sampled=0, found=0, unchecked=10) is None


def replay(policy, votes, **options):
    return replay_team(
        lambda rows, _: Model("svm", SCORES, SCORES[rows]), LABELS, votes, policy=policy, **options
    )


def test_targeted_reading_nearly_matches_dual_screening_for_far_less():
    wrong = np.random.default_rng(1).random((len(LABELS), 2)) < np.where(LABELS, 0.2, 0.02)[:, None]
    votes = {
        row: {reader: "relevant" if said else "irrelevant" for reader, said in zip("ab", pair, strict=True)}
        for row, pair in enumerate(wrong ^ LABELS[:, None])
    }
    single, targeted, dual = (replay(policy, votes, seed=3) for policy in ("single", "targeted", "dual"))
    found = [LABELS[run.included].sum() for run in (single, targeted, dual)]
    assert found[0] < 0.9 * found[2] < 0.98 * found[2] <= found[1]
    assert set(targeted.included) <= set(dual.included)
    assert single.readings == 1200 < targeted.readings < 1.4 * 1200
    assert dual.readings == 2400 + (wrong[:, 0] != wrong[:, 1]).sum()


def test_the_senior_reads_what_has_no_vote_and_answers_a_borderline():
    run = replay("single", {0: {"a": "borderline"}}, start=[5, 0])
    assert run.order[:2] == [5, 0]
    assert sorted(run.order) == list(range(1200))
    assert (run.readings, sorted(run.included)) == (1201, np.flatnonzero(LABELS).tolist())
