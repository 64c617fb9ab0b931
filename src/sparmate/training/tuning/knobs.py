"""One knob as the search sees it: the values worth trying, and features that say which of them are alike.

A value is a gene, or None for the engine's default, whose features are all 0. Features are scaled so that two values
drawn at random lie about 1 apart.
"""

import math
from functools import cache, cached_property
from random import Random

import numpy as np

from sparmate.scripts.drawing import random_gene, retuned
from sparmate.scripts.genes import Gene, Item, setting
from sparmate.scripts.rules import Rules
from sparmate.training.league.equilibrium import Floats

_TRIED = 10  # values of a number or an order that are weighed at a time
_TRIED_NAMES = 32  # and of a choice
_GRID = np.linspace(0, 1, 33)

_RUNGS = 100  # numbers of a range that are ever tried
_CURVES = 4  # features of a number: a slope, a hump, and finer waves
_SMOOTHNESS = 0.6  # the share of a range over which a number's effect stays alike
_FEW, _OWN_EFFECT = 9, 0.3  # values of a short range, and how far each lies from the smooth curve
_STEPS = (0.05, 0.1, 0.2, 0.3)  # of a range, from the present value
# In a range from 0, the first steps count so many times as much as the last: 1 differs more from 0.
_RATIO = 3.0


class Knob:
    """A choice among names or flags, which have nothing in common. The other kinds build on it."""

    def __init__(self, rules: Rules, state: str, word: str, default: Gene | None) -> None:
        self.state, self.word, self.default = state, word, default
        self._rules, self._verb, self._names = rules, rules.verbs[word], rules.options[state][word]
        self._features: dict[Gene | None, Floats] = {}
        self.width = len(self.features(self.draw(Random(0))))
        self._features[None] = np.zeros(self.width)

    def draw(self, rng: Random) -> Gene:
        return random_gene(self._rules, self.state, self.word, rng)

    def alternatives(self, gene: Gene | None, rng: Random) -> list[Gene | None]:
        """Values to weigh against this one. The default is always among them, so that a gene can be dropped."""
        found = (
            None if other == self.default else other for other in self._others(gene or self.default, rng)
        )
        return [other for other in dict.fromkeys([None, *found]) if other != gene]

    def landmarks(self, count: int, rng: Random) -> list[Gene]:
        """Values that stand for all, for trials of one gene at a time: `count` of a range, or else every name."""
        return self._others(None, rng)[:_TRIED_NAMES]

    def jumps_from(self, gene: Gene | None) -> bool:
        """Whether a change from this value is one of kind, not of degree."""
        return True

    def features(self, gene: Gene | None) -> Floats:
        """A default that the game does not state lies somewhere among the values, so it is apart from them all."""
        if gene not in self._features:
            assert gene
            own = self._place(gene)
            self._features[gene] = (
                own - self._place(self.default) if self.default else np.append(own, 0.5**0.5)
            )
        return self._features[gene]

    def _others(self, gene: Gene | None, rng: Random) -> list[Gene]:
        names = rng.sample(self._names, min(len(self._names), _TRIED_NAMES))
        return [Gene(self.word, (Item(name),)) for name in names]

    def _place(self, gene: Gene) -> Floats:
        return 0.5**0.5 * np.array([name == gene.items[0].name for name in self._names])


class Number(Knob):
    """Near numbers have like effects."""

    def landmarks(self, count: int, rng: Random) -> list[Gene]:
        return [self._ladder[round(step * _RUNGS / (count - 1))] for step in range(count)]

    def jumps_from(self, gene: Gene | None) -> bool:
        """So is any step in a short range, and the step from 0, which turns something on."""
        gene = gene or self.default
        return bool(self._few or (self._from_zero and gene and not gene.items[0].number))

    def _others(self, gene: Gene | None, rng: Random) -> list[Gene]:
        near = []
        if gene:
            here = self._position(gene)
            near = [here + sign * step * rng.uniform(0.7, 1.4) for step in _STEPS for sign in (1, -1)]
        count = _TRIED - len(near) // 2
        spread = [(index + rng.random()) / (count - 1) - 0.5 / (count - 1) for index in range(count)]
        return [self._ladder[min(max(round(at * _RUNGS), 0), _RUNGS)] for at in near + spread]

    @cached_property
    def _ladder(self) -> list[Gene]:
        numbers = [self._verb.number_at(self._unwarped(n / _RUNGS)) for n in range(_RUNGS + 1)]
        genes = {number: setting(self.word, number) for number in set(numbers)}
        return [genes[number] for number in numbers]

    def _place(self, gene: Gene) -> Floats:
        at = self._position(gene)
        smooth = [np.interp(at, _GRID, curve) for curve in _curves()]
        return np.array([*smooth, *(_OWN_EFFECT * (gene == value) for value in self._few)])

    @cached_property
    def _few(self) -> list[Gene]:
        """All values of a short range. Each has an effect of its own, as the first copy of a card has."""
        values = list(dict.fromkeys(self._ladder))
        return values if len(values) <= _FEW else []

    @property
    def _from_zero(self) -> bool:
        verb = self._verb
        return bool(verb.usual and verb.usual.low >= 0 and not verb.log and not verb.values)

    def _position(self, gene: Gene) -> float:
        at = self._verb.position_of(gene.items[0].number or 0)
        return math.log1p((_RATIO - 1) * at) / math.log(_RATIO) if self._from_zero else at

    def _unwarped(self, at: float) -> float:
        return (_RATIO**at - 1) / (_RATIO - 1) if self._from_zero else at


class Order(Knob):
    """Lists are alike where they give each name a like place. The first places matter most."""

    def _others(self, gene: Gene | None, rng: Random) -> list[Gene]:
        if len(self._names) < 2:
            return []
        start = gene or setting(self.word, self._names)
        moved = [retuned(self._rules, self.state, start, rng) for _ in range(2 * _TRIED)]
        return [start, *moved, *(self.draw(rng) for _ in range(1 if gene else _TRIED // 2))]

    def _place(self, gene: Gene) -> Floats:
        places = {item.name: math.log(2 + place) for place, item in enumerate(gene.items)}
        found = np.array([places[name] for name in self._names])
        found -= found.mean()
        return found / max(float(np.linalg.norm(found)), 1e-9)


def knobs_of(rules: Rules) -> list[Knob]:
    """A knob for each setting of each state, and for each state that has several ways on."""
    knobs, earlier = [], set()
    for state in rules.states:
        for word in rules.options[state]:
            verb = rules.verbs[word]
            if verb.knob:
                stated = None if word in earlier else verb.default  # an earlier phase's value would hold
                default = None if stated is None else setting(word, stated)
                kind = Order if verb.knob == "order" else Number if verb.legal else Knob
                knobs.append(kind(rules, state, word, default))
                earlier.add(word)
            elif len(rules.exits[state]) > 1:
                knobs.append(Knob(rules, state, word, next(iter(rules.exits[state]))))
    return knobs


@cache
def _curves() -> Floats:
    """The main shapes of a smooth function on the grid (a Matérn 3/2 process), less its mean."""
    apart = np.abs(_GRID[:, None] - _GRID) * math.sqrt(3) / _SMOOTHNESS
    centring = np.eye(len(_GRID)) - 1 / len(_GRID)
    sizes, shapes = np.linalg.eigh(centring @ ((1 + apart) * np.exp(-apart)) @ centring)
    sizes, shapes = sizes[-_CURVES:], shapes[:, -_CURVES:]
    return (shapes * np.sqrt(sizes / sizes.sum() * len(_GRID) / 2)).T
