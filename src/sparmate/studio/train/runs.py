"""What the studio keeps about a training run, beside the files that `train` writes."""

import json
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

from pydantic import ConfigDict, Field

from sparmate.adapt.opponent import MethodName
from sparmate.api.training import LARGEST_BUDGET
from sparmate.base.errors import InputError
from sparmate.base.files import check_stamp, parse_json, read_text, stamp, write_file
from sparmate.base.models import Model, validate
from sparmate.games.load import DEFAULT_GAME
from sparmate.runs.record import RUN_FILE, read_record
from sparmate.studio.workspace import Workspace

KIND, VERSION = "studio-run", 2
MAX_RIVALS = 5  # the curves that a chart can tell apart

Budget = Annotated[int, Field(ge=100, le=LARGEST_BUDGET)]


class Settings(Model):
    name: str
    game: str = ""
    against: Annotated[tuple[str, ...], Field(max_length=MAX_RIVALS)] = ()
    map: str = "small"
    method: MethodName = "default"
    budget: Budget = 10_000


class Point(Model):
    matches: int
    tactics: int
    won: dict[str, float]  # rival -> the share of test games that the opponent wins, learning as it plays


class Run(Model):
    model_config = ConfigDict(str_strip_whitespace=False)

    settings: Settings
    texts: dict[str, str] = {}  # the user's rival scripts as they were at the start, which it goes on against
    points: tuple[Point, ...] = ()
    state: str = "running"  # then finished, stopped or failed
    message: str = ""
    done: int = 0

    def write(self, path: Path) -> None:
        write_file(path, json.dumps(stamp(KIND, VERSION) | {"run": self.model_dump()}) + "\n")


def read_run(path: Path) -> Run:
    """A run that is not under way. Its folder has the last word on its name, and on whether it has finished."""
    run = validate(Run, check_stamp(parse_json(read_text(path), path), KIND, VERSION, path).get("run"), path)
    changes: dict[str, Any] = {"settings": run.settings.model_copy(update={"name": path.parent.name})}
    if summary := _summary(path.parent):
        changes |= {"state": "finished", "done": summary["matches"]}
    elif run.state == "running":
        changes["state"] = "stopped"
    return run.model_copy(update=changes)


def trained_opponents(space: Workspace) -> list[dict[str, Any]]:
    """The studio's runs and every other opponent in the workspace, newest first, each with its last test's score."""
    items = {item["name"]: item | {"kind": "opponent"} for item in space.opponents.items()}
    items |= {item["name"]: item | {"kind": "run"} for item in space.runs.items()}
    reports = space.reports.names()
    for name, item in items.items():
        folder = space.opponents.path(name).parent
        won = [rival["won"] for rival in _summary(folder).get("rivals", ())]
        with suppress(InputError):
            if item["kind"] == "run" and (points := read_run(space.runs.path(name)).points):
                won = list(points[-1].won.values())
        item |= {"won": fmean(won) if won else None, "report": name in reports}
        item["playable"] = _game_name(folder) == DEFAULT_GAME
    return sorted(items.values(), key=lambda item: item["date"], reverse=True)


def _game_name(folder: Path) -> str:
    """An opponent that came without its run may well be one of Skirmish."""
    with suppress(InputError):
        return str(read_record(folder / RUN_FILE).settings.get("game"))
    return DEFAULT_GAME


def _summary(folder: Path) -> dict[str, Any]:
    with suppress(InputError):
        return read_record(folder / RUN_FILE).summary or {}
    return {}
