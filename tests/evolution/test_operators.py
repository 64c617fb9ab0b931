"""Selection, survival and the bit operators, against chances worked out by hand."""

import numpy as np
import pytest
from numpy.random import default_rng

from sparmate.base.errors import InputError
from sparmate.evolution import BitGenome, Crowding, Elitist, Roulette, Tournament

DRAWS = 40_000


@pytest.mark.parametrize(
    ("selection", "fitness", "odds"),
    [
        (Tournament(3), [5, -1, 9], [7, 1, 19]),  # the k-th lowest wins k³ − (k − 1)³ of 27 draws
        (Tournament(1), [5, -1, 9], [1, 1, 1]),
        (Roulette(), [-7, -10, -1], [6, 3, 12]),  # leads of 3, 0 and 9, and a third of 9 each
        (Roulette(), [0, 0, 0], [1, 1, 1]),
    ],
)
def test_chances_of_selection(selection, fitness, odds):
    chosen = selection(np.array(fitness, float), DRAWS, default_rng(0))
    assert np.bincount(chosen) / DRAWS == pytest.approx(np.array(odds) / sum(odds), abs=0.01)


def test_the_elite_survive_and_a_child_wins_a_tie():
    assert set(Elitist()(np.array([5.0, 3, 1, 3]), 2, None, None)) == {0, 3}


def test_crowding_replaces_the_most_similar_even_if_it_is_the_best():
    at = np.array([0, 10, 20, 11, 19])

    def distance(rows, columns):
        return abs(at[rows, None] - at[columns])

    assert Crowding(3)(np.array([0.0, 9, 0, 1, 1]), 3, distance, default_rng(0)).tolist() == [0, 3, 4]


def children_of_opposites(genome, count):
    parents = genome.pack([[0] * genome.length, [1] * genome.length])
    children = genome.vary(parents, lambda n: np.repeat([0, 1], n // 2), count, default_rng(0))
    assert parents.sum(axis=1).tolist() == [0, genome.length]
    return children


def test_crossover_swaps_one_stretch_at_its_rate():
    first, second = np.split(children_of_opposites(BitGenome(12, crossover=0.8, mutation=0), DRAWS), 2)
    cuts = (first != np.roll(first, 1, axis=1)).astype(int)
    assert (first ^ second).all()
    assert set(cuts.sum(axis=1)) == {0, 2}
    assert cuts.mean(axis=0) == pytest.approx(0.8 * 2 / 12, abs=0.01)


@pytest.mark.parametrize("rate", [0.01, 0.5])
def test_each_bit_flips_independently_at_its_rate(rate):
    flips = children_of_opposites(BitGenome(20, crossover=0, mutation=rate), 2 * DRAWS)[:DRAWS]
    assert flips.mean(axis=0) == pytest.approx(rate, rel=0.2)
    assert flips.mean() == pytest.approx(rate, rel=0.04)
    assert flips.sum(axis=1).var() == pytest.approx(20 * rate * (1 - rate), rel=0.05)


def test_distance_counts_unequal_bits():
    genome, rng = BitGenome(300), default_rng(0)
    rows, columns = genome.random(3, rng), genome.random(5, rng)
    assert (genome.distance(rows, columns) == (rows[:, None] != columns).sum(axis=2)).all()


@pytest.mark.parametrize("member", [[0, 1], [0, 1, 2]])
def test_a_member_of_another_form_is_refused(member):
    with pytest.raises(InputError, match="must be 3 bits"):
        BitGenome(3).pack([member])
