from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toys import PHASES, TREE

from sparmate.games.external.microrts.game import INFO as MICRORTS
from sparmate.scripts.drawing import random_script
from sparmate.scripts.edits import operators_for, optional_knobs, repair, reset_knobs
from sparmate.scripts.operators import (
    PAPER_OPERATORS,
    Parent,
    gene_biased,
    gene_replace,
    state_crossover,
)
from sparmate.scripts.text import format_script, parse_script


def parent(text, activated=None):
    script = parse_script(text.replace(";", "\n"), TREE)
    return Parent(script, len(script) if activated is None else activated)


def random_parent(rules, rng):
    script = random_script(rules, rng)
    return Parent(script, rng.randint(0, len(script)))


@given(st.sampled_from([TREE, PHASES]), st.integers())
def test_every_child_is_legal(rules, seed):
    rng = Random(seed)
    for operator in {**PAPER_OPERATORS, **operators_for(rules)}:
        if child := operator(rules, random_parent(rules, rng), random_parent(rules, rng), rng):
            assert parse_script(format_script(child, rules), rules) == child


def test_crossover_cuts_at_a_state_that_both_activated():
    first = parent("workers 5; build mill; build smithy; attack archer 1")
    second = parent("workers 9; build smithy; build mill; attack catapult 2")
    children = {state_crossover(TREE, first, second, Random(seed)) for seed in range(30)}
    assert children == {first.script[:3] + second.script[3:], second.script[:3] + first.script[3:]}
    assert state_crossover(TREE, first, second._replace(activated=3), Random(0)) == first.script


@pytest.mark.parametrize(("operator", "chance"), [(gene_replace, 0.25), (gene_biased, 0.5)])
def test_a_mutation_changes_its_share_of_activated_genes(operator, chance):
    one = parent("build mill;" + "attack archer 7;" * 900, activated=801)
    child = operator(TREE, one, one, Random(1))
    changed = [index for index, gene in enumerate(child) if gene != one.script[index]]
    assert min(changed) > 0 and max(changed) < 801
    assert len(changed) / 800 == pytest.approx(chance, abs=0.05)


def test_repair_drops_or_provides():
    genes = parent("build mill; attack soldier 2, archer 3").script
    assert repair(TREE, genes[1:]) == parent("attack soldier 2").script
    assert repair(TREE, genes[1:], provide=True) == genes


@given(st.integers(0, 10**6))
def test_a_knob_that_is_drawn_anew_holds_for_the_whole_game_and_nothing_else_changes(seed):
    rules, rng = MICRORTS.rules, Random(seed)
    script = random_script(rules, rng)
    child = reset_knobs(rules, script, rng)
    assert repair(rules, child) == child
    assert [gene.verb for gene in child].count(child[0].verb) == 1
    knobs = optional_knobs(rules)
    assert child[0].verb in knobs
    assert [one for one in child if one.verb not in knobs] == [one for one in script if one.verb not in knobs]
    assert optional_knobs(TREE) == optional_knobs(PHASES) == []
