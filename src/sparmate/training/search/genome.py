"""Openings as a kind of genome for the evolutionary engine."""

from collections.abc import Callable, Mapping
from random import Random

from numpy.random import Generator

from sparmate.base.errors import InputError, quote
from sparmate.evolution import ListGenome
from sparmate.scripts.drawing import random_script
from sparmate.scripts.edits import repair
from sparmate.scripts.genes import Genes, Script, opening_of, reactions_of
from sparmate.scripts.operators import Operator, Parent
from sparmate.scripts.rules import Rules


class ScriptGenome(ListGenome[Parent]):
    """Breeds openings with `operators`, each drawn by its share."""

    def __init__(self, rules: Rules, operators: Mapping[Operator, float]) -> None:
        self.rules = rules
        self._operators, self._shares = list(operators), list(operators.values())

    def create(self, rng: Generator) -> Parent:
        return unplayed(random_script(self.rules, quick_random(rng)))

    def breed(self, parent: Callable[[], Parent], rng: Generator) -> Parent:
        quick, first = quick_random(rng), parent()
        (operator,) = quick.choices(self._operators, self._shares)
        return unplayed(apply_operator(operator, self.rules, first, parent(), quick))

    def difference(self, one: Parent, other: Parent) -> float:
        """The share of activated genes that the two do not have in common. Other numbers count as half."""
        left, right = _marks(one.active), _marks(other.active)
        return len(left ^ right) / max(1, len(left | right))

    def same(self, child: Parent, parent: Parent) -> bool:
        return parent.plays_like(child.script)


def apply_operator(operator: Operator, rules: Rules, first: Parent, second: Parent, rng: Random) -> Genes:
    """The child's opening. That of a user's own operator is checked."""
    child = tuple(operator(rules, first, second, rng)) or first.script
    if not operator.__module__.startswith("sparmate.") and repair(rules, child) != child:
        raise InputError(f"it made an illegal script: {quote('; '.join(map(str, child)))}", operator)
    return child


def unplayed(script: Script) -> Parent:
    opening = opening_of(script)
    return Parent(opening, len(opening), reactions_of(script))


def quick_random(rng: Generator) -> Random:
    """Python's generator, seeded from NumPy's, draws single numbers ten times as fast."""
    return Random(rng.random())


def _marks(script: Genes) -> set[object]:
    return {*script, *((gene.verb, item.name) for gene in script for item in gene.items)}
