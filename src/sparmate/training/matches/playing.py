"""What a worker does with its share of the matches."""

import traceback
from math import ceil
from typing import NamedTuple

from sparmate.base.errors import InputError, SparmateError
from sparmate.games.looking import play_looking
from sparmate.games.protocol import Game, Match, MatchError, Result

_CHUNKS = 6  # per worker, so that one long match keeps no worker waiting


class Played(NamedTuple):
    """The results of some matches. With a `failure`, that is why the next one has none."""

    results: list[Result]
    failure: str = ""


def chunk_size(matches: int, workers: int, batch: int, worthwhile: float) -> int:
    """Small chunks share the work out evenly, but one of under `worthwhile` matches costs too much to hand out."""
    share = max(1, ceil(matches / workers))
    size = max(min(batch, ceil(share / _CHUNKS)), int(min(worthwhile, share)))
    return ceil(share / ceil(share / size))  # all of a worker's chunks alike


def play_chunk(game: Game, matches: list[Match]) -> Played:
    """Stops at the first match that fails, so that a broken game is soon found out."""
    results: list[Result] = []
    for first in range(0, len(matches), game.info.batch):
        played = _play_batch(game, matches[first : first + game.info.batch])
        results += played.results
        if played.failure:
            return Played(results, played.failure)
    return Played(results)


def _play_batch(game: Game, matches: list[Match]) -> Played:
    try:
        results = play_looking(game, matches)
    except InputError:
        raise
    except MatchError as error:
        if error.lasting:
            raise
        if len(matches) == 1 or error.among is matches:
            return Played(error.played, str(error))
        return _one_by_one(game, matches)
    except Exception:
        return _one_by_one(game, matches)
    return Played(_checked(game, results, len(matches)))


def _one_by_one(game: Game, matches: list[Match]) -> Played:
    results: list[Result] = []
    for match in matches:
        try:
            outcome = play_looking(game, [match])
        except SparmateError as error:
            return Played(results, str(error))
        except Exception as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            cause = f"{game.info.name}: `play` raised {error!r} at {where.filename}:{where.lineno}"
            return Played(results, cause)
        results += _checked(game, outcome, 1)
    return Played(results)


def _checked(game: Game, results: list[Result], count: int) -> list[Result]:
    results = list(results or ())
    if len(results) != count or not all(isinstance(result, Result) for result in results):
        raise SparmateError(f"{game.info.name}: `play` must give one Result for each match, in order")
    for result in results:
        if result.winner not in ("a", "b", None):
            raise SparmateError(f'{game.info.name}: a winner is "a", "b" or None, not {result.winner!r}')
    return results
