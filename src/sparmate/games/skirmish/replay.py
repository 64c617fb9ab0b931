"""Recording a match as data that a viewer can draw. `docs/skirmish.md` gives the format."""

import base64
import zlib
from collections import deque
from collections.abc import Iterable
from typing import Any

import numpy as np

from sparmate.base.files import check_stamp, stamp
from sparmate.games.protocol import Match
from sparmate.games.skirmish.faction import Faction
from sparmate.games.skirmish.game import MAPS, Skirmish
from sparmate.games.skirmish.kernel import layout
from sparmate.games.skirmish.rules import BuildingKind
from sparmate.games.skirmish.running import DOING, PLAYERS, Order, RunningMatch

Replay = dict[str, Any]

VERSION = 1
FIELDS = ("id", "kind", "x", "y", "health", "doing", "target")
ACTIVITIES = tuple(dict.fromkeys(DOING.values()))
_SERIES = ("gold", "wood", "units", "food", "score", "running")
_STEP = 16  # cycles between frames, in which most units walk one tile
_MOST_PACKED = 1_500_000  # characters; a busier match keeps every other frame
_ACTIVITY_OF_TASK = np.array([ACTIVITIES.index(DOING.get(task, "idle")) for task in range(max(DOING) + 1)])


def scenery(game: Skirmish, match: Match) -> dict[str, Any]:
    """What never changes in a match: the map, and each side's seat and kinds. Live play draws from it too."""
    sides = {
        player: {"seat": match.seat ^ n, "kinds": _kinds(game.factions[n])}
        for n, player in enumerate(PLAYERS)
    }
    drawn = {"name": match.map or MAPS[0], "rows": list(game.board(match.map).drawn.rows)}
    return {"map": drawn, "cycles_per_second": layout.SECOND, "end_cycle": layout.END_CYCLE, "sides": sides}


def record(game: Skirmish, match: Match, orders: Iterable[Order] = ()) -> Replay:
    """Plays a match and returns its replay. With a live game's `orders`, it plays that game again."""
    running, waiting = game.start(match), deque(orders)
    frames, statuses = [], []
    while True:
        frames.append(running.sightings())
        statuses.append([running.status(player) for player in PLAYERS])
        if running.over:
            break
        until = running.cycle + _STEP
        while waiting and waiting[0][0] < until:
            cycle, player, gene = waiting.popleft()
            running.advance(cycle)
            running.order(player, gene)
        running.advance(until)
    slots, table = _tabulate(running, np.array(frames))
    kept, step = np.arange(len(frames)), _STEP
    while len(packed := _pack(table[:, :, kept])) > _MOST_PACKED:
        kept, step = np.append(kept[:-1:2], kept[-1]), 2 * step
    result, replay = running.result(), {**stamp("replay", VERSION), **scenery(game, match)}
    for n, (player, tally) in enumerate(zip(PLAYERS, (result.a, result.b), strict=True)):
        replay["sides"][player] |= {
            "script": [str(gene) for gene in running.script(player)],
            "states": [[entered.cycle, entered.state] for entered in tally.steps],
            **{name: [statuses[frame][n][name] for frame in kept] for name in _SERIES},
        }
    return replay | {
        "seed": match.seed,
        "orders": [[cycle, player, str(gene)] for cycle, player, gene in running.orders],
        "result": {"winner": result.winner, "cycles": result.cycles, "timed_out": result.timed_out},
        "step": step,
        "frame_count": len(kept),
        "fields": list(FIELDS),
        "activities": list(ACTIVITIES),
        "slots": [PLAYERS[slot // layout.SLOTS ^ match.seat] for slot in slots.tolist()],
        "frames": packed,
    }


def unpack_frames(replay: Replay) -> dict[str, np.ndarray]:
    """Each of a replay's fields as an array indexed [slot, frame]."""
    check_stamp(replay, "replay", VERSION)
    changes = np.frombuffer(zlib.decompress(base64.b64decode(replay["frames"])), "<i2")
    table = changes.reshape(len(replay["fields"]), len(replay["slots"]), replay["frame_count"]).cumsum(axis=2)
    return dict(zip(replay["fields"], table, strict=True))


def _kinds(faction: Faction) -> list[dict[str, Any]]:
    kinds = []
    for name, kind in faction.file.kinds.items():
        shape = {"size": 1, "flies": False, "harvests": False, **dict(kind)}
        shown = ("size", "hp", "range", "splash", "flies", "harvests", "gold", "wood")
        kinds.append(
            {"name": name, "building": isinstance(kind, BuildingKind), **{k: shape[k] for k in shown}}
        )
    return kinds


def _tabulate(running: RunningMatch, frames: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The unit ids that were ever in use, and their FIELDS, indexed [field, slot, frame]."""
    slots = np.flatnonzero(frames["serial"].any(axis=0))
    rows, numbers = frames[:, slots].T, np.zeros(2 * layout.SLOTS, np.int16)
    numbers[slots] = np.arange(1, len(slots) + 1)
    full = np.array([faction.side["faction"]["kinds"]["hp"][0] for faction in running.factions])
    health = -(-100 * rows["hp"] // full[rows["seat"] ^ running.match.seat, rows["kind"]])
    alive = rows["serial"] > 0
    ids = (rows["serial"] - 1) % np.iinfo(np.int16).max + 1
    border = 2  # in half tiles
    columns = ids, rows["kind"], rows["cx"] - border, rows["cy"] - border, health
    table = np.array([*columns, _ACTIVITY_OF_TASK[rows["task"]], numbers[rows["target"]]], np.int16)
    return slots, table * alive


def _pack(table: np.ndarray) -> str:
    changes = np.diff(table, axis=2, prepend=np.int16(0)).astype("<i2")
    return base64.b64encode(zlib.compress(changes.tobytes())).decode()
