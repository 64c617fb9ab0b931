"""Training runs, with curves that grow as they go."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from sparmate.adapt.opponent import MethodName
from sparmate.api.training import train
from sparmate.base.errors import InputError, quote
from sparmate.games.load import open_game, use_map
from sparmate.games.protocol import Game
from sparmate.games.skirmish.game import Skirmish
from sparmate.runs.executors import open_executor
from sparmate.scripts.text import parse_script
from sparmate.studio.library import STARTER, Library, built_in_rival, split_side
from sparmate.studio.train.game_files import GameFiles
from sparmate.studio.train.runs import MAX_RIVALS, Budget, Point, Run, Settings, read_run
from sparmate.studio.train.worker import Worker
from sparmate.studio.workspace import Ref
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.opponents import Agent
from sparmate.training.methods import Round
from sparmate.training.rivals import Rival, static_rivals
from sparmate.training.sparring.records import record_of
from sparmate.training.sparring.series import Bout, play_series

TEST_SERIES, TEST_GAMES, MAX_POINTS = 2, 25, 20  # a point of the curves has these series against each rival
SLOW_TEST_GAMES, SLOW_POINTS = 5, 5  # in a game other than Skirmish, whose matches may take minutes


class NewRun(BaseModel):
    name: str
    game: Ref = Ref("")
    against: Annotated[list[Ref], Field(max_length=MAX_RIVALS)] = []
    map: Ref = Ref("small")
    method: MethodName = "default"
    budget: Budget = 10_000


class Trainer:
    def __init__(self, library: Library, games: GameFiles, worker: Worker) -> None:
        self._library, self._games, self._worker = library, games, worker
        self._space, self._shelf = library.workspace, library.workspace.runs
        self._run: Run  # the one under way

    def start(self, asked: NewRun) -> None:
        with self._worker.lock:
            self._worker.check_free()
            name = asked.name.strip()
            if name.lower() == STARTER:
                raise InputError(f"the name {quote(name)} is taken; choose another")
            for shelf in (self._shelf, self._space.opponents):
                shelf.new(name)
            self._games.find(asked.game)
            if asked.map.version:
                self._space.maps.check(asked.map)
            own = [side for side in asked.against if split_side(side)[0] != "built-in"]
            settings = Settings(
                **asked.model_dump(include={"method", "budget"}),
                name=name,
                game=asked.game.name,
                against=tuple(side.name for side in asked.against),
                map=asked.map.name,
            )
            self._begin(Run(settings=settings, texts={s.name: self._library.script_text(s) for s in own}))

    def go_on(self, ref: Ref) -> None:
        """Resumes a run, or gives a finished one twice its budget."""
        with self._worker.lock:
            self._worker.check_free()
            run = read_run(self._shelf.find(ref))
            budget = (
                2 * max(run.settings.budget, run.done) if run.state == "finished" else run.settings.budget
            )
            settings = run.settings.model_copy(update={"budget": budget})
            self._begin(run.model_copy(update={"settings": settings}), before=run)

    def look(self, name: str) -> dict[str, Any]:
        with self._worker.lock:
            if self._worker.busy_with == ("run", name):
                run = self._run
            elif name not in self._shelf.names() and name in self._space.opponents.names():
                return {
                    "state": "trained",
                    "message": "It was not trained in the studio, so it has no curves here.",
                }
            else:
                run = read_run(self._shelf.find(Ref(name, self._shelf.version(name))))
        edited = [side for side, text in run.texts.items() if self._text_now(side) != text]
        return run.model_dump(exclude={"texts"}) | {"edited": [side.partition(":")[2] for side in edited]}

    def _text_now(self, side: str) -> str:
        """Empty if the script is gone."""
        kind, script = split_side(Ref(side))
        version = (self._space.scripts if kind == "script" else self._space.games).version(script.name)
        return self._library.script_text(Ref(side, version)) if version else ""

    def _begin(self, run: Run, before: Run | None = None) -> None:
        file = self._games.find(self._games.now(run.settings.game))
        with open_game(file) as game:  # so that bad settings are refused before anything is written
            self._rivals(run, game)
            self._map(run.settings.map, game)
        self._run = run
        self._update(state="running", message="")
        self._worker.start(("run", run.settings.name), partial(self._work, file), partial(self._end, before))

    def _rivals(self, run: Run, game: Game) -> list[Rival]:
        rivals = []
        for side in run.settings.against:
            kind, _, name = side.partition(":")
            if kind == "built-in":
                rivals.append(built_in_rival(game, name))
            else:  # a run of version 1 kept no texts
                text = run.texts.get(side) or self._text_now(side)
                rivals.append(Rival(name, parse_script(text, game.info.rules_b, name)))
        return rivals

    def _map(self, name: str, game: Game) -> str:
        if name in game.info.maps:
            return name
        return use_map(game, self._space.maps.find(Ref(name, self._space.maps.version(name))))

    def _update(self, **changes: Any) -> None:
        self._run = self._run.model_copy(update=changes)
        self._run.write(self._shelf.path(self._run.settings.name))

    def _work(self, file: str | Path) -> str:
        settings, rounds = self._run.settings, list[Round]()
        folder = self._shelf.path(settings.name).parent
        set_aside = set(folder.glob("earlier-*"))

        def progress(task: str, done: int, total: int) -> None:
            """A resumed run counts from 0 again while it reads its journal, and so does one that starts anew."""
            self._worker.pause_point()
            if new := set(folder.glob("earlier-*")) - set_aside:
                set_aside.update(new)
                kept = f"The game or Sparmate has changed, so the old run is kept in {new.pop().name}."
                self._update(points=(), done=0, message=f"{kept} This one starts from its scripts.")
            self._run = self._run.model_copy(update={"done": max(done, self._run.done)})

        def on_round(last: Round) -> None:
            rounds[:] = [last]
            self._add_point(last, game, rivals, map, closing=False)

        with open_game(file) as game:
            rivals, map = self._rivals(self._run, game), self._map(settings.map, game)
            training = train(
                rivals,
                out=folder,
                budget=settings.budget,
                game=game,
                map=map,
                method=settings.method,
                workers=self._worker.workers,
                progress=progress,
                on_round=on_round,
            )
            for last in rounds:
                self._add_point(last, game, rivals, map, closing=True)
        return training.warning or self._run.message

    def _end(self, before: Run | None, state: str, message: str) -> None:
        """A run that could not even go on stays as it was."""
        if before and state == "failed" and self._run.done == before.done:
            self._run, state, message = before, before.state, f"It could not go on: {message}"
        self._update(state=state, message=message)

    def _add_point(self, last: Round, game: Game, rivals: list[Rival], map: str, closing: bool) -> None:
        """Tests the opponent, if it has come far enough. Every point has the same seeds, for a steady curve."""
        games, most = (
            (TEST_GAMES, MAX_POINTS) if isinstance(game, Skirmish) else (SLOW_TEST_GAMES, SLOW_POINTS)
        )
        points, gap = self._run.points, 1 if closing else self._run.settings.budget // most
        if points and last.matches < points[-1].matches + gap:
            return
        tested = rivals or static_rivals(game, own_maps=False)[:MAX_RIVALS]
        bouts = [Bout(Agent(last.opponent, game), [rival], [map], games) for rival in tested]
        with open_executor(self._worker.workers) as executor:
            arena = Arena(game, executor, progress=lambda *_: self._worker.pause_point())
            played = play_series(arena, bouts, TEST_SERIES)
        won = {rival.name: record_of(series).won for rival, series in zip(tested, played, strict=True)}
        self._update(
            points=(*points, Point(matches=last.matches, tactics=len(last.opponent.tactics), won=won))
        )
