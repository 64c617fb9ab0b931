"""Playing scripts and bots against each other."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from sparmate.base.errors import InputError, SparmateError, in_range
from sparmate.base.files import StrPath, listed
from sparmate.base.progress import Progress, silent
from sparmate.games.load import DEFAULT_GAME, GameRef, open_game, use_map, use_maps
from sparmate.games.protocol import Game, GameInfo, Match, Result, Side
from sparmate.games.seats import describe_seats, in_turn
from sparmate.runs.seeds import seeds_at
from sparmate.scripts.rules import Rules
from sparmate.training.matches.arena import open_arena
from sparmate.training.matches.failures import reseeded
from sparmate.training.matches.playing import play_chunk
from sparmate.training.matches.stored import side_id
from sparmate.training.rivals import RivalRef, check_output, load_rival, opponent_in

MAX_GAMES = 1_000_000


@dataclass(frozen=True)
class Matches:
    """The outcome of `match`."""

    names: tuple[str, ...]  # of A, B and any others that were named
    games: list[tuple[Match, Result]]
    seconds: float  # of play alone
    set_aside: int = 0  # games in which the game failed; most were played on another seed

    def wins(self, side: str | None) -> int:
        """The games won by "a" or "b", or with None those drawn. Any rival's win counts for "b"."""
        return sum(result.winner == side for _, result in self.games)

    def seated(self, played: Match) -> list[str]:
        """The name of each seat's side."""
        return played.by_seat([*self.names, *[self.names[1]] * (len(played.sides) - len(self.names))])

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
            | ({"players": self.seated(played)} if played.others is not None else {})
            | ({"ranks": played.by_seat(ranks_of(played, result))} if played.others is not None else {})
            for played, result in self.games
        ]
        return {
            "a": self.names[0],
            "b": self.names[1],
            "seconds": self.seconds,
            "set_aside": self.set_aside,
            "games": games,
        }


def match(
    a: RivalRef,
    b: RivalRef,
    *others: RivalRef,
    games: int = 1,
    players: int | None = None,
    game: GameRef | None = None,
    rival_game: StrPath | None = None,
    map: Sequence[StrPath] | StrPath | None = None,
    replay: StrPath | None = None,
    seed: int = 0,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
) -> Matches:
    """Plays `a` against `b`: each a script, a bot, or an opponent as a new player meets it.

    `a` takes each seat in turn, starting with seat 0. The game is by default the opponent's, or else Skirmish.

    In a game for more than two, `b` fills every other seat unless `others` are named. A game for a range of
    players is played at each size in turn, or with just so many `players`.
    `replay` is a file for the first game, as a web page that plays it.
    """
    in_range("games", games, 1, MAX_GAMES)
    check_output(replay, a, b, *others, game, rival_game, *listed(map))
    with ExitStack() as stack:
        played = stack.enter_context(open_game(_game_of([a, b, *others], game, stack), rival_game))
        named = [_entrant(played, a, played.info.rules), *(_entrant(played, one) for one in (b, *others))]
        ours, theirs, *rest = named
        if len(own_maps := {side.map for side in named if side.map is not None}) > 1:
            differing = " and ".join(side.name for side in named if side.map is not None)
            raise InputError(f"{differing} name different maps; keep one")
        given = use_maps(played, map or (ours.trained_on + theirs.trained_on)[:1])
        maps = tuple(own_maps) or given
        players = _table_size(played.info, players, len(named))
        matches = []
        for number, one in enumerate(seeds_at(seed, "match", count=games)):
            place = maps[number // 2 % len(maps)]  # each map gets both seats
            sides = [entrant.side(one ^ index, place) for index, entrant in enumerate(named)]
            seated = in_turn(played.info, Match(sides[0], sides[1], place, number % 2, one), number, players)
            matches.append(seated._replace(others=tuple(sides[2:])) if rest else seated)
        if replay is not None:
            from sparmate.reports.replay import record_replay, write_replay

            write_replay(record_replay(played, deepcopy(matches[0]), names=(ours.name, theirs.name)), replay)
        _warm_up(played, matches[0], cluster)
        job = ["match", *(one.key for one in named), seed]
        with open_arena(played, job, workers, cluster, progress) as arena:
            started = time.perf_counter()
            results = arena.play(matches)
            seconds = time.perf_counter() - started
    ended = [
        (reseeded(one, end.failures), end) for one, end in zip(matches, results, strict=True) if end.played
    ]
    if not ended:
        raise SparmateError(f"{played.info.name} failed in every one of these games")
    return Matches(tuple(one.name for one in named), ended, seconds, arena.failures.count)


class _Entrant(NamedTuple):
    name: str
    key: str  # follows from its content
    side: Callable[[int, str], Side]  # for a seed and a map
    map: str | None
    trained_on: tuple[str, ...] = ()


def _entrant(game: Game, given: RivalRef, rules: Rules | None = None) -> _Entrant:
    if (found := opponent_in(given)) is None:
        rival = load_rival(game, given, rules)
        return _Entrant(rival.name, side_id(rival.side), lambda seed, map: rival.side, rival.map)
    from sparmate.training.matches.opponents import Agent, fit_opponent, opponent_id, own_maps

    path, map = Path(found[0]), found[1]
    opponent = fit_opponent(path, rules or game.info.rules_b)
    name = path.resolve().parent.name if path.name == "opponent.json" else path.resolve().stem
    side, maps = Agent(opponent, game).frozen_side, tuple(own_maps(opponent, game, given=True))
    return _Entrant(name, opponent_id(opponent), side, map and use_map(game, map), maps)


def _game_of(sides: Sequence[RivalRef], game: GameRef | None, stack: ExitStack) -> GameRef:
    paths = [found[0] for side in sides if (found := opponent_in(side))]
    if game is not None or not paths:
        return DEFAULT_GAME if game is None else game
    from sparmate.training.matches.opponents import open_opponent

    return stack.enter_context(open_opponent(paths[0]))[1]


def ranks_of(played: Match, result: Result) -> tuple[int, ...]:
    """The places of A, B and the others, also from a game that only says whether A won."""
    own, theirs = {"a": (1, 2), "b": (2, 1), None: (1, 1)}[result.winner]
    return result.ranks or (own, *[theirs] * (len(played.sides) - 1))


def _table_size(info: GameInfo, players: int | None, named: int) -> int | None:
    if named > 2 and players not in (None, named):
        raise InputError(f"{named} sides are named for {players} players; name two, or one for each seat")
    size = named if named > 2 else players
    if size is not None and size not in info.seats:
        raise InputError(f"{info.name} is a game for {describe_seats(info)} players, not {size}")
    return size


def _warm_up(game: Game, first: Match, cluster: str | None) -> None:
    """Where matches are cheap, one is played beforehand, so that loading compiled code is not timed as play."""
    if game.info.batch >= 50 and game.info.repeatable and cluster is None:
        play_chunk(game, [deepcopy(first)])  # a policy plays only once
