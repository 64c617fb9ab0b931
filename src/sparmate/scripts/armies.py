"""Giving a script another army, in its opening and its reactions alike."""

from sparmate.scripts.edits import repair
from sparmate.scripts.genes import Condition, Gene, Item, Reaction, Script, opening_of, reactions_of
from sparmate.scripts.rules import ATTACK, DEFEND, Rules
from sparmate.scripts.tidying import is_answer


def with_unit(rules: Rules, script: Script, unit: str) -> Script:
    """The script with `unit` in place of its main one, and with the buildings and research that suit that.

    A force of what needs no building stays, since it is what keeps the script alive until then.
    """
    opening, reactions = opening_of(script), reactions_of(script)
    last = max((at for at, gene in enumerate(opening) if gene.verb == ATTACK), default=None)
    if last is None:
        return (*repair(rules, (*opening, Gene(ATTACK, (Item(unit, 1),))), provide=True), *reactions)
    old = opening[last].items[0].name
    if not unit_needs(rules, old):
        genes = (*opening, *_research(rules, unit), _swapped(opening[last], old, unit))
        return (*repair(rules, genes, provide=True), *reactions)
    swapped = [_swapped(gene, old, unit) for gene in opening]
    genes = (*swapped[:last], *_research(rules, unit), *swapped[last:])
    changed = [one if is_answer(rules, one) else _reaction(rules, one, old, unit) for one in reactions]
    return (*repair(rules, genes, provide=True), *changed)


def unit_needs(rules: Rules, unit: str) -> list[str]:
    """The buildings to put up for a unit, the last one last."""
    return [gene.items[0].name for gene in rules.way_to(rules.start, ATTACK, unit) or ()]


def _research(rules: Rules, unit: str) -> list[Gene]:
    """That which improves the unit, and needs no more than the way to it."""
    built = {*unit_needs(rules, unit), *rules.standing}
    return [
        Gene("research", (Item(name),))
        for name, units in rules.improves.items()
        if unit in units and built.issuperset(rules.needs["research"][name])
    ]


def _swapped(gene: Gene, old: str, new: str) -> Gene:
    if gene.verb not in (ATTACK, DEFEND) or all(item.name != old for item in gene.items):
        return gene
    others = [item for item in gene.items if item.name == old or item.name != new]
    return Gene(gene.verb, tuple(Item(new if name == old else name, number) for name, number in others))


def _reaction(rules: Rules, reaction: Reaction, old: str, new: str) -> Reaction:
    """One that waits for the old unit's building waits for the new one's."""
    signs = {
        f"my.{need}": f"my.{other}"
        for need in unit_needs(rules, old)
        for other in unit_needs(rules, new)[-1:]
    }
    conditions = [Condition(signs.get(one.name, one.name), *one[1:]) for one in reaction.conditions]
    return Reaction(tuple(conditions), tuple(_swapped(gene, old, new) for gene in reaction.genes))
