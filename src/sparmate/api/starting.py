"""Writing a file to start from."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from sparmate.base.errors import InputError, quote, suggest
from sparmate.base.files import StrPath, write_file
from sparmate.games.starter import starter_files

Kind = Literal["rules", "map", "script", "mission", "game"]


@dataclass(frozen=True)
class Started:
    """The outcome of `new`."""

    path: Path  # the file to give to other commands
    files: list[Path]  # all that were written

    def to_json(self) -> dict[str, Any]:
        return {"path": str(self.path), "files": [str(file) for file in self.files]}


def new(kind: Kind, path: StrPath) -> Started:
    """Writes a commented starting point that works as it is. It never overwrites a file."""
    if (name := str(kind).strip().lower()) not in _STARTERS:
        raise InputError(f"cannot start a {quote(kind)}; {suggest(name, _STARTERS)}")
    texts = _STARTERS[name](Path(path))
    for file in texts:
        if os.path.lexists(file):
            raise InputError("this exists already, and is left as it is; give a new name", file)
    for file, text in texts.items():
        write_file(file, text)
    return Started(next(iter(texts)), list(texts))


def _copy(name: str) -> Callable[[Path], dict[Path, str]]:
    return lambda path: {path: files("sparmate").joinpath(name).read_text(encoding="utf-8")}


# For each kind, the texts to write for a path. The first is the main file.
_STARTERS: dict[str, Callable[[Path], dict[Path, str]]] = {
    "rules": _copy("games/skirmish/data/rules.toml"),
    "map": _copy("games/skirmish/data/small.map"),
    "script": _copy("api/starters/script.txt"),
    "mission": _copy("api/starters/mission.toml"),
    "game": starter_files,
}
