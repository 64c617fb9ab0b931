"""The workspace: the only folder whose files the studio reads and writes."""

import hashlib
import re
import threading
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from sparmate.base.errors import InputError, quote, suggest
from sparmate.base.files import StrPath, write_file

_NEW_NAME = re.compile(r"\w[\w -]{0,59}")
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)  # Windows has no such files


@dataclass(frozen=True)
class Ref:
    """A thing as a page knows it. The version of one that has no file in the workspace is empty."""

    name: str
    version: str = ""


class StaleError(InputError):
    """A request means something that has since changed or gone."""


class Shelf:
    """The files of one kind. The page names a file only by its name here, and never by a path."""

    def __init__(self, root: Path, folder: str, ending: str) -> None:
        self._root, self.folder, self._ending = root, folder, ending

    def files(self) -> list[Path]:
        """All that may be on this shelf, unchecked."""
        return list((self._root / self.folder).glob(f"*{self._ending}"))

    def names(self) -> list[str]:
        found = [path for path in self.files() if self._holds(path) and path.is_file()]
        texts = [path.relative_to(self._root / self.folder).as_posix() for path in found]
        return sorted(text[: -len(self._ending)] for text in texts if not text.startswith("."))

    def items(self) -> list[dict[str, Any]]:
        """Each file's name, version, date and place in the workspace, newest first."""
        items: list[dict[str, Any]] = []
        for name in self.names():
            with suppress(OSError):  # it went while the shelf was being read
                path = self.path(name)
                place = {"file": path.relative_to(self._root).as_posix(), "date": path.stat().st_mtime}
                items.append({"name": name, "version": version_of(path.read_bytes())} | place)
        return sorted(items, key=lambda item: (item["date"], item["name"]), reverse=True)

    def version(self, name: str) -> str:
        return version_of(self.path(name).read_bytes()) if name in self.names() else ""

    def check(self, ref: Ref) -> None:
        """Refuses a request that was made with another version in view."""
        if (version := self.version(ref.name)) != ref.version:
            raise StaleError(
                f"{quote(ref.name)} has {'changed' if version else 'been removed'} in the meantime"
            )

    def find(self, ref: Ref) -> Path:
        self.check(ref)
        if not ref.version:
            raise InputError(
                f"there is no {quote(ref.name)} here; {suggest(ref.name, self.names())}", self.folder
            )
        return self.path(ref.name)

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

    def save(self, ref: Ref, text: str) -> Ref:
        """Replaces the version that `ref` names, or makes a new file if it names none."""
        write_file(self.find(ref) if ref.version else self.new(ref.name), text)
        return Ref(ref.name, version_of(text.encode()))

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
        self.reports = Shelf(root, "opponents", "/report.html")
        self.profiles = Shelf(root, "profiles", ".json")
        self.games = Shelf(root, "games", ".txt")
        self.recordings = Shelf(root, "games", ".json")
        self.missions = Shelf(root, "missions", ".toml")
        self.styles = Shelf(root, "styles", ".json")
        self.judgements = Shelf(root, "balance", "/studio.json")
        self.trash = Shelf(root, "trash", "")
        self.unfinished = Shelf(root, ".", ".json").path("game-in-progress")
        self.lock = Shelf(root, ".", ".lock").path(".studio")
        self.editing = threading.RLock()  # held from the check of a version to the write that relies on it

    def plans(self, mission: str) -> Shelf:
        return Shelf(self.root, f"plans/{mission}", ".json")

    def folders(self) -> set[str]:
        """Those that the studio writes in."""
        return {shelf.folder for shelf in vars(self).values() if isinstance(shelf, Shelf)} | {"plans"}

    def reports_by_address(self) -> dict[str, Path]:
        """The pages that runs and judgements have written, by their paths in the workspace."""
        pages = [
            page
            for shelf in (self.runs, self.judgements)
            for page in self.root.glob(f"{shelf.folder}/**/*.html")
        ]
        inside = (page for page in pages if page.resolve().is_relative_to(self.root))
        return {page.relative_to(self.root).as_posix(): page for page in inside}

    def shelves(self) -> list[Shelf]:
        plans = [self.plans(folder.name) for folder in self.root.glob("plans/*/")]
        return [*(shelf for shelf in vars(self).values() if isinstance(shelf, Shelf)), *plans]


def version_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def with_built_in(items: list[dict[str, Any]], names: tuple[str, ...]) -> list[dict[str, Any]]:
    """The things that come with Sparmate, and then a shelf's. A file takes the place of its namesake."""
    own = {item["name"]: item for item in items}
    return list(({name: {"name": name, "version": ""} for name in names} | own).values())
