"""What Sparmate asks of a game: its rules, and a call that plays many matches."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import EllipsisType, MappingProxyType
from typing import Any, Literal, NamedTuple, Protocol, runtime_checkable

from sparmate.base.errors import InputError, SparmateError
from sparmate.games.tunable import Tunable, checked_tunable
from sparmate.scripts.genes import Genes, Script, fold
from sparmate.scripts.rules import Bounds, Rules

Counts = Mapping[str, int]
"""Units, buildings or levels of research, by name."""

Observation = Mapping[str, float]
"""Named numbers that a side can see, such as `time` and `their.flyer`."""

NOTHING: Counts = MappingProxyType({})
MAX_PLAYERS = 8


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


@runtime_checkable
class Looker(Protocol):
    """A script as a game with a `look_period` gets it, for one match."""

    script: Script

    def look(self, observation: Mapping[str, Any]) -> Genes:
        """The genes that are in force, now that the side has seen this."""


Side = Script | Bot | Policy | Looker


class Match(NamedTuple):
    """One game to play. Side A plays by the first of the game's rules, and all its rivals by the second."""

    a: Side
    b: Side
    map: str = ""
    seat: int = 0  # A's seat, from 0. B sits next, and then the others, round the table
    seed: int = 0  # from 0 to 2**31 - 1
    detail: bool = False  # whether the result should hold steps; it must for a policy
    observe: bool = False  # whether the result should hold a sample of each side's looks
    others: tuple[Side, ...] | None = None  # the rivals after B; with None, an arena seats more of B
    numbers: Mapping[str, float] | None = None  # for a game with `tunable` numbers, the value of each
    # The one side that matters. The other's tally may then keep to `points`, and `made` for `detail`.
    focus: Literal["a", "b"] | None = None

    @property
    def sides(self) -> list[Side]:
        """Every side, in the order of their seats."""
        return self.by_seat([self.a, self.b, *(self.others or ())])

    def by_seat(self, values: Sequence[Any]) -> list[Any]:
        """Values for A, B and the others, in the order of their seats."""
        return [*values[-self.seat :], *values[: -self.seat]]

    def result(
        self,
        *,
        winner: int | EllipsisType | None = ...,
        ranks: Sequence[int] | None = None,
        scores: Sequence[float] | None = None,
        tallies: Sequence["Tally"] | None = None,
        **more: Any,
    ) -> "Result":
        """The result, from what is known by seat: the winner's seat, or each seat's place from 1, or its score.

        A winner of None is a draw. Scores decide only where neither of the others is given.
        `more` holds other fields of a `Result`.
        """
        seats = range(len(self.sides))
        for name, values in {"ranks": ranks, "scores": scores, "players": tallies}.items():
            if values is not None and len(values) != len(seats):
                raise BadResult(
                    f"{name} has {len(values)} entries; give one for each of the {len(seats)} seats"
                )
        ranks = _places(seats, winner, ranks, scores)
        tallies = tallies or [Tally() for _ in seats]
        if scores is not None:
            lowest = min(0, *scores)  # points are never negative
            points = [Points(float(score - lowest), float(score - lowest)) for score in scores]
            tallies = [tally._replace(points=own) for tally, own in zip(tallies, points, strict=True)]
        ours, *theirs = order = [*seats[self.seat :], *seats[: self.seat]]
        best = min(theirs, key=lambda seat: (ranks[seat], -sum(tallies[seat].points)))
        side: Literal["a", "b"] = "a" if ranks[ours] < ranks[best] else "b"
        return Result(
            None if ranks[ours] == ranks[best] else side,
            tallies[ours],
            tallies[best],
            ranks=tuple(int(ranks[seat]) for seat in order) if self.others else (),
            **more,
        )


class MatchError(SparmateError):
    """A match failed at every try. `played` holds the results of those before it `among` the matches of a call."""

    def __init__(self, cause: str, lasting: bool = False) -> None:
        super().__init__(cause)
        self.lasting = lasting  # every other match would fail in the same way
        self.among: Sequence[Match] = ()
        self.played: list[Result] = []


class BadResult(SparmateError):
    """What a game said of a match's end makes no sense."""


def _places(
    seats: range,
    winner: int | EllipsisType | None,
    ranks: Sequence[int] | None,
    scores: Sequence[float] | None,
) -> Sequence[int]:
    if winner not in (None, ...) and (isinstance(winner, bool) or winner not in seats):
        raise BadResult(f"the winner should be a seat, from 0 to {seats[-1]}, not {winner!r}")
    if ranks is None:
        if winner is None or (winner is ... and scores is None):
            return [1 for _ in seats]
        merits = [(seat == winner, scores[seat] if scores is not None else 0) for seat in seats]
        return [1 + len([other for other in merits if other > own]) for own in merits]
    if min(ranks) != 1 or any(rank - 1 not in seats for rank in ranks):
        raise BadResult(f"ranks are places from 1 to {len(seats)}, and the best is 1, not {list(ranks)}")
    if isinstance(winner, int) and ranks[winner] != 1:
        raise BadResult(f"the winner, seat {winner}, has the rank {ranks[winner]}; give only one of the two")
    return ranks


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
    """The end of a match. Only the winner is needed; None is a draw.

    With more than two seats, A wins by being first alone and draws by sharing the first place. Otherwise the
    winner is "b", whichever rival came first, and `b` is the tally of the best-placed rival.
    """

    winner: Literal["a", "b"] | None
    a: Tally = Tally()
    b: Tally = Tally()
    cycles: int = 0
    timed_out: bool = False
    mean_units: float = 0.0
    ranks: tuple[int, ...] = ()  # with more than two seats: the places of A, B and the others, from 1
    failures: int = 0  # the seeds on which the game failed; an arena then tries another
    played: bool = True  # False if it failed on all of them, so that nothing is known


def checked_players(given: Any) -> int | tuple[int, int]:
    ends = given if isinstance(given, list | tuple) else (given, given)
    if [type(end) for end in ends] != [int, int] or not 2 <= ends[0] <= ends[1] <= MAX_PLAYERS:
        raise ValueError(
            f"should be a number from 2 to {MAX_PLAYERS}, or the fewest and the most, as in [2, 4]"
        )
    return ends[0] if ends[0] == ends[1] else (ends[0], ends[1])


@dataclass(frozen=True, kw_only=True)
class GameInfo:
    """What a game declares about itself."""

    name: str
    rules: Rules  # side A's: the side that is trained
    rival_rules: Rules | None = None  # side B's, where factions differ
    players: int | tuple[int, int] = 2  # the seats of a match, or the fewest and the most
    maps: tuple[str, ...] = ("",)  # the first is the default
    training_maps: tuple[str, ...] = ()  # those of a default training run, if it has more than the first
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
    patience: float = 0  # the `time` without progress after which the runner gives a gene up; 0 is 36 looks
    observations: tuple[str, ...] = ()  # the names that reactions may use; by default any that a look holds
    tunable: Mapping[str, Tunable] = field(default_factory=dict)  # the numbers that `balance` may change
    runs_reactions: bool = False  # whether `play` takes scripts with reactions, and needs no runner
    repeatable: bool = True  # whether a seed repeats a match
    interactive: bool = False  # whether it takes a Policy
    batch: int = 1  # the matches worth handing to one `play` call, about 50 ms of work

    def __post_init__(self) -> None:
        try:
            checked_players(self.players)
        except ValueError as error:
            raise InputError(str(error), "players") from None
        if isinstance(self.observations, str):
            raise InputError('should be a tuple of names; one name is written ("name",)', "observations")
        object.__setattr__(self, "tunable", checked_tunable(self.tunable))
        if observed := {fold(name): Bounds(-math.inf, math.inf) for name in self.observations}:
            for key in ("rules", "rival_rules"):
                if rules := getattr(self, key):
                    object.__setattr__(self, key, replace(rules, observed=observed))

    @property
    def rules_b(self) -> Rules:
        return self.rival_rules or self.rules

    @property
    def seats(self) -> range:
        """Each number of seats that a match may have."""
        fewest, most = (self.players, self.players) if isinstance(self.players, int) else self.players
        return range(fewest, most + 1)

    @property
    def even_share(self) -> float:
        """The share of matches that a side wins among equals."""
        return sum(1 / seats for seats in self.seats) / len(self.seats)


@runtime_checkable
class Game(Protocol):
    """A game. Several threads or processes call `play` at once, each with matches of its own.

    A game may also have `add_map(name_or_file) -> name` for maps beyond those it lists, and `close()`.
    `version` and `sources` tell more of what it is made of, and `processes = False` keeps it on threads.
    A match that could not be played raises an error, and is never reported as a loss.
    """

    info: GameInfo

    def play(self, matches: Sequence[Match]) -> list[Result]: ...
