"""The five calls, and the files behind them."""

import copy
import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toys import damage

from sparmate import runtime
from sparmate.adapt.opponent_file import format_opponent
from sparmate.base.errors import InputError
from sparmate.scripts.genes import Gene, Item

SAMPLE = {
    "format": "sparmate-opponent",
    "version": 1,
    "states": {
        "1": [
            {"genes": ["workers 10", "build mill"], "plans": ["archers"]},
            {"genes": ["workers 20", "build mill"], "plans": ["late"]},
            {"genes": ["attack soldier 4"], "plans": ["rush"]},
        ],
        "2": [
            {"genes": ["attack archer 5"], "plans": ["archers"]},
            {"genes": ["attack archer 15"], "plans": ["late"]},
        ],
        "3": [],
    },
    "plans": {"archers": {}, "late": {}, "rush": {"rush": True}},
    "exits": {"1": {"build mill": "2", "build smithy": "3"}},
    "fallbacks": {"1": ["attack soldier 7"], "3": ["attack soldier 8"]},
}
both_learners = pytest.mark.parametrize("method", ["default", "paper"])


@pytest.fixture
def data():
    return copy.deepcopy(SAMPLE)


@pytest.fixture
def load(tmp_path):
    def call(data, method=None):
        (tmp_path / "opponent.json").write_text(json.dumps(data, indent=1))
        return runtime.load(tmp_path / "opponent.json", method)

    return call


def script(game, seen=None):
    lines, state = [], "1"
    while state:
        choice = game.choose(state, seen)
        lines += map(str, choice.genes)
        state = choice.next
    return tuple(lines)


def scripts(opponent, seen=None, **options):
    return Counter(script(opponent.begin(seed=seed, **options), seen) for seed in range(60))


def series(opponent, wins, games, profile=None, **options):
    won = []
    for _ in range(games):
        game = opponent.begin(profile, **options)
        won.append(wins(script(game)))
        game.finish("won" if won[-1] else "lost")
        profile = game.save()
    return won, profile


def late(lines):
    return lines[0] == "workers 20"


def test_importing_loads_nothing_heavy():
    code = "import sys, sparmate.runtime; print({'numpy', 'numba', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_genes_arrive_parsed(data, load):
    data["states"]["2"][0]["pin"] = True
    assert load(data).begin().choose("2").genes == (Gene("attack", (Item("archer", 5),)),)


@both_learners
def test_it_learns_through_saved_profiles(data, load, method):
    won, _ = series(load(data, method), late, 60)
    assert sum(won[10:]) >= 38


@both_learners
def test_frozen_and_abandoned_games_teach_nothing(data, load, method):
    opponent = load(data, method)
    _, saved = series(opponent, late, 10, frozen=True)
    game = opponent.begin(saved)
    script(game)
    assert game.finish("abandoned") is None
    assert (game.profile.memory, game.profile.games) == (opponent.data.layout.initial, 0)


def test_plans_stay_whole_and_the_paper_splices(data, load):
    assert len(scripts(load(data))) == 3
    assert len(scripts(load(data, "paper"))) == 5


def test_the_papers_update_uses_each_states_share(data, load):
    data["states"]["1"][0]["pin"] = data["states"]["2"][0]["pin"] = True
    game = load(data, "paper").begin()
    game.choose("1", scores=(0, 0))
    game.choose("2", scores=(40, 60))
    assert game.finish("won", (110, 90)) == 0.55
    # State 1: 12 - 56. State 2: 12 + 112, of which the other tactic can give 75.
    assert game.profile.memory["weight"] == pytest.approx([56, 122, 122, 175, 25])


@both_learners
def test_a_game_in_progress_is_saved_and_resumed(data, load, method):
    opponent = load(data, method)
    whole = opponent.begin(seed=3)
    whole.choose("1", scores=(0, 0))
    resumed = load(data, method).begin(whole.save(), resume=True)
    for game in (whole, resumed):
        game.choose("2", scores=(5, 1))
        game.finish("lost", (6, 9))
    assert resumed.save() == whole.save()
    with pytest.raises(InputError, match="no game in progress"):
        opponent.begin(whole.save(), resume=True)


@both_learners
def test_a_profile_carries_over_to_a_retrained_opponent(data, load, method):
    _, saved = series(load(data, method), late, 40)
    data["states"]["1"] = [{"genes": ["attack soldier 9"]}, data["states"]["1"][1]]
    old, new = json.loads(saved), vars(load(data, method).begin(saved).profile)
    kept = set(old["ids"]) & set(new["ids"])
    assert kept and kept != set(new["ids"])
    for key in kept:
        for name, column in new["memory"].items():
            assert column[new["ids"].index(key)] == old["memory"][name][old["ids"].index(key)]


@both_learners
def test_pins_bans_and_conditions(data, load, method):
    data["states"]["1"][2]["ban"] = True
    data["states"]["2"].append({"genes": ["attack archer 30"], "pin": True, "when": {"Flyer": 2}})
    opponent = load(data, method)
    assert {lines[-1] for lines in scripts(opponent, {"flyer": 1})} == {"attack archer 5", "attack archer 15"}
    assert {lines[-1] for lines in scripts(opponent, {"flyer": 2})} == {"attack archer 30"}


@both_learners
@pytest.mark.parametrize(
    ("genes", "last"), [(["workers 9"], "attack soldier 7"), (["build smithy"], "attack soldier 8")]
)
def test_it_never_stalls(data, load, method, genes, last):
    data["states"]["1"].append({"genes": genes, "pin": True})
    assert set(scripts(load(data, method))) == {(*genes, last)}


def test_easy_does_not_rush(data, load):
    assert ("attack soldier 4",) not in scripts(load(data), level="easy")


@both_learners
def test_a_recurring_state_learns_from_rewards(load, method):
    moves = [{"genes": [verb]} for verb in ("jab", "kick", "block")]
    game = load({"format": "sparmate-opponent", "version": 1, "states": {"close": moves}}, method).begin()
    kicks = []
    for _ in range(100):
        kicks.append(game.choose("close").genes[0].verb == "kick")
        game.reward(kicks[-1])
    assert sum(kicks[20:]) >= 60


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda game: game.choose("9"), "unknown state"),
        (lambda game: game.choose("1", {"knight": -1}), "observation.knight"),
        (lambda game: game.choose("1", scores=(float("nan"), 1)), "scores"),
        (lambda game: game.finish("won", (-1, 1)), "scores"),
        (lambda game: game.finish("won", (1, float("inf"))), "scores"),
        (lambda game: game.finish("won", (1, "2")), "scores"),
        (lambda game: game.finish("win"), 'did you mean "won"'),
        (lambda game: game.reward(2), "reward"),
    ],
)
def test_a_bad_call_changes_nothing(data, load, call, cause):
    game = load(data).begin()
    game.choose("1")
    before = game.save()
    with pytest.raises(InputError, match=cause):
        call(game)
    assert game.save() == before


def test_a_game_finishes_once(data, load):
    game = load(data).begin()
    game.finish("won")
    with pytest.raises(InputError, match="finished"):
        game.finish("won")


def test_the_file_round_trips(data, load, tmp_path):
    data["states"]["1"][0] |= {"name": 'a "b"\n', "weight": 250, "when": {"x": 1}, "pin": True}
    data["plans"]["late"] = {"strength": 0.7, "on_map": {"large": 0.9}, "traits": [0.1, -0.2], "about": "é"}
    opponent = load(data | {"maps": ["large"], "game": {"name": "x", "rules": {"a": [1]}}}).opponent
    runtime.write_opponent(opponent, tmp_path / "again.json")
    assert runtime.read_opponent(tmp_path / "again.json") == opponent
    assert '\n          "workers 10",\n' in format_opponent(opponent)


def test_the_order_of_keys_changes_neither_start_nor_ids(data, load):
    before = load(data)
    data = json.loads(format_opponent(before.opponent))
    after = load(data | {"states": dict(reversed(data["states"].items()))})
    assert (after.opponent.start, after.data.layout.ids) == ("1", before.data.layout.ids)


def test_spelling_does_not_change_a_tactics_id(data, load):
    ids = load(data).data.layout.ids
    data["states"]["1"][0] = {"Genes": ["  Workers   10 # more", "", "BUILD mill"], "PLANS": [" Archers"]}
    assert load(data).data.layout.ids == ids


@pytest.mark.parametrize(
    ("edit", "cause", "on_line"),
    [
        ({"gens": []}, r'states.1\[1\].gens: unknown key; did you mean "genes"', '"gens"'),
        ({"genes": ["attack 4 soldier"]}, r"genes\[0\]: cannot read", "4 soldier"),
        ({"genes": ["build mill", "workers 3"]}, "must be the last gene", "workers 3"),
        ({"genes": "workers 3"}, "should be a list", "workers 3"),
        ({"genes": ["when x > 1: hold"]}, "belongs to a plan", "when x"),
        ({"genes": ["workers 10", "build mill"]}, "same genes", "{"),
        ({"weight": float("nan")}, "from 25 to 4000, not NaN", "NaN"),
        ({"pin": "yes"}, "true or false", "yes"),
        ({"pin": True, "ban": True}, "both pinned and banned", "{"),
        ({"plans": ["lates"]}, 'did you mean "late"', "lates"),
        ({"plans": ["archers"]}, "already has a tactic", "{"),
    ],
)
def test_a_bad_edit_names_its_line_and_cause(data, load, edit, cause, on_line):
    data["states"]["1"][1] |= edit
    with pytest.raises(InputError, match=cause) as caught:
        load(data)
    assert on_line in json.dumps(data, indent=1).split("\n")[caught.value.line - 1]


def test_an_opponent_needs_a_first_tactic_and_a_known_version(data, load):
    with pytest.raises(InputError, match="upgrade"):
        load(data | {"version": 99})
    with pytest.raises(InputError, match="first state needs a tactic"):
        load(data | {"states": data["states"] | {"1": []}})


@given(st.data(), st.booleans(), st.sampled_from(["default", "paper"]))
def test_damage_is_reported_or_harmless(source, in_profile, method):
    def parse(data):
        return runtime.load(runtime.parse_opponent(json.dumps(data), lambda state, line: line), method)

    game = parse(SAMPLE).begin()
    game.choose("1", scores=(1, 2))
    data, profile = copy.deepcopy(SAMPLE), json.loads(game.save())
    damage(profile if in_profile else data, source.draw)
    try:
        opponent = parse(data)
        game = opponent.begin(json.dumps(profile), resume=True)
    except InputError:
        return
    game.choose("1")
    game.finish("lost")
    assert opponent.begin(game.save()).profile.games == profile["games"] + 1


def test_the_boxing_example_follows_each_style():
    example = Path(__file__).parents[2] / "examples" / "boxing" / "bout.py"
    printed = subprocess.check_output([sys.executable, example], text=True)
    landed = [int(count) for count in re.findall(r"(\d+) of 40 landed", printed)]
    assert len(landed) == 3 and min(landed) >= 25
