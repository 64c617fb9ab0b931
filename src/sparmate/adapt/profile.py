"""A profile as Python programs hold it: the core's records, with their methods and their text."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sparmate.adapt.core.compiled import Layout
from sparmate.adapt.core.profiles import (
    MODULUS,
    NO_AIM,
    GameData,
    ProfileData,
    draw_number,
    empty_profile,
    fit_memory,
    spin_wheel,
)
from sparmate.adapt.core.saved_run import write_run
from sparmate.adapt.core.saving import read_profile, write_profile
from sparmate.base.errors import InputError
from sparmate.base.files import MEGABYTE, parse_json

_MAX_TEXT = 16 * MEGABYTE

Scores = tuple[float, float]
"""The opponent's score and the player's (Eq. 3)."""

Memory = dict[str, list[float]]
"""A learner's named columns, each with a number for each of its ids."""


class Pick(NamedTuple):
    """A choice, as a learner of your own is told of it."""

    tactic: str  # its id
    plan: str = ""  # the id of the plan that it was played for, if any
    scores: Scores | None = None  # on entering the state


class GameState(GameData):
    """A game in progress, as a learner of your own sees it."""

    @property
    def win_rate(self) -> float | None:
        """The aim; None is full strength."""
        return None if self.aim == NO_AIM else self.aim


class Profile(ProfileData):
    """What opponents have learnt about one player, the random state, and any game in progress."""

    @classmethod
    def new(cls, seed: int = 0) -> "Profile":
        return cls(**vars(empty_profile(int(seed) % (MODULUS - 1))))

    def draw(self) -> float:
        """The next random number, above 0 and below 1."""
        return draw_number(self)

    def spin(self, weights: Sequence[float]) -> int:
        """An index, with a chance in proportion to its weight."""
        return spin_wheel(self, list(weights))

    def copy(self) -> "Profile":
        """Play never changes the shelf, a pick or the history in place, so the copy shares those."""
        game = self.game and replace(
            self.game, picks=list(self.game.picks), names=list(self.game.names), counts=list(self.game.counts)
        )
        if game and game.run:
            game.saved_run, game.run = write_run(game.run), None
        return replace(self, memory={name: list(column) for name, column in self.memory.items()}, game=game)

    def fitted(self, layout: Layout) -> "Profile":
        """A copy for a learner's ids, which keeps all that it knew."""
        twin = self.copy()
        fit_memory(twin, layout)
        return twin


def format_profile(profile: ProfileData) -> str:
    """One line of JSON, for a game's own save file."""
    return json.dumps(write_profile(profile), separators=(",", ":"), allow_nan=False)


def parse_profile(text: str, place: object = "profile") -> Profile:
    """The profile in a text. A damaged one raises `InputError`."""
    if len(text) > _MAX_TEXT:
        raise InputError(f"the text is over the limit of {_MAX_TEXT:,} characters", place)
    data = parse_json(text.removeprefix("\ufeff"), place)
    try:
        return Profile(**vars(read_profile(data)))
    except InputError as error:
        raise InputError(error.cause.removeprefix("profile: "), place) from None
