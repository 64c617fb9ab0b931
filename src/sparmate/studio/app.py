"""The studio as a web application. Each route is a POST of JSON, and passes its fields on to one of the parts."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated

from fastapi import Body, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError

from sparmate.base.errors import InputError, SparmateError, quote
from sparmate.base.web import Guard, json_response
from sparmate.reports.replay import VIEWER
from sparmate.studio import housekeeping
from sparmate.studio.catalog import Catalog
from sparmate.studio.fields import Text, Thing
from sparmate.studio.housekeeping import Kind
from sparmate.studio.library import Library
from sparmate.studio.play.history import History
from sparmate.studio.play.routes import add_play, add_watch
from sparmate.studio.play.table import Table
from sparmate.studio.teach.routes import add_missions, add_teach
from sparmate.studio.teach.teacher import Teacher
from sparmate.studio.train.game_files import GameFiles
from sparmate.studio.train.judge import Judge
from sparmate.studio.train.routes import add_balance, add_editing, add_runs
from sparmate.studio.train.trainer import Trainer
from sparmate.studio.train.worker import Worker
from sparmate.studio.workspace import Ref, StaleError, Workspace

_STATIC = Path(__file__).with_name("static")
# Spelt out, since on Windows the standard library takes these from the registry, where they are often wrong.
_MEDIA = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FRESH = {"Cache-Control": "no-cache"}
# A report may have come from anyone. Without the studio's origin, its scripts cannot call the routes.
_SANDBOXED = _FRESH | {"Content-Security-Policy": "sandbox allow-scripts"}


def create_app(workspace: Workspace, workers: int | None = None) -> FastAPI:
    library, games, worker = Library(workspace), GameFiles(workspace), Worker(workers)
    table, history, teacher = Table(library), History(library), Teacher(workspace, workers)
    judge = Judge(workspace, games, worker)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        table.save()
        worker.stop()

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    _add_shelves(app, Catalog(library, table, history, teacher, games, judge, worker))
    add_watch(app, library, history)
    add_play(app, table, history)
    add_missions(app, workspace)
    add_teach(app, teacher)
    add_runs(app, Trainer(library, games, worker), games, worker)
    add_balance(app, judge)
    add_editing(app, library)
    _add_files(app, workspace)
    for kind in (SparmateError, OSError, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard)
    return app


def _add_shelves(app: FastAPI, catalog: Catalog) -> None:
    workspace = catalog.library.workspace

    def check_unused(kind: Kind, thing: Ref) -> None:
        playing = catalog.table.playing()
        if kind in ("opponent", "run", "profile") and playing and playing["opponent"] == thing.name:
            raise InputError(f"you are playing against {quote(thing.name)}; finish that game first")
        if catalog.worker.busy_with == ("run" if kind == "opponent" else kind, thing.name):
            catalog.worker.check_free()

    @app.post("/api/catalog")
    def read(known: Text = "") -> Response:
        return json_response(catalog.read(known))

    @app.post("/api/rename")
    def rename(kind: Annotated[Kind, Body()], thing: Thing, name: Text, mission: Text = "") -> None:
        check_unused(kind, thing)
        housekeeping.rename(workspace, kind, thing, name, mission)

    @app.post("/api/delete")
    def delete(kind: Annotated[Kind, Body()], thing: Thing, mission: Text = "") -> Response:
        check_unused(kind, thing)
        return json_response(housekeeping.delete(workspace, kind, thing, mission))


def _add_files(app: FastAPI, workspace: Workspace) -> None:
    files = {path.relative_to(_STATIC).as_posix(): path for path in _STATIC.rglob("*.*")}
    files |= {f"viewer/{path.name}": path for path in VIEWER.iterdir()} | {"": _STATIC / "index.html"}

    @app.get("/{name:path}")
    def file(name: str) -> Response:
        if path := files.get(name):
            return Response(path.read_bytes(), headers=_FRESH, media_type=_MEDIA[path.suffix])
        if path := workspace.reports_by_address().get(name):
            return Response(path.read_bytes(), headers=_SANDBOXED, media_type="text/html")
        return json_response({"detail": "there is no such page"}, 404)


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        error = InputError(fault["msg"].removeprefix("Input "), fault["loc"][-1])
    status = 409 if isinstance(error, StaleError) else 400 if isinstance(error, InputError) else 500
    return json_response({"detail": str(error)}, status)
