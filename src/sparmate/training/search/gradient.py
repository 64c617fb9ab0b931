"""Tuning all of a script's numbers at once, by simultaneous perturbation (SPSA).

Two scripts whose numbers are moved in opposite directions play the same game, and the numbers follow the better
one. Every game so says a little about every number, where a race must spend dozens of games on one change.
"""

import math
from collections import abc
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise, starmap
from operator import length_hint
from random import Random

import numpy as np

from sparmate.scripts.genes import Condition, Gene, Item, Reaction, Script
from sparmate.scripts.rules import Rules
from sparmate.scripts.sightings import Sightings
from sparmate.scripts.tidying import is_answer
from sparmate.training.search.steps import number_at, steps_of
from sparmate.training.settings import SETTINGS

Pairs = list[tuple[Script, Script]]

_MAX_NUMBERS = 120  # later ones stay as they are


def tuning(
    rules: Rules, script: Script, sightings: Sightings, pairs: int, rng: Random
) -> abc.Generator[Pairs, Sequence[float], Script]:
    """Gives pairs of scripts, and is sent how much more each pair's first earned. Returns the tuned script."""
    draws, numbers = np.random.default_rng(rng.getrandbits(63)), _Numbers(rules, sightings)
    path = [np.zeros(_MAX_NUMBERS)]
    for _ in range(SETTINGS.tuning_steps):
        signs = draws.choice((-1.0, 1.0), (pairs // SETTINGS.tuning_steps, _MAX_NUMBERS))
        here = path[-1]
        moved = numbers.around(script, here)
        leads = yield list(zip(map(moved, signs > 0), map(moved, signs < 0), strict=True))
        path.append(here + SETTINGS.tuning_rate * (signs * np.array(leads)[:, None]).sum(axis=0))
    return numbers.moved(script, np.mean(path[-2:], axis=0))


class _Numbers:
    """Moves each number of a script by so many of its own steps."""

    def __init__(self, rules: Rules, sightings: Sightings) -> None:
        self._rules, self._sightings = rules, sightings

    def moved(self, script: Script, steps: np.ndarray) -> Script:
        left = iter(steps.tolist())
        return tuple([self._line(line, left) for line in script])

    def around(self, script: Script, here: np.ndarray) -> Callable[[np.ndarray], Script]:
        """Gives the script with each number one step up or down from `here`. A line has few such forms."""
        left, ends = iter([0.0] * len(here)), [0]
        for line in script:
            self._line(line, left)
            ends.append(len(here) - length_hint(left))
        places, middle = list(enumerate(starmap(slice, pairwise(ends)))), here.tolist()

        @cache
        def form(at: int, ups: bytes) -> Gene | Reaction:
            steps = (step + (1 if up else -1) for step, up in zip(middle[ends[at] :], ups, strict=False))
            return self._line(script[at], steps)

        def moved(ups: np.ndarray) -> Script:
            ways = ups.tobytes()
            return tuple([form(at, ways[own]) for at, own in places])

        return moved

    def _line(self, line: Gene | Reaction, steps: Iterator[float]) -> Gene | Reaction:
        return self._gene(line, steps) if isinstance(line, Gene) else self._reaction(line, steps)

    def _reaction(self, reaction: Reaction, steps: Iterator[float]) -> Reaction:
        if is_answer(self._rules, reaction):  # it fires too seldom to tune
            return reaction
        conditions = tuple([self._condition(one, steps) for one in reaction.conditions])
        return Reaction(conditions, tuple([self._gene(gene, steps) for gene in reaction.genes]))

    def _gene(self, gene: Gene, steps: Iterator[float]) -> Gene:
        verb = self._rules.verbs.get(gene.verb)
        if verb is None or verb.legal is None:
            return gene
        rules, word = self._rules, gene.verb
        items = [
            Item(name, number_at(rules, word, steps_of(rules, word, number or 0) + next(steps, 0.0)))
            for name, number in gene.items
        ]
        return Gene(word, tuple(items))

    def _condition(self, condition: Condition, steps: Iterator[float]) -> Condition:
        name, operator, number, factor, other = condition
        number = self._sightings.shifted(condition, SETTINGS.threshold_step * next(steps, 0.0))
        if other:
            factor = round(20 * factor * math.exp(SETTINGS.factor_step * next(steps, 0.0))) / 20 or factor
        return Condition(name, operator, number, factor, other)
