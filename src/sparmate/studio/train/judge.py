"""Judgements of a game's balance: `sparmate balance` on a thread, with what it finds kept beside its report."""

import json
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from sparmate.api.balancing import balance
from sparmate.base.errors import InputError
from sparmate.base.files import check_stamp, parse_json, read_text, stamp, write_file
from sparmate.base.models import Model, validate
from sparmate.studio.train.game_files import GameFiles
from sparmate.studio.train.worker import Worker
from sparmate.studio.workspace import Ref, Workspace

KIND, VERSION = "studio-judgement", 1


class Question(BaseModel):
    """Without a `budget`, it is that of the command."""

    game: Ref = Ref("")
    versus: Ref | None = None
    tune: Annotated[list[str], Field(max_length=8)] = []
    budget: int | None = None


class Judgement(Model):
    question: Question
    state: str = "running"  # then finished, stopped or failed
    message: str = ""
    done: int = 0
    total: int = 0
    findings: tuple[str, ...] = ()


class Judge:
    def __init__(self, workspace: Workspace, games: GameFiles, worker: Worker) -> None:
        self._shelf, self._games, self._worker = workspace.judgements, games, worker
        self._job: Judgement  # the one under way

    def items(self) -> list[dict[str, Any]]:
        return [item | self.look(item["name"]) for item in self._shelf.items()]

    def start(self, name: str, question: Question) -> None:
        with self._worker.lock:
            self._worker.check_free()
            self._begin(self._shelf.new(name), Judgement(question=question))

    def go_on(self, ref: Ref) -> None:
        """Asks the same question of the games as they are now. What is known of them is not played again."""
        with self._worker.lock:
            self._worker.check_free()
            path = self._shelf.find(ref)
            old = _read(path)
            game, versus = (
                one and self._games.now(one.name) for one in (old.question.game, old.question.versus)
            )
            question = old.question.model_copy(update={"game": game, "versus": versus})
            done = old.done if question == old.question else 0
            self._begin(path, Judgement(question=question, done=done, total=old.total))

    def look(self, name: str) -> dict[str, Any]:
        """A file that cannot be read shows as work that has failed."""
        with self._worker.lock:
            if self._worker.busy_with == ("judgement", name):
                return self._job.model_dump()
            try:
                return _read(self._shelf.find(Ref(name, self._shelf.version(name)))).model_dump()
            except InputError as error:
                return Judgement(question=Question(), state="failed", message=str(error)).model_dump()

    def _begin(self, path: Path, job: Judgement) -> None:
        question = job.question
        game, versus = self._games.find(question.game), question.versus and self._games.find(question.versus)

        def progress(task: str, done: int, total: int) -> None:
            self._worker.pause_point()
            reached = {"message": task, "done": max(done, self._job.done), "total": total}
            self._job = self._job.model_copy(update=reached)

        def work() -> str:
            options: dict[str, Any] = {"versus": versus, "tune": question.tune, "budget": question.budget}
            found = balance(game, out=path.parent, workers=self._worker.workers, progress=progress, **options)
            self._job = self._job.model_copy(update={"done": found.matches, "findings": tuple(found.summary)})
            return f"The rules with this change are in {found.rules}." if found.rules else ""

        def note(state: str, message: str) -> None:
            self._job = self._job.model_copy(update={"state": state, "message": message})
            write_file(path, json.dumps(stamp(KIND, VERSION) | {"judgement": self._job.model_dump()}) + "\n")

        self._job = job
        note("running", "")
        self._worker.start(("judgement", path.parent.name), work, note)


def _read(path: Path) -> Judgement:
    """One that is not under way."""
    data = check_stamp(parse_json(read_text(path), path), KIND, VERSION, path)
    job = validate(Judgement, data.get("judgement"), path)
    return job.model_copy(update={"state": "stopped"}) if job.state == "running" else job
