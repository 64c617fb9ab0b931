"""Live games: they repeat, they survive, and the opponent learns from them."""

import shutil
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sparmate.base.errors import InputError
from sparmate.games.skirmish.game import Skirmish
from sparmate.runtime import load
from sparmate.scripts.text import read_script
from sparmate.studio.library import Library
from sparmate.studio.play.history import History
from sparmate.studio.play.recording import Recording
from sparmate.studio.play.table import LONGEST_TICK, Table, Terms
from sparmate.studio.workspace import Ref, StaleError, Workspace

ORDERS = ["workers 12", "workers 20", "build barracks", "defend soldier 3", "attack soldier 6", "build farm"]
ORDERS += ["cancel barracks", "cancel attack", "build mill", "cancel mill"]
TO_THE_END = 10_000  # a speed at which one tick plays any game out


def table_in(folder):
    """A table whose clock moves on a second with each look at it."""
    return Table(Library(Workspace(folder)), count().__next__)


def start(table, level="hard", seed=1):
    return table.start(Terms(opponent=Ref("starter"), level=level, map=Ref("small"), seed=seed))["id"]


def past(folder, name="game-001"):
    return Ref(name, Workspace(folder).recordings.version(name))


def games_learnt(folder):
    library = Library(Workspace(folder))
    return load(library.latest("starter")).profile(library.profile("starter")).games


@settings(max_examples=8)
@given(
    st.lists(st.tuples(st.integers(0, 8), st.sampled_from(ORDERS), st.booleans()), max_size=12),
    st.integers(0, 99),
)
def test_a_recorded_game_repeats_however_often_the_studio_restarts(tmp_path_factory, moves, seed):
    folder = tmp_path_factory.mktemp("games")
    table = table_in(folder)
    game = start(table, "normal", seed)
    for speed, order, restart in moves:
        table.tick(game, speed)
        try:
            moment = table.order(game, order)
        except InputError:
            moment = table.tick(game, 0)
        if restart:
            table = table_in(folder)
            assert table.look(game).items() >= moment.items()
    end = table.tick(game, TO_THE_END)
    recording = Recording.read(folder / "games" / f"{end['ended']}.json")
    again, replay = recording.play(), recording.replay()
    assert again.snapshot() == {key: end[key] for key in ("cycle", "over", "sides", "units")}
    assert (replay["cycles"], replay["winner"]) == (end["cycle"], again.result().winner)
    assert recording.outcome == {"a": "won", "b": "lost", None: "draw"}[replay["winner"]]
    assert read_script(folder / "games" / "game-001.txt", Skirmish().info.rules)


def test_a_restart_does_not_change_what_the_opponent_plays_or_learns(tmp_path):
    def learnt(folder, restart):
        table = table_in(folder)
        game = start(table, seed=5)
        table.tick(game, 400)
        table.order(game, "defend soldier 9")
        (table_in(folder) if restart else table).tick(game, TO_THE_END)
        recording = Recording.read(folder / "games/game-001.json")
        return (folder / "profiles/starter.json").read_text(), recording.model_dump(exclude={"token"})

    assert learnt(tmp_path / "once", False) == learnt(tmp_path / "twice", True)


def test_a_silence_is_a_pause(tmp_path):
    table = table_in(tmp_path)
    assert table.tick(start(table), 4)["cycle"] == 4 * 30 * LONGEST_TICK


def test_the_profile_lasts_and_a_win_raises_the_weights(tmp_path):
    history = History(Library(Workspace(tmp_path)))
    for number in (1, 2):
        table = table_in(tmp_path)
        told = history.debrief(past(tmp_path, table.tick(start(table, seed=number), TO_THE_END)["ended"]))
        assert told["outcome"] == "lost"
        assert told["picks"][-1]["now"] == told["picks"][-1]["after"] > told["picks"][-1]["before"]
        assert games_learnt(tmp_path) == number
    assert [game["name"] for game in history.games()] == ["game-002", "game-001"]


def test_leaving_before_any_order_teaches_nothing(tmp_path):
    table = table_in(tmp_path)
    table.give_up(start(table))
    assert games_learnt(tmp_path) == 0


def test_a_rematch_is_against_the_same_plan_and_teaches_nothing(tmp_path):
    table = table_in(tmp_path)
    first = table.tick(start(table, seed=3), TO_THE_END)
    game = table.rematch(past(tmp_path), seed=3)["id"]
    again = table_in(tmp_path).tick(game, TO_THE_END)
    assert (again["cycle"], again["units"]) == (first["cycle"], first["units"])
    assert games_learnt(tmp_path) == 1


def test_what_is_refused_changes_nothing(tmp_path):
    table = table_in(tmp_path)
    table.give_up(old := start(table))
    before = table.look(game := start(table))
    for order, cause in [
        ("attack knight 2", "knight needs"),
        ("workers 5\nworkers 6", "one gene"),
        ("when time > 3: hold", "one gene"),
        ("cancel mill", "no order for mill is waiting"),
        ("", "no genes"),
    ]:
        with pytest.raises(InputError, match=cause):
            table.order(game, order)
    with pytest.raises(InputError, match="in progress"):
        start(table)
    for call in (
        table.give_up,
        table.set_aside,
        lambda game: table.order(game, "workers 9"),
        lambda game: table.tick(game, 9),
    ):
        with pytest.raises(StaleError):
            call(old)
    assert table.look(game) == before


def test_the_menu_follows_the_orders(tmp_path):
    def entry(moment, group, name):
        found = next(entry for entry in moment["menu"][group] if entry["name"] == name)
        return found["open"], found["needs"], found["note"]

    table = table_in(tmp_path)
    game = start(table, "easy")
    assert entry(table.look(game), "units", "archer") == (False, ["mill"], "")
    moment = table.order(game, "build mill")
    assert entry(moment, "units", "archer") == (True, [], "")
    assert entry(moment, "build", "mill") == (False, [], "waiting")
    assert entry(table.order(game, "research arrows"), "research", "arrows") == (True, [], "ordered")
    assert entry(table.order(game, "research arrows"), "research", "arrows") == (False, [], "ordered")
    assert entry(table.order(game, "cancel arrows"), "research", "arrows") == (True, [], "ordered")
    assert entry(table.tick(game, 250), "build", "mill") == (False, [], "built")


def test_a_damaged_game_is_reported_and_can_be_set_aside(tmp_path):
    (tmp_path / "game-in-progress.json").write_text('{"format": "sparmate-game", "ver')
    table = table_in(tmp_path)
    with pytest.raises(InputError, match="cut off"):
        table.look(table.playing()["id"])
    table.set_aside(table.playing()["id"])
    assert table.playing() is None
    assert (tmp_path / "games" / "unfinished-001.json").read_text().endswith('"ver')
    assert History(Library(Workspace(tmp_path))).games() == []


def test_a_game_of_the_first_release_goes_on_against_todays_starter(tmp_path):
    shutil.copy(Path(__file__).parents[1] / "stored" / "v1" / "game-in-progress.json", tmp_path)
    table = table_in(tmp_path)
    game = table.playing()["id"]
    assert [side["score"] for side in table.look(game)["sides"].values()] == [156, 78]
    assert table.tick(game, TO_THE_END)["ended"] == "game-002"
    assert games_learnt(tmp_path) == 2


def test_the_live_opponent_plays_with_its_reactions(tmp_path):
    table = table_in(tmp_path)
    game = start(table)
    table.tick(game, TO_THE_END)
    recording = Recording.read(tmp_path / "games" / "game-001.json")
    plans = Library(Workspace(tmp_path)).latest("starter").plans.values()
    assert tuple(recording.reactions) in {plan.reactions for plan in plans if plan.reactions}
    assert list(map(str, recording.play().reactions("b"))) == recording.reactions
