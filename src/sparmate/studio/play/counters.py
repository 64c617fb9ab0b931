"""Which unit beats which, found by letting forces of equal price meet in the open."""

from collections import Counter
from functools import lru_cache
from itertools import combinations
from typing import Any

import tomlkit

from sparmate.games.protocol import Match
from sparmate.games.skirmish.game import Skirmish
from sparmate.games.skirmish.kernel.layout import MAX_UNITS, SECOND
from sparmate.games.skirmish.rules import RulesFile, parse_rules
from sparmate.scripts.genes import Gene, Item

_FORCE = 6  # of the dearest unit; every force has that price
_FIGHTS = 6  # of each pair, on both seats in turn. A unit beats another if it wins them all
_LENGTH = 150 * SECOND


@lru_cache(maxsize=8)
def counters(rules_text: str) -> dict[str, list[str]]:
    """For each fighter of these rules, those that it beats. Gold and wood count alike, and nothing is researched."""
    file = parse_rules(rules_text)
    prices = {name: max(unit.gold + unit.wood, 1) for name, unit in file.units.items() if not unit.harvests}
    purse = _FORCE * max(prices.values())
    game = Skirmish(tomlkit.dumps(_drill_rules(file, prices, purse)))
    forces = {
        name: (Gene("attack", (Item(name, min(purse // price, 100)),)),) for name, price in prices.items()
    }
    beats: dict[str, list[str]] = {name: [] for name in prices}
    for a, b in combinations(prices, 2):
        winners = Counter(_fight(game, Match(forces[a], forces[b], "open", n % 2, n)) for n in range(_FIGHTS))
        if winners["a"] == _FIGHTS:
            beats[a].append(b)
        elif winners["b"] == _FIGHTS:
            beats[b].append(a)
    return beats


def _fight(game: Skirmish, match: Match) -> str | None:
    """The side that has killed more. Nothing else scores in a drill."""
    running = game.start(match)
    running.advance(_LENGTH)
    result = running.result()
    lead = result.a.points.military - result.b.points.military
    return "a" if lead > 0 else "b" if lead < 0 else None


def _drill_rules(file: RulesFile, prices: dict[str, int], purse: int) -> dict[str, Any]:
    """Rules with a purse and no income, in which every unit is trained at once at a hall that never falls."""
    units = {
        name: unit.model_dump()
        | {"at": "hall", "needs": [], "time": 1, "wood": 0}
        | {"gold": prices.get(name, purse), "points": prices.get(name, 0)}
        for name, unit in file.units.items()
    }
    hall = {"time": 1, "hp": 100_000, "armor": 10_000, "points": 0, "size": 4, "food": MAX_UNITS}
    return {
        "engine": "skirmish",
        "start": {"gold": purse, "wood": 0, "workers": 0, "buildings": ["hall"]},
        "harvest": file.harvest.model_dump(),
        "units": units,
        "buildings": {"hall": hall},
    }
