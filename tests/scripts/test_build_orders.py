from random import Random

from hypothesis import given
from hypothesis import strategies as st
from toys import PHASES, TREE

from sparmate.scripts.build_orders import build_orders
from sparmate.scripts.declare import tech_tree
from sparmate.scripts.genes import MAX_GENES
from sparmate.scripts.text import format_script, parse_script

UNITS = TREE.verbs["attack"].names


@st.composite
def trees(draw):
    """Any small tech tree: each name needs some of the buildings before it."""

    def needs(names):
        return draw(st.lists(st.sampled_from(names), max_size=2, unique=True)) if names else []

    buildings = {}
    for name in "abcde"[: draw(st.integers(0, 5))]:
        buildings[name] = needs(list(buildings))
    research = {name: needs(list(buildings)) for name in "rs"[: draw(st.integers(0, 2))]}
    some = st.lists(st.sampled_from([*buildings, *research])) if buildings or research else st.just([])
    low = draw(st.integers(1, 9))
    return tech_tree(
        units={name: needs(list(buildings)) for name in "xyz"[: draw(st.integers(1, 3))]},
        buildings=buildings,
        research=research,
        marks=draw(some),
        repeatable=draw(some),
        choices=draw(st.sampled_from([{}, {"stance": ["bold", "wary"]}])),
        usual_force=(low, low + draw(st.integers(0, 9))),
        most=draw(st.sampled_from([1, 3, 200])),
    )


@given(st.sampled_from([TREE, PHASES]) | trees(), st.integers())
def test_every_outline_is_legal(rules, seed):
    for script in build_orders(rules, 10, Random(seed)):
        assert script and parse_script(format_script(script, rules), rules) == script


@given(st.sampled_from(UNITS), st.integers())
def test_a_build_order_takes_a_shortest_way_to_its_units_and_mostly_fields_the_first(unit, seed):
    (script,) = build_orders(TREE, 1, Random(seed), unit)
    steps = {step for item in script[-1].items for step in TREE.way_to(TREE.start, "attack", item.name)}
    assert len(list(TREE.tactics(script))) == 1 + len(steps)
    first, *escorts = script[-1].items
    assert (script[-1].verb, first.name) == ("attack", unit)
    assert all(escort.number <= first.number for escort in escorts)


def test_build_orders_cover_every_unit_small_and_large_forces_and_several_ways():
    scripts = build_orders(TREE, 300, Random(0))
    forces = [script[-1].items[0] for script in scripts]
    assert {force.name for force in forces} == set(UNITS)
    assert min(force.number for force in forces) == 1 and max(force.number for force in forces) > 24
    siege = [script for script in scripts if [item.name for item in script[-1].items] == ["catapult"]]
    assert {tuple(state for state, _ in TREE.tactics(script)) for script in siege} == {
        ("1", "2", "4"),
        ("1", "3", "4"),
    }


def test_a_unit_too_deep_for_a_script_is_left_out():
    chain = {f"b{n}": [f"b{n - 1}"] * (n > 0) for n in range(MAX_GENES // 2)}
    rules = tech_tree(units={"near": [], "far": [list(chain)[-1]]}, buildings=chain)
    assert build_orders(rules, 1, Random(0), "far")[0][-1].items[0].name == "near"
