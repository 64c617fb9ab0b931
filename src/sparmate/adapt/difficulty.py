"""Holding a chosen share of wins, by the choice of tactics alone."""

from typing import Literal, NamedTuple

from sparmate.adapt.profile import Profile

LevelName = Literal["easy", "normal", "hard"]


class Level(NamedTuple):
    win_rate: float | None  # None is full strength
    calm: bool  # whether rushes are ruled out


LEVELS: dict[str, Level] = {"easy": Level(0.3, True), "normal": Level(0.5, False), "hard": Level(None, False)}

MOST_OWED = 6.0  # a long streak is not paid back in full: the player has simply changed
PULL = 0.15  # how far each win owed moves the target
WOBBLE = 0.8  # the width of the random part, which keeps wins and losses from alternating


def target_chance(profile: Profile, win_rate: float) -> float:
    """The chance of winning to look for in the next game. Beyond 0 or 1, it outweighs closeness."""
    return win_rate + PULL * profile.owed + WOBBLE * (profile.draw() - 0.5)


def settle(profile: Profile, win_rate: float, won: bool) -> None:
    """Books a finished game against the aim."""
    owed = profile.owed + (win_rate - (1.0 if won else 0.0))
    profile.owed = -MOST_OWED if owed < -MOST_OWED else MOST_OWED if owed > MOST_OWED else owed
