"""Live orders and snapshots."""

import json
from random import Random

import pytest

from sparmate.base.errors import InputError
from sparmate.games.protocol import Match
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
    again = game.start(match)
    for cycle, player, gene in live.orders:
        again.advance(cycle // 2)
        again.advance(cycle)
        again.order(player, gene)
    again.advance()
    assert live.orders and again.result() == live.result()
    assert json.loads(json.dumps(again.snapshot())) == live.snapshot()


def test_the_open_map_starts_as_drawn(game):
    units = game.start(Match((), (), "open")).snapshot()["units"]
    drawn = [("hall", 13, 13), ("barracks", 19.5, 12.5), ("farm", 12, 19), ("farm", 15, 19)]
    drawn += [("worker", 9.5, y + 0.5) for y in range(10, 14)]
    assert [(u["kind"], u["x"], u["y"]) for u in units if u["side"] == "a"] == drawn
    assert [(u["kind"], 64 - u["x"], 64 - u["y"]) for u in units if u["side"] == "b"] == drawn
