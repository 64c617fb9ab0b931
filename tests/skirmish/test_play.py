"""What genes and units do, and what `play` promises."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import pytest

from sparmate.base.errors import InputError
from sparmate.games.protocol import Bot, Game, Match, Points
from sparmate.games.skirmish.game import MAPS, SCRIPTS, Skirmish, packaged
from sparmate.scripts.genes import split_gene
from sparmate.scripts.text import parse_script

PLAYTHROUGHS = Path(__file__).with_name("playthroughs.json")
AIR_FORCE = "build mill; build smithy; build keep; build stables; build castle; build aviary; attack flyer 3"


class Tactics:
    """A policy that plays a script state by state."""

    def __init__(self, script, rules):
        self.tactics, self.asked = dict(rules.tactics(script)), []

    def choose(self, state, observation):
        self.asked.append((state, dict(observation)))
        return self.tactics.get(state, ())


def pairings(script):
    return [
        Match(script(a), script(b), map, n % 2, n, detail=True)
        for n, (a, b, map) in enumerate((a, b, map) for a in SCRIPTS for b in SCRIPTS for map in MAPS)
    ]


def test_the_rules_give_the_papers_twenty_states(game, script):
    assert isinstance(game, Game) and game.info.rules.states == tuple(str(n) for n in range(1, 21))
    built = script("workers 20;" + AIR_FORCE.replace("attack flyer 3", "build temple; build academy"))
    steps = game.play([Match(built, (), detail=True)])[0].a.steps
    assert [step.state for step in steps] == ["1", "2", "4", "8", "12", "13", "17", "18", "20"]
    assert steps[0].seen == {"worker": 4, "hall": 1, "barracks": 1, "farm": 2}


def test_stored_playthroughs_repeat(game, script):
    """After a deliberate change of the game, delete the file and run this test to write it anew."""
    results = game.play(pairings(script))
    played = [[r.winner, r.cycles, *r.a.points, *r.b.points, r.a.first_attack] for r in results]
    if not PLAYTHROUGHS.exists():
        PLAYTHROUGHS.write_text(json.dumps(played).replace("], ", "],\n ") + "\n")
        pytest.fail("wrote the playthroughs anew")
    assert played == json.loads(PLAYTHROUGHS.read_text())


def test_results_depend_on_neither_batch_nor_thread_nor_copy(game, script):
    matches = pairings(script)
    together = game.play(matches)
    with ThreadPoolExecutor(3) as pool:
        assert [one for (one,) in pool.map(game.play, [[m] for m in reversed(matches)])] == together[::-1]
    assert pickle.loads(pickle.dumps(game)).play(matches) == together
    assert game.play([]) == []


def test_a_policy_plays_the_same_match_as_its_script(game, script):
    for match in pairings(script):
        a, b = (Tactics(side, game.info.rules) for side in (match.a, match.b))
        (scripted, chosen) = game.play([match, match._replace(a=a, b=b)])
        assert chosen == scripted
        assert a.asked == [(step.state, step.seen) for step in scripted.a.steps]


def test_seeds_differ_and_seats_are_fair(game, script):
    rush = script("workers 8; attack soldier 3")
    results = game.play([Match(rush, rush, "small", 0, seed) for seed in range(600)])
    assert len({(r.cycles, r.a.points, r.b.points) for r in results}) > 590
    wins = [sum(r.winner == side for r in results) for side in "ab"]
    assert 0.45 < wins[0] / sum(wins) < 0.55


def test_idle_sides_draw_at_the_end_cycle(game):
    (result,) = game.play([Match((), ())])
    assert (result.winner, result.cycles, result.timed_out, result.mean_units) == (None, 54_000, True, 8)


def test_the_score_decides_at_the_end_cycle(game, script):
    (result,) = game.play([Match((), script("workers 5; build farm"))])
    assert (result.winner, result.timed_out, result.b.points) == ("b", True, Points(0, 30 + 100))


@pytest.mark.parametrize("map", MAPS)
def test_an_attack_razes_everything_and_scores_it(game, script, map):
    (result,) = game.play([Match(script("workers 10; attack soldier 8"), (), map, 1)])
    assert (result.winner, result.timed_out) == ("a", False)
    assert result.a.points.military >= 200 + 160 + 2 * 100 + result.b.points.building


def test_a_workers_round_trip_takes_the_stated_time(edited):
    """On `open` the walk is 2 steps each way, so a load takes 150 + 150 + 4 * 16 cycles."""
    running = Skirmish(edited(start={"workers": 1, "wood": 9000})).start(Match((), (), "open"))
    running.advance(1000)
    before = running.status("a")["gold"]
    running.advance(1000 + 10 * 364)
    assert running.status("a")["gold"] - before == 10 * 100


def test_a_blow_does_half_to_all_of_its_damage(edited, script):
    """A soldier does max(6 - 20, 1) + 97 to a building."""
    game = Skirmish(edited(soldier={"pierce": 97, "gold": 5000}, start={"workers": 0}, hall={"hp": 30_000}))
    running, seen = game.start(Match(script("attack soldier 1"), (), "open")), []
    while not running.advance(running.cycle + 25):
        seen += [u["hp"] for u in running.snapshot()["units"] if (u["side"], u["kind"]) == ("b", "hall")]
    blows = [before - after for before, after in pairwise(seen) if before != after]
    assert 49 <= min(blows) <= 51 and 96 <= max(blows) <= 98
    assert sum(blows) / len(blows) == pytest.approx(0.75 * 98, rel=0.04)


def test_workers_fight_off_a_lone_raider(game, script):
    raid = script("workers 4; attack soldier 1; build mill; build smithy; attack catapult 200")
    running = game.start(Match(raid, script("workers 9")))
    running.advance(3000)
    assert "soldier" not in running.counts("a") and running.counts("b")["worker"] >= 8


def test_only_shooters_hit_flyers(game, script):
    flyers = script("workers 20;" + AIR_FORCE)
    melee, ranged = game.play(
        [Match(flyers, script(f"workers 20; build mill; defend {unit} 20")) for unit in ("soldier", "archer")]
    )
    assert (melee.winner, melee.b.points.military) == ("a", 0)
    assert ranged.b.points.military > 0


@pytest.mark.parametrize(
    ("upgrade", "stat", "unit", "gain"),
    [
        ("weapons", "pierce", "knight", 4),
        ("armor", "armor", "soldier", 4),
        ("arrows", "pierce", "archer", 4),
        ("arrows", "pierce", "soldier", 0),
    ],
)
def test_research_stops_at_its_last_level(game, script, upgrade, stat, unit, gain):
    running = game.start(
        Match(script("workers 12; build mill; build smithy" + f"; research {upgrade}" * 4), ())
    )
    running.advance()
    faction = game.factions[0]
    learnt = running.world["sides"][0, 0]["faction"]["kinds"][faction.kinds.index(unit)][stat]
    assert learnt - getattr(faction.file.units[unit], stat) == gain
    assert running.result().a.made[upgrade] == 2


def test_a_new_guard_replaces_the_old_and_the_dismissed_join_the_attack(game, script):
    genes = script("workers 10; defend soldier 5; build mill; build smithy; defend archer 1; attack archer 1")
    running = game.start(Match(genes, (), "large"))
    while running.result().a.first_attack is None:
        running.advance(running.cycle + 50)
    army = [
        (u["kind"], u["doing"]) for u in running.snapshot()["units"] if u["kind"] in ("soldier", "archer")
    ]
    assert sorted(army) == [("archer", "attack"), ("archer", "guard"), *[("soldier", "attack")] * 5]


def test_a_lost_building_is_put_up_again(edited, script):
    slow_flyer = {"flies": "true", "gold": 5000, "reload": 2000}
    raider = edited(start={"workers": 0}, soldier=slow_flyer)
    victim = edited(
        start={"workers": 1, "wood": 9000}, barracks={"hp": 1}, farm={"hp": 1}, worker={"hp": 999}
    )
    (result,) = Skirmish(raider, victim).play([Match(script("attack soldier 1"), (), "open")])
    assert result.b.made and result.b.made.keys() <= {"barracks", "farm"}
    assert 0 <= result.a.points.military - result.b.points.building <= 160


def test_a_build_gene_holds_the_script_up(edited, script):
    game = Skirmish(edited(mill={"gold": 100_000}))
    (result,) = game.play([Match(script("defend soldier 1; build mill; attack soldier 1"), ())])
    assert (result.a.activated, result.a.first_attack) == (2, None)


@pytest.mark.parametrize(
    "changes",
    [
        {"harvest": {"mine_gold": 3000}},
        {"start": {"gold": 500_000, "wood": 50_000}, "soldier": {"time": 10}},
        {"start": {"workers": 0}},
    ],
)
def test_a_force_that_cannot_be_completed_leaves_as_it_is(edited, script, changes):
    (result,) = Skirmish(edited(**changes)).play([Match(script("attack soldier 200; defend soldier 1"), ())])
    assert result.a.first_attack is not None and result.a.activated == 2


def test_a_build_gene_without_a_plot_is_passed_over(game, script):
    (result,) = game.play([Match(script("workers 12;" + "build hall;" * 4 + "attack soldier 6"), ())])
    assert (result.a.made["hall"], result.winner) == (1, "a")


def test_factions_can_differ_in_names_numbers_and_tree(edited, script):
    text = edited(soldier={"hp": 300}, knight={"needs": '["smithy"]'})
    game = Skirmish(packaged("rules.toml"), text.replace("soldier", "brute").replace("worker]", "peon]"))
    brutes = parse_script("workers 10\nattack brute 4\nbuild smithy\nattack knight 2", game.info.rules_b)
    for result in game.play(
        [Match(script("soldier-rush"), brutes, seat=seat, detail=True) for seat in (0, 1)]
    ):
        assert result.winner == "b" and result.b.made["brute"] >= 4
        assert result.a.steps[0].seen["peon"] == 4
    assert game.info.rivals == ()


@pytest.mark.parametrize(
    ("match", "cause"),
    [
        (Match((split_gene("attack knight 2"),), ()), "not legal in state 1"),
        (Match((), (split_gene("workers 1000000"),)), "not legal"),
        (Match((split_gene("build mill"),) * 2, ()), "not legal in state 2"),
        (Match((split_gene("workers 5"),) * 1001, ()), "at most 1,000 genes"),
        (Match((), (), "smal"), 'did you mean "small"'),
        (Match((), (), seat=2), "a seat is 0 or 1"),
        (Match((), (), seed=-1), "a seed 0 to"),
        (Match((), Bot("rush")), "no bots"),
    ],
)
def test_a_bad_match_never_reaches_the_kernel(game, match, cause):
    with pytest.raises(InputError, match=cause):
        game.play([match])
