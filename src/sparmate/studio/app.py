"""The studio's routes. Each is a POST of JSON, and passes its fields on to one of the parts."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated, Any

from fastapi import Body, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError

from sparmate.adapt.opponent import LevelName
from sparmate.base.errors import InputError, SparmateError
from sparmate.base.web import MAX_BODY, Guard, json_response
from sparmate.games.skirmish.batch import MAX_SEED
from sparmate.reports.replay import VIEWER
from sparmate.studio import history
from sparmate.studio.library import Library, Mark, check_script
from sparmate.studio.live import Table
from sparmate.studio.recording import Recording
from sparmate.studio.teacher import Popup, Teacher
from sparmate.studio.trainer import Settings, Trainer
from sparmate.studio.workspace import Workspace

FASTEST = 64  # game seconds in a second
MAX_POPUPS = 20

Text = Annotated[str, Body(embed=True, max_length=MAX_BODY)]  # with a limit, pydantic checks the Unicode too
Data = Annotated[dict[str, Any], Body(embed=True)]

_STATIC = Path(__file__).with_name("static")
# Spelt out, since on Windows the standard library takes these from the registry, where they are often wrong.
_MEDIA = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(workspace: Workspace, workers: int | None = None) -> FastAPI:
    """The studio as an ASGI application."""
    library, teacher = Library(workspace), Teacher(workspace, workers)
    table, trainer = Table(library), Trainer(library, workers)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        table.save()
        trainer.stop()

    app = FastAPI(lifespan=lifespan, openapi_url=None)

    @app.post("/api/catalog")
    def catalog() -> Response:
        return json_response(
            {
                "workspace": str(workspace.root),
                "sides": library.sides(),
                "maps": library.maps(),
                "games": history.recent_games(workspace),
                "playing": workspace.unfinished.exists(),
                "runs": workspace.runs.names(),
                "training": trainer.busy_with,
                "missions": teacher.missions(),
                "plans": teacher.plans(),
                "styles": workspace.styles.names(),
            }
        )

    _add_watch(app, library)
    _add_play(app, table, workspace, workers)
    _add_teach(app, teacher)
    _add_train(app, library, trainer)
    _add_files(app)
    for kind in (InputError, SparmateError, OSError, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard)
    return app


def _add_watch(app: FastAPI, library: Library) -> None:
    @app.post("/api/watch/match")
    def match(a: Text, b: Text, map: Text, seed: Annotated[int, Body(ge=0, le=MAX_SEED)]) -> Response:
        return json_response(library.watch(a, b, map, seed))

    @app.post("/api/watch/game")
    def game(name: Text) -> Response:
        return json_response(Recording.read(library.workspace.recordings.find(name)).replay())


def _add_play(app: FastAPI, table: Table, workspace: Workspace, workers: int | None) -> None:
    @app.post("/api/play/start")
    def start(
        opponent: Text,
        level: Annotated[LevelName, Body()],
        map: Text,
        seed: Annotated[int | None, Body(ge=0, le=MAX_SEED)] = None,
    ) -> Response:
        return json_response(table.start(opponent, level, map, seed))

    @app.post("/api/play/preview")
    def preview(map: Text) -> Response:
        return json_response(table.preview(map))

    @app.post("/api/play/look")
    def look() -> Response:
        return json_response(table.look())

    @app.post("/api/play/tick")
    def tick(speed: Annotated[int, Body(embed=True, ge=0, le=FASTEST)]) -> Response:
        return json_response(table.tick(speed))

    @app.post("/api/play/order")
    def order(gene: Text) -> Response:
        return json_response(table.order(gene))

    @app.post("/api/play/give-up")
    def give_up() -> Response:
        return json_response(table.give_up())

    @app.post("/api/play/set-aside")
    def set_aside() -> None:
        table.set_aside()

    @app.post("/api/play/debrief")
    def debrief(name: Text) -> Response:
        return json_response(history.debrief(workspace, name))

    @app.post("/api/play/advice")
    def advice(name: Text) -> Response:
        return json_response(history.advice(workspace, name, workers))


def _add_teach(app: FastAPI, teacher: Teacher) -> None:
    @app.post("/api/teach/mission")
    def describe(mission: Text) -> Response:
        return json_response(teacher.describe(mission))

    @app.post("/api/teach/score")
    def score(mission: Text, plan: Data) -> Response:
        return json_response(teacher.score(mission, plan))

    @app.post("/api/teach/plan")
    def read_plan(mission: Text, name: Text) -> Response:
        return json_response(teacher.read_plan(mission, name))

    @app.post("/api/teach/save")
    def save(mission: Text, plan: Data) -> Response:
        return json_response(teacher.save_plan(mission, plan))

    @app.post("/api/teach/learn")
    def learn(plans: Annotated[list[tuple[str, str]], Body(embed=True)]) -> Response:
        return json_response(teacher.learn(plans))

    @app.post("/api/teach/fly")
    def fly(
        mission: Text,
        style: Annotated[str | None, Body()],
        popups: Annotated[list[Popup], Body(max_length=MAX_POPUPS)],
    ) -> Response:
        return json_response(teacher.fly(mission, style, popups))


def _add_train(app: FastAPI, library: Library, trainer: Trainer) -> None:
    @app.post("/api/train/start")
    def start(settings: Settings) -> Response:
        return json_response(trainer.start(settings))

    @app.post("/api/train/look")
    def look(name: Text) -> Response:
        return json_response(trainer.look(name))

    @app.post("/api/train/stop")
    def stop() -> None:
        trainer.stop()

    @app.post("/api/opponent/read")
    def knowledge(name: Text) -> Response:
        return json_response(library.knowledge(name))

    @app.post("/api/opponent/mark")
    def mark(name: Text, tactic: Text, mark: Annotated[Mark, Body()]) -> Response:
        if name == trainer.busy_with:
            raise InputError("this opponent is being trained; stop the run first")
        library.mark(name, tactic, mark)
        return json_response(library.knowledge(name))

    @app.post("/api/script/read")
    def read(side: Text) -> Response:
        return json_response(library.script_text(side))

    @app.post("/api/script/check")
    def check(text: Text) -> Response:
        return json_response(check_script(text))

    @app.post("/api/script/save")
    def save(name: Text, text: Text, overwrite: Annotated[bool, Body()]) -> None:
        library.save_script(name.strip(), text, overwrite)


def _add_files(app: FastAPI) -> None:
    files = {path.name: path for path in _STATIC.iterdir()} | {"": _STATIC / "index.html"}
    files |= {f"viewer/{path.name}": path for path in VIEWER.iterdir()}

    @app.get("/{name:path}")
    def file(name: str) -> Response:
        if (path := files.get(name)) is None:
            return json_response({"detail": "there is no such page"}, 404)
        return Response(
            path.read_bytes(), headers={"Cache-Control": "no-cache"}, media_type=_MEDIA[path.suffix]
        )


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        error = InputError(fault["msg"].removeprefix("Input "), fault["loc"][-1])
    return json_response({"detail": str(error)}, 400 if isinstance(error, InputError) else 500)
