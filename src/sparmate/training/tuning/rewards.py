"""What a match is worth to the search, from -1 to 1. A score tells far more than a win, if it goes with winning."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from sparmate.adapt.fitness import score
from sparmate.games.protocol import Result
from sparmate.training.league.equilibrium import Floats

_SCORE_SHARE = 0.85  # of a reward, if the score always tells who won
_CLEAR_LEAD = 1.25  # times the usual lead; a greater one adds little, since it wins no more games
_SLOWNESS = 0.4  # what the longest game loses of its outcome, where there is no score
_FEW = 3  # wins, or losses: too few to doubt the score by

_SIGNS = {"a": 1, None: 0, "b": -1}


def readings_of(results: Sequence[Result]) -> Floats:
    """A row for each match: its outcome as 1, 0 or -1, the lead, and its length. One that failed has no lead."""
    rows = [(_SIGNS[r.winner], _lead(r), r.cycles) if r.played else (-1, np.nan, 0) for r in results]
    return np.array(rows, float).reshape(-1, 3)


def rewards_of(readings: Floats) -> Floats:
    """Rewards that compare with each other, since the scale of the score comes from these matches.

    Without a score, a quick win counts a little more than a slow one, and a slow loss more than a quick one.
    A script that breaks the game gets the least.
    """
    played = ~np.isnan(readings[:, 1])
    outcomes, leads, cycles = readings[played].T
    rewards = np.full(len(readings), -1.0)
    if leads.any():
        share = _SCORE_SHARE * _agreement(outcomes > 0, leads) ** 2
        rewards[played] = (
            share * np.tanh(leads / (_CLEAR_LEAD * np.abs(leads).mean())) + (1 - share) * outcomes
        )
    else:
        rewards[played] = outcomes * (1 - _SLOWNESS * _below(cycles, cycles)) if cycles.any() else outcomes
    return rewards


def _lead(result: Result) -> float:
    """In points over the best rival, or else in places over the others."""
    if any(result.a.points) or any(result.b.points) or not result.ranks:
        return score(*result.a.points) - score(*result.b.points)
    return fmean(result.ranks[1:]) - result.ranks[0]


def _agreement(won: NDArray[np.bool_], leads: Floats) -> float:
    """1 if every win has a greater lead than every other game, and 0 if the lead says nothing (Somers' D)."""
    if min(won.sum(), (~won).sum()) < _FEW:
        return 1.0
    return max(0.0, 2 * float(_below(leads[won], leads[~won]).mean()) - 1)


def _below(values: Floats, others: Floats) -> Floats:
    """For each value, the share of the others that are less. Equal ones count half."""
    others = np.sort(others)
    return (others.searchsorted(values, "left") + others.searchsorted(values, "right")) / (2 * len(others))
