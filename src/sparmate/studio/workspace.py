"""The workspace: the only folder whose files the studio reads and writes."""

import re
from itertools import count
from pathlib import Path

from sparmate.base.errors import InputError, quote, suggest
from sparmate.base.files import StrPath

_NEW_NAME = re.compile(r"\w[\w -]{0,59}")
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)  # Windows has no such files


class Shelf:
    """The files of one kind. The page names a file only by its name here, and never by a path."""

    def __init__(self, root: Path, folder: str, ending: str) -> None:
        self._root, self.folder, self._ending = root, folder, ending

    def names(self) -> list[str]:
        found = [path for path in (self._root / self.folder).glob(f"*{self._ending}") if self._holds(path)]
        texts = [path.relative_to(self._root / self.folder).as_posix() for path in found if path.is_file()]
        return sorted(text[: -len(self._ending)] for text in texts if not text.startswith("."))

    def find(self, name: str) -> Path:
        if name not in (names := self.names()):
            raise InputError(f"there is no {quote(name)} here; {suggest(name, names)}", self.folder)
        return self.path(name)

    def path(self, name: str) -> Path:
        """Where a name's file is, or would be. The name must come from a shelf or from `new`."""
        path = self._root / self.folder / f"{name}{self._ending}"
        if not self._holds(path):
            raise InputError(f"{quote(name)} leads out of the workspace", self.folder)
        return path

    def new(self, name: str) -> Path:
        """The place for a file under a name that a person has typed."""
        if not _NEW_NAME.fullmatch(name) or _DEVICES.fullmatch(name):
            raise InputError(
                f"{quote(name)} cannot be a name; use up to 60 letters, digits, spaces and hyphens"
            )
        if name.lower() in map(str.lower, self.names()):
            raise InputError(f"the name {quote(name)} is taken; choose another")
        return self.path(name)

    def next_name(self, stem: str, *others: "Shelf") -> str:
        """The first numbered name that is free here and on the other shelves."""
        taken = {name.lower() for shelf in (self, *others) for name in shelf.names()}
        return next(name for number in count(1) if (name := f"{stem}-{number:03}") not in taken)

    def _holds(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self._root)  # a link may lead anywhere


class Workspace:
    def __init__(self, folder: StrPath) -> None:
        self.root = root = Path(folder).resolve()
        try:
            root.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make this folder: {error.strerror}", folder) from None
        self.scripts = Shelf(root, "scripts", ".txt")
        self.maps = Shelf(root, "maps", ".map")
        self.opponents = Shelf(root, "opponents", "/opponent.json")
        self.runs = Shelf(root, "opponents", "/studio.json")
        self.profiles = Shelf(root, "profiles", ".json")
        self.games = Shelf(root, "games", ".txt")
        self.recordings = Shelf(root, "games", ".json")
        self.missions = Shelf(root, "missions", ".toml")
        self.styles = Shelf(root, "styles", ".json")
        self.unfinished = Shelf(root, ".", ".json").path("game-in-progress")
        self.lock = Shelf(root, ".", ".lock").path(".studio")

    def plans(self, mission: str) -> Shelf:
        return Shelf(self.root, f"plans/{mission}", ".json")
