"""What a league knows: its scripts, its rivals, and how each pair of them has fared."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparmate.scripts.genes import Script
from sparmate.training.rivals import Rival


class Habits(NamedTuple):
    """How a side plays, over all its league games."""

    made: Mapping[str, float]  # the mean of `Tally.made`
    first_attack: float | None  # the median cycle; None if it mostly never attacked, or the game doesn't say
    attacks: float  # the share of its games in which an attack left
    main_unit: str  # the kind of unit that it fields most; "" in a game without armies


@dataclass(frozen=True)
class Standings:
    """Each table has a row per script and a column per rival, from the script's side. A cell may have no games."""

    scripts: tuple[Script, ...]  # the archive, oldest first
    names: tuple[str, ...]
    habits: tuple[Habits, ...]
    rivals: tuple[Rival, ...]  # the given ones, then the league's own; without factions those are the archive
    rival_habits: tuple[Habits, ...]
    given: int  # how many of the rivals were given
    games: NDArray[np.int64]
    wins: NDArray[np.int64]
    draws: NDArray[np.int64]
    fitness: NDArray[np.float64]  # the mean of Eq. 1; 0.5 where there are no games
    mix: NDArray[np.float64]  # the equilibrium's share for each script
    rival_mix: NDArray[np.float64]  # and for each rival
