"""microRTS as a game: its rules, bots and scripts, and the command that starts an engine."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from sparmate.games.external.engine import Engine, EngineGame
from sparmate.games.external.microrts.bots import BUILT_IN, RIVALS, find_bot, jars_of
from sparmate.games.external.microrts.install import RELINKED, compiled_classes, engine_folder, jdk_tool
from sparmate.games.external.microrts.maps import check_map, find_map
from sparmate.games.protocol import Bot, GameInfo, Match, MatchError, Result
from sparmate.scripts.declare import tech_tree

_JVM_OPTIONS = (
    "-XX:+UseSerialGC",  # one JVM is meant to use one core
    "-XX:-UsePerfData",  # or a killed one leaves a file behind
    "-Xmx1g",
    "-Djava.awt.headless=true",
    "--add-opens=java.base/java.util=ALL-UNNAMED",  # to seed Collections.shuffle, which mayari uses
)
_TIME_LIMIT = 600.0  # a search bot may think for 100 ms in each cycle
_START_LIMIT = 120.0

_UNITS = {"worker": [], "light": ["barracks"], "heavy": ["barracks"], "ranged": ["barracks"]}
_KNOBS = {  # the range and the default of each; docs/microrts.md says what they do
    "guard": (1, 90, 25),
    "rally": (1, 50, 15),
    "militia": (0, 6, 4),
    "alert": (1, 30, 13),  # a foe walks 13 steps while a barracks goes up
    "miners": (1, 3, 2),
    "spare": (0, 6, 1),
    "daring": (0, 150, 25),
    "caution": (0, 100, 50),
    "raze": (0, 150, 40),
    "foresight": (20, 60, 40),
    "impatience": (0, 50, 20),
}
_COUNTED = (*_UNITS, "barracks", "base", "money", "army", "home", "intruders")

INFO = GameInfo(
    name="microrts",
    # The engine's tech tree has one step. An annex (a further barracks) and a second base mark more states.
    rules=tech_tree(
        units=_UNITS,
        buildings={"barracks": [], "annex": ["barracks"], "base": ["barracks"]},
        marks=["annex", "base"],
        repeatable=["annex"],
        choices={"site": ["back", "near", "front"]},
        numbers={word: (low, high) for word, (low, high, _) in _KNOBS.items()},
        defaults={word: default for word, (*_, default) in _KNOBS.items()} | {"site": "back"},
        usual_workers=(1, 5),
        usual_force=(1, 6),
    ),
    maps=("basesWorkers16x16",),
    bots=tuple(BUILT_IN),
    scripts={
        "swarm": "workers 2\nattack worker 1",
        "raid": "workers 2\nbuild barracks\nattack light 1",
        "combined": "workers 3\nbuild barracks\nattack heavy 1, ranged 2",
    },
    rivals=tuple(RIVALS),
    budget=20000,  # under half an hour on two cores, on the competition's maps
    end_cycle=12000,  # on the largest maps
    cycles_per_second=10,
    look_period=0,  # the engine looks when there is news, which is both quicker and cheaper than a fixed period
    patience=100,  # longer than two harvesters take to save up for a base
    observations=(
        *("time", "map.size", "map.distance", "map.open", "my.mines", "my.attacks"),
        *(f"{owner}.{name}" for owner in ("my", "their") for name in _COUNTED),
    ),
    runs_reactions=True,
    repeatable=False,  # the search bots think by the clock, and so does mayari on large maps
    interactive=True,
    batch=4,
)


class MicroRTS(EngineGame):
    """microRTS with unit table 2. Raises `SparmateError`, with the command to install it, if it is missing."""

    def __init__(self) -> None:
        self._folder = engine_folder()
        self._own_maps: dict[str, str] = {}
        self._classes = compiled_classes(self._folder / "microrts.jar")
        self._guests: dict[tuple[str, ...], EngineGame] = {}
        self._closed = False
        self.sources: list[Path] = []  # the jars of a user's bots
        super().__init__(INFO, self._engine_with(()))

    def add_map(self, map: str) -> str:
        """The name to play by: for one of microRTS's maps, given in any letter case, or for a map file."""
        name, path = find_map(self._folder, map)
        check_map(path)
        if name != path.stem:
            self._own_maps[name] = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
        return name

    def add_bot(self, text: str) -> str | None:
        """The name of the bot that `JAR:CLASS` means, or None if the text has another form."""
        if (found := find_bot(self._folder, text)) is None:
            return None
        jar, kind = found
        if (name := f"{jar}:{kind}") not in self.info.bots:
            self.sources.append(jar)
            self.info = replace(self.info, bots=(*self.info.bots, name))
        return name

    def play(self, matches: Sequence[Match]) -> list[Result]:
        """Many jars hold other versions of one class, so any bot but the usual rivals gets JVMs of its own."""
        results: list[Result] = []
        try:
            for guests, group in groupby(matches, _guests_of):
                play = self._host_of(guests).play if guests else super().play
                results += play(list(group))
        except MatchError as error:
            error.among, error.played = matches, results + error.played
            raise
        return results

    def close(self) -> None:
        self._closed = True
        super().close()
        for game in list(self._guests.values()):
            game.close()

    def describe(self) -> dict[str, Any]:
        """What results depend on beside names, so that those from an edited map are not reused."""
        return {"unit_table": 2, "map_files": dict(self._own_maps)}

    def __reduce__(self) -> tuple[Any, ...]:
        return MicroRTS, ()  # a cluster's worker finds its own JDK and engine

    def _host_of(self, guests: tuple[str, ...]) -> EngineGame:
        if guests not in self._guests:
            game = EngineGame(replace(INFO, bots=(*RIVALS, *guests)), self._engine_with(guests))
            self._guests.setdefault(guests, game)
        if self._closed:
            self._guests[guests].close()
        return self._guests[guests]

    def _engine_with(self, guests: Sequence[str]) -> Engine:
        """The engine goes before the bots' jars, some of which hold other versions of its classes."""
        own, usual = (
            [jar for name in names for jar in jars_of(self._folder, name)] for names in (guests, RIVALS)
        )
        path = [self._classes, self._folder / "microrts.jar", *own, self._classes / RELINKED, *usual]
        java = (jdk_tool("java"), *_JVM_OPTIONS, "-cp", os.pathsep.join(map(str, path)))
        bots = [f"{name}={kind}" for name, (kind, *_) in BUILT_IN.items()]
        command = (*java, "Arena", str(self._folder / "maps"), *bots)
        return Engine(command, time_limit=_TIME_LIMIT, start_limit=_START_LIMIT)


def _guests_of(match: Match) -> tuple[str, ...]:
    return tuple(sorted({side.name for side in match.sides if isinstance(side, Bot)} - RIVALS.keys()))
