"""Summing up series of games."""

from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from sparmate.base.words import interval_text
from sparmate.training.sparring.series import Series

_Z = 1.96

# A learner's early luck shapes its whole series, so one series is worth only a few independent games, however long
# it is. With this many, the interval holds where series have a standard deviation of 17 points. Those of the paper's
# learner, the less steady of ours, have about 12.
_LONE_SERIES = 8


class Record(NamedTuple):
    """The share of games won, the ends of its 95% interval, and the mean of Eq. 1."""

    won: float
    low: float
    high: float
    fitness: float

    @property
    def interval(self) -> str:
        return interval_text(self.low, self.high)


def wilson(won: float, games: int) -> tuple[float, float]:
    """The 95% interval of a share of independent games."""
    centre = (won * games + _Z**2 / 2) / (games + _Z**2)
    within = _Z * (won * (1 - won) * games + _Z**2 / 4) ** 0.5 / (games + _Z**2)
    return max(centre - within, 0.0), min(centre + within, 1.0)


def record_of(runs: Sequence[Series], first: int = 1, last: int | None = None) -> Record:
    """Games `first` to `last` of each series, counted from 1.

    Games within a series depend on each other, so the interval is Student's over the series. Wilson's over the
    games widens it where the series happen to agree, and stands alone for a single series.
    """
    from scipy.special import stdtrit

    shares = [fmean(run.won[first - 1 : last]) for run in runs]
    won, games = fmean(shares), sum(len(run.won[first - 1 : last]) for run in runs)
    if len(runs) == 1 and not runs[0].frozen:
        games = min(games, _LONE_SERIES)
    between = float(stdtrit(len(runs) - 1, 0.975)) * stdev(shares) / len(runs) ** 0.5 if runs[1:] else 0.0
    low, high = wilson(won, games)
    low, high = min(won - between, low), max(won + between, high)
    fitness = fmean(fmean(run.fitness[first - 1 : last]) for run in runs)
    return Record(won, max(low, 0.0), min(high, 1.0), fitness)
