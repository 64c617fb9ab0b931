"""The routes of Train."""

from typing import Annotated

from fastapi import Body, FastAPI, Response

from sparmate.base.web import json_response
from sparmate.studio.fields import Text, Thing
from sparmate.studio.library import Library
from sparmate.studio.train.game_files import GameFiles
from sparmate.studio.train.judge import Judge, Question
from sparmate.studio.train.scripts import check_script, score_script
from sparmate.studio.train.tactics import Mark, knowledge, put_mark
from sparmate.studio.train.trainer import NewRun, Trainer
from sparmate.studio.train.worker import Worker


def add_runs(app: FastAPI, trainer: Trainer, games: GameFiles, worker: Worker) -> None:
    @app.post("/api/train/game")
    def describe(game: Thing) -> Response:
        return json_response(games.describe(game))

    @app.post("/api/train/start")
    def start(asked: NewRun) -> None:
        trainer.start(asked)

    @app.post("/api/train/go-on")
    def go_on(run: Thing) -> None:
        trainer.go_on(run)

    @app.post("/api/train/look")
    def look(name: Text) -> Response:
        return json_response(trainer.look(name))

    @app.post("/api/train/stop")
    def stop(kind: Text, name: Text) -> None:
        worker.stop((kind, name))


def add_balance(app: FastAPI, judge: Judge) -> None:
    @app.post("/api/balance/start")
    def start(name: Text, question: Question) -> None:
        judge.start(name, question)

    @app.post("/api/balance/go-on")
    def go_on(judgement: Thing) -> None:
        judge.go_on(judgement)

    @app.post("/api/balance/look")
    def look(name: Text) -> Response:
        return json_response(judge.look(name))


def add_editing(app: FastAPI, library: Library) -> None:
    @app.post("/api/opponent/read")
    def read_opponent(opponent: Thing) -> Response:
        return json_response(knowledge(library, opponent))

    @app.post("/api/opponent/personas")
    def personas(opponent: Thing) -> Response:
        known = library.opponent(opponent).personas
        return json_response([{"name": name, "about": persona.about} for name, persona in known.items()])

    @app.post("/api/opponent/mark")
    def mark(name: Text, tactic: Text, mark: Annotated[Mark, Body()]) -> None:
        put_mark(library, name, tactic, mark)

    @app.post("/api/script/read")
    def read_script(file: Thing) -> Response:
        return json_response(library.script_text(file))

    @app.post("/api/script/check")
    def check(text: Text) -> Response:
        return json_response(check_script(text))

    @app.post("/api/script/score")
    def score(file: Thing) -> Response:
        return json_response(score_script(library.script_text(file)))

    @app.post("/api/script/save")
    def save(file: Thing, text: Text) -> Response:
        """A script is saved even if it has faults, so that no work is lost."""
        with library.workspace.editing:
            return json_response(vars(library.workspace.scripts.save(file, text)))
