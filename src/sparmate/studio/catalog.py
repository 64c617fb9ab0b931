"""All that a workspace holds, each thing with its version. Pages ask for it again and again, to notice changes."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sparmate.studio.library import Library
from sparmate.studio.play.history import History
from sparmate.studio.play.table import Table
from sparmate.studio.teach.teacher import Teacher
from sparmate.studio.train.game_files import GameFiles
from sparmate.studio.train.judge import Judge
from sparmate.studio.train.runs import trained_opponents
from sparmate.studio.train.worker import Worker
from sparmate.studio.workspace import version_of


@dataclass(frozen=True)
class Catalog:
    library: Library
    table: Table
    history: History
    teacher: Teacher
    games: GameFiles
    judge: Judge
    worker: Worker

    def read(self, known: str) -> dict[str, Any] | None:
        """Nothing, while the catalog with the stamp `known` still holds. That takes no file to be opened."""
        space, doing = (
            self.library.workspace,
            {"playing": self.table.playing(), "busy": self.worker.busy_with},
        )
        stamp = version_of(repr([space.root, doing, self._file_marks()]).encode())
        if stamp == known:
            return None
        return doing | {
            "stamp": stamp,
            "workspace": str(space.root),
            "sides": self.library.sides(),
            "maps": self.library.maps(),
            "profiles": space.profiles.items(),
            "games": self.history.games(),
            "runs": trained_opponents(space),
            "judgements": self.judge.items(),
            "gameFiles": self.games.items(),
            "missions": self.teacher.missions(),
            "plans": self.teacher.plans(),
            "styles": self.teacher.styles(),
        }

    def _file_marks(self) -> list[tuple[str, int, int]]:
        marks = []
        for shelf in [*self.library.workspace.shelves(), *self.games.shelves()]:
            for path in shelf.files():
                with suppress(OSError):  # it has just gone, or is a link to nothing
                    status = path.stat()
                    marks.append((str(path), status.st_mtime_ns, status.st_size))
        return sorted(marks)
