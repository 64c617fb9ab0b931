"""Taking back a live player's orders, and knowing when a base is full."""

import pytest

from sparmate.games.protocol import Match
from sparmate.games.skirmish.game import Skirmish
from sparmate.scripts.genes import split_gene

MINUTE = 1800


def ordered(*lines, pause=0):
    running = Skirmish().start(Match((), ()))
    for line in lines:
        running.order("a", split_gene(line))
        running.advance(running.cycle + pause)
    return running


def waiting(running):
    return list(map(str, running.ledger("a").revocable()))


def test_an_order_taken_back_in_a_pause_never_was():
    taken = ordered("build mill", "attack soldier 2", "workers 9", "cancel mill", "cancel attack")
    assert (waiting(taken), taken.planned_state("a")) == ([], "1")
    never = ordered("workers 9")
    for running in (taken, never):
        running.advance(3 * MINUTE)
    assert taken.snapshot() == never.snapshot()


def test_what_is_paid_for_stays_and_what_waits_goes():
    running = ordered("build keep", "build stables", "build smithy", "research armor", pause=10)
    assert waiting(running) == ["build stables", "research armor"]
    for name in ("stables", "armor", "keep"):
        running.order("a", split_gene(f"cancel {name}"))
    running.advance(10 * MINUTE)
    assert running.result().a.made == {"keep": 1, "smithy": 1}
    running.order("a", split_gene("build stables"))
    running.advance(15 * MINUTE)
    assert running.counts("a")["stables"] == 1


@pytest.mark.parametrize("verb", ["attack", "defend"])
def test_a_cancelled_force_is_no_longer_trained(verb):
    running = ordered(f"{verb} soldier 9", f"cancel {verb}", pause=500)
    made = running.result().a.made["soldier"] + running.status("a")["coming"].get("soldier", 0)
    running.order("a", split_gene("workers 5"))
    running.advance(5 * MINUTE)
    assert (running.result().a.made["soldier"], running.result().a.first_attack) == (made, None)


@pytest.mark.parametrize("name", ["barracks", "tower", "hall"])
def test_there_is_room_for_just_what_the_kernel_builds(name):
    running, granted = ordered("workers 20", "build mill"), 0
    while running.ledger("a").has_room(name):
        running.order("a", split_gene(f"build {name}"))
        granted += 1
    running.order("a", split_gene(f"build {name}"))
    running.advance()
    assert running.result().a.made[name] == granted
