"""A person's game against the adaptive opponent.

The game moves on only while a page asks for it, so a closed tab or a lost connection pauses it. Its recording
is written with every order, and a restarted studio plays it up to where it was.
"""

import secrets
import threading
import time
from collections.abc import Callable
from typing import Any

from sparmate.adapt.fitness import Outcome
from sparmate.adapt.opponent import LevelName
from sparmate.base.errors import InputError
from sparmate.base.files import write_file
from sparmate.games.protocol import Counts, Match
from sparmate.games.skirmish.batch import MAX_SEED
from sparmate.games.skirmish.game import Skirmish
from sparmate.games.skirmish.kernel.layout import SECOND
from sparmate.games.skirmish.running import RunningMatch
from sparmate.reports.replay import scene_of
from sparmate.runtime import Choice, Runtime, Session, load
from sparmate.scripts.genes import Gene
from sparmate.scripts.text import parse_script
from sparmate.studio.library import Library, game_of, mirrored
from sparmate.studio.orders import order_menu
from sparmate.studio.recording import PERSON, Ending, Recording
from sparmate.training.matches.opponents import fit_opponent

LONGEST_TICK = 0.25  # seconds; a longer silence was a pause
_SAVE_EVERY = 2.0  # seconds
_FOR_OPPONENT: dict[Ending, Outcome] = {"won": "lost", "lost": "won", "draw": "draw", "gave up": "won"}


class LiveGame:
    """A game in progress, from its recording."""

    def __init__(self, recording: Recording, session: Session) -> None:
        self.recording, self.session = recording, session
        self._running: RunningMatch | None = None
        self.running = self._running = recording.play(self._choose)
        self.position = float(self.running.cycle)  # with the part of a cycle that is still owed

    def scores(self) -> tuple[float, float]:
        """The opponent's score and the person's."""
        if self._running is None:
            return 0, 0
        return self._running.status("b")["score"], self._running.status("a")["score"]

    def rest(self) -> list[str]:
        """The genes of the states that the opponent has not reached, as it would choose them now."""
        twin = Session(self.session.runtime, self.session.profile.copy())
        last = twin.runtime.choices.get(self.recording.picks[-1].tactic)
        state, genes = last and last.next, list[str]()
        while state:  # no way leads back to a state of Skirmish
            choice = twin.choose(state)
            state, genes = choice.next, [*genes, *map(str, choice.genes)]
        return genes

    def outcome(self) -> Ending:
        if not self.running.over:
            return "gave up"
        winner = self.running.result().winner
        return "won" if winner == "a" else "lost" if winner else "draw"

    def _choose(self, state: str, observation: Counts) -> Choice:
        return self.session.choose(state, observation, self.scores())


class Table:
    """The one game that a workspace has in progress. Every method answers with what the page should show."""

    def __init__(self, library: Library, clock: Callable[[], float] = time.monotonic) -> None:
        self._library, self._workspace, self._clock = library, library.workspace, clock
        self._lock = threading.RLock()
        self._live: LiveGame | None = None
        self._ticked = self._saved = clock()

    def preview(self, map: str) -> dict[str, Any]:
        """A map as a game on it begins."""
        game = Skirmish()
        running = game.start(Match((), (), self._library.use_map(game, map)))
        return {"scene": scene_of(running, ("", "")), "units": running.snapshot()["units"]}

    def start(self, opponent: str, level: LevelName, map: str, seed: int | None = None) -> dict[str, Any]:
        with self._lock:
            if self._workspace.unfinished.exists():
                raise InputError("a game is in progress; finish it or give it up first")
            seed = secrets.randbelow(MAX_SEED) if seed is None else seed
            game = mirrored(game_of(self._library.opponent(opponent), opponent))
            map = self._library.use_map(game, map)
            runtime = self._runtime(opponent)
            level = "hard" if runtime.opponent.method == "paper" else level  # that learner has no difficulty
            session = runtime.begin(self._library.profile(opponent), map=map, level=level, seed=seed)
            name = self._workspace.recordings.next_name("game", self._workspace.games)
            recording = Recording(
                name=name, opponent=opponent, level=level, game=game.describe(), map=map, seed=seed
            )
            self._live = LiveGame(recording, session)
            self.save()
            return self.look()

    def look(self) -> dict[str, Any]:
        """The game in progress with its scene, or nothing."""
        with self._lock:
            if (live := self._resumed()) is None:
                return {}
            recording = live.recording
            scene = scene_of(live.running, (PERSON, recording.opponent))
            return self._moment(live) | {"scene": scene, "level": recording.level}

    def tick(self, speed: float) -> dict[str, Any]:
        """Plays the time since the last tick. The clock is the server's, so a second page makes it no faster."""
        with self._lock:
            if (live := self._resumed()) is None:
                return {}
            now = self._clock()
            live.position += min(now - self._ticked, LONGEST_TICK) * SECOND * speed
            self._ticked = now
            live.running.advance(int(live.position))
            if now - self._saved > _SAVE_EVERY and live.recording.cycle != live.running.cycle:
                self.save()
            return self._moment(live)

    def order(self, line: str) -> dict[str, Any]:
        with self._lock:
            if (live := self._resumed()) is None:
                return {}
            running = live.running
            genes = parse_script(line, running.factions[0].rules, state=running.planned_state("a"))
            if len(genes) > 1 or not isinstance(genes[0], Gene):
                raise InputError("an order is one gene")
            running.order("a", genes[0])
            live.recording.orders.append((running.cycle, str(genes[0])))
            self.save()
            return self._moment(live)

    def give_up(self) -> dict[str, Any]:
        with self._lock:
            return {} if (live := self._resumed()) is None else {"ended": self._finish(live)}

    def set_aside(self) -> None:
        """Moves away a game that cannot go on, such as one whose opponent is gone."""
        with self._lock:
            self._live, shelf = None, self._workspace.recordings
            if self._workspace.unfinished.exists():
                kept = shelf.path(shelf.next_name("unfinished"))
                write_file(kept, self._workspace.unfinished.read_bytes())
                self._workspace.unfinished.unlink()

    def save(self) -> None:
        with self._lock:
            if live := self._live:
                live.recording.cycle, live.recording.profile = live.running.cycle, live.session.save()
                live.recording.write(self._workspace.unfinished)
                self._saved = self._clock()

    def _runtime(self, name: str) -> Runtime:
        opponent = self._library.opponent(name)
        return load(fit_opponent(opponent, game_of(opponent, name).info.rules))

    def _resumed(self) -> LiveGame | None:
        if self._live is None and self._workspace.unfinished.exists():
            recording = Recording.read(self._workspace.unfinished)
            self._live = LiveGame(
                recording, self._runtime(recording.opponent).begin(recording.profile, resume=True)
            )
        return self._live

    def _moment(self, live: LiveGame) -> dict[str, Any]:
        running = live.running
        moment = running.snapshot() | {"name": live.recording.name, "menu": order_menu(running)}
        moment["orders"] = [line for _, line in live.recording.orders]
        return moment | ({"ended": self._finish(live)} if running.over else {})

    def _finish(self, live: LiveGame) -> str:
        """The unfinished file goes last. Up to then a crash leaves a game that ends again in the same way."""
        self.save()
        self._live = None
        recording, session, space = live.recording, live.session, self._workspace
        recording.outcome, recording.rest = live.outcome(), live.rest()
        before = session.runtime.weights(session.profile, recording.map)
        # Someone who leaves before giving any order has shown nothing to learn from.
        played = recording.orders or live.running.over
        session.finish(_FOR_OPPONENT[recording.outcome] if played else "abandoned", live.scores())
        after = session.runtime.weights(session.profile, recording.map)
        recording.picks = [
            pick.model_copy(update={"before": before.get(pick.tactic), "after": after.get(pick.tactic)})
            for pick in recording.picks
        ]
        recording.scores, recording.profile = live.scores()[::-1], ""
        write_file(space.games.path(recording.name), recording.script_text())
        recording.write(space.recordings.path(recording.name))
        write_file(space.profiles.path(recording.opponent), session.save() + "\n")
        space.unfinished.unlink()
        return recording.name
