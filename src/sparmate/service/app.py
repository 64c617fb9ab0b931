"""The routes, and the answers to faults."""

import logging
import re
import sqlite3
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import FastAPI, Path, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import RedirectResponse
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.routing import Match

from sparmate.base.errors import quote
from sparmate.base.files import StrPath
from sparmate.base.web import Guard, Refusal, json_response
from sparmate.runtime import Runtime
from sparmate.service import messages
from sparmate.service.database import Database
from sparmate.service.games import Answer, Games

GameId = Annotated[str, Path(description="The id that `POST /games` gave.")]
PlayerName = Annotated[
    str, Path(min_length=1, max_length=messages.LONGEST_NAME, pattern=messages.PLAYER_PATTERN)
]

_PAGES = re.compile(r"/|/openapi\.json|/docs(/files/.*)?")
_UNIONS = {"level": 1, "observation": 2}  # keys that take several types, and the depth at which they do
_ABOUT = (
    "An opponent that learns from each player. Begin a game, ask for its orders every few seconds, and "
    "send the result. Bodies are JSON."
)
_FAULTS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": messages.Fault, "description": "The request was refused, and changed nothing."},
    503: {"model": messages.Fault, "description": "The profiles cannot be written now. Send it again."},
}

log = logging.getLogger(__name__)


def create_app(
    runtime: Runtime,
    profiles: StrPath,
    *,
    token: str | None = None,
    origins: Sequence[str] = (),
    seed: int = 0,
) -> FastAPI:
    """The service as an ASGI application. `origins` are the sites whose pages may call it."""
    database = Database(profiles, str(runtime.opponent.game.get("name", "")))
    games = Games(database, runtime, seed)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        database.close()

    app = FastAPIOffline(
        title="Sparmate",
        description=_ABOUT,
        version=version("sparmate"),
        lifespan=lifespan,
        responses=_FAULTS,
        redoc_url=None,
        static_url="/docs/files",
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        swagger_ui_parameters={"validatorUrl": None},  # by default the page asks an outside site for a badge
    )
    _add_routes(app, database, games)
    _describe(app.openapi(), runtime, token is not None)
    for kind in (Refusal, RequestValidationError, HTTPException, sqlite3.Error):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard, token=token, origins=origins, is_public=_PAGES.fullmatch)
    if origins:
        app.add_middleware(CORSMiddleware, allow_origins=origins, allow_methods=["*"], allow_headers=["*"])
    return app


def _add_routes(app: FastAPI, database: Database, games: Games) -> None:
    async def answer(call: Callable[..., Answer], *arguments: Any, durable: bool = False) -> Response:
        return json_response(await database.run(partial(call, *arguments), durable))

    @app.post("/games", response_model=messages.Begun)
    async def begin(body: messages.Begin) -> Response:
        """Starts a game. A player who is not known yet gets a new profile."""
        return await answer(games.begin, body)

    @app.post("/games/{id}/choose", response_model=messages.Choice)
    async def choose(id: GameId, body: messages.Choose) -> Response:
        """The tactic for a state just entered. Carry out its genes in order."""
        return await answer(games.choose, id, body)

    @app.post("/games/{id}/look", response_model=messages.Orders)
    async def look(id: GameId, body: messages.Look) -> Response:
        """The genes that are in force, given what the opponent can see. It takes the place of `choose`."""
        return await answer(games.look, id, body)

    @app.get("/games/{id}/explain", response_model=messages.Explanation)
    async def explain(id: GameId) -> Response:
        """What the opponent thinks, in words for the player. Ask before you send the result."""
        return await answer(games.explain, id)

    @app.post("/games/{id}/result", response_model=messages.Finished)
    async def finish(id: GameId, body: messages.Result) -> Response:
        """Ends the game, and learns from it. A result that is sent again counts once."""
        return await answer(games.finish, id, body, durable=True)

    @app.post("/games/{id}/reward")
    async def reward(id: GameId, body: messages.Reward) -> Response:
        """Optional: judges, in mid-game, the choices made since the last reward."""
        return await answer(games.reward, id, body, durable=True)

    @app.get("/personas", response_model=messages.Personas)
    async def personas() -> Response:
        """The ways to play that a new game can ask for."""
        return json_response(games.personas())

    @app.get("/players/{player:path}", response_model=messages.PlayerRecord)
    async def save_profile(player: PlayerName) -> Response:
        """A player's profile, as the other run-times save it."""
        return await answer(games.read_player, player)

    @app.put("/players/{player:path}", response_model=messages.PlayerRecord)
    async def replace_profile(player: PlayerName, body: messages.Saved) -> Response:
        """Replaces a player's profile with a saved one. A game in progress within it is abandoned."""
        return await answer(games.write_player, player, body.profile, durable=True)

    @app.delete("/players/{player:path}")
    async def forget_player(player: PlayerName) -> Response:
        """Deletes a player's profile and unfinished games."""
        return await answer(games.delete_player, player, durable=True)

    @app.get("/", include_in_schema=False)
    async def front_page() -> Response:
        return RedirectResponse("docs")


def _describe(document: dict[str, Any], runtime: Runtime, locked: bool) -> None:
    """Adds to the OpenAPI document what depends on this opponent and this server."""
    choose = document["components"]["schemas"][messages.Choose.__name__]
    choose["properties"]["state"]["enum"] = list(runtime.opponent.states)
    choose["examples"] = [{"state": runtime.opponent.start}]
    if locked:
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}]


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = _first_fault(error)
    elif isinstance(error, HTTPException):
        field = {404: "path", 405: "method"}.get(error.status_code, "body")
        headers = {"Allow": _allowed(request)} if field == "method" else None
        error = Refusal(error.status_code, field, f"{error.detail}; see /docs", headers)
    elif not isinstance(error, Refusal):
        log.error("cannot use the profiles: %s", error)
        error = Refusal(503, "profiles", f"{error}; nothing was changed")
    return error.response()


def _allowed(request: Request) -> str:
    """Every method of this path. The framework would name those of its first route alone."""
    routes = [route for route in request.app.routes if route.matches(request.scope)[0] != Match.NONE]
    return ", ".join(sorted({method for route in routes for method in getattr(route, "methods", ["GET"])}))


def _first_fault(error: RequestValidationError) -> Refusal:
    """An unknown key comes first, since it is likely a misspelling of one that is missing."""
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    if fault["type"] == "json_invalid":
        return Refusal(400, "body", f"bad JSON: {fault['ctx']['error']}")
    place = fault["loc"][1:]
    if place and place[0] in _UNIONS:  # pydantic adds the name of the type that it tried
        place = place[: _UNIONS[place[0]]]
    field = ".".join(quote(part)[1:-1] for part in place) or "body"
    causes = {"extra_forbidden": "unknown key", "missing": "this is missing"}
    return Refusal(422, field, causes.get(fault["type"], fault["msg"].removeprefix("Input ")))
