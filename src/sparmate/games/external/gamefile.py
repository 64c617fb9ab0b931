"""Game files: a game's rules, bots and maps in TOML, with the command that starts its engine."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StrictBool,
    StrictInt,
    StringConstraints,
)

from sparmate.base.errors import InputErrors, quote
from sparmate.base.files import MEGABYTE, StrPath, read_text
from sparmate.base.models import Model, key_fault, parse_toml, validate
from sparmate.base.slips import TOML_BACKSLASH
from sparmate.games.external.engine import START_LIMIT, TIME_LIMIT, Engine, EngineGame
from sparmate.games.protocol import GameInfo, checked_players
from sparmate.games.roster import roster_faults
from sparmate.games.sources import digests, sources_of
from sparmate.games.tunable import MAX_TUNABLE, as_tunable
from sparmate.runs.journal import digest
from sparmate.scripts.declare import RulesTable
from sparmate.scripts.genes import MAX_OBSERVED
from sparmate.scripts.names import MAX_NAMES, ByName, Name, RuleFault, check_names
from sparmate.scripts.rules import Rules

# An engine that forgets to flush must not work on one machine and hang on the next.
_ENV = (("PYTHONUNBUFFERED", ""),)
# TOML reads "C:\temp" and "bin\run.exe" without complaint, as a tab and a return.
_ESCAPED_PATH = re.compile(
    r"(^|\s)([A-Za-z]:|\.\.?)[\t\n\r\f\x08]\w|\w[\t\n\r\f\x08][\w-]+\.(py|exe|bat|lua|jar|js|dll)\b"
)
_DAY = 86_400  # seconds
_BATCH = 32  # the journal is written after each batch, so a slow game gets smaller ones
_SECONDS_AT_RISK = 300  # of matches at their time limit, lost if a run is stopped in mid-batch


def _distinct(names: Sequence[str]) -> Sequence[str]:
    seen = set()
    for name in names:
        if name.lower() in seen:
            raise ValueError(f"{quote(name)} stands twice; letter case doesn't tell names apart")
        seen.add(name.lower())
    return names


def _words(command: object) -> object:
    """A command typed as one string is split at its spaces. Backslashes stay, for Windows paths."""
    if any(_ESCAPED_PATH.search(str(word)) for word in (command if isinstance(command, list) else [command])):
        raise ValueError(TOML_BACKSLASH)
    words = shlex.split(command.replace("\\", "\\\\")) if isinstance(command, str) else command
    if words == []:
        raise ValueError('name the program that plays matches, as in ["python", "game.py"]')
    return words


Text = Annotated[str, StringConstraints(min_length=1, max_length=200)]
Word = Annotated[str, StringConstraints(pattern=r"^[^\x00]*$")]
Names = Annotated[tuple[Text, ...], Field(max_length=MAX_NAMES), AfterValidator(_distinct)]
Seconds = Annotated[float, Field(gt=0, le=_DAY, strict=True)]
GameTime = Annotated[float, Field(ge=0, le=10**9, strict=True)]  # of the game's `time`


class GameTable(Model):
    """A game file; docs/game-file.md describes each key."""

    name: Text | None = None
    command: Annotated[list[Word], BeforeValidator(_words)]
    rules: RulesTable
    rival_rules: RulesTable | None = None
    players: Annotated[int | tuple[int, int], BeforeValidator(checked_players)] = 2
    maps: Names = ()
    bots: Names = ()
    scripts: ByName[str] = {}
    rivals: Names = ()
    time_limit: Seconds = TIME_LIMIT
    start_limit: Seconds = START_LIMIT
    budget: Annotated[StrictInt, Field(ge=1, le=10**9)] = GameInfo.budget
    end_cycle: Annotated[StrictInt, Field(ge=0, le=2**53)] = 0
    repeatable: StrictBool = True
    interactive: StrictBool = False
    looks: StrictBool = False
    look_period: GameTime = 0
    patience: GameTime = 0
    observations: Annotated[tuple[Name, ...], Field(max_length=MAX_OBSERVED)] = ()
    tunable: Annotated[ByName[Annotated[Any, AfterValidator(as_tunable)]], Field(max_length=MAX_TUNABLE)] = {}
    version: Text | StrictInt | float | None = None
    sources: Annotated[tuple[Word, ...], Field(max_length=MAX_NAMES)] = ()


class FileGame(EngineGame):
    """The game of a game file. Stored files remember it by `path`."""

    def __init__(self, path: Path, table: GameTable, info: GameInfo, engine: Engine) -> None:
        super().__init__(info, engine)
        self.path, self.version = path, table.version
        self.sources = [path.parent / source for source in table.sources]
        # Raising a limit after a slow match must not cost the run.
        self._content = table.model_dump_json(exclude={"time_limit", "start_limit", "budget"})

    def made_of(self) -> dict[str, str]:
        """The game file, the files that its command names, and the sources beside them."""
        home, (program, *words) = self.path.parent, self.engine.command
        parts = [part for word in words for part in re.split(f"[={os.pathsep}]", word) if part]
        named = [Path(os.path.normpath(home / part)) for part in parts if os.path.exists(home / part)]  # noqa: PTH110
        if Path(program).is_relative_to(home) and program != sys.executable:
            named.append(Path(program))
        folders = [home, *(path if path.is_dir() else path.parent for path in named)]
        files = sources_of([self.path, *filter(Path.is_file, named)], folders, all_code=True)
        files += [] if program == sys.executable else [Path(program)]
        return digests(files, home) | {self.path.name: digest(self._content)}


def load_game_file(path: StrPath) -> FileGame:
    """The game that a file describes. Its engine is not started until a match is played."""
    text = read_text(path, MEGABYTE)
    table = validate(GameTable, parse_toml(text, path), path, text)
    file = Path(path).resolve()
    try:
        info = _info(table, file)
        for number, source in enumerate(table.sources):
            if not os.path.exists(file.parent / source):  # noqa: PTH110 (Path raises on a long name)
                raise RuleFault(["sources", number], f"there is no file or folder {quote(source)}")
        command = (_program(table.command[0], file.parent), *table.command[1:])
    except RuleFault as fault:
        raise key_fault(fault.key, fault.cause, path, text) from None
    if faults := [key_fault(key, cause, path, text) for key, cause in roster_faults(info)]:
        raise InputErrors(faults)
    return FileGame(
        file, table, info, Engine(command, str(file.parent), _ENV, table.time_limit, table.start_limit)
    )


def _info(table: GameTable, file: Path) -> GameInfo:
    if not table.looks and (
        keys := sorted(table.model_fields_set & {"look_period", "patience", "observations"})
    ):
        raise RuleFault(keys[:1], "this is for a game whose sides look; add looks = true")
    for name in table.observations:
        check_names(["observations"], [name])
    return GameInfo(
        name=table.name or (file.parent.name if file.stem == "game" else file.stem),
        rules=_rules("rules", table.rules),
        rival_rules=_rules("rival_rules", table.rival_rules) if table.rival_rules else None,
        players=table.players,
        maps=table.maps or ("",),
        bots=table.bots,
        scripts=table.scripts,
        rivals=table.rivals or (*table.bots, *table.scripts),
        budget=table.budget,
        end_cycle=table.end_cycle,
        repeatable=table.repeatable,
        interactive=table.interactive,
        look_period=table.look_period if table.looks else None,
        patience=table.patience,
        observations=table.observations,
        tunable=table.tunable,
        batch=max(1, min(_BATCH, int(_SECONDS_AT_RISK / table.time_limit))),
    )


def _rules(key: str, table: RulesTable) -> Rules:
    try:
        return table.build()
    except RuleFault as fault:
        raise RuleFault([key, *fault.key], fault.cause) from None


def _program(name: str, folder: Path) -> str:
    """The program's full path: beside the game file, or else on the PATH."""
    if name == "python":  # many systems have no program of that name
        return sys.executable
    beside = folder / name  # before Python 3.12, `which` finds game.exe for game only along a path
    if found := shutil.which(beside.name, path=beside.parent) or shutil.which(beside) or shutil.which(name):
        return str(Path(found).absolute())
    if os.path.isfile(beside):  # noqa: PTH113 (Path.is_file raises on a long name)
        cure = f'make it executable, or put its interpreter first, as in ["python", {quote(name)}]'
        raise RuleFault(["command"], f"{quote(name)} is no program; {cure}")
    cure = 'give each word a string of its own, as in ["python", "game.py"]' if " " in name else "install it"
    raise RuleFault(["command"], f"no program {quote(name)} beside this file or on the PATH; {cure}")
