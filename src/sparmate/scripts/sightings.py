"""What a side saw in some games, and conditions drawn from it: every threshold is a value that was really seen."""

import math
from collections.abc import Mapping, Sequence
from itertools import chain, filterfalse
from operator import methodcaller
from random import Random

import numpy as np
from numpy.typing import NDArray

from sparmate.scripts.conditions import COMPARE, writable
from sparmate.scripts.genes import Condition

Look = Mapping[str, float]

_DRAWS = 4  # conditions drawn, of which the one that best tells lost games from won ones is taken
_PAIRED = 0.4  # the chance to compare `my.X` with `their.X`, where both are seen
_STEP = 0.08  # of the seen range: the usual change of a threshold
_COARSE = 10  # a name with so wide a range gets whole thresholds
_FACTORS = (0.5, 0.8, 1.0, 1.0, 1.2, 1.5, 2.0)
_OTHER_SIDE = {"my": "their", "their": "my"}


class Sightings:
    """The looks of each game that went badly, and of each that went well. It is false if nothing ever varied."""

    def __init__(self, lost: Sequence[Sequence[Look]], won: Sequence[Sequence[Look]]) -> None:
        self._lost = sum(map(len, lost))  # so many of the looks, from the first
        self._looks = [look for game in (*lost, *won) for look in game]
        names = dict.fromkeys(chain.from_iterable(self._looks))
        self._columns: dict[str, NDArray[np.float64]] = {}
        columns = {name: set(map(methodcaller("get", name), self._looks)) for name in names}
        kinds = {name: len(column) for name, column in columns.items()}
        values = {name: column - {None} for name, column in columns.items()}
        self._spreads = {name: max(seen) - min(seen) for name, seen in values.items()}
        self._fine = {
            name: self._spreads[name] < _COARSE and any(x % 1 for x in values[name]) for name in names
        }
        self.names = [name for name in names if kinds[name] > 1]
        self._weights = [math.sqrt(kinds[name] - 1) for name in self.names]  # time says more than a mill

    def __bool__(self) -> bool:
        return bool(self.names)

    def draw(self, rng: Random) -> Condition:
        """A condition that tends to be true where things went badly."""
        return max((self._any(rng) for _ in range(_DRAWS)), key=self._telling)

    def shows(self, condition: Condition) -> bool:
        return all(name in self._spreads for name in (condition.name, condition.other) if name)

    def shifted(self, condition: Condition, share: float) -> float:
        """The condition's number, moved by a share of the range in which its name was seen."""
        spread = self._spreads.get(condition.name, 0.0)
        number = condition.number + share * spread
        if not spread or not share:
            return condition.number
        return _short(number if self._fine[condition.name] else round(number))

    def small(self, name: str, rng: Random) -> float:
        """One of the lower values that a name had, or 0."""
        return _short(min([look.get(name, 0.0) for look in rng.choices(self._looks, k=3)], key=abs))

    def retuned(self, condition: Condition, rng: Random) -> Condition:
        """The condition with another factor, or a threshold from among the seen values, mostly a near one."""
        if condition.other and rng.random() < 0.5:
            step = rng.choice((-0.3, -0.2, -0.1, 0.1, 0.2, 0.3))
            return condition._replace(factor=round(max(0.1, condition.factor + step), 1))
        values = set(map(_short, set(_known(self._gaps(condition))))) - {condition.number}
        if not values:
            return condition
        wanted = rng.gauss(condition.number, _STEP * (max(values) - min(values)))
        return condition._replace(number=min(sorted(values), key=lambda value: abs(value - wanted)))

    def _any(self, rng: Random) -> Condition:
        (name,) = rng.choices(self.names, self._weights)
        owner, _, thing = name.partition(".")
        condition, other = (
            Condition(name, rng.choice((">=", ">=", "<="))),
            f"{_OTHER_SIDE.get(owner)}.{thing}",
        )
        if other in self.names and rng.random() < _PAIRED:
            condition = condition._replace(factor=rng.choice(_FACTORS), other=other)
        return self._placed(condition, rng)

    def _placed(self, condition: Condition, rng: Random) -> Condition:
        """With a seen threshold at which it is not always true."""
        seen = self._gaps(condition)
        gaps = _known(seen) or [0.0]
        always = min(gaps) if condition.operator == ">=" else max(gaps)
        telling = [gap for gap in _known(seen[: self._lost]) or gaps if gap != always] or [always]
        return condition._replace(number=_short(min(rng.choices(telling, k=2), key=abs)))

    def _telling(self, condition: Condition) -> float:
        """How much more often it holds in lost games than in won ones, by every second look."""
        name, operator, number, factor, other = condition
        true = COMPARE[operator](
            self._column(name), factor * self._column(other) + number if other else number
        )
        lost, won = true[: self._lost : 2].tolist(), true[self._lost :: 2].tolist()
        return float(sum(lost) / max(1, len(lost)) - sum(won) / max(1, len(won)))

    def _gaps(self, condition: Condition) -> NDArray[np.float64]:
        """For each look, what the condition compares with its number."""
        name, _, _, factor, other = condition
        return self._column(name) - factor * self._column(other) if other else self._column(name)

    def _column(self, name: str) -> NDArray[np.float64]:
        """NaN where a look lacks the name."""
        if name not in self._columns:
            self._columns[name] = np.array([look.get(name, math.nan) for look in self._looks], float)
        return self._columns[name]


def _known(values: NDArray[np.float64]) -> list[float]:
    return list(filterfalse(math.isnan, values.tolist()))


def _short(value: float) -> float:
    """Two digits are enough for a person to read, and for evolution to tell apart. From 1 on it is whole."""
    value = writable(value)
    return float(round(value)) if 1 <= abs(value) < 100 else float(f"{value:.2g}") + 0.0
