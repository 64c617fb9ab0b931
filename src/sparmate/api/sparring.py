"""Watching an opponent learn."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sparmate.adapt.learner import MakeLearner
from sparmate.adapt.opponent import Level, MethodName, Opponent
from sparmate.base.errors import InputError, in_range
from sparmate.base.files import StrPath, listed
from sparmate.base.progress import Progress, silent
from sparmate.games.load import GameRef, use_maps
from sparmate.games.protocol import Game
from sparmate.scripts.text import parse_script
from sparmate.training.matches.arena import open_arena
from sparmate.training.matches.opponents import Agent, OpponentRef, open_opponent, opponent_id, own_maps
from sparmate.training.matches.stored import side_id
from sparmate.training.rivals import Rival, RivalRef, load_rivals
from sparmate.training.sparring.series import Bout, Series, play_series
from sparmate.training.sparring.thinkers import (
    Player,
    Thinker,
    ThinkerName,
    built_in_thinker,
    function_thinker,
)

EARLY_GAMES = 15
MAX_GAMES = 100_000
MAX_RUNS = 10_000
MAX_MATCHES = 10_000_000
OWN_PLANS = 24  # of the opponent's strongest, which a thinker knows unless it is given scripts

_RUN_KEYS = ("won", "fitness", "turning_point", "states", "first_attack", "cycles", "timed_out", "belief")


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
        runs = [{key: getattr(run, key) for key in _RUN_KEYS} for run in self.runs]
        return {"method": self.learner, "rivals": self.rivals, "win_rate": self.win_rate, "runs": runs}


def spar(
    opponent: OpponentRef,
    against: Sequence[RivalRef | Player] | StrPath | Player = (),
    *,
    games: int = 100,
    runs: int = 10,
    frozen: bool = False,
    win_rate: float | None = None,
    level: Level = "hard",
    persona: str | None = None,
    thinker: ThinkerName | None = None,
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
    A rival may be a function, which gets the series' past games and gives the text of its next script.
    With a `thinker`, the rivals are instead the scripts among which that built-in player picks for each game.
    `method` may be a learner class of your own; the same `seed` gives every learner the same match seeds.
    """
    check_series(games, runs)
    if win_rate is not None:
        in_range("the win rate", win_rate, 0, 1)
    if method is None and (win_rate is not None or level != "hard"):
        method = "default"  # the paper's learner has no difficulty
    with open_opponent(opponent, game) as (known, played):
        maps = use_maps(played, map or own_maps(known, played, given=game is not None))
        given: list[Any] = [against] if callable(against) else listed(against)
        rivals = _repertoire(known, played, given) if thinker else _rivals(played, given)
        player = Agent(known, played, method, observations)
        bout, name = (
            Bout(player, rivals, maps, games, frozen, win_rate, level, persona),
            player.runtime.method,
        )
        sides = [[side_id(one.side), one.map] if isinstance(one, Rival) else one.name for one in rivals]
        job = ["spar", opponent_id(known), name, sides, thinker, *bout[2:], runs, seed]
        with open_arena(played, job, workers, cluster, progress) as arena:
            arena.task, arena.total = "Sparring", games * runs
            if thinker:
                scripts = [one for one in rivals if isinstance(one, Rival)]
                bout = bout._replace(rivals=[built_in_thinker(thinker, scripts, arena, maps, seed)])
            (series,) = play_series(arena, [bout], runs, seed)
    return Sparring(name, tuple(rival.name for rival in bout.rivals), series)


def _rivals(game: Game, given: Sequence[Any]) -> Sequence[Rival | Thinker]:
    if not given:
        raise InputError("name at least one script to spar against, or a thinker")
    scripts = iter(load_rivals(game, [one for one in given if not callable(one)]))
    return [function_thinker(game, one) if callable(one) else next(scripts) for one in given]


def _repertoire(opponent: Opponent, game: Game, given: Sequence[Any]) -> Sequence[Rival | Thinker]:
    """The scripts given, where a run's folder stands for all of its own. Else the game's, and the opponent's best."""
    if any(map(callable, given)):
        raise InputError("a thinker picks among scripts; give a function or a thinker, not both")
    if given:
        return load_rivals(game, [script for one in given for script in _scripts_in(one)])
    info = game.info
    plans = sorted(opponent.chains, key=lambda name: -opponent.plans[name].strength)[:OWN_PLANS]
    own = [Rival(name, parse_script("\n".join(opponent.script(name)), info.rules)) for name in plans]
    if not (rivals := load_rivals(game, [*info.scripts, *info.bots, *(() if info.rival_rules else own)])):
        raise InputError("this game has no scripts or bots of its own, so give the thinker some")
    return rivals


def _scripts_in(given: Any) -> list[Any]:
    if not isinstance(given, str | os.PathLike) or not os.path.isdir(given):  # noqa: PTH112 (long names raise)
        return [given]
    folder = Path(given, "scripts") if Path(given, "scripts").is_dir() else Path(given)
    if not (files := sorted(folder.glob("*.txt"))):
        raise InputError("this folder holds no scripts", given)
    return list(files)


def check_series(games: int, runs: int) -> None:
    in_range("games", games, 1, MAX_GAMES)
    in_range("runs", runs, 1, MAX_RUNS)
    in_range("games times runs", games * runs, 1, MAX_MATCHES)
