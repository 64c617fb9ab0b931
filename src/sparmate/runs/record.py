"""run.json: what a run is, and how far it has come."""

import json
from pathlib import Path
from typing import Any

from sparmate.base.files import check_stamp, parse_json, read_text, stamp
from sparmate.base.models import Model, validate

VERSION = 2
RUN_FILE = "run.json"


class Record(Model):
    format: str
    version: int
    settings: dict[str, Any]
    origin: str = ""  # the game's name, and the names of its rules files
    game_file: str | None = None  # as a path from the folder
    game: dict[str, str] = {}  # a digest of each part of the game
    search: str = ""  # a digest of the code that decides which matches are played
    budget: int = 0  # that the run is spending, or has spent
    trained: int = 0  # the matches behind the opponent in the folder
    summary: dict[str, Any] | None = None  # once that budget is spent
    files: dict[str, list[str]] = {}  # digests of what the run wrote: two while one replaces the other
    inherited: list[str] = []  # the scripts of the run before, which this one starts from
    made: str | None = None  # a word for each of the opponent's tactics and plans that is not a designer's
    anchors: dict[str, list[str]] = {}  # a designer's tactic -> the plans that stay with it

    def text(self) -> str:
        return json.dumps(dict(self), indent=2) + "\n"


def new_record(**fields: Any) -> Record:
    return Record(**stamp("run", VERSION), **json.loads(json.dumps(fields)))


def read_record(file: Path) -> Record:
    record = validate(Record, check_stamp(parse_json(read_text(file), file), "run", VERSION, file), file)
    if record.version == 1:  # it knew neither the game's parts nor the search, so it cannot be continued
        return record.model_copy(update={"origin": record.settings.get("game"), "trained": record.budget})
    return record
