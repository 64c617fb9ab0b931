"""A summary of play, which the league keeps and the searches aim at."""

from collections.abc import Mapping
from typing import NamedTuple

_SECOND_UNIT = 0.2  # the share of an army at which another unit marks it too


class Habits(NamedTuple):
    """How a side plays, over all its league games."""

    made: Mapping[str, float]  # the mean of `Tally.made`
    first_attack: float | None  # the median cycle; None if it mostly never attacked, or the game doesn't say
    attacks: float  # the share of its games in which an attack left
    main_unit: str  # the kind of unit that it fields most; "" in a game without armies
    army: Mapping[str, float] = {}  # each kind's share of its army, the largest first
    fired: Mapping[str, float] = {}  # a reaction's line -> the share of its games in which it fired

    @property
    def main_units(self) -> list[str]:
        """The one or two kinds that make its army what it is."""
        return [name for name, share in self.army.items() if name == self.main_unit or share >= _SECOND_UNIT][
            :2
        ]
