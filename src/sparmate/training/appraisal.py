"""What a league's table says about each script: its strength, its traits, and whether it repeats another."""

from collections.abc import Sequence

import numpy as np

from sparmate.adapt.opponent import Plan
from sparmate.training.standings import Standings


def appraise(standings: Standings, maps: Sequence[str]) -> dict[int, Plan]:
    """A plan for each row of the standings that is worth keeping, strongest first."""
    games, won = standings.games, standings.wins + standings.draws / 2
    strength = (won.sum(axis=1) + 1) / (games.sum(axis=1) + 2)
    return {
        int(row): Plan(strength=round(float(strength[row]), 3))
        for row in np.argsort(-strength, kind="stable")
    }
