"""Levels, aims and personas in the run-time, on an opponent whose weak plans show their level in their genes."""

import json
import re
from collections import Counter
from dataclasses import replace
from random import Random
from statistics import fmean

import pytest

from sparmate import runtime
from sparmate.adapt.opponent import Opponent, Persona, Plan, Tactic, WeakPlan
from sparmate.base.errors import InputError
from sparmate.scripts.genes import split_gene

ANSWER = "when their.flyer >= 1: defend archer 2"
UNITS = {"swords": "soldier", "spears": "pikeman", "bows": "archer", "slings": "archer"}


def versions(unit):
    return tuple(
        WeakPlan(n, (f"workers {n}", "build mill", f"attack {unit} {n}", ANSWER)) for n in range(1, 10)
    )


OPPONENT = Opponent(
    states={
        "1": (Tactic("1", ("workers 10", "build mill"), plans=tuple(UNITS)),),
        "2": tuple(
            Tactic("2", (f"attack {unit} {10 + n}",), plans=(name,))
            for n, (name, unit) in enumerate(UNITS.items())
        ),
    },
    plans={
        name: Plan(rush=name == "swords", weak=() if name == "slings" else versions(unit))
        for name, unit in UNITS.items()
    },
    personas={
        "Melee": Persona(("swords", "spears"), "Up close."),
        "bowman": Persona(("bows",)),
        "slinger": Persona(("slings",)),
    },
    exits={"1": {"build mill": "2"}},
)
LOADED = runtime.load(OPPONENT)


def played(game):
    """Its level and its unit."""
    workers, attack = game.choose("1").genes[0], game.choose("2").genes[0]
    return workers.value, attack.items[0].name


def series(games, wins, profile=None, opponent=LOADED, seed=0, **options):
    """Each game's level, unit and result, and the last profile. It is saved and read between games."""
    past = []
    for _ in range(games):
        game = opponent.begin(profile, seed=seed, **options)
        level, unit = played(game)
        past.append((level, unit, wins(level, unit)))
        game.finish("won" if past[-1][2] else "lost")
        profile = game.save()
    return past, profile


@pytest.mark.parametrize("won", [True, False])
def test_a_fixed_level_takes_effect_at_once_and_never_follows_the_player(won):
    profile = None
    for level in (10, 1, 9, 2, 5):
        past, profile = series(8, lambda *_: won, profile, level=level)
        assert {game[0] for game in past} == {level}


@pytest.mark.parametrize("aim", [0.3, 0.5, 0.7])
@pytest.mark.parametrize("skill", [2, 5.5, 8.5])
def test_an_aim_is_held_from_the_first_games(aim, skill):
    rng = Random(0)

    def wins(level, unit):
        return level + rng.gauss(0, 0.8) > skill

    early = [game[2] for seed in range(8) for game in series(10, wins, seed=seed, win_rate=aim)[0]]
    past, _ = series(100, wins, win_rate=aim)
    assert fmean(early) == pytest.approx(aim, abs=0.1)
    assert fmean(game[2] for game in past) == pytest.approx(aim, abs=0.03)
    assert fmean(game[0] for game in past) == pytest.approx(skill, abs=1.2)


def test_aims_of_all_and_nothing_are_the_ends_of_the_levels():
    assert {game[0] for game in series(5, lambda *_: False, win_rate=0)[0]} == {1}
    assert {game[0] for game in series(5, lambda *_: True, win_rate=1)[0]} == {10}


def test_easy_starts_gently_after_a_lost_series_at_full_strength_and_never_rushes():
    _, profile = series(20, lambda *_: False)
    past, _ = series(12, lambda level, unit: level > 4, profile, level="easy")
    assert past[0][0] <= 4
    assert "soldier" not in {game[1] for game in past}


def test_the_players_level_outlasts_a_patch():
    _, profile = series(15, lambda level, unit: level > 7.5, level="normal")
    assert re.search("about level [78]", LOADED.begin(profile).belief())
    plans = {name: replace(plan, weak=versions("ogre")) for name, plan in OPPONENT.plans.items()}
    ((level, unit, _),), _ = series(
        1, lambda *_: True, profile, runtime.load(replace(OPPONENT, plans=plans)), win_rate=0.5
    )
    assert unit == "ogre" and level >= 6


@pytest.mark.parametrize("level", [1, 6, 10, "hard"])
def test_a_persona_keeps_to_its_plans_and_learns_among_them(level):
    past, _ = series(40, lambda level, unit: unit == "pikeman", level=level, persona="mELEE")
    units = Counter(game[1] for game in past)
    assert set(units) <= {"soldier", "pikeman"} and units["pikeman"] >= 28


def test_a_level_between_two_versions_mixes_them():
    ends = {name: replace(plan, weak=plan.weak[::8]) for name, plan in OPPONENT.plans.items()}
    past, _ = series(200, lambda *_: True, None, runtime.load(replace(OPPONENT, plans=ends)), level=3)
    assert fmean(game[0] for game in past) == pytest.approx(3, abs=0.6)


def test_a_persona_without_weak_plans_borrows_those_of_the_most_alike():
    assert played(LOADED.begin(level=3, persona="slinger")) == (3, "archer")


def test_personas_are_listed_and_an_unknown_one_is_refused():
    assert LOADED.personas == {"Melee": "Up close.", "bowman": "", "slinger": ""}
    with pytest.raises(InputError, match="bowman"):
        LOADED.begin(persona="bowmen")
    with pytest.raises(InputError, match="no personas"):
        runtime.load(OPPONENT, "paper").begin(persona="bowman")


def test_a_weak_plan_reacts_and_goes_on_after_a_save():
    game = LOADED.begin(level=4, persona="bowman")
    assert list(map(str, game.look({"time": 0}))) == ["workers 4", "build mill"]
    game = LOADED.begin(game.save(), resume=True)
    orders = set(map(str, game.look({"time": 30, "my.mill": 1, "their.flyer": 1})))
    assert orders == {"workers 4", "defend archer 2", "attack archer 4"}
    assert game.reason() == "It chose bows, played at level 4, since this game asked for level 4."


def marked(**mark):
    first, *others = OPPONENT.states["2"]
    return runtime.load(replace(OPPONENT, states={**OPPONENT.states, "2": (replace(first, **mark), *others)}))


def test_pins_and_bans_hold_at_every_level():
    assert {game[:2] for game in series(6, lambda *_: True, None, marked(pin=True), level=2)[0]} == {
        (2, "soldier")
    }
    units = {game[1] for game in series(20, lambda *_: False, None, marked(ban=True), level=2)[0]}
    assert units == {"pikeman", "archer"}


def test_weak_plans_change_nothing_at_full_strength():
    plain = replace(OPPONENT, plans={name: replace(plan, weak=()) for name, plan in OPPONENT.plans.items()})
    one, other = (
        series(30, lambda _, unit: unit == "archer", None, runtime.load(own)) for own in (OPPONENT, plain)
    )
    assert one == other


def parsed(data):
    return runtime.parse_opponent(json.dumps(data), lambda state, line: str(split_gene(line)))


def test_the_file_holds_it_all_however_it_is_typed():
    data = json.loads(runtime.format_opponent(OPPONENT))
    assert parsed(data) == OPPONENT
    data["personas"][" Melee "] = {
        "Plans": ["SWORDS", "spears ", "swords"],
        "About": data["personas"].pop("Melee")["about"],
    }
    data["plans"]["bows"]["weak"][0] = {
        "Level": 1.0,
        "script": [ANSWER, "Workers  1 # few", "", "build mill", "attack archer 1"],
    }
    assert parsed(data) == OPPONENT


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"personas": {"a": {"plans": ["bow"]}}}, r"personas\.a\.plans\[0\]: unknown plan .*bows"),
        ({"personas": {"a": {"plans": []}}}, "at least one plan"),
        ({"personas": {"a": {"plans": ["bows"]}, "A": {"plans": ["bows"]}}}, "a name of its own"),
        ({"plans": {"bows": {"weak": [{"level": 11, "script": []}]}}}, r"weak\[0\]\.level: .* from 1 to 10"),
        (
            {"plans": {"bows": {"weak": [{"level": 2, "script": ["attack 3 3"]}]}}},
            r"script\[0\]: cannot read",
        ),
    ],
)
def test_a_slip_in_the_file_is_named(change, fault):
    with pytest.raises(InputError, match=fault):
        parsed(json.loads(runtime.format_opponent(OPPONENT)) | change)
