"""Scripts that a designer would sign: nothing in them is idle by the rules, and nothing that they need is missing."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import TypeVar

from sparmate.scripts.conditions import is_shadowed
from sparmate.scripts.drawing import random_gene
from sparmate.scripts.edits import repair
from sparmate.scripts.genes import (
    MAX_GENES,
    Condition,
    Gene,
    Genes,
    Item,
    Reaction,
    Script,
    genes_of,
    opening_of,
    reactions_of,
)
from sparmate.scripts.rules import ATTACK, DEFEND, WORKERS, Rules

T = TypeVar("T")

_RESEARCH = "research"


def finished(rules: Rules, script: Script, *, sees: bool = False) -> Script:
    """The script without idle genes. With armies it always attacks and, if it `sees`, can hit any unit."""
    reactions, units = tidy_reactions(rules, reactions_of(script), sees)
    return (*tidy_opening(rules, opening_of(script), units), *reactions)


def tidy_reactions(
    rules: Rules, reactions: tuple[Reaction, ...], sees: bool
) -> tuple[tuple[Reaction, ...], frozenset[str]]:
    """Those of a finished script, and the units that they order other than in an answer."""
    kept = tuple(dict.fromkeys(one for n, one in enumerate(reactions) if not is_shadowed(one, reactions[:n])))
    own = tuple([one for one in kept if not _answered(rules, one)])
    if sees:  # first, since the first true reaction wins
        answers = [one for one in kept if one not in own]
        kept = (*answers, *_missing_answers(rules, answers), *own)
    return kept, frozenset(_units(genes_of(own)))


def tidy_opening(rules: Rules, opening: Genes, units: frozenset[str]) -> Genes:
    """That of a finished script, whose reactions order these units."""
    opening = _with_attack(rules, opening)
    return _without_overridden(rules, _without_idle(rules, opening, units | _units(opening)))


def is_answer(rules: Rules, reaction: Reaction) -> bool:
    """Whether it is the reaction that a script must have to a unit that few can hit."""
    return bool(_answered(rules, reaction))


def size_of(script: Script) -> int:
    """Its genes and conditions."""
    return sum([1 if isinstance(line, Gene) else len(line.genes) + len(line.conditions) for line in script])


def difference(one: Script, other: Script) -> float:
    """The share of their genes that two scripts do not have in common, whatever the numbers."""
    return differences([one, other])[0][1]


def differences(scripts: Sequence[Script]) -> list[list[float]]:
    """The `difference` of each pair."""
    marks = list(map(_marks, scripts))
    return [[len(left ^ right) / (len(left | right) or 1) for right in marks] for left in marks]


@lru_cache(maxsize=1024)
def _marks(script: Script) -> frozenset[tuple[str, str]]:
    return frozenset((gene.verb, item.name) for gene in genes_of(script) for item in gene.items)


def cuts_of(rules: Rules, script: Script, fired: Collection[int]) -> Iterator[Script]:
    """The script less one gene of its opening, one of the reactions that have `fired`, or one part of such a one."""
    opening, reactions = opening_of(script), reactions_of(script)
    for at in reversed(range(len(opening))):
        shorter = _without(opening, at)
        if repair(rules, shorter) == shorter:
            yield (*shorter, *reactions)
    for at in sorted(fired):
        conditions, genes = reactions[at]
        yield (*opening, *_without(reactions, at))
        parts = [Reaction(_without(conditions, n), genes) for n in range(len(conditions))]
        parts += [Reaction(conditions, _without(genes, n)) for n in range(len(genes))]
        for part in parts:
            if part.conditions and part.genes:
                yield (*opening, *reactions[:at], part, *reactions[at + 1 :])


def _without(items: tuple[T, ...], at: int) -> tuple[T, ...]:
    return items[:at] + items[at + 1 :]


def _with_attack(rules: Rules, opening: Genes) -> Genes:
    """An opening is whole by itself, so it can never just sit."""
    if not rules.armies or any(gene.verb == ATTACK for gene in opening):
        return opening
    ways = (rules.way_to(rules.start, ATTACK, unit) for unit in rules.verbs[ATTACK].names)
    states = rules.states_of(way for way in ways if way)
    state = next(state for state in states if ATTACK in rules.options[state])
    attack = random_gene(rules, state, ATTACK, Random(len(opening)))
    return repair(rules, (*opening[: MAX_GENES // 2], attack), provide=True)


def _without_idle(rules: Rules, opening: Genes, units: Collection[str]) -> Genes:
    """Without research past the last level or for none of the `units`, and with workers that only ever grow."""
    kept, levels, workers = [], dict[str, int](), 0.0
    for gene in opening:
        if gene.verb == _RESEARCH and _RESEARCH in rules.needs:
            name = gene.items[0].name
            levels[name] = levels.get(name, 0) + 1
            useless = name in rules.improves and not any(unit in units for unit in rules.improves[name])
            if useless or levels[name] > rules.levels.get(name, MAX_GENES):
                continue
        elif gene.verb == WORKERS and rules.armies:
            if (gene.items[0].number or 0) <= workers:
                continue
            workers = gene.items[0].number or 0
        kept.append(gene)
    return tuple(kept)


def _without_overridden(rules: Rules, opening: Genes) -> Genes:
    """Without the settings and guards that a later gene overrides before any time passes."""
    kept: list[Gene] = []
    pending: set[str] = set()
    for gene in reversed(opening):
        if rules.verbs[gene.verb].kind != "economy" and gene.verb != DEFEND:
            pending.clear()
        elif gene.verb in pending:
            continue
        else:
            pending.add(gene.verb)
        kept.append(gene)
    return tuple(reversed(kept))


def _missing_answers(rules: Rules, reactions: Collection[Reaction]) -> Iterator[Reaction]:
    """A reaction for each kind of unit that few can hit, such as a flyer. Evolution may then change its numbers.

    It fires at the building that makes the unit, so that the answer is there in time.
    """
    for unit, hitters in rules.hit_by.items():
        if hitters and not any(unit in _answered(rules, reaction) for reaction in reactions):
            usual = rules.verbs[DEFEND].usual
            assert usual
            guard = Gene(DEFEND, (Item(hitters[0], int(usual.high)),))
            yield Reaction((Condition(rules.signs[unit][0], ">=", 1.0),), (guard,))


def _answered(rules: Rules, reaction: Reaction) -> list[str]:
    """The units whose first sign makes the reaction train the quickest answer to them."""
    name, operator, number, _, other = reaction.conditions[0]
    if operator != ">=" or number > 1 or other or len(reaction.conditions) > 1:
        return []
    return [
        unit
        for unit, signs in rules.signs.items()
        if name in signs and not _units(reaction.genes).isdisjoint(rules.hit_by[unit][:1])
    ]


def _units(genes: Genes) -> set[str]:
    return {item.name for gene in genes if gene.verb in (ATTACK, DEFEND) for item in gene.items}
