"""`look`: an opponent that runs its own script, and its reactions."""

import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toys import TREE, Hands, damage

import sparmate
from sparmate import runtime
from sparmate.adapt.opponent import Plan
from sparmate.adapt.opponent_file import format_opponent
from sparmate.base.errors import InputError
from sparmate.games.protocol import GameInfo
from sparmate.games.runner import ScriptRunner
from sparmate.scripts.genes import opening_of
from sparmate.scripts.text import parse_script
from sparmate.training.league.mining import assemble
from sparmate.training.matches.opponents import Agent, fit_opponent

INFO = GameInfo(name="tree", rules=TREE, look_period=5)
BOWS = "workers 9\nbuild mill\nattack archer 4\nwhen their.flyer >= 2: defend archer 6; hold"
RUSH = "workers 7\nattack soldier 3\nwhen their.soldier > 1.5 * my.soldier + 1: build tower"
LOOKS = [
    {"time": 0},
    {"time": 5, "Their.Flyer": 3, "their.soldier": 9, "my.soldier": 0},
    {"time": 7, "phase": "late", "lead": -0.5, "fog": None},
    {"time": 10, "my.mill": 1},
    {"time": 40, "my.mill": 1, "my.archer": 4},
]


@pytest.fixture
def game():
    game = Hands()
    game.info = INFO
    return game


def opponent_of(*texts, plans=None):
    game = Hands()
    game.info = INFO
    scripts = {f"p{n}": parse_script(text, TREE) for n, text in enumerate(texts)}
    return assemble(game, [""], "default", scripts, dict(zip(scripts, plans or [Plan()] * 9, strict=False)))


def lines(genes):
    return list(map(str, genes))


def test_known_orders():
    game = runtime.load(opponent_of(BOWS)).begin()
    assert lines(game.look(LOOKS[0])) == ["workers 9", "build mill"]
    assert lines(game.look(LOOKS[1])) == ["workers 9", "defend archer 6", "build mill", "hold"]
    assert lines(game.look(LOOKS[4])) == ["workers 9", "attack archer 4"]


@pytest.mark.parametrize("text", [BOWS, RUSH])
def test_it_orders_what_the_script_alone_would(text):
    game, alone = runtime.load(opponent_of(text)).begin(), ScriptRunner(parse_script(text, TREE), INFO)
    assert [game.look(look) for look in LOOKS] == [alone.look(look) for look in LOOKS]


@pytest.mark.parametrize("patched", [False, True])
def test_a_game_saved_at_every_look_goes_on_the_same(patched):
    opponent = runtime.load(opponent_of(RUSH))
    later = runtime.load(opponent_of(BOWS)) if patched else opponent
    whole, saved = opponent.begin(), opponent.begin().save()
    for number, look in enumerate(LOOKS):
        resumed = (later if number else opponent).begin(saved, resume=True)
        assert resumed.look(look) == whole.look(look)
        saved = resumed.save()


def test_a_copy_of_a_profile_has_a_run_of_its_own():
    game = runtime.load(opponent_of(BOWS)).begin()
    game.look(LOOKS[0])
    before = game.save()
    runtime.Session(game.runtime, game.profile.copy()).look(LOOKS[3])
    assert game.save() == before


def test_reactions_are_part_of_a_plans_id():
    twins = opponent_of(BOWS, BOWS.replace(">= 2", ">= 3"))
    assert (len(twins.tactics), len(runtime.load(twins).data.plans)) == (2, 2)


def test_after_a_pin_the_first_plans_reactions_go_on(tmp_path):
    data = json.loads(format_opponent(opponent_of(BOWS)))
    data["states"]["2"].append({"genes": ["attack archer 30"], "pin": True})
    (tmp_path / "opponent.json").write_text(json.dumps(data))
    orders = runtime.load(tmp_path).begin().look({"time": 0, "my.mill": 1, "their.flyer": 2})
    assert lines(orders) == ["workers 9", "defend archer 6", "attack archer 30", "hold"]


def test_a_game_that_cannot_react_gets_the_best_opening(game):
    opponent = opponent_of(BOWS, RUSH, plans=[Plan(strength=0.95, blind=0.1), Plan(strength=0.5)])
    bows, rush = (parse_script(text, TREE) for text in (BOWS, RUSH))
    for seed in range(10):
        assert Agent(opponent, game).frozen_side(seed) == bows
        assert Agent(opponent, game, observations=False).frozen_side(seed) == opening_of(rush)
        assert lines(runtime.load(opponent).begin(seed=seed).look())[0] == "workers 9"
        assert lines(runtime.load(opponent).begin(seed=seed).choose("1").genes)[0] == "workers 7"


def test_a_bad_reaction_is_named_with_its_line(tmp_path):
    text = format_opponent(opponent_of(BOWS)).replace("defend archer 6", "defend archr 6")
    (tmp_path / "opponent.json").write_text(text)
    with pytest.raises(InputError, match=r'plans.p0.reactions\[0\]: .*did you mean "archer"') as caught:
        fit_opponent(tmp_path, TREE)
    assert "archr" in text.split("\n")[caught.value.line - 1]


def test_exits_in_a_circle_do_not_hold_a_look_up(tmp_path):
    states = {"a": [{"genes": ["go b"]}], "b": [{"genes": ["attack x 1"], "ban": True}, {"genes": ["go a"]}]}
    data = {
        "states": states,
        "exits": {"a": {"go b": "b"}, "b": {"go a": "a"}},
        "fallbacks": {"a": ["attack y 1"]},
    }
    (tmp_path / "opponent.json").write_text(json.dumps({"format": "sparmate-opponent", "version": 2} | data))
    assert lines(runtime.load(tmp_path).begin().look({"time": 0})) == ["go a"]


@pytest.mark.parametrize("value", [float("nan"), [1], 1e300])
def test_a_bad_observation_changes_nothing(value):
    game = runtime.load(opponent_of(BOWS)).begin()
    before = game.save()
    with pytest.raises(InputError, match=r"observation\.time"):
        game.look({"time": value})
    assert game.save() == before


@given(st.data())
def test_a_damaged_run_is_reported_or_harmless(source):
    opponent = runtime.load(opponent_of(BOWS))
    game = opponent.begin()
    game.look(LOOKS[1])
    profile = copy.deepcopy(json.loads(game.save()))
    damage(profile["game"]["run"], source.draw)
    try:
        resumed = opponent.begin(json.dumps(profile), resume=True)
    except InputError:
        return
    resumed.look(LOOKS[4])
    assert opponent.begin(resumed.save(), resume=True).finish("won") == 1


def test_check_warns_of_a_reaction_that_can_never_fire(tmp_path):
    plans = {"p": {"reactions": ["IF their.flyer < 0 then hold  # never"]}}
    data = {"states": {"1": [{"genes": ["attack soldier 4"], "plans": ["p"]}]}, "plans": plans}
    (tmp_path / "opponent.json").write_text(json.dumps({"format": "sparmate-opponent", "version": 2} | data))
    (warning,) = sparmate.check(tmp_path / "opponent.json", game="skirmish").warnings
    assert warning.startswith("plans.p.reactions[0]: this reaction can never fire")
