"""The runner, by known answers: a tech tree, phases and knobs, and games that leave things out."""

import json
from dataclasses import replace
from random import Random

import pytest

from sparmate.adapt.core.runner_saved import read_runner, save_runner
from sparmate.base.errors import InputError
from sparmate.games.protocol import GameInfo
from sparmate.games.runner import ScriptRunner
from sparmate.scripts.declare import Phase, phases, tech_tree
from sparmate.scripts.text import parse_script

TREE = tech_tree(
    units={"soldier": ["barracks"], "archer": ["mill"], "knight": ["stables"]},
    buildings={
        "barracks": [],
        "mill": [],
        "tower": ["mill"],
        "keep": [],
        "stables": ["keep"],
        "castle": ["keep"],
    },
    research={"arrows": ["mill"]},
    start=["barracks"],
)
WAR = GameInfo(
    name="war",
    rules=replace(TREE, levels={"arrows": 2}, upgrades={"castle": "keep"}),
    look_period=5,
    cycles_per_second=30,
    patience=60,
)
SEASONS = phases(
    [
        Phase(name="spring", numbers={"build": (0, 9), "greed": (0, 9)}),
        Phase(name="summer", numbers={"greed": (0, 9)}),
        Phase(name="winter", numbers={"greed": (0, 9), "attack": (0, 9)}),
    ]
)
FARM = GameInfo(name="farm", rules=SEASONS, look_period=0)


class Side:
    """Looks every five seconds, and remembers what it was told before."""

    def __init__(self, *lines, info=WAR):
        self.runner, self.seen = ScriptRunner(parse_script("\n".join(lines), info.rules), info), {"time": -5}

    def look(self, after=5, **changes):
        self.seen |= {name.replace("_", "."): value for name, value in changes.items()}
        self.seen["time"] += after
        return "; ".join(map(str, self.runner.look(self.seen)))

    def wait(self, looks):
        return [self.look() for _ in range(looks)]


def test_an_opening_waits_for_buildings_and_forces_and_repeats_its_last_attack():
    side = Side(
        "workers 8", "build mill", "research arrows", "attack soldier 2", "defend archer 1", "attack archer 3"
    )
    assert side.look(my_attacks=0) == "workers 8; build mill"
    assert side.look(coming_mill=1) == "workers 8"
    assert side.look(coming_mill=0, my_mill=1) == "workers 8; research arrows; attack soldier 2"
    assert side.look(my_arrows=1, my_soldier=2) == side.look() == "workers 8; attack soldier 2"
    assert side.look(my_attacks=1) == side.look(my_attacks=2) == "workers 8; defend archer 1; attack archer 3"
    assert side.runner.activated == 6


def test_build_means_exactly_one_more_even_between_looks_and_what_is_lost_is_rebuilt():
    side = Side("build mill", "build tower", "workers 5")
    assert side.look(my_mill=1, my_tower=2, my_barracks=1) == "build tower"
    assert side.look(after=1, my_tower=3) == ""
    assert side.look(after=4) == "workers 5"
    assert side.look(my_tower=2, my_barracks=0) == "workers 5; build barracks; build tower"


def test_an_upgraded_building_still_counts():
    side = Side("build keep", "build castle")
    assert side.look(my_keep=1) == "build castle"
    assert side.look(my_keep=0, my_castle=1) == ""


def test_a_force_that_has_left_is_not_trained_again_between_looks():
    side = Side("attack soldier 2", "build mill")
    assert side.look(my_attacks=0) == "attack soldier 2"
    assert [side.look(after=1, my_attacks=1), side.look(after=4)] == ["", "build mill"]


def test_a_reaction_waits_for_a_look_lasts_three_and_orders_what_it_needs():
    side = Side("defend soldier 2", "when their.flyer >= 2: defend knight 6; research arrows; hold")
    assert side.look() == side.look(after=1, their_flyer=2) == "defend soldier 2"
    owed = "build mill; build keep; build stables; research arrows"
    assert side.look(after=4) == side.look(their_flyer=0) == side.look() == f"defend knight 6; {owed}; hold"
    assert side.look() == f"defend soldier 2; {owed}"
    assert (
        side.look(their_flyer=2, my_mill=1, my_keep=1, my_stables=1, my_arrows=1) == "defend knight 6; hold"
    )
    assert side.runner.fired == ((0, 150),)


@pytest.mark.parametrize("condition", ["a != 1", "a < 1", "time >= 0 * a", "time >= 0 and a == 0"])
def test_a_missing_name_makes_its_condition_false(condition):
    assert Side(f"when {condition}: workers 3").look() == ""


def test_counts_alone_move_the_opening_on():
    side = Side("defend soldier 1", "attack soldier 2", "attack soldier 3", "workers 9")
    assert side.look(my_soldier=2) == side.look(my_soldier=3) == "defend soldier 1; attack soldier 2"
    assert side.look() == side.look(my_soldier=4) == side.look() == "defend soldier 1; attack soldier 3"
    assert side.look(my_soldier=2) == side.look(my_soldier=5) == "defend soldier 1; attack soldier 3"
    assert side.look() == "defend soldier 1; workers 9; attack soldier 3"


def test_units_that_leave_home_show_that_a_force_has_left():
    side = Side("attack soldier 2", "build mill")
    assert side.look(my_soldier=1, home_soldier=1) == "attack soldier 2"
    assert side.look(my_soldier=2, home_soldier=0) == "build mill"


def test_a_force_that_stays_short_is_offered_as_it_is_and_then_given_up():
    side = Side("attack soldier 4", "build mill")
    side.look(my_attacks=0, my_soldier=3)
    assert side.wait(15) == ["attack soldier 4"] * 11 + ["attack soldier 3"] * 3 + ["build mill"]


def test_a_growing_force_and_a_held_one_are_waited_for():
    side = Side("attack soldier 20", "build mill", "when time > 300: hold")
    assert {side.look(after=30, my_soldier=n) for n in range(10)} == {"attack soldier 20"}
    assert side.wait(50)[-1] == "attack soldier 20; hold"


def test_a_building_that_never_comes_is_given_up_unless_others_need_it():
    side = Side("build mill", "build tower", "workers 5")
    assert side.wait(25) == ["build mill"] * 12 + ["build mill; build tower"] * 12 + ["workers 5; build mill"]


def test_phases_recur_with_their_own_settings_and_any_verb_is_a_knob():
    lines = [
        "build 1",
        "greed 2",
        "phase summer",
        "greed 5",
        "phase winter",
        "attack 7",
        "when hungry: greed 9",
    ]
    side = Side(*lines, info=FARM)
    assert side.look() == "build 1; greed 2; phase summer"
    assert side.look(phase="Winter") == "build 1; greed 5; phase winter; attack 7"
    assert side.look(phase="spring", hungry=True) == "build 1; greed 9; phase summer"
    assert side.look(hungry=False) == "build 1; greed 2; phase summer"


def test_a_game_with_no_clock_looks_at_every_call_and_keeps_a_spread_of_looks():
    runner = ScriptRunner(parse_script("when Turn == 30: greed 1", SEASONS), FARM, observe=True)
    assert [turn for turn in range(40) if runner.look({"Turn": turn, "card": None})] == [30]
    assert runner.fired == ((0, 30),)
    assert runner.looks == tuple({"turn": turn} for turn in range(0, 40, 4))


@pytest.mark.parametrize("value", [[1], float("nan"), {"a": 1}])
def test_an_observation_that_is_no_number_is_refused_by_name(value):
    with pytest.raises(InputError, match=r"their\.flyer"):
        Side("workers 3").look(their_flyer=value)


SAVED = (
    "attack soldier 2",
    "build mill",
    "build tower",
    "research arrows",
    "attack archer 3",
    "when my.soldier > 2: attack knight 2; research arrows",
    "when my.tower == 1: hold",
)


def reloaded(runner, change=lambda data: None):
    data = json.loads(json.dumps(save_runner(runner)))
    change(data)
    return read_runner(data, runner.rules, runner.genes)


@pytest.mark.parametrize("seed", range(10))
def test_saving_at_every_call_changes_nothing(seed):
    rng, plain, saved = Random(seed), Side(*SAVED), Side(*SAVED)
    names = ["my_soldier", "my_archer", "my_mill", "my_tower", "coming_tower", "home_archer", "my_attacks"]
    for _ in range(150):
        changes = {"after": rng.choice([1, 5, 20]), rng.choice(names[: 4 + seed % 4]): rng.randrange(4)}
        saved.runner._runner = reloaded(saved.runner._runner)
        assert plain.look(**changes) == saved.look(**changes)
    assert plain.runner.fired == saved.runner.fired and plain.runner.activated == 5


@pytest.mark.parametrize("junk", [None, "x", -7, 1e99, [[]], [1, [2]], {}])
def test_a_damaged_runner_is_refused_cleanly(junk):
    side = Side(*SAVED)
    side.look(my_soldier=3)
    for key in save_runner(side.runner._runner).keys() - {"next"}:
        with pytest.raises(InputError, match="saved runner"):
            reloaded(side.runner._runner, lambda data, key=key: data.update({key: junk}))
