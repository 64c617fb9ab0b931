"""Replays of Skirmish matches: recording one, and writing it as a page that needs nothing else."""

import json
import re
import zlib
from base64 import b64encode
from collections import deque
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sparmate.base.errors import InputError
from sparmate.base.files import StrPath, stamp, write_file
from sparmate.games.protocol import Game, Match
from sparmate.games.skirmish.faction import Faction
from sparmate.games.skirmish.game import Skirmish
from sparmate.games.skirmish.kernel.layout import END_CYCLE, SECOND
from sparmate.games.skirmish.rules import BuildingKind, UnitKind
from sparmate.games.skirmish.running import DOING, PLAYERS, Order, RunningMatch

Replay = dict[str, Any]
"""JSON data: the scene, a track for each unit that ever lived, and packed columns of numbers."""

VERSION = 2
VIEWER = Path(__file__).with_name("viewer")
STEP = 16  # cycles between frames: the time in which most units cross a tile

_MODULES = ("dom", "art", "ground", "camera", "field", "chart", "tracks", "panels", "viewer")
_MODULE_WORDS = re.compile(r"^import .*;$|^export ", re.MULTILINE)
_UNIT_COLUMNS = ("kind", "cx", "cy", "hp", "task", "target")
_SIDE_COLUMNS = ("gold", "wood", "units", "food", "score", "state", "running", "reacting")
_FAST = 14  # cycles a tile, below which a melee unit is drawn as a rider


def record_replay(
    game: Game,
    match: Match,
    names: Sequence[str] = ("A", "B"),
    orders: Iterable[Order] = (),
    until: int = END_CYCLE,
) -> Replay:
    """Plays a match and records it. A live game also has its `orders`, and ends at `until` if it was given up."""
    if not isinstance(game, Skirmish):
        raise InputError(f"only Skirmish matches have replays, not those of {game.info.name}")
    running, due = game.start(match), deque(orders)
    sightings, standings = [_sighted(running)], [_standing(running)]
    while not running.over and running.cycle < until:
        goal = min(running.cycle + STEP, until)
        while due and due[0][0] <= goal:
            cycle, player, gene = due.popleft()
            running.advance(cycle)
            running.order(player, gene)
        running.advance(goal)
        sightings.append(_sighted(running))
        standings.append(_standing(running))
    tracks, columns = _tracks(sightings, match.seat)
    sides = [
        dict(zip(_SIDE_COLUMNS, map(_packed, table), strict=True))
        for table in np.array(standings).transpose(1, 2, 0)
    ]
    return stamp("replay", VERSION) | {
        "scene": scene_of(running, names),
        "seed": match.seed,
        "step": STEP,
        "cycles": running.cycle,
        "finished": running.over,
        "winner": running.result().winner if running.over else None,
        "scripts": {player: list(map(str, running.script(player))) for player in PLAYERS},
        "reactions": {player: list(map(str, running.reactions(player))) for player in PLAYERS},
        "doing": DOING,
        "tracks": tracks,
        "units": columns,
        "sides": dict(zip(PLAYERS, sides, strict=True)),
    }


def write_replay(replay: Replay, path: StrPath) -> None:
    """One HTML file with the replay and its viewer."""
    from jinja2 import Environment

    # A page that is opened from a disk may not import files, so the modules are joined into one.
    code = _MODULE_WORDS.sub("", "\n".join(_source(f"{name}.js") for name in _MODULES))
    page = Environment(autoescape=True).from_string(_source("page.html"))
    names = [side["name"] for side in replay["scene"]["sides"].values()]
    data = json.dumps(replay, separators=(",", ":")).replace("<", "\\u003c")
    style = _source("theme.css") + _source("viewer.css")
    text = page.render(title=" against ".join(names), style=style, code=code, data=data)
    write_file(path, text.encode(errors="replace"))  # a file's name need not be valid Unicode


def scene_of(running: RunningMatch, names: Sequence[str]) -> dict[str, Any]:
    """What stays the same through a match: the map, and each side's name, kinds and states."""
    sides = {
        player: {"name": name, **_faction(faction)}
        for player, name, faction in zip(PLAYERS, names, running.factions, strict=True)
    }
    drawn = running.board.drawn
    mines = [[square.x, square.y, square.size] for square in drawn.all("M")]
    return {"rows": drawn.rows, "mines": mines, "second": SECOND, "end": END_CYCLE, "sides": sides}


def _source(name: str) -> str:
    return (VIEWER / name).read_text(encoding="utf-8")


def _faction(faction: Faction) -> dict[str, Any]:
    kinds = [
        {"name": name, "hp": kind.hp, "role": _role(kind)}
        | ({"size": kind.size} if isinstance(kind, BuildingKind) else {"pace": kind.pace})
        for name, kind in faction.file.kinds.items()
    ]
    rules = faction.rules
    return {"kinds": kinds, "states": [[state, rules.labels.get(state, "")] for state in rules.states]}


def _role(kind: UnitKind | BuildingKind) -> str:
    """The picture for a kind whose name the viewer does not know."""
    if isinstance(kind, BuildingKind):
        return "tower" if kind.range else "hall" if kind.size == 4 else "farm" if kind.food else ""
    abilities = {
        "worker": kind.harvests,
        "flyer": kind.flies,
        "catapult": kind.min_range > 0,
        "mage": kind.splash,
        "archer": kind.range > 1,
        "knight": kind.pace < _FAST,
    }
    return next((role for role, has in abilities.items() if has), "soldier")


def _sighted(running: RunningMatch) -> np.ndarray:
    rows = running.sightings()
    rows["target"] = rows["serial"][rows["target"]]
    return rows[rows["serial"] > 0]


def _standing(running: RunningMatch) -> list[list[int]]:
    rows = []
    for player, faction in zip(PLAYERS, running.factions, strict=True):
        status = running.status(player)
        status["state"] = faction.rules.states.index(status["state"])
        status["running"] = -1 if status["running"] is None else status["running"]
        status["reacting"] = sum(1 << index for index in status["reacting"])
        rows.append([round(status[name]) for name in _SIDE_COLUMNS])
    return rows


def _tracks(sightings: list[np.ndarray], seat: int) -> tuple[dict[str, str], dict[str, str]]:
    """The sightings unit by unit, an order in which most numbers equal the one before and a trip repeats."""
    frames = np.repeat(np.arange(len(sightings)), [len(rows) for rows in sightings])
    rows = np.frombuffer(b"".join(rows.tobytes() for rows in sightings), sightings[0].dtype)
    order = np.argsort(rows["serial"], kind="stable")
    serials, starts, counts = np.unique(rows["serial"][order], return_index=True, return_counts=True)
    births = order[starts]
    tracks = {"id": serials, "side": rows["seat"][births] ^ seat, "first": frames[births], "count": counts}
    columns = {name: _packed(rows[name][order]) for name in _UNIT_COLUMNS}
    return {name: _packed(column) for name, column in tracks.items()}, columns


def _packed(column: np.ndarray) -> str:
    """Base64 of the deflated differences, as little-endian 32-bit numbers."""
    return b64encode(zlib.compress(np.diff(column, prepend=0).astype("<i4").tobytes())).decode()
