"""Watching an opponent learn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sparmate.adapt.learner import MakeLearner
from sparmate.adapt.opponent import LevelName, MethodName
from sparmate.base.errors import InputError, in_range
from sparmate.base.files import StrPath
from sparmate.base.progress import Progress, silent
from sparmate.games.load import GameRef, use_maps
from sparmate.training.matches.arena import open_arena
from sparmate.training.matches.opponents import Agent, OpponentRef, open_opponent, opponent_id, own_maps
from sparmate.training.matches.stored import side_id
from sparmate.training.rivals import RivalRef, load_rivals
from sparmate.training.sparring.series import Bout, Series, play_series

EARLY_GAMES = 15
MAX_GAMES = 100_000
MAX_RUNS = 10_000
MAX_MATCHES = 10_000_000


@dataclass(frozen=True)
class Sparring:
    """The outcome of `spar`."""

    learner: str
    rivals: tuple[str, ...]  # in the order of their blocks
    runs: list[Series]

    @property
    def win_rate(self) -> float:
        return sum(sum(run.won) for run in self.runs) / sum(len(run.won) for run in self.runs)

    def stretches(self) -> list[tuple[str, int, int]]:
        """The parts of a series worth a look: a name, and the first and last game, counted from 1."""
        games, blocks = len(self.runs[0].won), len(self.rivals)
        ends = [-(-block * games // blocks) for block in range(blocks + 1)]
        parts = [(name, ends[n] + 1, ends[n + 1]) for n, name in enumerate(self.rivals)]
        if blocks > 1:
            return [*parts, ("all", 1, games)]
        name = self.rivals[0]
        return (
            [(name, 1, EARLY_GAMES), (name, EARLY_GAMES + 1, games), *parts] if games > EARLY_GAMES else parts
        )

    def to_json(self) -> dict[str, Any]:
        runs = [
            {"won": run.won, "fitness": run.fitness, "turning_point": run.turning_point, "states": run.states}
            for run in self.runs
        ]
        return {"method": self.learner, "rivals": self.rivals, "win_rate": self.win_rate, "runs": runs}


def spar(
    opponent: OpponentRef,
    against: Sequence[RivalRef] | StrPath,
    *,
    games: int = 100,
    runs: int = 10,
    frozen: bool = False,
    win_rate: float | None = None,
    level: LevelName = "hard",
    method: MethodName | MakeLearner | None = None,
    observations: bool = True,
    game: GameRef | None = None,
    map: Sequence[StrPath] | StrPath | None = None,
    seed: int = 0,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
) -> Sparring:
    """Plays independent series, each from the opponent's initial weights. The opponent is not changed.

    Several rivals play one equal block of games each. The game, maps and method are the opponent's unless given.
    `method` may be a learner class of your own; the same `seed` gives every learner the same match seeds.
    """
    check_series(games, runs)
    if win_rate is not None:
        in_range("the win rate", win_rate, 0, 1)
    if method is None and (win_rate is not None or level != "hard"):
        method = "default"  # the paper's learner has no difficulty
    with open_opponent(opponent, game) as (known, played):
        maps = use_maps(played, map or own_maps(known, played, given=game is not None))
        if not (rivals := load_rivals(played, against)):
            raise InputError("name at least one script to spar against")
        player = Agent(known, played, method, observations)
        bout = Bout(player, rivals, maps, games, frozen, win_rate, level)
        name = player.runtime.method
        sides = [[side_id(rival.side), rival.map] for rival in rivals]
        job = ["spar", opponent_id(known), name, sides, *bout[2:], runs, seed]
        with open_arena(played, job, workers, cluster, progress) as arena:
            arena.task, arena.total = "Sparring", games * runs
            (series,) = play_series(arena, [bout], runs, seed)
    return Sparring(name, tuple(rival.name for rival in rivals), series)


def check_series(games: int, runs: int) -> None:
    in_range("games", games, 1, MAX_GAMES)
    in_range("runs", runs, 1, MAX_RUNS)
    in_range("games times runs", games * runs, 1, MAX_MATCHES)
