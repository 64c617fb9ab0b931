"""microRTS as a game: its rules, bots and scripts, and the command that starts an engine."""

import hashlib
import os
from typing import Any

from sparmate.games.external.engine import Engine, EngineGame
from sparmate.games.external.microrts.install import BOTS, compiled_classes, engine_folder, jdk_tool
from sparmate.games.external.microrts.maps import check_map, find_map
from sparmate.games.protocol import GameInfo
from sparmate.scripts.declare import tech_tree

RIVALS = {
    "WorkerRush": "ai.abstraction.WorkerRush",
    "LightRush": "ai.abstraction.LightRush",
    "HeavyRush": "ai.abstraction.HeavyRush",
    "RangedRush": "ai.abstraction.RangedRush",
    "coac": "ai.coac.CoacAI",
    "mayari": "mayariBot.mayari",
}
SEARCH_BOTS = {
    "Tiamat": "ai.competition.tiamat.Tiamat",
    "Izanagi": "ai.competition.IzanagiBot.Izanagi",
    "Droplet": "GNS.Droplet",
}

_BOT_JARS = ("Coac.jar", "mayariBot.jar", "TiamatBot.jar", "Izanagi.jar", "Droplet.jar")
_JVM_OPTIONS = (
    "-XX:+UseSerialGC",  # one JVM is meant to use one core
    "-XX:-UsePerfData",  # or a killed one leaves a file behind
    "-Xmx1g",
    "-Djava.awt.headless=true",
    "--add-opens=java.base/java.util=ALL-UNNAMED",  # to seed Collections.shuffle, which mayari uses
)
_TIME_LIMIT = 600.0  # a search bot may think for 100 ms in each cycle
_START_LIMIT = 120.0

INFO = GameInfo(
    name="microrts",
    # The engine's tech tree has one step. An annex (a further barracks) and a second base mark more states.
    rules=tech_tree(
        units={"worker": [], "light": ["barracks"], "heavy": ["barracks"], "ranged": ["barracks"]},
        buildings={"barracks": [], "annex": ["barracks"], "base": ["barracks"]},
        marks=["annex", "base"],
        repeatable=["annex"],
        choices={"site": ["back", "near", "front"]},
        numbers={"guard": (1, 60), "rally": (1, 50), "militia": (0, 6)},
        usual_workers=(1, 5),
        usual_force=(1, 4),
    ),
    maps=("basesWorkers16x16",),
    bots=(*RIVALS, *SEARCH_BOTS),
    scripts={
        "swarm": "workers 2\nattack worker 1",
        "raid": "workers 2\nbuild barracks\nattack light 1",
        "combined": "workers 3\nbuild barracks\nattack heavy 1, ranged 2",
    },
    rivals=tuple(RIVALS),
    budget=12000,
    end_cycle=12000,  # on the largest maps
    repeatable=False,  # the search bots think by the clock, and so does mayari on large maps
    interactive=True,
    batch=4,
)


class MicroRTS(EngineGame):
    """microRTS with unit table 2. Raises `SparmateError`, with the command to install it, if it is missing."""

    def __init__(self) -> None:
        self._folder = engine_folder()
        self._own_maps: dict[str, str] = {}
        jar = self._folder / "microrts.jar"
        # The engine goes before the bots' jars, which hold other versions of its classes.
        path = [compiled_classes(jar), jar, *(self._folder / BOTS / name for name in _BOT_JARS)]
        java = (jdk_tool("java"), *_JVM_OPTIONS, "-cp", os.pathsep.join(map(str, path)))
        bots = [f"{name}={kind}" for name, kind in (RIVALS | SEARCH_BOTS).items()]
        command = (*java, "Arena", str(self._folder / "maps"), *bots)
        super().__init__(INFO, Engine(command, time_limit=_TIME_LIMIT, start_limit=_START_LIMIT))

    def add_map(self, map: str) -> str:
        """The name to play by: for one of microRTS's maps, given in any letter case, or for a map file."""
        name, path = find_map(self._folder, map)
        check_map(path)
        if name != path.stem:
            self._own_maps[name] = hashlib.sha256(path.read_bytes()).hexdigest()[:16]
        return name

    def describe(self) -> dict[str, Any]:
        """What results depend on beside names, so that those from an edited map are not reused."""
        return {"unit_table": 2, "map_files": dict(self._own_maps)}

    def __reduce__(self) -> tuple[Any, ...]:
        return MicroRTS, ()  # a cluster's worker finds its own JDK and engine
