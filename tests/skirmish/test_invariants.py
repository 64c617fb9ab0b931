"""What must hold at every moment of any match, checked against a recount of the kernel's units."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from sparmate.games.protocol import Match
from sparmate.games.skirmish.game import MAPS, Skirmish, packaged
from sparmate.games.skirmish.kernel import layout
from sparmate.scripts.drawing import random_script

CASTLE = "build mill; build smithy; build keep; build stables; build castle"
EVERYTHING = (
    f"workers 30; defend soldier 6; build hall; build barracks; {CASTLE}; build tower; build temple;"
    "build academy; build aviary; research weapons; research armor; research arrows; research siege;"
    "research blessing; research spells; attack soldier 3, archer 3, catapult 2, knight 3, mage 2, flyer 2"
)


def check_tiles(world, board):
    """Each body covers its own tiles and no others, and none stands on terrain."""
    count, stride = board["tile_count"], board["stride"]
    expected = board["tiles"]["holder"][:count].copy()
    for unit in world["units"][(world["units"]["task"] > layout.COMMANDING) & (world["units"]["shown"] > 0)]:
        layer = world["sides"][unit["seat"]]["faction"]["kinds"][unit["kind"]]["layer"]
        size = unit["size"]
        x, y = (unit["cx"] - size) // 2, (unit["cy"] - size) // 2
        covered = expected.reshape(-1, stride, 2)[y : y + size, x : x + size, layer]
        assert covered.size == size * size and not covered.any()
        covered[:] = unit["id"]
    assert np.array_equal(world["tiles"]["holder"][:count], expected)


def check_counts(side, units):
    state, kinds, tasks = side["state"], side["faction"]["kinds"], units["task"]
    mobile = units["kind"] < side["faction"]["unit_kinds"]

    def counted(values):
        return np.bincount(values, minlength=layout.MAX_KINDS).tolist()

    assert state["alive"].tolist() == counted(units["kind"][tasks != layout.RISING])
    assert state["home"].tolist() == counted(units["kind"][tasks == layout.GUARDING])
    working = np.isin(tasks, [layout.TRAINING, layout.UPGRADING, layout.TO_PLOT])
    assert state["coming"].tolist() == counted(
        [*units["job"][working], *units["kind"][tasks == layout.RISING]]
    )
    assert state["population"] == mobile.sum() + (tasks == layout.TRAINING).sum() <= layout.MAX_UNITS
    assert state["supply"] == kinds["food"][units["kind"][tasks != layout.RISING]].sum()
    assert state["buildings"] == (~mobile).sum()
    assert state["militia"] == (tasks == layout.MILITIA).sum()
    assert state["cutters"] == ((units["route"] >= 0) & (units["route"] < layout.FOREST_ROUTES)).sum()
    assert (units["hp"] > 0).all() and (units["hp"] <= kinds["hp"][units["kind"]]).all()


def check_world(running):
    world = running.world[0]
    check_tiles(world, running.board.record[0])
    assert (world["mines"] >= 0).all()
    for n, faction in enumerate(running.factions):
        seat = running.match.seat ^ n
        side, units = world["sides"][seat], world["units"]
        check_counts(side, units[(units["task"] > layout.COMMANDING) & (units["seat"] == seat)])
        for name in ("gold", "wood"):
            state, start = side["state"], getattr(faction.file.start, name)
            assert 0 <= state[name] == start + state[f"earned_{name}"] - state[f"spent_{name}"]


def play_checked(game, match, every=701):
    running = game.start(match)
    while not running.advance(running.cycle + every):
        check_world(running)
    check_world(running)
    return running.result()


@pytest.mark.parametrize("seed", range(24))
def test_random_scripts_keep_the_books_and_pausing_changes_nothing(game, seed):
    a, b = (random_script(game.info.rules, Random(2 * seed + n)) for n in range(2))
    match = Match(a, b, MAPS[seed % 3], seed % 2, seed, detail=True)
    assert play_checked(game, match) == game.play([match])[0]


def test_a_war_with_every_unit_and_upgrade_keeps_the_books(game, script):
    result = play_checked(game, Match(script(EVERYTHING), script(EVERYTHING)), every=211)
    file = game.factions[0].file
    assert set(result.a.made) == {*file.kinds, *file.research}
    assert result.a.steps[-1].state == "20"


def test_full_armies_keep_the_books(game, script):
    base = "workers 60; build hall; defend soldier 30; build mill;" + "build barracks; build tower;" * 9
    crowd = script(base + "attack soldier 200")
    result = play_checked(game, Match(crowd, crowd, "large"))
    assert result.a.first_attack and result.mean_units > 150
    assert result.a.made["farm"] >= 48, "builders must get through the crowd to every plot"


@pytest.mark.parametrize("seed", range(12))
def test_extreme_rules_keep_the_books(edited, seed):
    rng = Random(seed)

    def extremes(*keys):
        ranges = {
            "time": (1, 5000),
            "hp": (1, 100_000),
            "pace": (1, 2000),
            "reload": (1, 2000),
            "range": (1, 32),
        }
        return {key: rng.choice(ranges.get(key, (0, 10_000))) for key in keys if rng.random() < 0.4}

    fighter = ("gold", "time", "hp", "pace", "reload", "range", "pierce", "heal", "points")
    tables = {name: extremes(*fighter) for name in ("worker", "soldier", "archer", "knight")}
    tables |= {name: extremes("gold", "wood", "time", "hp") for name in ("hall", "farm", "keep", "mill")}
    game = Skirmish(edited(**tables, start={"workers": rng.choice([0, 4, 200])}))
    a, b = (random_script(game.info.rules, rng) for _ in range(2))
    play_checked(game, Match(a, b, seed=seed), every=5003)


def test_gold_comes_from_the_mines_and_goes_into_what_is_made(edited, script):
    """With no fighting and no bonuses, every coin is in a mine, in hand, or in the price of something."""
    game = Skirmish(edited(harvest={"mine_gold": 20_050}))
    peaceful = script("workers 15; defend soldier 9; build smithy; research armor; research armor")
    running = game.start(Match(peaceful, peaceful))
    running.advance()
    file, result = game.factions[0].file, running.result()
    prices = {name: kind.gold for name, kind in file.kinds.items()} | {"armor": (300 + 900) / 2}
    spent = sum(prices[name] * n for name, n in (Counter(result.a.made) + Counter(result.b.made)).items())
    assert not running.world["mines"].any()
    assert running.status("a")["gold"] + running.status("b")["gold"] + spent == 2 * 5000 + 4 * 20_050


def test_a_long_lopsided_map_can_be_played(tmp_path, script):
    rows = [row for row in packaged("open.map").splitlines() if not row.startswith("#")]
    wide = [row[:32] + row[32] * 192 + row[32:] for row in rows]
    wide[30] = wide[30][:40] + "X" * 200 + wide[30][240:]
    (tmp_path / "long.map").write_text("\n".join(wide))
    game = Skirmish()
    name = game.add_map(tmp_path / "long.map")
    for seat in (0, 1):
        assert play_checked(game, Match(script("balanced"), (), name, seat), every=2003).winner == "a"
