"""Short, plain build orders for one kind of unit, drawn from nothing but what the rules answer.

A random script mostly wanders through the tech tree, and buys what it never uses. A plain build order goes straight for
its unit, so a few dozen of them cover a game's obvious strategies, from rushes to slow sieges.
"""

from random import Random

from sparmate.scripts.drawing import random_force, random_gene, random_script
from sparmate.scripts.edits import repair
from sparmate.scripts.genes import MAX_GENES, Gene, Genes, Item
from sparmate.scripts.rules import ATTACK, DEFEND, WORKERS, Kind, Rules

_OPENING = 0.7  # the chance of a first force, of what needs no building
_RAID = 0.7  # and that it is sent out
_ARMED_FIRST = 0.25  # and that it comes before any more workers
_RETUNED = 0.15  # the chance to set a knob that has a default, which mostly beats a random value
_SECOND_UNIT = 0.4
_SERVING = 5  # how much likelier an extra is that the units need or gain from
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
    if _words(rules, state, "combat") and rng.random() < _OPENING:
        armed_first = rng.random() < _ARMED_FIRST
        genes = [gene for gene in genes if gene.verb != WORKERS or not armed_first] + _first_force(rules, rng)
    genes.append(Gene(WORKERS, (Item("", _more_workers(rules, rng)),)))
    units = list(dict.fromkeys([unit, *(_escort(ways, unit, rng) if rng.random() < _SECOND_UNIT else ())]))
    steps = list(dict.fromkeys(step for name in units for step in ways[name]))
    way = repair(rules, rng.sample(steps, len(steps)), provide=True)
    for gene in way:
        state = rules.after(state, gene)
    body = list(way)
    for gene in _extras(rules, state, units, rng):
        body.insert(rng.randint(0, len(body)) if gene.verb == "build" else len(body), gene)
    return repair(rules, (*genes, *body[: MAX_GENES // 2], _force(rules, units, rng)), provide=True)


def _first_force(rules: Rules, rng: Random) -> list[Gene]:
    """A force or a guard of what needs no building, mostly with one more building that trains it."""
    word, most = (ATTACK, 1.5) if rng.random() < _RAID else (DEFEND, 0.7)
    unit = rng.choice(rules.options[rules.start][word])
    force = random_force(rules, word, unit, 0.1, most, rng)
    producers = [Gene("build", (Item(name),)) for name in rules.needs[ATTACK][unit] if rng.random() < 0.7]
    more = repair(rules, producers)
    return [*more, force] if rng.random() < 0.5 else [force, *more]


def _more_workers(rules: Rules, rng: Random) -> int:
    """For what follows the first force: up to a third more than the usual most."""
    verb = rules.verbs[WORKERS]
    assert verb.usual and verb.legal
    return round(min(max(rng.uniform(0.4, 1.33) * verb.usual.high, verb.legal.low), verb.legal.high))


def _escort(ways: dict[str, Genes], unit: str, rng: Random) -> list[str]:
    """Another unit, mostly one that takes few more buildings."""
    return rng.choices(list(ways), [1 / (1 + len(set(way) - set(ways[unit]))) ** 2 for way in ways.values()])


def _ways(rules: Rules) -> dict[str, Genes]:
    found = {name: rules.way_to(rules.start, ATTACK, name) for name in rules.verbs[ATTACK].names}
    return {name: way for name, way in found.items() if way is not None and len(way) < MAX_GENES // 2}


def _words(rules: Rules, state: str, kind: Kind) -> list[str]:
    return [word for word in rules.options[state] if rules.verbs[word].kind == kind]


def _extras(rules: Rules, state: str, units: list[str], rng: Random) -> list[Gene]:
    """Buildings and research that keep the state. Those that serve these units are the likeliest."""
    needed = {need for unit in units for need in rules.needs.get(ATTACK, {}).get(unit, ())}

    def weight(name: str) -> float:
        return _SERVING if name in needed or set(units) & set(rules.improves.get(name, ())) else 1

    extras: list[Gene] = []
    for kind in ("research", "build"):
        genes = [
            Gene(w, (Item(name),)) for w in _words(rules, state, kind) for name in rules.options[state][w]
        ]
        if staying := [gene for gene in genes if gene not in rules.exits[state]]:
            extras += rng.choices(
                staying, [weight(gene.items[0].name) for gene in staying], k=rng.choice(_EXTRAS)
            )
    return extras


def _force(rules: Rules, units: list[str], rng: Random) -> Gene:
    """Any size from a trickle to twice the usual most; the later kinds only escort the first."""
    (first,) = random_force(rules, ATTACK, units[0], 0, _LARGEST, rng).items
    return Gene(ATTACK, (first, *(Item(unit, rng.randint(1, int(first.number or 1))) for unit in units[1:])))
