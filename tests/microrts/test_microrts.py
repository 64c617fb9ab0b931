"""Real matches in microRTS, checked against the engine's prices and times, and its maps and installation."""

import importlib.util
import pickle
import shutil
import subprocess
import zipfile
from random import Random

import pytest

from sparmate.base.errors import InputError, SparmateError
from sparmate.games.external.microrts import MicroRTS, install
from sparmate.games.external.microrts.bots import SEARCH_BOTS
from sparmate.games.external.microrts.game import INFO
from sparmate.games.load import describe_game
from sparmate.games.protocol import Bot, Match
from sparmate.scripts.drawing import random_script
from sparmate.scripts.text import parse_script
from sparmate.training.rivals import load_rival

PRICES = {"worker": 1, "light": 2, "heavy": 3, "ranged": 2, "barracks": 5, "base": 10}  # unit table 2
SMALL = "basesWorkers8x8"


@pytest.fixture(scope="module")
def game(need):
    need(importlib.util.find_spec("gym_microrts"), install.INSTALL_ENGINE)
    need(shutil.which("javac"), install.INSTALL_JDK)
    with MicroRTS() as game:
        yield game


def script(text, state=None):
    return parse_script(text.replace(";", "\n"), INFO.rules, state=state)


def play(game, a, b, *settings, **more):
    sides = [
        (Bot(side) if side in INFO.bots else script(side)) if isinstance(side, str) else side
        for side in (a, b)
    ]
    return game.play([Match(*sides, *settings, **more)])[0]


def map_text(*units, width=8, height=8):
    rows = [
        f'<rts.units.Unit type="{kind}" ID="{number}" player="{seat}" x="{x}" y="{y}" resources="0" hitpoints="1"/>'
        for number, (kind, seat, x, y) in enumerate(units)
    ]
    return (
        f'<rts.PhysicalGameState width="{width}" height="{height}">\n<terrain>{"0" * width * height}</terrain>\n'
        '<players><rts.Player ID="0" resources="0"/><rts.Player ID="1" resources="0"/></players>\n'
        f"<units>{''.join(rows)}</units>\n</rts.PhysicalGameState>\n"
    )


DUEL = map_text(("Worker", 0, 0, 0), ("Worker", 1, 7, 7))
IDLE = "workers 1; militia 0"


@pytest.mark.parametrize("bot", INFO.rivals)
def test_each_bot_beats_a_script_that_does_nothing_and_loses_to_a_sound_one(game, bot):
    assert play(game, IDLE, bot, SMALL).winner == "b"
    sound = "workers 3; build barracks; attack heavy 1, ranged 1"
    assert [play(game, sound, bot, seat=n % 2, seed=n).winner for n in range(6)].count("a") >= 4


@pytest.mark.parametrize("bot", SEARCH_BOTS)
def test_the_search_bots_load_and_fight(game, bot, tmp_path):
    (tmp_path / "m.xml").write_text(map_text(("Base", 0, 0, 0), ("Light", 1, 1, 0)))
    assert play(game, IDLE, bot, game.add_map(str(tmp_path / "m.xml"))).winner == "b"


def test_changing_seats_mirrors_a_match(game):
    rng = Random(0)
    for seed in range(12):
        a, b = random_script(INFO.rules, rng), random_script(INFO.rules, rng)
        first, second = (play(game, a, b, seat=seat, seed=seed, detail=True) for seat in (0, 1))
        assert first == second
        for tally in (first.a, first.b):
            assert tally.points.building == sum(PRICES[name] * count for name, count in tally.made.items())


@pytest.mark.parametrize("bot", ["coac", "mayari"])
def test_a_seed_repeats_a_match_whatever_came_between_and_seeds_differ(game, bot):
    def series():
        return [play(game, INFO.scripts["combined"], bot, seed=seed) for seed in range(6)]

    first = series()
    assert first == series()
    assert len({result.cycles for result in first}) > 1


def test_mayaris_remembered_paths_are_the_engines_own(game, monkeypatch):
    """With assertions on, the engine also makes each search itself. On these maps many of them fail."""
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-ea:ai.abstraction.pathfinding.QuickPathFinding")
    with MicroRTS() as checked:
        for map in ("NoWhereToRun9x8", "FourBasesWorkers8x8"):
            result = play(checked, "build barracks; attack ranged 2", "mayari", map)
            assert result.played and result == play(game, "build barracks; attack ranged 2", "mayari", map)


def test_the_winner_has_destroyed_all_that_the_loser_had(game):
    result = play(game, INFO.scripts["raid"], "workers 3; militia 0", seat=1)
    assert (result.winner, result.timed_out) == ("a", False)
    assert result.a.points.military == PRICES["base"] + PRICES["worker"] + result.b.points.building


def test_two_scripts_without_an_attack_hold_until_the_maps_limit(game):
    result = play(game, "workers 2; militia 0; guard 1", IDLE + "; guard 1", "basesWorkers12x12")
    assert (result.winner, result.timed_out, result.cycles) == (None, True, 5000)
    assert (result.a.made, result.b.made, result.a.first_attack) == ({"worker": 1}, {}, None)
    assert result.mean_units == pytest.approx(3 - 49 / 5000)  # the second worker takes 50 cycles


def test_an_attack_leaves_when_its_force_is_trained(game):
    assert play(game, "workers 1; attack worker 3", IDLE).a.first_attack == 150


def test_a_guard_is_trained_and_stays_at_home(game):
    result = play(game, "workers 2; build barracks; defend heavy 2, ranged 1; guard 2", IDLE)
    assert result.a.made == {"worker": 1, "barracks": 1, "heavy": 2, "ranged": 1}
    assert result.a.points.military == 0


def test_steps_follow_the_buildings_and_later_genes_are_not_activated(game):
    text = "workers 3; build barracks; build annex; build base; attack heavy 200; workers 4"
    result = play(game, text, IDLE, "basesWorkers24x24", detail=True)
    assert [step.state for step in result.a.steps] == ["1", "2", "3", "5"]
    assert [step.own.building for step in result.a.steps] == [0, 7, 12, 22]
    assert result.a.steps[0].seen == {"base": 1, "worker": 1}
    assert result.a.activated == 5
    assert result.winner == "a"  # once the mines are empty, what there is of the force goes


def test_a_barracks_that_the_map_supplies_is_not_built_again(game):
    result = play(game, "build barracks; attack light 1", IDLE, "TwoBasesBarracks16x16")
    assert result.a.first_attack == 80
    assert "barracks" not in result.a.made


def test_a_barracks_keeps_training_while_the_script_waits_for_a_building(game, tmp_path):
    text = map_text(("Base", 0, 2, 2), ("Worker", 0, 1, 1), ("Base", 1, 30, 30), width=32, height=32)
    (tmp_path / "rich.xml").write_text(text.replace('ID="0" resources="0"', 'ID="0" resources="50"'))
    name = game.add_map(str(tmp_path / "rich.xml"))
    result = play(game, "workers 1; build barracks; attack light 1; build annex", IDLE, name, detail=True)
    assert result.a.steps[-1].own.building == 2 * PRICES["barracks"] + 2 * PRICES["light"]


def test_a_policy_plays_as_the_script_of_its_choices(game):
    asked = []

    class Chooser:
        def choose(self, state, observation):
            asked.append((state, dict(observation)))
            return script({"1": "workers 2; build barracks", "2": "attack light 1"}[state], state)

    result = play(game, Chooser(), "HeavyRush", seat=1, detail=True)
    assert result == play(game, INFO.scripts["raid"], "HeavyRush", seat=1, detail=True)
    assert asked == [(step.state, step.seen) for step in result.a.steps]


def test_the_first_look_shows_the_map_and_both_sides(game):
    first = play(game, IDLE, "WorkerRush", SMALL, seat=1, observe=True).a.looks[0]
    assert first.keys() == set(INFO.observations)
    known = {"time": 0, "map.size": 8, "map.distance": 8, "map.open": 1, "my.mines": 1, "my.money": 5}
    known |= {"my.army": 1, "their.home": 1, "their.base": 1, "their.intruders": 0}
    assert {name: first[name] for name in known} == known
    assert play(game, IDLE, IDLE, "NoWhereToRun9x8", observe=True).a.looks[0]["map.open"] == 0


@pytest.mark.parametrize(("map", "fired"), [(SMALL, ()), ("basesWorkers12x12", ((0, 0),))])
def test_a_reaction_to_the_map_orders_its_units_and_their_barracks(game, map, fired):
    text = "workers 2; attack worker 1; when map.size > 8: attack heavy 1"
    tally = play(game, text, IDLE, map).a
    assert tally.fired == fired
    assert ("heavy" in tally.made) == bool(fired)


def test_hold_keeps_a_force_at_home(game):
    assert 600 <= play(game, "attack worker 1; when time < 60: hold", IDLE).a.first_attack <= 640


OWN_BOT = """package my.lab;
public class Sleeper extends ai.PassiveAI {
    public Sleeper(rts.units.UnitTypeTable table) { super(table); }
}
"""


def test_a_users_own_bot_is_a_rival(game, tmp_path):
    (tmp_path / "Sleeper.java").write_text(OWN_BOT)
    engine, jar = install.engine_folder() / "microrts.jar", tmp_path / "my bot.jar"
    subprocess.run(["javac", "-cp", engine, "-d", tmp_path, tmp_path / "Sleeper.java"], check=True)
    with zipfile.ZipFile(jar, "w") as archive:
        archive.write(tmp_path / "my/lab/Sleeper.class", "my/lab/Sleeper.class")
    with MicroRTS() as own:
        rival = load_rival(own, f"{jar}:Sleeper@{SMALL}")
        assert (rival.name, own.sources) == (f"Sleeper@{SMALL}", [jar])
    with pickle.loads(pickle.dumps(own)) as worker:
        slept, rushed = worker.play(
            [Match(script(INFO.scripts["raid"]), b) for b in (rival.side, Bot("LightRush"))]
        )
    assert (slept.winner, slept.b.made) == ("a", {})
    assert rushed.b.made["light"]
    for text, cause in [
        (f"{jar}:my.lab.Sleper", 'did you mean "my.lab.Sleeper"'),
        (str(jar), "name the bot's class too"),
        (f"{engine}:WorkerRush", "rename yours"),
        (f"{tmp_path}/none.jar:Bot", "cannot read this jar"),
    ]:
        with pytest.raises(InputError, match=cause):
            load_rival(game, text)


@pytest.mark.parametrize("seat", [0, 1])
def test_a_worker_beats_a_rushing_worker_by_timing(game, tmp_path, seat):
    (tmp_path / "duel.xml").write_text(DUEL)
    name = game.add_map(str(tmp_path / "duel.xml"))
    assert {play(game, "attack worker 1", "WorkerRush", name, seat, seed).winner for seed in range(5)} == {
        "a"
    }


def test_harvesters_do_not_jam_at_a_single_mine(game):
    for seed in range(4):
        result = play(game, INFO.scripts["combined"], IDLE, "chambers32x32", seed % 2, seed)
        assert result.winner == "a"
        assert result.a.first_attack < 800


@pytest.mark.parametrize("text", ["basesworkers8X8 ", "8x8/basesWorkers8x8", "maps/8x8/basesWorkers8x8.xml"])
def test_a_map_is_found_as_people_name_it(game, text):
    assert game.add_map(text) == SMALL


def test_an_unknown_map_suggests_one(game):
    with pytest.raises(InputError, match='did you mean "chambers32x32"'):
        game.add_map("chamber32x32")


def test_a_map_file_saved_on_windows_plays_and_an_edit_shows(game, tmp_path):
    path = tmp_path / "my map é.xml"
    path.write_text(DUEL, encoding="utf-8-sig", newline="\r\n")
    assert play(game, "attack worker 1", "WorkerRush", game.add_map(str(path))).winner == "a"
    before = describe_game(game)
    path.write_text(map_text(("Worker", 0, 0, 0), ("Heavy", 1, 1, 0)).replace('"1"/></u', '"8"/></u'))
    assert play(game, "attack worker 1", "WorkerRush", game.add_map(str(path))).winner == "b"
    assert describe_game(game) != before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DUEL[:-30], "bad XML"),
        ("<html/>", "width of <html>"),
        ("<!DOCTYPE map>" + DUEL, "DOCTYPE"),
        (DUEL.replace("<terrain>0", "<terrain>"), "must be 64 digits"),
        (DUEL.replace("<terrain>0", "<terrain>1"), r"\(0, 0\) stands on a wall"),
        (DUEL.replace('x="7"', 'x="8"'), "from 0 to 7"),
        (DUEL.replace('player="1"', 'player="0"'), "player 1 has no units"),
        (DUEL.replace("Worker", "Wroker"), 'did you mean "Worker"'),
    ],
    ids=lambda value: value[:16],
)
def test_a_bad_map_is_refused_with_its_cause(game, tmp_path, text, cause):
    (tmp_path / "bad.xml").write_text(text)
    with pytest.raises(InputError, match=f"bad.xml.*{cause}"):
        game.add_map(str(tmp_path / "bad.xml"))


def test_a_pickled_copy_plays_alike(game):
    with pickle.loads(pickle.dumps(game)) as copy:
        assert play(copy, INFO.scripts["raid"], IDLE) == play(game, INFO.scripts["raid"], IDLE)


def test_a_missing_engine_gives_the_install_command(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(
        SparmateError, match=r"pip install --no-deps --ignore-requires-python gym-microrts==0\.6\.0"
    ):
        MicroRTS()


def test_a_missing_jdk_gives_the_install_command(game, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SparmateError, match="needs a JDK") as caught:
        MicroRTS()
    assert install.INSTALL_JDK in str(caught.value)
