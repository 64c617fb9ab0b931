"""The record of a person's game. Its seed, orders and the opponent's picks play the game again exactly."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict

from sparmate.base.files import check_stamp, parse_json, read_text, stamp, write_file
from sparmate.base.models import Model, validate
from sparmate.games.protocol import Counts, Match
from sparmate.games.skirmish.game import Skirmish
from sparmate.games.skirmish.kernel.layout import SECOND
from sparmate.games.skirmish.running import Order, RunningMatch
from sparmate.reports.replay import Replay, record_replay
from sparmate.runtime import Choice
from sparmate.scripts.genes import Genes, split_gene

KIND, VERSION = "game", 1
PERSON = "You"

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
    opponent: str
    level: str
    game: dict[str, Any]  # the rules and maps, which may since have been edited
    map: str
    seed: int
    orders: list[tuple[int, str]] = []  # a cycle and a gene
    picks: list[Pick] = []
    rest: list[str] = []  # the genes that the opponent would have gone on with
    cycle: int = 0
    profile: str = ""  # the opponent's, with this game in progress; empty at the end
    outcome: Ending | None = None
    scores: tuple[float, float] = (0, 0)
    advice: list[str] = []  # once it has been asked for

    @classmethod
    def read(cls, path: Path) -> "Recording":
        data = check_stamp(parse_json(read_text(path), path), KIND, VERSION, path)
        return validate(cls, {key: data[key] for key in data.keys() - {"format", "version"}}, path)

    def write(self, path: Path) -> None:
        write_file(path, json.dumps(stamp(KIND, VERSION) | self.model_dump()) + "\n")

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

    def script_text(self) -> str:
        """The orders as a script. Of several `workers` or `defend` orders in a row, only the last had effect."""
        game = Skirmish.restore(self.game)
        orders = self.orders or [(0, f"workers {game.factions[0].file.start.workers}")]
        verbs = [line.split()[0] for _, line in orders]
        lines = [f"# A game in the studio on the map {self.map}, with the time of each order."]
        for (cycle, line), verb, following in zip(orders, verbs, [*verbs[1:], ""], strict=True):
            if verb != following or verb not in ("workers", "defend"):
                minutes, seconds = divmod(cycle // SECOND, 60)
                lines.append(f"{line:40} # {minutes}:{seconds:02}")
        return "\n".join(lines) + "\n"

    def _orders(self) -> list[Order]:
        return [(cycle, "a", split_gene(line)) for cycle, line in self.orders]

    def _match(self, choose: Choose | None) -> Match:
        return Match((), _Picker(self.picks, choose), self.map, seed=self.seed, detail=True)


class _Picker:
    """The opponent's side: it repeats the recorded picks, and then records new ones."""

    def __init__(self, picks: list[Pick], choose: Choose | None) -> None:
        self._picks, self._choose, self._made = picks, choose, 0

    def choose(self, state: str, observation: Counts) -> Genes:
        if self._made == len(self._picks):
            if self._choose is None:
                return ()
            choice = self._choose(state, observation)
            self._picks.append(Pick(state=state, tactic=choice.tactic, genes=list(map(str, choice.genes))))
        self._made += 1
        return tuple(map(split_gene, self._picks[self._made - 1].genes))
