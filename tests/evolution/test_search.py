"""The search, on problems whose answers are known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.random import default_rng

from sparmate.base.errors import InputError
from sparmate.evolution import (
    BitGenome,
    Crowding,
    Elitist,
    Injection,
    ListGenome,
    Roulette,
    Scored,
    Search,
    Settings,
    Tournament,
    run_search,
    run_together,
)


class Numbers(ListGenome[int]):
    def create(self, rng):
        return int(rng.integers(1000))

    def breed(self, parent, rng):
        return (parent() + parent()) // 2 if rng.random() < 0.3 else parent() + int(rng.integers(-9, 10))

    def difference(self, one, other):
        return abs(one - other)


def ones(batch):
    return batch.sum(axis=1)


def near_700(batch):
    return [-abs(number - 700) for number in batch]


def bit_search(seed=0, **settings):
    return Search(BitGenome(32), Settings(**{"population": 25, **settings}), default_rng(seed))


@pytest.mark.parametrize("selection", [Roulette(), Tournament(3)])
def test_solves_onemax_and_stops_at_the_target(selection):
    search = bit_search(selection=selection, evaluations=20_000, target=32)
    best = run_search(search, ones)
    assert best.member.tolist() == [1] * 32
    assert search.reached_target
    assert best.evaluations == search.evaluations < 5000


def test_steady_state_with_crowding_finds_a_number():
    settings = Settings(survival=Crowding(3), children=1, evaluations=2000, target=0)
    assert run_search(Search(Numbers(), settings, default_rng(1)), near_700).member == 700


def test_the_first_population_is_evaluated_before_a_target_stops_the_search():
    search = Search(Numbers(), Settings(children=1, evaluations=2000, target=-1e9), default_rng(1))
    run_search(search, near_700)
    assert search.evaluations == 50


@given(st.integers(1, 12), st.integers(1, 12), st.integers(1, 90), st.booleans(), st.floats(0, 1))
def test_spends_its_budget_exactly_and_keeps_its_books(size, children, budget, crowding, share):
    survival = Crowding() if crowding else Elitist()
    settings = Settings(population=size, children=children, evaluations=budget, survival=survival)
    injection = Injection([1, 2, 3], share=share, every=1)
    search = Search(Numbers(), settings, default_rng(budget), injection=injection)
    seen = []
    best = run_search(search, lambda batch: seen.extend(batch) or near_700(batch))
    assert len(seen) == search.evaluations == budget
    assert best.fitness == max(near_700(seen))
    assert len(search.population) == min(size, budget)
    assert search.fitness.tolist() == near_700(search.population)


@pytest.mark.parametrize("children", [None, 1, 7])
def test_history_has_a_row_for_each_generation(children):
    search = bit_search(generations=6, children=children)
    run_search(search, ones)
    assert len(search.history) == 7
    assert search.history[-1] == (175, search.fitness.max(), search.fitness.mean(), search.fitness.min())
    assert [row.best for row in search.history] == sorted(row.best for row in search.history)


def test_searches_stepped_together_end_as_they_do_alone():
    def searches():
        return [bit_search(seed, evaluations=100 + 90 * seed, children=1) for seed in range(3)]

    alone, together, calls = searches(), searches(), []
    for search in alone:
        run_search(search, ones)
    run_together(together, lambda batches: calls.append(list(batches)) or [*map(ones, batches.values())])
    assert [s.history for s in alone] == [s.history for s in together]
    assert alone[0].history != alone[1].history[: len(alone[0].history)]
    assert (calls[0], calls[-1], len(calls)) == ([0, 1, 2], [2], 280)


def test_starting_members_come_first_and_the_best_of_too_many_stay():
    search = Search(Numbers(), Settings(population=2, generations=0), default_rng(0), start=[5, 699, 1, 702])
    assert search.ask() == search.ask() == [5, 699]
    run_search(search, near_700)
    assert sorted(search.population) == [699, 702]


def test_a_changed_batch_and_its_cost_are_taken():
    search = Search(Numbers(), Settings(population=3, evaluations=60), default_rng(0))
    best = run_search(search, lambda batch: Scored([0, -1, -2], [700, 701, 702], evaluations=30))
    assert (best, search.evaluations, len(search.history)) == ((700, 0, 30), 60, 2)


def test_a_search_whose_answers_are_free_still_ends():
    search = bit_search(evaluations=5)
    run_search(search, lambda batch: Scored(ones(batch), evaluations=0))
    assert search.evaluations == 5


def test_a_child_never_repeats_its_parent():
    children = Numbers().vary([500], lambda count: np.zeros(count, int), 300, default_rng(0))
    assert 500 not in children


@pytest.mark.parametrize(
    ("fitness", "cause"),
    [([1, np.nan, 9], "member 1 is nan"), ([1, 2, -np.inf], "member 2 is -inf"), ([1, 2], "each of 3")],
)
def test_bad_fitness_is_refused_and_changes_nothing(fitness, cause):
    search = bit_search(population=3, evaluations=9)
    search.ask()
    with pytest.raises(InputError, match=cause):
        search.tell(fitness)
    search.tell([1, 2, 3])
    assert (search.evaluations, search.best.fitness) == (3, 3)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "needs a budget"),
        ({"evaluations": 0}, "evaluations must be"),
        ({"evaluations": 9, "children": 0}, "children must be from 1 to"),
        ({"evaluations": 9, "target": np.nan}, "target must be"),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        Settings(**settings)
