"""The parts of `balance` that need no matches."""

import json
import tomllib
from math import inf
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from toys import TREE

from sparmate import GameInfo, InputError, Match, Skirmish, load_game
from sparmate.api.retuning import Retuning
from sparmate.games.external.messages import Codec
from sparmate.games.skirmish.rules import parse_rules
from sparmate.games.skirmish.tunable import tunable_of
from sparmate.games.tunable import Tunable, with_numbers
from sparmate.scripts.build_orders import build_orders
from sparmate.scripts.edits import repair
from sparmate.training.balance.estimates import Reading, estimate_of
from sparmate.training.balance.judgement import is_dominant, joined
from sparmate.training.balance.ladder import TOP, value_at
from sparmate.training.balance.measuring import Measure, Sample
from sparmate.training.balance.mending import named_by
from sparmate.training.balance.subjects import Limit, Subject, spending, subjects_of

ARCHER = Subject("a", "unit", "archer")
PHASE = 'command = ["python"]\n[[rules.phases]]\nname = "x"\nnumbers = { y = [0, 1] }\n'


def test_an_interval_is_students():
    values = [0.2, 0.35, 0.3, 0.6, 0.41]
    expected = stats.ttest_1samp(values, 0).confidence_interval(0.95)
    assert estimate_of(list(map(Reading, values)), (-inf, inf)).interval() == pytest.approx(tuple(expected))


def test_leagues_that_agree_by_chance_keep_the_noise_of_their_matches():
    assert not estimate_of([Reading(0.6, 0.15)] * 4).differs_from(0.5)


@given(
    st.lists(
        st.integers(-(10**6), 10**6) | st.floats(-1e6, 1e6).map(lambda x: round(x, 6)), min_size=3, max_size=3
    )
)
def test_values_move_one_way_and_stay_within_their_limits(numbers):
    low, value, high = sorted(numbers)
    number = Tunable(value, low, high)
    for direction in (-1, 1):
        values = [value_at(number, direction, rung) for rung in range(TOP + 1)]
        assert values == sorted(values, reverse=direction < 0) and values[0] == value
        assert all(low <= one <= high and (isinstance(one, int) or not number.whole) for one in values)


def test_a_copy_of_the_rules_differs_in_its_numbers_alone():
    text = Skirmish().factions[0].text
    changed = with_numbers(text, {"home.cover": 3, "research.armor.levels.2.gold": 7})
    lines = [new for old, new in zip(text.splitlines(), changed.splitlines(), strict=True) if old != new]
    assert lines == [
        "cover = 3  # percent less damage",
        "levels = [{ gold = 300, wood = 300, time = 1200 }, { gold = 7, wood = 500, time = 1500 }]",
    ]


def test_a_number_that_the_file_leaves_out_is_added():
    text = with_numbers("[Units.Soldier]\nhp = 1\n", {"units.soldier.wood": 5, "home.cover": 2})
    assert tomllib.loads(text) == {"Units": {"Soldier": {"hp": 1, "wood": 5}}, "home": {"cover": 2}}


def test_skirmishs_limits_are_those_of_its_rules_files():
    text = Skirmish().factions[0].text
    assert tunable_of(parse_rules(text))["units.archer.range"] == (5, 1, 32)
    retuning = Retuning(Skirmish())
    assert retuning.game_with({"units.catapult.range": 2})
    assert retuning.game_with({"units.catapult.range": 1}) is None  # under its least range


def test_play_messages_carry_numbers_only_in_a_game_that_declares_some(tmp_path):
    def message(text, **more):
        (tmp_path / "game.toml").write_text(text)
        return json.loads(Codec(load_game(tmp_path).info).play(1, Match((), (), **more)))

    assert "numbers" not in message(PHASE)
    declared = PHASE + "[tunable]\nImp.cost = [1, 0, 9]\nluck = [1, 0, 2.5]\n"
    assert repr(message(declared)["numbers"]) == "{'imp.cost': 1, 'luck': 1.0}"
    assert message(declared, numbers={"imp.cost": 4})["numbers"] == {"imp.cost": 4}


@pytest.mark.parametrize("entry", ["7", "[0, 1, 9]", "[1, 2]", "[1, 0, inf]", "[true, 0, 1]", '["1", 0, 9]'])
def test_a_bad_tunable_number_is_refused_with_its_line(tmp_path, entry):
    (tmp_path / "game.toml").write_text(f"{PHASE}[tunable]\ncost = {entry}\n")
    with pytest.raises(InputError, match=r"game.toml:6: .*value"):
        load_game(tmp_path)


def test_a_key_names_its_first_subject_alone():
    subjects = subjects_of(Skirmish().info)
    named = named_by(["units.knight.armor", "research.spells.range"], subjects)
    assert [one.name for one in named] == ["knight", "spells"]


def test_the_unit_of_every_first_force_takes_more_to_dominate():
    soldier, archer, *_ = subjects_of(Skirmish().info)
    assert is_dominant(archer, 0.5, 0.1) and not is_dominant(soldier, 0.5, 0.1)
    assert is_dominant(soldier, 0.8, 0.4) and not is_dominant(soldier, 0.6, 0.4)


def league(usage, held):
    readings = {
        Measure("usage", ARCHER): Reading(usage, 0.03),
        Measure("sideline", ARCHER): Reading(held, 0.03),
    }
    return Sample(readings, [], {}, {})


@pytest.mark.parametrize(
    ("independent", "play_off", "named", "usage"),
    [
        ((0.8, 0.1), (0.3, 0.5), False, 0.3),  # the play-off found the answer
        ((0.3, 0.5), (0.8, 0.1), True, 0.8),  # or the strategy
        ((0.3, 0.5), (0.2, 0.5), False, 0.3),  # or nothing new
        ((0.7, 0.1), (0.77, 0.1), True, 0.73),
    ],
)
def test_the_play_off_decides_a_dominance(independent, play_off, named, usage):
    found = joined(Skirmish().info, [league(*independent)] * 4, [league(*play_off)] * 3)
    assert bool(found.flaws) == named and found.usage(ARCHER) == pytest.approx(usage)


def test_spending_goes_by_price():
    shares = spending(Skirmish().info.rules, {"soldier": 3, "flyer": 1})
    assert shares == {"soldier": 0.5, "flyer": 0.5}


@pytest.mark.parametrize("subject", subjects_of(GameInfo(name="tree", rules=TREE)), ids=lambda one: one.name)
def test_an_adopted_script_is_legal_and_has_or_lacks_its_subject(subject):
    rng = Random(1)
    for script in build_orders(TREE, 10, rng):
        having = Limit(subject, "with").adopt(TREE, script, rng)
        lacking = Limit(subject, "without").adopt(TREE, having, rng)
        assert repair(TREE, having) == having and repair(TREE, lacking) == lacking
        assert subject.usage(TREE, having, {}) > 0 == subject.usage(TREE, lacking, {})
