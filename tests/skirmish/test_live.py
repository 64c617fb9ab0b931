"""Live orders and replays."""

import json
from random import Random

import pytest

from sparmate.base.errors import InputError
from sparmate.games.protocol import Match
from sparmate.games.skirmish.replay import record, unpack_frames
from sparmate.scripts.drawing import random_script
from sparmate.scripts.genes import split_gene


def test_an_order_does_not_wait_for_earlier_ones(game):
    running = game.start(Match((), ()))
    running.advance(100)
    for line in ("build mill", "attack soldier 20", "workers 9"):
        running.order("a", split_gene(line))
    running.advance(102)
    assert running.status("a")["coming"].keys() >= {"mill", "soldier", "worker"}
    assert (running.status("a")["state"], running.planned_state("a")) == ("1", "2")


def test_an_illegal_order_changes_nothing(game):
    running = game.start(Match((), ()))
    with pytest.raises(InputError, match="not legal in state 1"):
        running.order("a", split_gene("attack archer 3"))
    assert (running.orders, running.script("a")) == ([], ())


@pytest.mark.parametrize("seed", range(3))
def test_a_live_game_replays_from_its_seed_and_orders(game, script, seed):
    rng, match = Random(seed), Match((), script("balanced"), seat=seed % 2, seed=seed)
    live = game.start(match)
    for gene in random_script(game.info.rules, rng):
        if not live.advance(live.cycle + rng.choice([0, 1, 16, 777])):
            live.order("a", gene)
    live.advance()
    replay, result = record(game, match, live.orders), live.result()
    assert replay["result"] == {
        "winner": result.winner,
        "cycles": result.cycles,
        "timed_out": result.timed_out,
    }
    assert [replay["sides"][side]["score"][-1] for side in "ab"] == [
        live.status(side)["score"] for side in "ab"
    ]
    assert replay["sides"]["a"]["script"] == [str(gene) for gene in live.script("a")]


def test_a_replays_frames_are_the_matchs_snapshots(game, script):
    match = Match(script("balanced"), script("soldier-rush"), seat=1, seed=3)
    replay, running = json.loads(json.dumps(record(game, match))), game.start(match)
    table = unpack_frames(replay)
    for frame in [*range(0, replay["frame_count"], 45), replay["frame_count"] - 1]:
        running.advance(frame * replay["step"])
        shown = []
        for slot, side in enumerate(replay["slots"]):
            id, kind, x, y, health, doing, target = (table[field][slot, frame] for field in replay["fields"])
            if id:
                assert 0 < health <= 100
                name, aim = (
                    replay["sides"][side]["kinds"][kind]["name"],
                    target and table["id"][target - 1, frame],
                )
                shown.append((id, side, name, x / 2, y / 2, replay["activities"][doing], aim or None))
        keys = ("id", "side", "kind", "x", "y", "doing", "target")
        assert shown == [tuple(unit[key] for key in keys) for unit in running.snapshot()["units"]]
        assert replay["sides"]["b"]["gold"][frame] == running.status("b")["gold"]


def test_the_open_map_starts_as_drawn(game):
    units = game.start(Match((), (), "open")).snapshot()["units"]
    drawn = [("hall", 13, 13), ("barracks", 19.5, 12.5), ("farm", 12, 19), ("farm", 15, 19)]
    drawn += [("worker", 9.5, y + 0.5) for y in range(10, 14)]
    assert [(u["kind"], u["x"], u["y"]) for u in units if u["side"] == "a"] == drawn
    assert [(u["kind"], 64 - u["x"], 64 - u["y"]) for u in units if u["side"] == "b"] == drawn


def test_half_an_hour_of_big_armies_takes_under_two_megabytes(game, script):
    crowd = script("workers 90; build hall; build barracks; build mill; defend archer 50; attack soldier 20")
    replay = record(game, Match(crowd, crowd))
    assert replay["result"]["cycles"] == 54_000 and len(replay["slots"]) > 300
    assert len(json.dumps(replay)) < 2_000_000
