"""The record of a person's game. Its seed, orders and the opponent's picks play the game again exactly."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict

from sparmate.adapt.opponent import Level
from sparmate.base.files import check_stamp, parse_json, read_text, stamp, write_file
from sparmate.base.models import Model, validate
from sparmate.games.protocol import Counts, Match
from sparmate.games.skirmish.game import Skirmish
from sparmate.games.skirmish.running import Order, RunningMatch
from sparmate.reports.replay import Replay, record_replay
from sparmate.runtime import Choice
from sparmate.scripts.genes import Script, split_gene
from sparmate.scripts.reactions import split_line
from sparmate.studio.play.timed import Timed

KIND, VERSION = "game", 2
PERSON = "You"
_UNREAD = {"format", "version", "advice"}  # version 1 kept advice that took no account of time

Ending = Literal["won", "lost", "draw", "gave up"]  # for the person
Choose = Callable[[str, Counts], Choice]


class Pick(Model):
    """A tactic that the opponent chose. The weights are its own before the game and after it."""

    state: str
    tactic: str
    genes: list[str]
    before: float | None = None
    after: float | None = None


class Recording(Model):
    """The person is side A, in seat 0."""

    model_config = ConfigDict(frozen=False, str_strip_whitespace=False)

    name: str
    token: str = ""  # tells it from every other game, also from one that had its name
    opponent: str
    level: Level
    persona: str | None = None
    guided: bool = False
    rematch: str = ""  # the game whose plan the opponent plays again, and learns nothing by
    game: dict[str, Any]  # the rules and maps, which may since have been edited
    map: str
    seed: int
    orders: list[tuple[int, str]] = []  # a cycle and a gene
    picks: list[Pick] = []
    rest: list[str] = []  # the genes that the opponent would have gone on with
    reactions: list[str] = []  # the opponent's
    reason: str = ""  # why it chose its plan, in its own sentence
    belief: str = ""  # and what it believed about the person after the game
    cycle: int = 0
    profile: str = ""  # the opponent's, with this game in progress; empty at the end
    outcome: Ending | None = None
    scores: tuple[float, float] = (0, 0)

    @classmethod
    def read(cls, path: Path) -> "Recording":
        data = check_stamp(parse_json(read_text(path), path), KIND, VERSION, path)
        return validate(cls, {key: data[key] for key in data.keys() - _UNREAD}, path)

    def write(self, path: Path) -> None:
        write_file(path, json.dumps(stamp(KIND, VERSION) | self.model_dump()) + "\n")

    @property
    def id(self) -> str:
        return self.token or f"{self.name} {self.seed}"

    def timed_orders(self) -> list[Timed]:
        return [Timed(cycle, split_gene(line)) for cycle, line in self.orders]

    def plan(self) -> Script:
        """All that the opponent played or would have played, as one script."""
        lines = [*(line for pick in self.picks for line in pick.genes), *self.rest, *self.reactions]
        return tuple(map(split_line, lines))

    def play(self, choose: Choose | None = None) -> RunningMatch:
        """The match, played up to the recorded cycle. `choose` makes the picks that are still to come."""
        running = Skirmish.restore(self.game).start(self._match(choose))
        for cycle, player, gene in self._orders():
            running.advance(cycle)
            running.order(player, gene)
        running.advance(self.cycle)
        return running

    def replay(self) -> Replay:
        game, names = Skirmish.restore(self.game), (PERSON, self.opponent)
        return record_replay(game, self._match(None), names, self._orders(), self.cycle)

    def _orders(self) -> list[Order]:
        return [(cycle, "a", gene) for cycle, gene in self.timed_orders()]

    def _match(self, choose: Choose | None) -> Match:
        opponent = self.plan() if self.rematch else _Picker(self, choose)
        return Match((), opponent, self.map, seed=self.seed, detail=True, observe=True)


class _Picker:
    """The opponent's side: it repeats the recorded picks, and then records new ones. Its reactions come first."""

    def __init__(self, recording: Recording, choose: Choose | None) -> None:
        self._recording, self._choose, self._made = recording, choose, 0

    def choose(self, state: str, observation: Counts) -> Script:
        picks = self._recording.picks
        if self._made == len(picks):
            if self._choose is None:
                return ()
            choice = self._choose(state, observation)
            picks.append(Pick(state=state, tactic=choice.tactic, genes=list(map(str, choice.genes))))
        lines = [*picks[self._made].genes, *(() if self._made else self._recording.reactions)]
        self._made += 1
        return tuple(map(split_line, lines))
