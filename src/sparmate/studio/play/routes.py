"""The routes of Watch and Play."""

from typing import Annotated

from fastapi import Body, FastAPI, Response
from pydantic import BaseModel

from sparmate.base.web import json_response
from sparmate.games.skirmish.batch import MAX_SEED
from sparmate.studio.fields import Text, Thing
from sparmate.studio.library import Library
from sparmate.studio.play.history import History
from sparmate.studio.play.table import Seed, Table, Terms
from sparmate.studio.workspace import Ref

FASTEST = 64  # game seconds in a second


class Rematch(BaseModel):
    game: Ref
    seed: Seed


def add_watch(app: FastAPI, library: Library, history: History) -> None:
    @app.post("/api/watch/match")
    def match(a: Thing, b: Thing, map: Thing, seed: Annotated[int, Body(ge=0, le=MAX_SEED)]) -> Response:
        return json_response(library.watch(a, b, map, seed))

    @app.post("/api/watch/game")
    def game(game: Thing) -> Response:
        return json_response(history.recording(game).replay())


def add_play(app: FastAPI, table: Table, history: History) -> None:
    @app.post("/api/play/start")
    def start(terms: Terms) -> Response:
        return json_response(table.start(terms))

    @app.post("/api/play/rematch")
    def rematch(asked: Rematch) -> Response:
        return json_response(table.rematch(asked.game, asked.seed))

    @app.post("/api/play/preview")
    def preview(map: Thing) -> Response:
        return json_response(table.preview(map))

    @app.post("/api/play/look")
    def look(game: Text) -> Response:
        return json_response(table.look(game))

    @app.post("/api/play/tick")
    def tick(game: Text, speed: Annotated[int, Body(ge=0, le=FASTEST)]) -> Response:
        return json_response(table.tick(game, speed))

    @app.post("/api/play/order")
    def order(game: Text, gene: Text) -> Response:
        return json_response(table.order(game, gene))

    @app.post("/api/play/give-up")
    def give_up(game: Text) -> Response:
        return json_response(table.give_up(game))

    @app.post("/api/play/set-aside")
    def set_aside(game: Text) -> None:
        table.set_aside(game)

    @app.post("/api/play/debrief")
    def debrief(game: Thing) -> Response:
        return json_response(history.debrief(game))

    @app.post("/api/play/advice")
    def advice(game: Thing) -> Response:
        return json_response(history.advice(game))
