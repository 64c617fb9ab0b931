"""A plan with armies, played smaller: fewer workers, buildings and upgrades, and small forces of the same units."""

from collections import Counter
from collections.abc import Mapping
from itertools import count, takewhile
from typing import Literal

from sparmate.scripts.edits import repair
from sparmate.scripts.genes import HOLD, Gene, Genes, Item, Reaction, Script, opening_of, reactions_of
from sparmate.scripts.rules import ATTACK, DEFEND, Rules, Verb
from sparmate.scripts.tidying import is_answer

_WORKERS, _BUILD, _RESEARCH = "workers", "build", "research"
_MAIN_SHARE = 0.15  # of a plan's army, for a unit to be in its forces
_GROWTH = 1.5  # workers and forces grow with this power of the size, since the first few count most
_LARGEST_FORCE = 2.0  # times the usual most
_FIRST_FORCE = 2  # units at most; it leaves before a rush can arrive, and is no rush itself
_WAVES = (0.4, 0.7, 1.0)  # the forces that follow, as shares of the last
_LATE_STEP, _LATE_GROWTH = (
    1.25,
    4.0,
)  # each later force is so much larger, up to so many times the last of those
_LATE_FORCE = 3.0  # and so many times the usual most
_LONG_WAY = 6  # a plan of size 1 / this can afford one building for its units, and so on
_PROMPT = 0.55  # below this size it pauses between its attacks, and above it its reactions grow back
_MOST_PAUSES = 9
_FEWEST_GUARDS = 2  # in an answer to flyers


Tempo = Literal["early", "usual", "late"]


def smaller(
    rules: Rules, script: Script, army: Mapping[str, float], size: float, tempo: Tempo = "usual"
) -> Script:
    """`size` is from 0 to 1, and `army` has each unit's share of what the script fields in its games.

    At 0 it sends single units for ever. At any size it attacks early and often, and keeps its answers.
    """
    opening, scale = opening_of(script), size**_GROWTH
    force = _force(rules, army, size)
    works = _works(rules, opening, force, size)
    most = _LARGEST_FORCE * _usual(rules.verbs[ATTACK]) * scale
    first, *later = (_attack(rules, force, share * most) for share in _WAVES)
    pauses, half = _pauses(rules, size), (len(works) + 1) // 2
    genes = [*_economy(rules, script, scale), *pauses[:1]]
    raid = _FIRST_FORCE if size else 1
    genes += _first_force(rules, force, max(raid, _WAVES[0] * most) if tempo == "early" else raid)
    genes += works[:half]
    if tempo == "late":
        genes += [Gene(DEFEND, first.items)]
    genes += [*pauses[1:3], *([] if tempo == "late" and not pauses else [first]), *works[half:]]
    for index in range(3, len(pauses), 2):
        genes += [*pauses[index : index + 2], first]
    genes += [*later, *_late_forces(rules, force, most)]
    while genes[-2:] == 2 * genes[-1:]:  # the last attack repeats by itself
        genes.pop()
    return (*repair(rules, genes, provide=True), *_reactions(rules, script, size))


def _usual(verb: Verb) -> float:
    assert verb.usual
    return verb.usual.high


def _legal(verb: Verb, number: float) -> int:
    assert verb.legal
    return int(min(max(round(number), verb.legal.low, 1), verb.legal.high))


def _way(rules: Rules, unit: str) -> Genes | None:
    return rules.way_to(rules.start, ATTACK, unit)


def _force(rules: Rules, army: Mapping[str, float], size: float) -> dict[str, float]:
    """The shares of its main units that a plan of this size can get in good time, or else the nearest unit."""
    ways = {unit: len(way) for unit in rules.verbs[ATTACK].names if (way := _way(rules, unit)) is not None}
    reach = min(ways.values()) + 1 + _LONG_WAY * size
    near = {unit: share for unit, share in army.items() if unit in ways and ways[unit] <= reach}
    main = {unit: share for unit, share in near.items() if share >= _MAIN_SHARE}
    return main or {min(ways, key=ways.__getitem__): 1.0}


def _attack(rules: Rules, force: Mapping[str, float], units: float) -> Gene:
    verb, total = rules.verbs[ATTACK], sum(force.values())
    main = max(force, key=force.__getitem__)
    parts = {unit: units * share / total for unit, share in force.items()}
    kept = (Item(unit, _legal(verb, part)) for unit, part in parts.items() if part >= 0.5 or unit == main)
    return Gene(ATTACK, tuple(kept))


def _late_forces(rules: Rules, force: Mapping[str, float], most: float) -> Genes:
    """Forces that grow by degrees, since equal waves would cancel out until the time limit."""
    largest = min(_LATE_GROWTH * most, _LATE_FORCE * _usual(rules.verbs[ATTACK]))
    sizes = takewhile(lambda units: 0 < units <= largest, (most * _LATE_STEP**n for n in count()))
    return tuple(_attack(rules, force, units) for units in sizes)


def _first_force(rules: Rules, force: Mapping[str, float], number: float) -> Genes:
    """Of what needs no building."""
    ready = rules.options[rules.start].get(ATTACK, ())
    units = [unit for unit in (*force, *ready) if unit in ready][:1]
    return tuple(_attack(rules, {unit: 1}, number) for unit in units)


def _economy(rules: Rules, script: Script, scale: float) -> Genes:
    """A share of the most workers that it ever wants, and the game's own knobs as it first sets them."""
    settings: dict[str, Gene] = {}
    for gene in opening_of(script):
        if rules.verbs[gene.verb].kind == "economy":
            settings.setdefault(gene.verb, gene)
    if verb := rules.verbs.get(_WORKERS):
        assert verb.usual
        wanted = [gene.items[0].number or 0 for gene in opening_of(script) if gene.verb == _WORKERS]
        most, fewest = max([*wanted, verb.usual.high]), verb.usual.low
        settings[_WORKERS] = Gene(_WORKERS, (Item("", _legal(verb, fewest + (most - fewest) * scale)),))
    return tuple(settings.values())


def _pauses(rules: Rules, size: float) -> Genes:
    """Spare buildings, such as farms, which take up the time and the money that would go into an early army."""
    useful = {need for named in rules.needs.values() for needs in named.values() for need in needs}
    useful.update(rules.upgrades.values())
    names = [name for name in rules.options[rules.start].get(_BUILD, ()) if name not in useful]
    spare = [Gene(_BUILD, (Item(name),)) for name in sorted(names, key=lambda one: one not in rules.standing)]
    return tuple(spare[:1] * round(_MOST_PAUSES * max(1 - size / _PROMPT, 0)))


def _works(rules: Rules, opening: Genes, force: Mapping[str, float], size: float) -> Genes:
    """The buildings that its units need, and the first of its others and of its research."""
    needed = list(dict.fromkeys(gene for unit in force for gene in _way(rules, unit) or ()))
    spare = Counter(needed)
    extras = []
    for gene in opening:
        if spare[gene] > 0:
            spare[gene] -= 1
        elif gene.verb in (_BUILD, _RESEARCH):
            extras.append(gene)
    return (*needed, *extras[: round(len(extras) * size)])


def _reactions(rules: Rules, script: Script, size: float) -> list[Reaction]:
    """Without `hold`, which would keep it at home against any stronger player."""
    kept, share = [], (size - _PROMPT) / (1 - _PROMPT)
    for reaction in reactions_of(script):
        if is_answer(rules, reaction):
            genes = [_scaled(rules, gene, size, _FEWEST_GUARDS) for gene in reaction.genes]
        else:
            genes = [_scaled(rules, gene, share, 1) for gene in reaction.genes if share > 0]
        if genes := [gene for gene in genes if gene != HOLD and (gene.verb != _WORKERS or size == 1)]:
            kept.append(reaction._replace(genes=tuple(genes)))
    return kept


def _scaled(rules: Rules, gene: Gene, size: float, fewest: int) -> Gene:
    if gene.verb not in (ATTACK, DEFEND):
        return gene
    verb = rules.verbs[gene.verb]
    items = (Item(name, _legal(verb, max((number or 0) * size, fewest))) for name, number in gene.items)
    return Gene(gene.verb, tuple(items))
