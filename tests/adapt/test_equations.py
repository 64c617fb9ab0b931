"""The paper's equations, against values worked out from it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import permutation_test

from sparmate.adapt.core.dynamic_scripting import move_weight, state_fitness, weight_change
from sparmate.adapt.core.profiles import Lesson, PickData
from sparmate.adapt.fitness import overall_fitness, score, turning_point
from sparmate.adapt.profile import Profile


@pytest.mark.parametrize(
    ("outcome", "scores", "expected"),
    [
        ("won", (300, 100), 0.75),
        ("won", (100, 300), 0.5),
        ("lost", (100, 300), 0.25),
        ("lost", (300, 100), 0.5),
        ("lost", (0, 0), 0.5),
        ("draw", (300, 100), 0.5),
        ("won", None, 1),
        ("lost", None, 0),
    ],
)
def test_equation_1(outcome, scores, expected):
    assert overall_fitness(outcome, scores) == expected


def test_state_fitness_is_the_share_gained():
    picks = [PickData("a", "", [100, 500]), PickData("b", "", [400, 600])]
    assert [state_fitness(Lesson(picks, 1, 1, [400, 600]), position) for position in (0, 1)] == [0.75, 0.5]


def test_equation_3():
    assert score(1000, 200) == pytest.approx(760)


@pytest.mark.parametrize(
    ("overall", "in_state", "expected"),
    [(1, 1, 400), (0, 0, -400), (0.5, 0.5, 0), (0.75, 0.6, 116), (0.25, 0.9, 164), (0.6, 0.1, -200)],
)
def test_equation_4(overall, in_state, expected):
    assert weight_change(overall, in_state) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("weights", "change", "expected"),
    [
        ([100, 100, 100], 60, [160, 70, 70]),
        ([100, 100, 100], -400, [25, 137.5, 137.5]),
        ([100, 100, 100], 400, [250, 25, 25]),
        ([100, 35, 500], 100, [200, 25, 410]),
        ([3900, 1000], 400, [4000, 900]),
        ([500, 3990], -400, [490, 4000]),
        ([100], 400, [100]),
    ],
)
def test_the_opposite_change_is_spread_within_the_bounds(weights, change, expected):
    move_weight(weights, 0, list(range(1, len(weights))), change)
    assert weights == pytest.approx(expected)


@given(st.lists(st.floats(25, 4000), min_size=1, max_size=12), st.lists(st.floats(-400, 400), max_size=30))
def test_the_sum_of_weights_holds(weights, changes):
    total = sum(weights)
    for turn, change in enumerate(changes):
        index = turn * 7 % len(weights)
        move_weight(weights, index, [i for i in range(len(weights)) if i != index], change)
    assert sum(weights) == pytest.approx(total)
    assert all(25 <= weight <= 4000 for weight in weights)


def test_turning_point_known_answers():
    assert turning_point([0.8] * 9) is None
    assert turning_point([0.8] * 10) == 10
    assert turning_point([0.5] * 30) is None
    assert turning_point([0.0] * 20 + [1.0] * 20) == 28  # 8 of 10 has p = 56/1024, and 7 has 176/1024


@pytest.mark.parametrize("seed", range(8))
def test_turning_point_agrees_with_scipy(seed):
    fitness = np.random.default_rng(seed).uniform(0.15, 0.95, 25)

    def p_value(end):
        leads = (fitness[end - 10 : end] - 0.5,)
        return permutation_test(leads, np.mean, permutation_type="samples", alternative="greater").pvalue

    assert turning_point(fitness.tolist()) == next((n for n in range(10, 26) if p_value(n) <= 0.1), None)


def test_the_generator_is_minstd():
    profile = Profile.new()
    profile.random = 1
    for _ in range(10_000):
        profile.draw()
    assert profile.random == 399268537  # the C++ standard's check value for minstd_rand


def test_close_seeds_give_unrelated_numbers():
    first = np.array([Profile.new(seed).draw() for seed in range(2000)])
    assert abs(first.mean() - 0.5) < 0.03
    assert abs(np.corrcoef(first[:-1], first[1:])[0, 1]) < 0.07
