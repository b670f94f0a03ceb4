import numpy as np
import pytest

from abstrackr_plus.learning.allocation import is_senior, takes_second_reading, within_share


def second_share(**member):
    return np.mean([takes_second_reading(**member, draw=draw) for draw in np.arange(100) / 100])


@pytest.mark.parametrize(
    ("team", "seniors"), [([0, 0, 5], [5]), ([0, 5, 5], [5, 5]), ([0, 1, 9], [9]), ([2, 2], []), ([3], [])]
)
def test_seniors_are_the_upper_part_of_the_team(team, seniors):
    assert [expertise for expertise in team if is_senior(expertise, team)] == seniors


@pytest.mark.parametrize("policy", ["dual", "targeted"])
def test_seniors_lean_to_second_readings_but_everyone_gets_both_kinds(policy):
    junior, senior = (second_share(policy=policy, senior=senior, backlog=1) for senior in (False, True))
    assert 0 < junior < 0.5 < senior < 1
    assert second_share(policy=policy, senior=True, backlog=10_000) < 1


def test_second_readings_stay_close_behind_in_a_team_of_equals():
    backlog = longest = 0
    for draw in np.random.default_rng(0).random(5000):
        second = backlog and takes_second_reading(policy="dual", senior=False, backlog=backlog, draw=draw)
        backlog += -1 if second else 1
        longest = max(longest, backlog)
    assert longest < 40


def test_a_share_limits_first_readings_with_some_slack():
    assert within_share(share=None, own=900, total=900)
    assert within_share(share=10, own=110, total=1000)
    assert not within_share(share=10, own=150, total=1000)
    assert not within_share(share=0, own=0, total=0)
