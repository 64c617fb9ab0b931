"""The one game that a workspace has in progress.

The game moves on only while a page asks for it, so a closed tab or a lost connection pauses it. Its recording
is written with every order and every pause, and a restarted studio plays it up to where it was.
"""

import secrets
import threading
import time
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BaseModel, Field

from sparmate.adapt.opponent import Level, Opponent
from sparmate.base.errors import InputError
from sparmate.base.files import write_file
from sparmate.games.protocol import Match
from sparmate.games.skirmish.batch import MAX_SEED
from sparmate.games.skirmish.game import Skirmish
from sparmate.games.skirmish.kernel.layout import SECOND
from sparmate.reports.replay import scene_of
from sparmate.runtime import Runtime, Session, load
from sparmate.studio.library import Library, game_of, mirrored
from sparmate.studio.play.glossary import glossary
from sparmate.studio.play.live import LiveGame
from sparmate.studio.play.orders import checked_order, order_menu
from sparmate.studio.play.recording import PERSON, Recording
from sparmate.studio.play.transcript import script_text
from sparmate.studio.workspace import Ref, StaleError
from sparmate.training.matches.opponents import fit_opponent

LONGEST_TICK = 0.25  # seconds; a longer silence was a pause
_SAVE_EVERY = 1.0  # seconds

Seed = Annotated[int, Field(ge=0, le=MAX_SEED, default_factory=lambda: secrets.randbelow(MAX_SEED))]


class Terms(BaseModel):
    """What a person chooses for a new game."""

    opponent: Ref
    level: Level
    persona: str | None = None
    map: Ref
    guided: bool = False
    seed: Seed


class Table:
    """Every method answers with what the page should show. A `game` is the id of the one that the page means."""

    def __init__(self, library: Library, clock: Callable[[], float] = time.monotonic) -> None:
        self._library, self._workspace, self._clock = library, library.workspace, clock
        self._lock = threading.RLock()
        self._live: LiveGame | None = None
        self._ticked = self._saved = clock()

    def playing(self) -> dict[str, str] | None:
        """The game in progress. One whose file is damaged has no id."""
        with self._lock:
            if self._live is None and not self._workspace.unfinished.exists():
                return None
            try:
                recording = self._live.recording if self._live else Recording.read(self._workspace.unfinished)
            except InputError:
                return {"id": "", "opponent": ""}
            return {"id": recording.id, "opponent": recording.opponent}

    def preview(self, map: Ref) -> dict[str, Any]:
        """A map as a game on it begins."""
        game = Skirmish()
        running = game.start(Match((), (), game.add_map(self._library.map_file(map))))
        return {"scene": scene_of(running, ("", "")), "units": running.snapshot()["units"]}

    def start(self, terms: Terms) -> dict[str, Any]:
        name, opponent = terms.opponent.name, self._library.opponent(terms.opponent)
        game = mirrored(game_of(opponent, name))
        map = game.add_map(self._library.map_file(terms.map))
        level = "hard" if opponent.method == "paper" else terms.level  # that learner has no difficulty
        with self._lock:
            runtime, profile = _runtime(opponent, name), self._library.profile(name)
            session = runtime.begin(profile, map=map, level=level, persona=terms.persona, seed=terms.seed)
            session.expect_reactions()
            recording = Recording(
                name="", opponent=name, level=level, game=game.describe(), map=map, seed=terms.seed
            )
            recording.persona, recording.guided = terms.persona, terms.guided
            return self._begin(recording, session)

    def rematch(self, past: Ref, seed: int) -> dict[str, Any]:
        """A game against the very plan of a past one."""
        old = Recording.read(self._workspace.recordings.find(past))
        picks = [pick.model_copy(update={"before": None, "after": None}) for pick in old.picks]
        anew = {
            "orders": [],
            "cycle": 0,
            "outcome": None,
            "guided": False,
            "reason": "",
            "belief": "",
            "seed": seed,
        }
        return self._begin(old.model_copy(update=anew | {"rematch": past.name, "picks": picks}), None)

    def look(self, game: str) -> dict[str, Any]:
        """The game as it stands, with all that stays the same in it."""
        with self._lock:
            live = self._meant(game)
            recording, running = live.recording, live.running
            terms = recording.model_dump(include={"level", "guided", "rematch"})
            scene = scene_of(running, (PERSON, recording.opponent))
            return self._moment(live) | terms | {"scene": scene, "glossary": glossary(running.factions[0])}

    def tick(self, game: str, speed: float) -> dict[str, Any]:
        """Plays the time since the last tick. The clock is the server's, so a second page makes it no faster.

        A page that is paused ticks at speed 0.
        """
        with self._lock:
            live, now = self._meant(game), self._clock()
            if speed:
                live.position += min(now - self._ticked, LONGEST_TICK) * SECOND * speed
                self._ticked = now
                live.running.advance(int(live.position))
            if live.recording.cycle != live.running.cycle and (not speed or now - self._saved > _SAVE_EVERY):
                self.save()
            return self._moment(live)

    def order(self, game: str, line: str) -> dict[str, Any]:
        with self._lock:
            live = self._meant(game)
            gene = checked_order(live.running, line)
            live.running.order("a", gene)
            live.recording.orders.append((live.running.cycle, str(gene)))
            self.save()
            return self._moment(live)

    def give_up(self, game: str) -> dict[str, Any]:
        with self._lock:
            return {"ended": self._finish(self._meant(game))}

    def set_aside(self, game: str) -> None:
        """Moves away a game that cannot go on, such as one whose opponent is gone."""
        with self._lock:
            self._check(game)
            self._live, shelf = None, self._workspace.recordings
            write_file(shelf.path(shelf.next_name("unfinished")), self._workspace.unfinished.read_bytes())
            self._workspace.unfinished.unlink()

    def save(self) -> None:
        with self._lock:
            if live := self._live:
                live.update_recording()
                live.recording.write(self._workspace.unfinished)
                self._saved = self._clock()

    def _begin(self, recording: Recording, session: Session | None) -> dict[str, Any]:
        with self._lock:
            if self.playing():
                raise StaleError("a game is in progress; finish it or give it up first")
            recording.name = self._workspace.recordings.next_name("game", self._workspace.games)
            recording.token = secrets.token_hex(8)
            self._live = LiveGame(recording, session)
            self.save()
            return self.look(recording.id)

    def _check(self, game: str) -> None:
        if (playing := self.playing()) is None or playing["id"] != game:
            raise StaleError("that game has already ended")

    def _meant(self, game: str) -> LiveGame:
        self._check(game)
        if self._live is None:
            recording, session = Recording.read(self._workspace.unfinished), None
            if not recording.rematch:
                runtime = _runtime(self._library.latest(recording.opponent), recording.opponent)
                session = runtime.begin(recording.profile, resume=True)
            self._live = LiveGame(recording, session)
        return self._live

    def _moment(self, live: LiveGame) -> dict[str, Any]:
        running = live.running
        moment = running.snapshot() | {"id": live.recording.id, "menu": order_menu(running)}
        moment["orders"] = [line for _, line in live.recording.orders]
        return moment | ({"ended": self._finish(live)} if running.over else {})

    def _finish(self, live: LiveGame) -> str:
        """The unfinished file goes last. Up to then a crash leaves a game that ends again in the same way."""
        self.save()
        self._live = None
        recording, space = live.recording, self._workspace
        live.finish()
        script = script_text(recording)
        write_file(space.games.path(recording.name), script)
        recording.write(space.recordings.path(recording.name))
        if live.session:
            write_file(space.profiles.path(recording.opponent), live.session.save() + "\n")
        space.unfinished.unlink()
        return recording.name


def _runtime(opponent: Opponent, name: str) -> Runtime:
    return load(fit_opponent(opponent, game_of(opponent, name).info.rules))
