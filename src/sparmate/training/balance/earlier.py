"""The scripts that earlier runs found, so that a comparison need not find them again."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import Field

from sparmate.base.errors import InputError
from sparmate.base.files import check_stamp, parse_json, read_text, stamp, write_file
from sparmate.base.models import Model, validate
from sparmate.games.identity import game_identity
from sparmate.games.protocol import Game, GameInfo
from sparmate.runs.folder import CASES
from sparmate.runs.journal import digest
from sparmate.runs.record import RUN_FILE, read_record
from sparmate.scripts.genes import Script
from sparmate.training.balance.study import Pool
from sparmate.training.matches.outcomes import rules_of
from sparmate.training.search.cases import read_cases, read_lines

FOLDER = "strategies"
VERSION = 1

_KEPT = 32  # scripts of each league and faction
_LEAGUES = 5  # that a training run's scripts are dealt out to


class _Stored(Model):
    format: str
    version: int
    leagues: list[dict[Literal["a", "b"], list[list[str]]]] = Field(min_length=3, max_length=16)


def place_of(game: Game, folder: Path) -> Path:
    """Each version of the rules has a file of its own."""
    return folder / FOLDER / f"{digest(game_identity(game))}.json"


def store_pools(path: Path, pools: Sequence[Pool]) -> None:
    leagues = [
        {faction: [list(map(str, one)) for one in scripts[:_KEPT]] for faction, scripts in pool.items()}
        for pool in pools
    ]
    write_file(path, json.dumps(stamp("strategies", VERSION) | {"leagues": leagues}, indent=1) + "\n")


def find_pools(game: Game, folders: Iterable[Path]) -> tuple[Path, list[Pool]] | None:
    """From the first folder that has judged or trained this very version of the game."""
    folders, identity = list(folders), game_identity(game)
    for folder in folders:
        with suppress(InputError, OSError):
            return folder, read_pools(place_of(game, folder), game.info)
    for folder in folders:
        with suppress(InputError, OSError):
            if read_record(folder / RUN_FILE).game == identity:
                return folder, trained_pools(folder, game.info)
    return None


def read_pools(path: Path, info: GameInfo) -> list[Pool]:
    data = check_stamp(parse_json(read_text(path), path), "strategies", VERSION, path)
    return [
        {
            faction: [read_lines(rules_of(info, faction), lines) for lines in league.get(faction, ())]
            for faction in (("a", "b") if info.rival_rules else ("a",))
        }
        for league in validate(_Stored, data, path).leagues
    ]


def trained_pools(folder: Path, info: GameInfo) -> list[Pool]:
    scripts: list[Script] = read_cases(folder / CASES, info)
    return [{"a": scripts[number::_LEAGUES]} for number in range(_LEAGUES)]
