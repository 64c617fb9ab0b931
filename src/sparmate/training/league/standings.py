"""What a league knows: its scripts, its rivals, and how each pair of them has fared."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sparmate.scripts.genes import Script
from sparmate.training.league.equilibrium import Floats
from sparmate.training.matches.habits import Habits
from sparmate.training.rivals import Rival

_GUESS_GAMES = 0.2  # what a guess from a cell's row and column is worth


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
    fitness: Floats  # the mean of Eq. 1; 0.5 where there are no games
    mix: Floats  # the equilibrium's share for each script
    rival_mix: Floats  # and for each rival
    abouts: tuple[str, ...] = ()  # a sentence on each script
    blind: Floats | None = None  # the share won by each opening alone; NaN where it has not played
    field: Floats | None = None  # each rival's share of the players to be ready for
    even_share: float = 0.5  # of its games, what a script wins against its equals; less with more seats
    chances: Floats | None = None  # of winning, where more is known than the table's games
    trust: float | None = None  # and the games that such a chance is worth
    # By map, each script's chance against the given rivals; NaN if it has not played there.
    on_map: Mapping[str, Floats] | None = None

    def expected(self) -> Floats:
        """Each script's chance against each rival. A cell without games is guessed from its row and column."""
        if self.chances is not None:
            return self.chances
        games, won = self.games, self.wins + self.draws / 2
        rows = (won.sum(axis=1) + 1) / (games.sum(axis=1) + 2)
        columns = (won.sum(axis=0) + 1) / (games.sum(axis=0) + 2)
        guess = np.clip(rows[:, None] + columns - (won.sum() + 1) / (games.sum() + 2), 0.05, 0.95)
        return (won + _GUESS_GAMES * guess) / (games + _GUESS_GAMES)
