"""The options that several commands share: single ones, and groups that go to a function as `**vars(group)`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from cyclopts import Parameter

Seed = Annotated[int, Parameter(help="The same seed gives the same result.")]
Workers = Annotated[int | None, Parameter(help="Cores to use. Default: all.")]
GameName = Annotated[str, Parameter(help="skirmish, microrts, boswars, or a rules or game file.")]
Method = Annotated[Literal["default", "paper"], Parameter(help="Our best method, or the published one.")]
Json = Annotated[bool, Parameter(help="Print one JSON document.")]
Many = Annotated[list[str] | None, Parameter(consume_multiple=True)]
Maps = Annotated[
    list[str] | None, Parameter(help="A map's name or file; repeat it for more. Default: the game's.")
]
OpponentsGame = Annotated[
    str | None, Parameter(help="A game's name or file. Default: the opponent's, or else skirmish.")
]
RivalGame = Annotated[str | None, Parameter(help="A second Skirmish rules file, for the rival's faction.")]
Style = Annotated[str | None, Parameter(help="A style to keep to, from `sparmate learn`.")]
Reactions = Annotated[
    bool,
    Parameter(negative="--no-reactions", help="Let scripts react to what they see, if the game shows any."),
]
UnusedWorkers = Annotated[int | None, Parameter(show=False)]  # so that one set of options suits every command

_flat = Parameter(name="*")  # a group's fields are options by their own names


@_flat
@dataclass(frozen=True, kw_only=True)
class Work:
    seed: Seed = 0
    workers: Workers = None


@_flat
@dataclass(frozen=True, kw_only=True)
class ClusterWork(Work):
    cluster: Annotated[
        str | None, Parameter(help="Address of a Dask scheduler to work on, in place of threads.")
    ] = None


@_flat
@dataclass(frozen=True, kw_only=True)
class NoWork:
    """For a command that draws no chance and uses one thread: it takes `Work`'s options, and ignores them."""

    seed: Annotated[int, Parameter(show=False)] = 0
    workers: UnusedWorkers = None


@_flat
@dataclass(frozen=True, kw_only=True)
class Venue:
    game: GameName = "skirmish"
    rival_game: RivalGame = None
    map: Maps = None


@_flat
@dataclass(frozen=True, kw_only=True)
class Search:
    method: Method = "default"
    reactions: Reactions = True
    style: Style = None
    cases: Annotated[str | None, Parameter(help="A past run's folder, or its cases.json, to start from.")] = (
        None
    )
