"""Real matches of Bos Wars, and its exported AI files in the real engine."""

import json
import pickle
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from external.processes import LONG_ENOUGH

from sparmate.adapt.opponent import Opponent, Plan, Tactic
from sparmate.api.exporting import export
from sparmate.base.errors import InputError, SparmateError
from sparmate.games.external.boswars import BosWars
from sparmate.games.external.boswars import game as module
from sparmate.games.external.boswars.install import INSTALL, find_engine, find_map
from sparmate.games.external.boswars.rules import INFO, RULES, TEST_BOTS, TEST_MAPS
from sparmate.games.external.lua import to_lua
from sparmate.games.protocol import Bot, Match
from sparmate.scripts.text import parse_script

INFANTRY = parse_script(INFO.scripts["infantry"], RULES)
IDLE = parse_script("workers 1", RULES)
OPPONENT = Opponent(
    states={
        "1": (Tactic("1", ("workers 4", "build camp"), plans=("foot",)),),
        "2": (Tactic("2", ("build camp", "attack bazoo 4"), plans=("foot",)),),
    },
    plans={"foot": Plan()},
    exits={"1": {"build camp": "2"}},
    game={"name": "boswars", "engine": "boswars"},
)

# Stands in for the menus only: the map, the triggers and the loading of AI files are the game's own.
MENUS = """
function GameStarting()
  if %(save)s then
    AddTrigger(function() return GameCycle > 2000 end, function() SaveGame("half.sav") StopGame(GameQuitToMenu) end)
  end
end
local create = CreateUnit
function CreateUnit(...) Players[1].AiName = %(ai)s return create(...) end
GameSettings.Presets[0].Type, GameSettings.Presets[1].Type = PlayerPerson, PlayerComputer
AllowAllUnits()
InitGameVariables()
%(start)s
print("human lost: " .. tostring(GameResult == GameDefeat))
Exit(0)
"""


@pytest.fixture
def engine(need):
    try:
        return find_engine()
    except SparmateError as error:
        return need(False, str(error))


@pytest.fixture
def game(engine):
    return BosWars()


@pytest.fixture
def modded(engine, tmp_path):
    """Plays an idle person against an AI file that was dropped into a copy of the game's scripts."""
    program, data = engine
    copy, home = tmp_path / "data", tmp_path / "home"
    shutil.copytree(data / "scripts", copy / "scripts")
    for folder in set(data.iterdir()) - {data / "scripts"}:
        (copy / folder.name).symlink_to(folder)

    def play(source, *, save=False, load=False):
        (file,) = export(source, "boswars", copy / "scripts" / "ais").files
        map = to_lua(str(find_map("duel64", data)[1]))
        start = 'StartSavedGame("~save/half.sav")' if load else f"StartMap({map})"
        menus = MENUS % {"ai": to_lua(f"ai-{file.stem}"), "start": start, "save": to_lua(save)}
        env = module.prepare_home(home, menus)
        command = [program, "-l", "-d", copy, "-S", "30000", "-f", "99999"]
        command += ["-c", Path(module.__file__).with_name("boot.lua")]
        done = subprocess.run(
            command, cwd=home, env=env, capture_output=True, text=True, timeout=3 * LONG_ENOUGH
        )
        assert done.returncode == 0, done.stderr
        return "human lost: true" in done.stdout, (home / ".boswars" / "preferences.lua").read_text()

    return play


def test_a_missing_engine_gives_the_install_command(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("SPARMATE_BOSWARS", str(tmp_path))
    outcome = cli("match", "infantry", "ai-rush", "--game", "boswars")
    assert outcome.status == 1
    assert INSTALL in outcome.err


def test_training_leaves_four_bots_and_three_maps_out():
    assert not set(INFO.training_maps) & set(TEST_MAPS)
    assert set(INFO.bots) - set(INFO.rivals) == set(TEST_BOTS)
    assert len(TEST_BOTS) == 4


@pytest.mark.parametrize("seat", [0, 1])
def test_an_army_beats_an_idle_side_from_either_seat(game, seat):
    result = game.play([Match(IDLE, INFANTRY, seat=seat, detail=True)])[0]
    assert result.winner == "b"
    assert (result.a.activated, result.b.activated) == (1, len(INFANTRY))
    assert [step.state for step in result.b.steps] == ["1", "2"]
    assert result.a.first_attack is None
    assert 0 < result.b.first_attack < result.cycles
    assert result.b.points.military > result.a.points.military == 0


def test_a_seed_repeats_a_match_and_a_rout_foretells_the_end(game):
    match = Match(INFANTRY, Bot("ai-rush"), seed=5)
    first, other = game.play([match, match._replace(seed=6)])
    assert pickle.loads(pickle.dumps(game)).play([match]) == [first] != [other]
    whole = BosWars(play_out=True).play([match])[0]
    assert whole.winner == first.winner
    assert whole.cycles > first.cycles


def test_a_side_sees_the_map_and_its_rival_and_reacts(game):
    wary = parse_script("workers 4\nwhen map.size > 64: hold\nwhen their.camp >= 2: attack assault 2", RULES)
    tally = game.play([Match(wary, INFANTRY, seat=1, observe=True)])[0].a
    first = tally.looks[0]
    known = {"map.size": 64, "map.distance": 43, "map.hotspots": 16, "their.engineer": 3, "their.army": 0}
    assert {name: first[name] for name in known} == known
    assert len(tally.looks) <= 12
    assert max(look["their.intruders"] for look in tally.looks) > 0
    ((reaction, cycle),) = tally.fired
    assert reaction == 1
    assert 0 < cycle < tally.first_attack  # the reaction has also ordered the camp that its force needs


def test_the_troops_that_a_map_gives_go_along_with_an_attack(game):
    once = "attack assault 1\nwhen my.attacking >= 3: workers 5\nwhen my.attacks >= 1: hold"
    tally = game.play([Match(parse_script("build camp\n" + once, RULES), IDLE, "river")])[0].a
    assert {reaction for reaction, _ in tally.fired} == {0, 1}  # the map's buggy is worth two assaults


def test_idle_sides_draw_at_the_cap(game):
    result = game.play([Match(IDLE, IDLE)])[0]
    assert (result.winner, result.timed_out, result.cycles) == (None, True, INFO.end_cycle)


def test_a_map_with_no_power_plant_stalls_nothing(game):
    script = parse_script("build camp\nattack assault 2", RULES)
    result = game.play([Match(script, IDLE, game.add_map("Canyon.map"))])[0]
    assert result.a.first_attack


def test_maps_by_name_and_by_folder(game, engine, tmp_path):
    folder = shutil.copytree(find_map("duel64", engine[1])[1].parent, tmp_path / 'my "own".map')
    assert game.play([Match(INFANTRY, IDLE, game.add_map(str(folder)))])[0].winner == "a"
    with pytest.raises(InputError, match='did you mean "battlefield"'):
        game.add_map("batlefield")
    with pytest.raises(InputError, match="this one has 4"):
        game.add_map("4on4")


def test_a_broken_map_stops_the_run_with_the_engines_words(game, tmp_path):
    (tmp_path / "bad.smp").write_text('DefinePlayerTypes("person", "person")\nerror("no ground here")')
    with pytest.raises(SparmateError, match="no ground here"):
        game.play([Match(IDLE, IDLE, game.add_map(str(tmp_path / "bad.smp")))])


def test_close_ends_the_match_under_way(game):
    with ThreadPoolExecutor(1) as pool:
        before = set(psutil.Process().children())
        task = pool.submit(game.play, [Match(IDLE, IDLE)] * 100)
        while not (engines := set(psutil.Process().children()) - before):
            assert not task.done()
        game.close()
    assert isinstance(task.exception(), SparmateError)
    assert not any(engine.is_running() for engine in engines)


def test_an_exported_script_reacts_and_goes_on_in_a_saved_game(modded, tmp_path):
    (tmp_path / "wary.txt").write_text("workers 4\nwhen map.size == 64: attack bazoo 4")
    assert modded(tmp_path / "wary.txt", save=True) == (False, "")
    assert modded(tmp_path / "wary.txt", load=True) == (True, "")


def test_an_exported_opponent_learns_across_runs_and_saved_games(modded):
    assert not modded(OPPONENT, save=True)[0]
    for games, load in ((1, True), (2, False)):
        won, preferences = modded(OPPONENT, load=load)
        assert won
        assert f'"games":{games},' in preferences.replace("\\", "")


def test_an_opponent_of_another_game_is_refused(cli, tmp_path):
    states = {"1": [{"genes": ["attack soldier 3"]}]}
    file = tmp_path / "opponent.json"
    file.write_text(
        json.dumps({"format": "sparmate-opponent", "version": 1, "game": {"name": "duel"}, "states": states})
    )
    outcome = cli("export", file, "--to", "boswars", "--out", tmp_path / "out")
    assert outcome.status == 2
    assert "train one with --game boswars" in outcome.err
    assert not (tmp_path / "out").exists()


def test_growth_leaves_the_first_force_alone_and_enlarges_the_later_ones(game):
    def sent(growth):
        """An idle side kills nobody, so all who were trained are still there."""
        script = parse_script(f"growth {growth}\nbuild camp\nattack assault 2", RULES)
        tally = game.play([Match(script, IDLE, observe=True)])[0].a
        return tally.first_attack, tally.looks[-1]["my.assault"] / tally.looks[-1]["my.attacks"]

    (first, usual), (same_first, grown) = sent(0), sent(150)
    assert first == same_first and usual < 3 and grown > 4
