"""Figures with intervals that come from the spread of independent leagues, and so cover a search's own luck."""

from collections.abc import Sequence
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from sparmate.training.balance.standards import CONFIDENCE


class Reading(NamedTuple):
    """One league's figure."""

    value: float
    noise: float = 0.0  # its standard error from the luck of its matches alone, where that is known


class Estimate(NamedTuple):
    value: float
    error: float
    leagues: int
    limits: tuple[float, float] = (0.0, 1.0)

    def interval(self, questions: float = 1) -> tuple[float, float]:
        """Student's interval. Where several `questions` are asked at once, each has its share of the doubt."""
        from scipy.special import stdtrit

        if self.leagues < 2:
            return self.limits
        reach = float(stdtrit(self.leagues - 1, 1 - (1 - CONFIDENCE) / 2 / questions)) * self.error
        return max(self.value - reach, self.limits[0]), min(self.value + reach, self.limits[1])

    def is_below(self, level: float) -> bool:
        """Beyond doubt. Only one end of the interval is asked about, so it has all of the doubt."""
        return self.interval(0.5)[1] < level

    def is_above(self, level: float) -> bool:
        return self.interval(0.5)[0] > level

    def differs_from(self, level: float, questions: float = 1) -> bool:
        low, high = self.interval(questions)
        return not low <= level <= high


def rate(share: float, games: int) -> Reading:
    """A share of games. One that is 0 or 1 is not taken to be free of noise."""
    drawn_in = (share * games + 1) / (games + 2)
    return Reading(share, sqrt(drawn_in * (1 - drawn_in) / games))


def estimate_of(readings: Sequence[Reading], limits: tuple[float, float] = (0.0, 1.0)) -> Estimate:
    """A few leagues may agree by chance, so their spread counts as no less than their matches' own noise."""
    values = [reading.value for reading in readings]
    noise = sqrt(fmean(reading.noise**2 for reading in readings))
    spread = max(stdev(values) if len(values) > 1 else 0.0, noise)
    value = min(max(fmean(values), limits[0]), limits[1])
    return Estimate(value, spread / sqrt(len(values)), len(values), limits)
