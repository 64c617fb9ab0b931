from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sparmate.base.errors import InputError
from sparmate.scripts.conditions import COMPARE, never_fires
from sparmate.scripts.declare import Phase, phases, tech_tree
from sparmate.scripts.genes import HOLD, Condition, Reaction, opening_of, reactions_of, split_gene
from sparmate.scripts.reactions import split_reaction
from sparmate.scripts.rules import Bounds
from sparmate.scripts.sightings import Sightings
from sparmate.scripts.text import format_script, parse_script
from sparmate.training.tuning.facts import facts_in

ANY = tech_tree(units={"soldier": [], "archer": ["mill"]}, buildings={"mill": []})
NAMES = ["my.army", "their.army", "my.archer", "their.archer", "their.flyer"]
RULES = replace(ANY, observed={"time": Bounds(0, 1800)} | dict.fromkeys(NAMES, Bounds()))


def test_a_script_is_an_opening_and_then_reactions():
    text = "workers 9\nwhen their.flyer >= 2: build mill; defend archer 6; hold\nattack soldier 8"
    script = parse_script(text, RULES)
    assert opening_of(script) == (split_gene("workers 9"), split_gene("attack soldier 8"))
    genes = (split_gene("build mill"), split_gene("defend archer 6"), HOLD)
    assert script[2:] == (Reaction((Condition("their.flyer", ">=", 2),), genes),)
    assert {script} == {parse_script(format_script(script, RULES), RULES)}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("IF Their.Flyer>2 : hold", "their.flyer > 2"),
        ("if their.flyer then hold", "their.flyer >= 1"),
        ("when time => 2:30: hold;", "time >= 150"),
        ("when time > 1E3: hold", "time > 1000"),
        ("when my.army > 2.5e-70 * their.army - 3e+2: hold", "my.army > 2.5e-70 * their.army - 300"),
        ("when time = 60 && my.army ≥ 1: hold", "time == 60 and my.army >= 1"),
        ("when my.army>=1.2*their.army+2: hold", "my.army >= 1.2 * their.army + 2"),
        ("when my.army < their.army * .5 - 3: hold", "my.army < 0.5 * their.army - 3"),
    ],
)
def test_reactions_as_people_type_them(typed, meant):
    assert str(parse_script(typed, RULES)[0]) == f"when {meant}: hold"


@pytest.mark.parametrize(
    ("typed", "cure"),
    [
        ("when their.flier > 2: hold", 'did you mean "their.flyer"'),
        ("if enemy flyer > 2: attack archer 6", 'did you mean "their.flyer"'),
        ("when archer > 2: hold", '"my.archer" or "their.archer"'),
        ("when time > 2 or time < 1: hold", "write two reactions"),
        ("when time > 2", "a colon and the genes on one line"),
        ("when time > 2e15: hold", "too large"),
        ("when 2 < time: hold", "one name on the left"),
        ("when time > 2: attack archr 6", 'did you mean "archer"'),
        ("when time > 2: defend archer 2; defend soldier 2", "stands twice"),
        ("hold", "belongs in a reaction"),
    ],
)
def test_a_fault_names_its_line_and_cure(typed, cure):
    with pytest.raises(InputError) as caught:
        parse_script(f"workers 9\n{typed}", RULES)
    assert caught.value.line == 2 and cure in str(caught.value)


def test_a_game_that_lists_no_names_may_show_any_but_a_reaction_keeps_the_phase():
    rules = phases([Phase(name="early", numbers={"greed": (0, 9)}), Phase(name="late")])
    assert parse_script("when 1tnk/seen > 0: greed 3", rules)[0].conditions[0].name == "1tnk/seen"
    with pytest.raises(InputError, match="cannot change the phase"):
        parse_script("when turn > 3: phase late", rules)


@pytest.mark.parametrize(
    ("text", "idle"),
    [
        ("when time > 1800: hold", [0]),
        ("when time >= 1800: hold", []),
        ("when their.flyer < 0: hold", [0]),
        ("when time > 60 and time < 30: hold", [0]),
        ("when my.army > my.army: hold", [0]),
        ("when my.army < -2 * their.army: hold", [0]),
        ("when time > 30: workers 9\nwhen time > 60 and my.army > 2: workers 12", [1]),
        ("when time > 60: workers 9\nwhen time > 30: workers 12", []),
        ("when time > 30: workers 9\nwhen time > 60: workers 12; build mill", []),
    ],
)
def test_reactions_that_can_never_fire(text, idle):
    assert [index for index, _ in never_fires(reactions_of(parse_script(text, RULES)), RULES)] == idle


numbers = st.floats(-1e9, 1e9).map(lambda number: round(number, 6))
names, operators = st.sampled_from(NAMES), st.sampled_from(list(COMPARE))
conditions = st.builds(Condition, names, operators, numbers, st.just(0), st.just("")) | st.builds(
    Condition, names, operators, numbers, numbers, names
)


@given(st.lists(conditions, min_size=1, max_size=4))
def test_a_printed_reaction_reads_back(tests):
    reaction = Reaction(tuple(tests), (HOLD,))
    assert split_reaction(str(reaction)) == reaction


@given(st.lists(conditions, min_size=1, max_size=3), st.lists(st.floats(0, 1e9), min_size=5, max_size=5))
def test_a_reaction_that_fires_gets_no_warning(tests, values):
    seen = dict(zip(NAMES, values, strict=True))
    true = [c for c in tests if COMPARE[c.operator](seen[c.name], c.factor * seen.get(c.other, 0) + c.number)]
    assert not list(never_fires([Reaction(tuple(true), (HOLD,))], RULES))


@pytest.mark.parametrize("scale", [1e-200, 1e-25, 1e14, 1e22, -1e200])
def test_a_drawn_condition_reads_back_whatever_the_size_of_what_was_seen(scale):
    rng = Random(0)
    games = [[{"gold": scale * share}] for share in (0, *(rng.random() for _ in range(9)))]
    sightings = Sightings(games, [])
    drawn = sightings.draw(rng)
    moved = drawn._replace(number=sightings.shifted(drawn, 0.3))
    for condition in (drawn, moved, sightings.retuned(drawn, rng), *facts_in(games, rng)):
        assert split_reaction(f"when {condition}: hold").conditions == (condition,)
