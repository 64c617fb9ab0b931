"""The measures of Ponsen et al., "Automatically Acquiring Domain Knowledge for Adaptive Game AI"."""

from collections.abc import Sequence
from typing import Literal

from sparmate.adapt.core.dynamic_scripting import BREAK_EVEN, game_fitness, share, success_of
from sparmate.adapt.profile import Scores

__all__ = ["BREAK_EVEN", "SUCCESS", "Outcome", "overall_fitness", "score", "share", "turning_point"]

Outcome = Literal["won", "lost", "draw", "abandoned"]
"""How a game ended, as the opponent sees it."""

SUCCESS = {outcome: success_of(outcome) for outcome in ("won", "draw", "lost")}

_WINDOW = 10
_SIGNIFICANCE = 0.1
_ROUNDING = 1e-12


def score(military: float, building: float) -> float:
    """Eq. 3."""
    return 0.7 * military + 0.3 * building


def overall_fitness(outcome: Outcome, scores: Scores | None) -> float:
    """Eq. 1. A draw is 0.5, and a game that reports only its winner gives 1 or 0."""
    return game_fitness(outcome, list(scores or ()))


def turning_point(fitness: Sequence[float]) -> int | None:
    """The first game, counted from 1, at which the last ten show the opponent ahead with 90% confidence.

    The test is exact and one-sided: it flips the signs of the ten leads in all 1,024 ways.
    """
    for end in range(_WINDOW, len(fitness) + 1):
        leads = [value - BREAK_EVEN for value in fitness[end - _WINDOW : end]]
        if sum(leads) <= 0:
            continue
        flipped = [0.0]  # flipping a subset gives at least the observed total if the subset sums to 0 or less
        for lead in leads:
            flipped += [total + lead for total in flipped]
        if sum(total <= _ROUNDING for total in flipped) <= _SIGNIFICANCE * len(flipped):
            return end
    return None
