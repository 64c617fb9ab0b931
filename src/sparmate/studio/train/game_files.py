"""A user's own games: rules files and game files that they have put in the workspace.

A game file runs a program, so no route writes, moves or takes one, and the studio's own folders hold none.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

from sparmate.api.retuning import Retuning
from sparmate.base.errors import InputError, quote
from sparmate.base.files import MEGABYTE, read_text
from sparmate.base.models import fold_keys, parse_toml
from sparmate.games.load import DEFAULT_GAME, open_game
from sparmate.games.skirmish.game import Skirmish
from sparmate.studio.workspace import Ref, Shelf, Workspace


class GameFiles:
    """A game is named by its file's path in the workspace. The empty name is Skirmish as it comes."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def shelves(self) -> list[Shelf]:
        """The workspace itself, and each folder in it that is the user's."""
        root, ours = self._workspace.root, self._workspace.folders()
        folders = [path.name for path in root.glob("[!.]*/") if path.name.lower() not in ours]
        return [Shelf(root, folder, ".toml") for folder in (".", *folders)]

    def items(self) -> list[dict[str, Any]]:
        items = [item | {"name": item["file"]} for shelf in self.shelves() for item in shelf.items()]
        return [item for item in items if _may_be_game(self._workspace.root / item["file"])]

    def find(self, game: Ref) -> str | Path:
        if not game.name:
            return DEFAULT_GAME
        if game.name not in (item["name"] for item in self.items()):
            raise InputError(f"there is no game file {quote(game.name)} in the workspace")
        path = Path(game.name)
        return Shelf(self._workspace.root, path.parent.name or ".", ".toml").find(
            Ref(path.stem, game.version)
        )

    def now(self, name: str) -> Ref:
        versions = {item["name"]: item["version"] for item in self.items()}
        return Ref(name, versions.get(name, ""))

    def describe(self, game: Ref) -> dict[str, Any]:
        """What a form offers for a game. Its engine is not started."""
        with open_game(self.find(game)) as opened:
            info, skirmish = opened.info, isinstance(opened, Skirmish)
            tunable = list(Retuning(opened).tunable)
        return {
            "maps": info.maps,
            "rivals": [*info.scripts, *info.bots],
            "budget": info.budget,
            "skirmish": skirmish,
            "tunable": tunable,
        }


def _may_be_game(path: Path) -> bool:
    """A file with a slip in it is listed, so that choosing it tells what is wrong."""
    with suppress(ValueError):
        return bool(fold_keys(parse_toml(read_text(path, MEGABYTE))).keys() & {"engine", "command", "rules"})
    return True
