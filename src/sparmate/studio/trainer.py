"""Training runs: one at a time, on a thread, with curves that grow as it goes."""

import json
import logging
import threading
from typing import Annotated, Any

from pydantic import Field

from sparmate.adapt.opponent import MethodName
from sparmate.api.training import LARGEST_BUDGET, train
from sparmate.base.errors import InputError, SparmateError
from sparmate.base.files import check_stamp, parse_json, read_text, stamp, write_file
from sparmate.base.models import Model, validate
from sparmate.games.skirmish.game import SCRIPTS, Skirmish
from sparmate.runs.executors import cores, open_executor
from sparmate.scripts.text import parse_script
from sparmate.studio.library import STARTER, Library
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.opponents import Agent
from sparmate.training.methods import Round
from sparmate.training.rivals import Rival
from sparmate.training.sparring.records import record_of
from sparmate.training.sparring.series import Bout, play_series

KIND, VERSION = "studio-run", 1
TEST_SERIES, TEST_GAMES = 2, 25  # against each rival, for a point of the curves
MAX_POINTS = 20
MAX_CURVES = 5

log = logging.getLogger("sparmate")


class Settings(Model):
    name: str
    against: Annotated[tuple[str, ...], Field(max_length=MAX_CURVES)] = ()
    map: str = "small"
    method: MethodName = "default"
    budget: Annotated[int, Field(ge=100, le=LARGEST_BUDGET)] = 10_000


class Point(Model):
    matches: int
    tactics: int
    won: dict[str, float]  # rival -> the share of test games that the opponent wins, learning as it plays


class Run(Model):
    settings: Settings
    points: tuple[Point, ...] = ()
    state: str = "running"  # then finished, stopped or failed
    message: str = ""
    done: int = 0


class _StoppedError(Exception):
    pass


class Trainer:
    def __init__(self, library: Library, workers: int | None = None) -> None:
        self._library, self._shelf = library, library.workspace.runs
        self._workers = workers or max(cores() - 1, 1)  # a core stays free for the page
        self._lock, self._stop = threading.Lock(), threading.Event()
        self._thread: threading.Thread | None = None
        self._run: Run | None = None

    @property
    def busy_with(self) -> str | None:
        run = self._run
        return run.settings.name if run and run.state == "running" else None

    def start(self, settings: Settings) -> dict[str, Any]:
        """Starts a run, or goes on with the one that has this name and these settings."""
        with self._lock:
            if self.busy_with:
                raise InputError("a run is under way; stop it first")
            name, game = settings.name, Skirmish()
            known = self._read(name) if name in self._shelf.names() else None
            if known is None or known.settings.model_copy(update={"budget": settings.budget}) != settings:
                if name.lower() == STARTER or known:
                    raise InputError("this name is taken; choose another")
                for shelf in (self._shelf, self._library.workspace.opponents):
                    shelf.new(name)
            rivals = [self._rival(side, game) for side in settings.against]
            map = self._library.use_map(game, settings.map)
            budget = max(settings.budget, known.settings.budget if known else 0)
            self._run = Run(
                settings=settings.model_copy(update={"budget": budget}), points=known.points if known else ()
            )
            self._update(save=True)
            self._stop.clear()
            self._thread = threading.Thread(target=self._work, args=(self._run.settings, game, rivals, map))
            self._thread.start()
            return self.look(name)

    def look(self, name: str) -> dict[str, Any]:
        run = self._run
        if run is None or run.settings.name != name:
            run = self._read(name)
            run = run.model_copy(update={"state": "stopped"}) if run.state == "running" else run
        return run.model_dump() | {"busy": self.busy_with is not None}

    def stop(self) -> None:
        """Returns once the run has stopped. What it had reached stays in its folder."""
        self._stop.set()
        if self._thread:
            self._thread.join()

    def _read(self, name: str) -> Run:
        path = self._shelf.find(name)
        run = validate(
            Run, check_stamp(parse_json(read_text(path), path), KIND, VERSION, path).get("run"), path
        )
        return run.model_copy(update={"settings": run.settings.model_copy(update={"name": name})})

    def _rival(self, side: str, game: Skirmish) -> Rival:
        name = side.partition(":")[2]
        return Rival(name, parse_script(self._library.script_text(side), game.info.rules_b, name))

    def _update(self, save: bool = False, **changes: Any) -> None:
        assert self._run
        run = self._run.model_copy(update=changes)
        try:
            if save:
                text = json.dumps(stamp(KIND, VERSION) | {"run": run.model_dump()})
                write_file(self._shelf.path(run.settings.name), text + "\n")
        finally:
            self._run = run  # last, since the next run may start as soon as this one is seen to have ended

    def _work(self, settings: Settings, game: Skirmish, rivals: list[Rival], map: str) -> None:
        tested = rivals or [self._rival(f"built-in:{name}", game) for name in SCRIPTS]
        rounds: list[Round] = []

        def on_round(last: Round) -> None:
            rounds[:] = [last]
            self._add_point(last, settings.budget // MAX_POINTS, game, tested, map)

        try:
            training = train(
                rivals,
                out=self._shelf.path(settings.name).parent,
                budget=settings.budget,
                game=game,
                map=map,
                method=settings.method,
                workers=self._workers,
                progress=self._progress,
                on_round=on_round,
            )
            for last in rounds:
                self._add_point(last, 1, game, tested, map)
            self._update(save=True, state="finished", message=training.warning or "", done=settings.budget)
        except _StoppedError:
            self._update(save=True, state="stopped")
        except Exception as error:  # the page must not wait for ever, whatever went wrong
            if not isinstance(error, SparmateError | InputError | OSError):
                log.exception("the run failed")
            self._update(save=True, state="failed", message=str(error))

    def _progress(self, task: str, done: int, total: int) -> None:
        if self._stop.is_set():
            raise _StoppedError
        self._update(done=done)

    def _add_point(self, last: Round, gap: int, game: Skirmish, rivals: list[Rival], map: str) -> None:
        """Tests the opponent, if `gap` matches have passed. Every point has the same seeds, for a steady curve."""
        assert self._run
        points = self._run.points
        if points and last.matches < points[-1].matches + gap:
            return
        bouts = [Bout(Agent(last.opponent, game), [rival], [map], TEST_GAMES) for rival in rivals]
        with open_executor(self._workers) as executor:
            played = play_series(Arena(game, executor), bouts, TEST_SERIES)
        won = {rival.name: record_of(series).won for rival, series in zip(rivals, played, strict=True)}
        point = Point(matches=last.matches, tactics=len(last.opponent.tactics), won=won)
        self._update(save=True, points=(*points, point))
