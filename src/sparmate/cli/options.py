"""The options that several commands share."""

from typing import Annotated, Literal

from cyclopts import Parameter

Seed = Annotated[int, Parameter(help="The same seed gives the same result.")]
Workers = Annotated[int | None, Parameter(help="Threads to use. Default: all cores.")]
Cluster = Annotated[
    str | None, Parameter(help="Address of a Dask scheduler to work on, in place of threads.")
]
GameName = Annotated[str, Parameter(help="skirmish, microrts, boswars, or a rules or game file.")]
MapName = Annotated[str | None, Parameter(help="A map's name or file. Default: the game's.")]
Method = Annotated[Literal["default", "paper"], Parameter(help="Our best method, or the published one.")]
Json = Annotated[bool, Parameter(help="Print one JSON document.")]
Many = Annotated[list[str] | None, Parameter(consume_multiple=True)]
Maps = Annotated[
    list[str] | None, Parameter(help="A map's name or file; repeat it for more. Default: the game's.")
]
RivalGame = Annotated[str | None, Parameter(help="A second Skirmish rules file, for the rival's faction.")]
Style = Annotated[str | None, Parameter(help="A style to keep to, from `sparmate learn`.")]
Cases = Annotated[str | None, Parameter(help="A past run's folder, or its cases.json, to start from.")]
UnusedWorkers = Annotated[int | None, Parameter(show=False)]  # so that one set of options suits every command
UnusedSeed = Annotated[int, Parameter(show=False)]
