"""Scripts as a kind of genome for the evolutionary engine."""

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
    """Breeds with `operators`, each drawn by its share. `finish` has the last word on every new script."""

    def __init__(
        self, rules: Rules, operators: Mapping[Operator, float], finish: Callable[[Script], Script] = tuple
    ) -> None:
        self.rules = rules
        self._operators, self._shares = list(operators), list(operators.values())
        self._finish = finish

    def create(self, rng: Generator) -> Parent:
        return unplayed(self._finish(random_script(self.rules, quick_random(rng))))

    def breed(self, parent: Callable[[], Parent], rng: Generator) -> Parent:
        quick, first = quick_random(rng), parent()
        (operator,) = quick.choices(self._operators, self._shares)
        child = tuple(operator(self.rules, first, parent(), quick)) or first.script
        if not operator.__module__.startswith("sparmate.") and repair(self.rules, child) != child:
            raise InputError(f"it made an illegal script: {quote('; '.join(map(str, child)))}", operator)
        return unplayed(self._finish(child))

    def difference(self, one: Parent, other: Parent) -> float:
        """The share of activated genes that the two do not have in common. Other numbers count as half."""
        left, right = _marks(one.active), _marks(other.active)
        return len(left ^ right) / max(1, len(left | right))

    def same(self, child: Parent, parent: Parent) -> bool:
        return parent.plays_like(child.script)


def unplayed(script: Script) -> Parent:
    opening = opening_of(script)
    return Parent(opening, len(opening), reactions_of(script))


def quick_random(rng: Generator) -> Random:
    """Python's generator, seeded from NumPy's, draws single numbers ten times as fast."""
    return Random(rng.random())


def _marks(script: Genes) -> set[object]:
    return {*script, *((gene.verb, item.name) for gene in script for item in gene.items)}
