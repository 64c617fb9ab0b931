"""Holding a chosen share of wins through close games, by the choice of plans alone."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sparmate.adapt.profile import Profile

LevelName = Literal["easy", "normal", "hard"]


class Level(NamedTuple):
    win_rate: float | None  # None is full strength
    owed: float  # where a new player starts: below 0, the first games are gentler than the aim
    calm: bool  # whether rushes are ruled out


LEVELS: dict[str, Level] = {
    "easy": Level(0.3, -2.0, True),
    "normal": Level(0.5, 0.0, False),
    "hard": Level(None, 0.0, False),
}

MAX_OWED = 10.0  # a longer streak is not paid back: the player has simply changed
PULL = 0.25  # how far each win owed moves the target
WOBBLE = 1.6  # the width of the target's random part, which keeps wins and losses from alternating
EVENNESS = 1.2  # the liking for plans whose result is open
CLOSENESS = 9.0  # the dislike of plans whose games have been one-sided
HOPED_MARGIN = 0.15  # expected of an untried plan: the search ends at games about this close


def target_chance(profile: Profile, win_rate: float) -> float:
    """The chance of winning to look for in the next game. Far beyond 0 or 1, it outweighs closeness."""
    return win_rate + PULL * profile.owed + WOBBLE * (profile.draw() - 0.5)


def fitting(
    target: float,
    prior: Sequence[float],
    shift: Sequence[float],
    margin: Sequence[float],
    candidates: Sequence[int],
) -> list[float]:
    """How well each candidate suits a target: near it in its chance of winning, and close in its games."""
    slope = 2 * target - 1 + EVENNESS
    return [(c := prior[i] + shift[i]) * (slope - EVENNESS * c) - CLOSENESS * margin[i] for i in candidates]


def settle(profile: Profile, win_rate: float, won: bool) -> None:
    """Books a finished game against the aim."""
    profile.owed = min(max(profile.owed + (win_rate - (1.0 if won else 0.0)), -MAX_OWED), MAX_OWED)
