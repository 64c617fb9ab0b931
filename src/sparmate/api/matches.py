"""Playing two scripts against each other."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sparmate.base.errors import InputError, in_range
from sparmate.base.files import StrPath, listed
from sparmate.base.progress import Progress, silent
from sparmate.games.load import DEFAULT_GAME, GameRef, open_game, use_maps
from sparmate.games.protocol import Game, Match, Result
from sparmate.runs.seeds import seeds_at
from sparmate.training.matches.arena import open_arena
from sparmate.training.matches.stored import side_id
from sparmate.training.rivals import Rival, RivalRef, check_output, load_rival

MAX_GAMES = 1_000_000


@dataclass(frozen=True)
class Matches:
    """The outcome of `match`."""

    names: tuple[str, str]
    games: list[tuple[Match, Result]]
    seconds: float  # of play alone

    def wins(self, side: str | None) -> int:
        """The games won by "a" or "b", or with None those drawn."""
        return sum(result.winner == side for _, result in self.games)

    def to_json(self) -> dict[str, Any]:
        games = [
            {
                "winner": result.winner,
                "seat": played.seat,
                "map": played.map,
                "seed": played.seed,
                "cycles": result.cycles,
                "timed_out": result.timed_out,
                "mean_units": result.mean_units,
                "first_attack": [result.a.first_attack, result.b.first_attack],
                "points": [result.a.points._asdict(), result.b.points._asdict()],
                "made": [dict(result.a.made), dict(result.b.made)],
            }
            for played, result in self.games
        ]
        return {"a": self.names[0], "b": self.names[1], "seconds": self.seconds, "games": games}


def match(
    a: RivalRef,
    b: RivalRef,
    *,
    games: int = 1,
    game: GameRef = DEFAULT_GAME,
    rival_game: StrPath | None = None,
    map: Sequence[StrPath] | StrPath | None = None,
    replay: StrPath | None = None,
    seed: int = 0,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
) -> Matches:
    """Plays script or bot `a` against `b`. Seats alternate, starting with `a` on seat 0.

    `replay` is a file for the first game, as a web page that plays it.
    """
    in_range("games", games, 1, MAX_GAMES)
    check_output(replay, a, b, game, rival_game, *listed(map))
    with open_game(game, rival_game) as played:
        maps = use_maps(played, map)
        ours, theirs = load_rival(played, a, played.info.rules), load_rival(played, b)
        if None not in (ours.map, theirs.map) and ours.map != theirs.map:
            raise InputError(f"{ours.name} and {theirs.name} name different maps; keep one")
        rival = Rival(theirs.name, theirs.side, theirs.map or ours.map)
        seeds = seeds_at(seed, "match", count=games)
        matches = [rival.match(ours.side, maps, number, one) for number, one in enumerate(seeds)]
        if replay is not None:
            from sparmate.reports.replay import record_replay, write_replay

            write_replay(record_replay(played, matches[0], names=(ours.name, theirs.name)), replay)
        _warm_up(played, matches[0], cluster)
        job = ["match", side_id(ours.side), side_id(theirs.side), seed]
        with open_arena(played, job, workers, cluster, progress) as arena:
            started = time.perf_counter()
            results = arena.play(matches)
            seconds = time.perf_counter() - started
    return Matches((ours.name, theirs.name), list(zip(matches, results, strict=True)), seconds)


def _warm_up(game: Game, first: Match, cluster: str | None) -> None:
    """Where matches are cheap, one is played beforehand, so that loading compiled code is not timed as play."""
    if game.info.batch >= 50 and game.info.repeatable and cluster is None:
        game.play([first])
