from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from toys import PHASES, TREE, Hands

from sparmate.base.errors import InputError
from sparmate.games.protocol import Bot, Points, Result, Tally
from sparmate.scripts.drawing import random_script
from sparmate.scripts.edits import repair
from sparmate.scripts.genes import split_gene
from sparmate.scripts.operators import PAPER_OPERATORS, Parent
from sparmate.scripts.tidying import finished
from sparmate.training.league.equilibrium import solve
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.outcomes import fitness_of, paper_fitness
from sparmate.training.rivals import Rival
from sparmate.training.search.genome import ScriptGenome
from sparmate.training.search.niches import UnitNiche
from sparmate.training.search.paper import evolve_counters, evolve_waves


@pytest.mark.parametrize(
    ("winner", "own", "other", "cycles", "expected"),
    [
        ("a", 900, 100, 10, 0.9),
        ("a", 100, 300, 10, 0.5),  # a win is worth b at least
        ("b", 100, 300, 500, 0.125),  # 500/1000 × 100/400
        ("b", 900, 100, 1000, 0.5),  # a loss is worth b at most
        ("b", 0, 0, 500, 0.25),  # 0/0 is a half
        (None, 900, 100, 1000, 0.5),
        ("a", 900, -100, 10, 1.0),  # points below 0 count as 0
        ("b", -100, 300, 500, 0.0),
    ],
)
def test_equation_5(winner, own, other, cycles, expected):
    result = Result(winner, Tally(Points(own, 7)), Tally(Points(other, 7)), cycles)
    assert paper_fitness(result, end_cycle=1000) == pytest.approx(expected)


@given(st.sampled_from(["a", "b", None]), *[st.builds(Points, *[st.integers(-99, 99)] * 2)] * 2)
def test_fitness_stays_in_range_whatever_points_a_game_reports(winner, own, other):
    result = Result(winner, Tally(own), Tally(other), 500)
    low, high = {"a": (0.5, 1), "b": (0, 0.5), None: (0.5, 0.5)}[winner]
    assert low <= fitness_of(result) <= high and low <= paper_fitness(result, 1000) <= high


def children(genome, parent, count):
    return genome.vary([parent], lambda n: np.zeros(n, int), count, np.random.default_rng(0))


def test_a_child_never_equals_its_parent_in_the_activated_genes():
    parent = Parent(tuple(map(split_gene, ["workers 5", "attack soldier 3", "workers 9"])), 2)
    assert all(
        c.script[:2] != parent.active for c in children(ScriptGenome(TREE, PAPER_OPERATORS), parent, 200)
    )


def test_operators_are_drawn_by_the_papers_shares():
    used = Counter()

    def counted(name):
        return lambda rules, first, second, rng: used.update([name]) or random_script(rules, rng)

    shares = {counted(operator.__name__): share for operator, share in PAPER_OPERATORS.items()}
    children(ScriptGenome(TREE, shares), Parent((split_gene("workers 199"),), 1), 2000)
    expected = {"state_crossover": 600, "gene_replace": 600, "gene_biased": 600, "randomisation": 200}
    assert used == pytest.approx(expected, abs=60)


def test_an_operator_of_the_users_may_not_break_the_rules():
    genome = ScriptGenome(TREE, {lambda *_: (split_gene("attack knight 1"),): 1})
    with pytest.raises(InputError, match="illegal script"):
        children(genome, Parent((split_gene("workers 9"),), 1), 1)


class Unbeatable(Hands):
    def play(self, matches):
        return [Result("b") for _ in matches]


@pytest.mark.parametrize(("game", "matches", "won"), [(Hands(), 50, True), (Unbeatable(), 250, False)])
def test_evolution_stops_at_its_fitness_or_at_250_scripts(game, matches, won):
    arena = Arena(game)
    (evolved,) = evolve_counters(arena, [Rival("rocky", Bot("rocky"))], [""], seed=0)
    assert (arena.matches, evolved.won) == (matches, won)


def test_the_training_set_is_the_static_rivals_and_evolved_ones_up_to_40():
    waves = list(evolve_waves(Arena(Hands()), [Rival("rocky", Bot("rocky"))] * 4, [""], seed=0))
    assert [len(wave) for wave in waves] == [4] * 10
    assert [one.rival.side for one in waves[1]] == [one.script for one in waves[0]]


@given(st.sampled_from([TREE, PHASES]), st.integers(), st.integers(1, 30))
def test_a_finished_script_is_legal_and_attacks(rules, seed, length):
    script = finished(rules, random_script(rules, Random(seed))[:length])
    assert repair(rules, script) == script
    assert any(gene.verb == "attack" for gene in script) == (rules is TREE)


@given(st.sampled_from(TREE.verbs["attack"].names), st.integers())
def test_a_niche_adopts_any_script(unit, seed):
    script = UnitNiche(TREE, unit).adopt(random_script(TREE, Random(seed)), Random(seed))
    assert repair(TREE, script) == script
    assert script[-1].verb == "attack" and script[-1].items[0].name == unit


def test_equal_strategies_share_their_weight():
    rock, paper, scissors = [0.5, 0, 1], [1, 0.5, 0], [0, 1, 0.5]
    rows, columns = solve(np.array([rock, rock, paper, scissors, [0, 0, 0]]))
    assert rows == pytest.approx([1 / 6, 1 / 6, 1 / 3, 1 / 3, 0], abs=1e-5)
    assert columns == pytest.approx([1 / 3] * 3, abs=1e-5)


@given(
    arrays(float, st.tuples(st.integers(1, 6), st.integers(1, 6)), elements=st.sampled_from([0, 0.2, 0.5, 1]))
)
def test_neither_side_gains_by_leaving_the_equilibrium(table):
    rows, columns = solve(table)
    assert (table @ columns).max() == pytest.approx((rows @ table).min(), abs=1e-4)
