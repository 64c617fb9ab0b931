"""What Sparmate asks of a game: its rules, and a call that plays many matches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Literal, NamedTuple, Protocol, runtime_checkable

from sparmate.scripts.genes import Script
from sparmate.scripts.rules import Rules

Counts = Mapping[str, int]
"""Units, buildings or levels of research, by name."""

Observation = Mapping[str, float]
"""Named numbers that a side can see, such as `time` and `their.flyer`."""

NOTHING: Counts = MappingProxyType({})


@dataclass(frozen=True)
class Bot:
    """One of the game's own players."""

    name: str


@runtime_checkable
class Policy(Protocol):
    """A side that decides as it goes. Only an interactive game is given one."""

    def choose(self, state: str, observation: Counts) -> Script:
        """The genes to run in a state, asked for on entering it. The start state is entered too.

        Any reactions among them join the side's own for the rest of the match.
        """


Side = Script | Bot | Policy


class Match(NamedTuple):
    """One game to play. Side A plays by the first of the game's rules, and B by the second."""

    a: Side
    b: Side
    map: str = ""
    seat: int = 0  # A's seat, 0 or 1
    seed: int = 0  # from 0 to 2**31 - 1
    detail: bool = False  # whether the result should hold steps; it must for a policy
    observe: bool = False  # whether the result should hold a sample of each side's looks


class Points(NamedTuple):
    military: float = 0  # for killing units and razing buildings
    building: float = 0  # for training units and putting up buildings


class Step(NamedTuple):
    """The moment when a side entered a state."""

    state: str
    cycle: int = 0
    own: Points = Points()
    other: Points = Points()
    seen: Counts = NOTHING  # of the other side


class Tally(NamedTuple):
    """How a match went for one side. A game fills in what it knows."""

    points: Points = Points()
    activated: int | None = (
        None  # how many genes of the opening started, counted from the first; None means all
    )
    first_attack: int | None = None  # the cycle at which its first attack left
    made: Counts = NOTHING  # units trained, buildings put up and levels researched; no zeros
    steps: tuple[Step, ...] = ()  # a step per state entered, from the start state on
    fired: tuple[tuple[int, int], ...] = ()  # each reaction that came true: its index, and the first cycle
    looks: tuple[Observation, ...] = ()  # if the match asks: the first look, and some spread over the rest


class Result(NamedTuple):
    """The end of a match. Only the winner is needed; None is a draw."""

    winner: Literal["a", "b"] | None
    a: Tally = Tally()
    b: Tally = Tally()
    cycles: int = 0
    timed_out: bool = False
    mean_units: float = 0.0


@dataclass(frozen=True, kw_only=True)
class GameInfo:
    """What a game declares about itself."""

    name: str
    rules: Rules  # side A's: the side that is trained
    rival_rules: Rules | None = None  # side B's, where factions differ
    maps: tuple[str, ...] = ("",)  # the first is the default
    bots: tuple[str, ...] = ()
    scripts: Mapping[str, str] = field(default_factory=dict)  # built-in scripts: name -> text
    rivals: tuple[str, ...] = ()  # its static rivals, each a script or a bot, perhaps with @MAP
    reactive_rivals: tuple[
        str, ...
    ] = ()  # built-in scripts that react, for tests of strength; never trained on
    budget: int = 5000  # the matches of a default training run
    end_cycle: int = 0  # the cycle at which a match is stopped; 0 if the game has no cycles
    cycles_per_second: float = 0  # of game time; 0 if the game has no clock
    look_period: float | None = (
        None  # the `time` between looks; 0 is every call, and None a game that shows nothing
    )
    runs_reactions: bool = False  # whether `play` takes scripts with reactions, and needs no runner
    repeatable: bool = True  # whether a seed repeats a match
    interactive: bool = False  # whether it takes a Policy
    batch: int = 1  # the matches worth handing to one `play` call, about 50 ms of work

    @property
    def rules_b(self) -> Rules:
        return self.rival_rules or self.rules


@runtime_checkable
class Game(Protocol):
    """A game. Several threads call `play` at once, each with matches of its own.

    A game may also have `add_map(name_or_file) -> name` for maps beyond those it lists, and `close()`.
    A match that could not be played raises `SparmateError`; it is never reported as a loss.
    """

    info: GameInfo

    def play(self, matches: Sequence[Match]) -> list[Result]: ...
