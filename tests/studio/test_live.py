"""Live games: they repeat, they survive, and the opponent learns from them."""

from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sparmate.base.errors import InputError
from sparmate.games.skirmish.game import Skirmish
from sparmate.scripts.text import read_script
from sparmate.studio import history
from sparmate.studio.library import Library
from sparmate.studio.live import LONGEST_TICK, Table
from sparmate.studio.recording import Recording
from sparmate.studio.workspace import Workspace

ORDERS = ["workers 12", "workers 20", "build barracks", "defend soldier 3", "attack soldier 6", "build farm"]
TO_THE_END = 10_000  # a speed at which one tick plays any game out


def table_in(folder):
    """A table whose clock moves on a second with each look at it."""
    return Table(Library(Workspace(folder)), count().__next__)


@settings(max_examples=8)
@given(
    st.lists(st.tuples(st.integers(0, 64), st.sampled_from(ORDERS), st.booleans()), max_size=8),
    st.integers(0, 99),
)
def test_a_recorded_game_repeats_however_often_the_studio_restarts(tmp_path_factory, moves, seed):
    folder = tmp_path_factory.mktemp("games")
    table = table_in(folder)
    table.start("starter", "normal", "small", seed)
    for speed, order, restart in moves:
        table.tick(speed)
        moment = table.order(order)
        if restart:
            table = table_in(folder)
            assert table.look()["units"] == moment["units"]
    end = table.tick(TO_THE_END)
    recording = Recording.read(folder / "games" / f"{end['ended']}.json")
    again, replay = recording.play(), recording.replay()
    assert again.snapshot() == {key: end[key] for key in ("cycle", "over", "sides", "units")}
    assert (replay["cycles"], replay["winner"]) == (end["cycle"], again.result().winner)
    assert recording.outcome == {"a": "won", "b": "lost", None: "draw"}[replay["winner"]]
    assert read_script(folder / "games" / "game-001.txt", Skirmish().info.rules)


def test_a_restart_does_not_change_what_the_opponent_plays_or_learns(tmp_path):
    def profile(folder, restart):
        table = table_in(folder)
        table.start("starter", "hard", "small", seed=5)
        table.tick(400)
        table.order("defend soldier 9")
        (table_in(folder) if restart else table).tick(TO_THE_END)
        return [(folder / name).read_text() for name in ("profiles/starter.json", "games/game-001.json")]

    assert profile(tmp_path / "once", False) == profile(tmp_path / "twice", True)


def test_a_silence_is_a_pause(tmp_path):
    table = table_in(tmp_path)
    table.start("starter", "easy", "small")
    assert table.tick(4)["cycle"] == 4 * 30 * LONGEST_TICK


def test_the_profile_lasts_and_a_win_raises_the_weights(tmp_path):
    for game in (1, 2):
        table = table_in(tmp_path)
        table.start("starter", "normal", "small", seed=game)
        told = history.debrief(Workspace(tmp_path), table.tick(TO_THE_END)["ended"])
        assert told["outcome"] == "lost"
        assert told["picks"][-1]["after"] > told["picks"][-1]["before"]
        assert Library(Workspace(tmp_path)).profile("starter").games == game
    assert [game["name"] for game in history.recent_games(Workspace(tmp_path))] == ["game-002", "game-001"]


def test_leaving_before_any_order_teaches_nothing(tmp_path):
    table = table_in(tmp_path)
    table.start("starter", "hard", "small")
    table.give_up()
    assert Library(Workspace(tmp_path)).profile("starter").games == 0


def test_what_is_refused_changes_nothing(tmp_path):
    table = table_in(tmp_path)
    before = table.start("starter", "hard", "small")
    for order, cause in [
        ("attack knight 2", "knight needs"),
        ("workers 5\nworkers 6", "one gene"),
        ("", "no genes"),
    ]:
        with pytest.raises(InputError, match=cause):
            table.order(order)
    with pytest.raises(InputError, match="in progress"):
        table.start("starter", "hard", "small")
    assert table.look() == before


def test_the_menu_follows_the_orders(tmp_path):
    def entry(moment, group, name):
        found = next(entry for entry in moment["menu"][group] if entry["name"] == name)
        return found["open"], found["needs"], found["note"]

    table = table_in(tmp_path)
    assert entry(table.start("starter", "easy", "small", 1), "units", "archer") == (False, ["mill"], "")
    moment = table.order("build mill")
    assert entry(moment, "units", "archer") == (True, [], "")
    assert entry(moment, "build", "mill") == (False, [], "waiting")
    assert entry(table.order("research arrows"), "research", "arrows") == (True, [], "ordered")
    assert entry(table.order("research arrows"), "research", "arrows") == (False, [], "ordered")
    assert entry(table.tick(250), "build", "mill") == (False, [], "have 1")


def test_a_damaged_game_is_reported_and_can_be_set_aside(tmp_path):
    (tmp_path / "game-in-progress.json").write_text('{"format": "sparmate-game", "ver')
    table = table_in(tmp_path)
    with pytest.raises(InputError, match="cut off"):
        table.look()
    table.set_aside()
    assert table.look() == {}
    assert (tmp_path / "games" / "unfinished-001.json").read_text().endswith('"ver')
    assert history.recent_games(Workspace(tmp_path)) == []
