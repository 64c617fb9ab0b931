"""A profile: what an opponent has learnt about one player, its random state, and any game in progress."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from sparmate.adapt.fields import Field
from sparmate.adapt.opponent import MAX_WEIGHT, MIN_WEIGHT
from sparmate.base.errors import InputError
from sparmate.base.files import MEGABYTE, check_stamp, parse_json, stamp

VERSION = 1
MULTIPLIER, MODULUS = 48271, 2**31 - 1  # products stay under 2**53, so that Lua's doubles hold them
MAX_PICKS = 64  # a game in progress remembers its latest choices only
MAX_SCORE = 1e15

_MAX_TEXT = 16 * MEGABYTE
_MAX_IDS = 1_000_000
_HALF_WORD = 65536
LIMITS = {  # of our learners' columns; a number beyond them is damage
    ("paper", "weight"): (MIN_WEIGHT, MAX_WEIGHT),
    ("default", "games"): (0.0, MAX_SCORE),
    ("default", "margin"): (0.0, 1.0),
}

Scores = tuple[float, float]
"""The opponent's score and the player's (Eq. 3)."""

Memory = dict[str, list[float]]
"""A learner's named columns, each with a number for each of its ids."""


class Pick(NamedTuple):
    """A choice that still waits for its reward."""

    tactic: str  # its id
    plan: str = ""  # the id of the plan that it was played for, if any
    scores: Scores | None = None  # on entering the state


@dataclass(slots=True)
class GameState:
    """A game in progress."""

    map: str = ""
    win_rate: float | None = None  # the aim; None is full strength
    calm: bool = False  # whether rushes are ruled out
    frozen: bool = False
    plan: str = ""  # the id of the plan being followed
    attacked: bool = False  # whether any tactic so far held an attack
    picks: list[Pick] = field(default_factory=list)

    def to_data(self) -> dict[str, Any]:
        data = {name: getattr(self, name) for name in self.__slots__}
        return data | {"picks": [[pick.tactic, pick.plan, *(pick.scores or ())] for pick in self.picks]}

    @classmethod
    def from_data(cls, data: Any, place: object = "profile") -> "GameState":
        found = Field(data, ("game",), place).record(cls.__slots__, needed=cls.__slots__)
        aim = found["win_rate"]
        return cls(
            found["map"].text(),
            None if aim.value is None else aim.number(0, 1),
            found["calm"].flag(),
            found["frozen"].flag(),
            found["plan"].text(),
            found["attacked"].flag(),
            [_pick(item) for item in found["picks"].items(MAX_PICKS)],
        )


@dataclass(slots=True)
class Profile:
    learner: str  # the name of the learner that the memory belongs to
    ids: Sequence[str]  # what the memory's numbers are about: tactics or plans
    memory: Memory
    random: int  # the generator's state, from 1 to MODULUS - 1
    games: int = 0  # finished games that it has learnt from
    owed: float = 0.0  # wins that the opponent is behind its aim
    game: GameState | None = None

    def draw(self) -> float:
        """The next random number, above 0 and below 1."""
        self.random = self.random * MULTIPLIER % MODULUS
        return self.random / MODULUS

    def spin(self, weights: Sequence[float]) -> int:
        """An index, with a chance in proportion to its weight."""
        total = 0.0
        for weight in weights:  # sum() rounds differently from Python 3.12 on
            total += weight
        left = self.draw() * total
        for index, weight in enumerate(weights):
            left -= weight
            if left < 0:
                return index
        return len(weights) - 1

    def copy(self) -> "Profile":
        game = self.game and replace(self.game, picks=list(self.game.picks))
        return replace(self, memory={name: list(column) for name, column in self.memory.items()}, game=game)

    def carried_over(self, learner: str, ids: Sequence[str], initial: Memory) -> "Profile":
        """This profile for a retrained opponent: ids that remain keep their numbers, and new ones start."""
        old = {key: index for index, key in enumerate(self.ids)}
        kept = self.memory if learner == self.learner else {}
        memory = {
            name: [kept[name][old[key]] if key in old else x for key, x in zip(ids, column, strict=True)]
            if name in kept
            else column
            for name, column in initial.items()
        }
        return replace(self, learner=learner, ids=ids, memory=memory)


def first_state(seed: int) -> int:
    """The generator's state for a seed. The generator is linear, so close seeds are stirred apart."""
    state = seed % (MODULUS - 1) + 1
    for _ in range(4):
        state = state * MULTIPLIER % MODULUS
        state = (state + state % _HALF_WORD * (state // _HALF_WORD + 1)) % (MODULUS - 1) + 1
    return state


def format_profile(profile: Profile) -> str:
    """One line of JSON, for a game's own save file."""
    data = stamp("profile", VERSION) | {name: getattr(profile, name) for name in Profile.__slots__}
    data["game"] = profile.game and profile.game.to_data()
    return json.dumps(data, separators=(",", ":"), allow_nan=False)


def parse_profile(text: str, place: object = "profile") -> Profile:
    """The profile in a text. A damaged one raises `InputError`."""
    if len(text) > _MAX_TEXT:
        raise InputError(f"the text is over the limit of {_MAX_TEXT:,} characters", place)
    data = check_stamp(parse_json(text, place), "profile", VERSION, place)
    found = Field(data, (), place).record(("format", "version", *Profile.__slots__), needed=Profile.__slots__)
    ids = found["ids"].value
    if not isinstance(ids, list) or set(map(type, ids)) - {str}:
        ids = [item.text() for item in found["ids"].items(_MAX_IDS)]
    learner, memory = found["learner"].text(), {}
    for name, column in found["memory"].table().items():
        memory[name] = column.numbers(*LIMITS.get((learner, name), (-MAX_SCORE, MAX_SCORE)), _MAX_IDS)
        if len(memory[name]) != len(ids):
            raise column.fault(f"has {len(memory[name]):,} numbers for {len(ids):,} ids")
    game = found["game"].value
    return Profile(
        learner,
        tuple(ids),
        memory,
        found["random"].whole(1, MODULUS - 1),
        found["games"].whole(0, int(MAX_SCORE)),
        found["owed"].number(-MAX_SCORE, MAX_SCORE),
        None if game is None else GameState.from_data(game, place),
    )


def _pick(entry: Field) -> Pick:
    parts = entry.items(4)
    if len(parts) not in (2, 4):
        raise entry.fault("should hold a tactic, a plan and perhaps two scores")
    scores = [part.number(0, MAX_SCORE) for part in parts[2:]]
    return Pick(parts[0].text(), parts[1].text(), (scores[0], scores[1]) if scores else None)
