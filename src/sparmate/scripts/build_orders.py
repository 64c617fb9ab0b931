"""Short, plain build orders for one kind of unit, drawn from nothing but what the rules answer.

A random script mostly wanders through the tech tree, and buys what it never uses. A plain build order goes straight for
its unit, so a few dozen of them cover a game's obvious strategies, from rushes to slow sieges.
"""

import math
from random import Random

from sparmate.scripts.drawing import random_gene, random_script
from sparmate.scripts.edits import repair
from sparmate.scripts.genes import MAX_GENES, Gene, Genes, Item
from sparmate.scripts.rules import ATTACK, Kind, Rules

_OPENING = 0.6  # the chance of a first force, of what needs no building
_RETUNED = 0.15  # the chance to set a knob that has a default, which mostly beats a random value
_SECOND_UNIT = 0.25
_EXTRAS = (0, 1, 1, 2, 2, 3)  # how many more buildings, and how much research
_LARGEST = 2  # times the usual force


def build_orders(rules: Rules, count: int, rng: Random, unit: str | None = None) -> list[Genes]:
    """Without a unit, each build order draws one; those that take few buildings are the likeliest.

    A game without armies has no build orders, and gets random scripts.
    """
    ways = _ways(rules) if rules.armies else {}
    return [_build_order(rules, ways, unit, rng) if ways else random_script(rules, rng) for _ in range(count)]


def _build_order(rules: Rules, ways: dict[str, Genes], unit: str | None, rng: Random) -> Genes:
    """Settings, perhaps a first force, the way to the unit, some buildings and research, and an attack."""
    if unit not in ways:
        (unit,) = rng.choices(list(ways), [1 / (1 + len(way)) for way in ways.values()])
    state = rules.start
    settings = _words(rules, state, "economy")
    drawn = [word for word in settings if rules.verbs[word].default is None or rng.random() < _RETUNED]
    genes = [random_gene(rules, state, word, rng) for word in drawn]
    if (forces := _words(rules, state, "combat")) and rng.random() < _OPENING:
        genes.append(random_gene(rules, state, rng.choice(forces), rng))
    for gene in repair(rules, rng.sample(ways[unit], len(ways[unit])), provide=True):
        genes.append(gene)
        state = rules.after(state, gene)
    genes += _extras(rules, state, rng)
    units = [unit, *rng.sample(rules.options[state][ATTACK], rng.random() < _SECOND_UNIT)]
    return (*genes[: MAX_GENES - 1], _force(rules, list(dict.fromkeys(units)), rng))


def _ways(rules: Rules) -> dict[str, Genes]:
    found = {name: rules.way_to(rules.start, ATTACK, name) for name in rules.verbs[ATTACK].names}
    return {name: way for name, way in found.items() if way is not None and len(way) < MAX_GENES // 2}


def _words(rules: Rules, state: str, kind: Kind) -> list[str]:
    return [word for word in rules.options[state] if rules.verbs[word].kind == kind]


def _extras(rules: Rules, state: str, rng: Random) -> list[Gene]:
    """Buildings and research that keep the state."""
    extras: list[Gene] = []
    for kind in ("research", "build"):
        genes = [
            Gene(w, (Item(name),)) for w in _words(rules, state, kind) for name in rules.options[state][w]
        ]
        if staying := [gene for gene in genes if gene not in rules.exits[state]]:
            extras += rng.choices(staying, k=rng.choice(_EXTRAS))
    return extras


def _force(rules: Rules, units: list[str], rng: Random) -> Gene:
    """Any size from a trickle to twice the usual most; the later kinds only escort the first."""
    verb = rules.verbs[ATTACK]
    assert verb.usual and verb.legal
    low, high = math.sqrt(verb.usual.low), math.sqrt(min(_LARGEST * verb.usual.high, verb.legal.high))
    size = round(rng.uniform(low, high) ** 2)
    counts = [size, *(rng.randint(int(verb.legal.low), size) for _ in units[1:])]
    return Gene(ATTACK, tuple(map(Item, units, counts)))
