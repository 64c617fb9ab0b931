"""Where every match is played: in parallel, once only, and into the journal."""

import hashlib
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import lru_cache
from typing import Any

from sparmate.base.errors import InputError, SparmateError, in_range
from sparmate.base.files import read_text
from sparmate.base.progress import Progress, silent
from sparmate.games.load import describe_game
from sparmate.games.protocol import Bot, Game, Match, Points, Result, Side, Step, Tally
from sparmate.runs.executors import Executor, Threads, open_executor
from sparmate.runs.journal import Journal, scratch_journal
from sparmate.scripts.genes import Script

_WINDOW = 4096  # matches in flight per worker, which bounds the memory that a large batch takes
_CHUNKS = 6  # per worker, so that one long match keeps no worker waiting
_MAX_REPLAYED = 4
LARGEST_BUDGET = 100_000_000


class OutOfMatches(SparmateError):
    """A batch does not fit in what is left of the budget. None of it was played."""


class Arena:
    """Plays a game's matches. A policy needs a `key`, a string that is the same for policies that act alike.

    `task` and `total` are what `progress` is told. `watch` sees each match with its result, in order.
    """

    def __init__(
        self,
        game: Game,
        executor: Executor | None = None,
        journal: Journal | None = None,
        progress: Progress = silent,
    ) -> None:
        self.game = game
        self.task = "Playing"
        self.total = 0
        self.limit = sys.maxsize  # the budget of matches
        self.matches = 0  # asked for so far
        self.reused = 0  # of those, found in the journal
        self.watch: Callable[[Match, Result], None] | None = None
        self._executor = executor or Threads()
        self._journal = journal
        self._progress = progress

    @property
    def left(self) -> int:
        return max(0, self.limit - self.matches)

    @contextmanager
    def reserving(self, matches: int) -> Iterator[None]:
        """Keeps so many matches of the budget for after the block."""
        self.limit -= matches
        try:
            yield
        finally:
            self.limit += matches

    def play(self, matches: Sequence[Match]) -> list[Result]:
        if len(matches) > self.left:
            raise OutOfMatches(f"{len(matches):,} matches do not fit in the {self.left:,} left of the budget")
        results: list[Result] = []
        window = _WINDOW * self._executor.workers
        total = max(self.total, self.matches + len(matches))
        for first in range(0, len(matches), window):
            results += self._play(matches[first : first + window], total)
        return results

    def _play(self, matches: Sequence[Match], total: int) -> list[Result]:
        keys = [_key(match) for match in matches]
        stored = self._journal.get(keys) if self._journal else {}
        results = {key: _decode(data) for key, data in stored.items()}
        if stored and not self.reused and self.game.info.repeatable:
            self._check_unchanged(
                [(m, stored[key]) for key, m in zip(keys, matches, strict=True) if key in stored]
            )
        fresh = list(
            {key: match for key, match in zip(keys, matches, strict=True) if key not in stored}.items()
        )
        reused, end = sum(key in stored for key in keys), self.matches + len(matches)
        self.reused += reused
        self.matches += reused
        parts = self._executor.workers * _CHUNKS
        size = max(1, min(self.game.info.batch, -(-len(fresh) // parts)))
        chunks = [dict(fresh[first : first + size]) for first in range(0, len(fresh), size)]
        played = self._executor.map(_play_chunk, self.game, [list(chunk.values()) for chunk in chunks])
        for chunk, outcomes in zip(chunks, played, strict=True):
            entries = list(zip(chunk, outcomes, strict=True))
            if self._journal:
                self._journal.add(entries)
            results.update(entries)
            self.matches += len(chunk)
            self._progress(self.task, self.matches, total)
        if not chunks or self.matches < end:  # equal matches were played once
            self.matches = end
            self._progress(self.task, end, total)
        ordered = [results[key] for key in keys]
        if self.watch:
            for match, result in zip(matches, ordered, strict=True):
                self.watch(match, result)
        return ordered

    def _check_unchanged(self, known: list[tuple[Match, Any]]) -> None:
        """Plays a few of the journal's matches again, so that results of an edited game are never mixed in."""
        assert self._journal
        sample = known[: min(self.game.info.batch, _MAX_REPLAYED)]
        (results,) = self._executor.map(_play_chunk, self.game, [[match for match, _ in sample]])
        if [result[:5] for result in results] != [_decode(data)[:5] for _, data in sample]:
            cause = "the game plays differently from when these matches were played"
            raise InputError(
                f"{cause}; start anew in another folder, or delete this file", self._journal.path
            )


@contextmanager
def open_arena(
    game: Game, job: Any, workers: int | None = None, cluster: str | None = None, progress: Progress = silent
) -> Iterator[Arena]:
    """An arena for a command with no run folder. `job` is JSON data; the same job, if stopped, resumes.

    With None for `job`, no file is kept. Add the maps to the game first.
    """
    source = read_text(path) if (path := getattr(game, "path", None)) else ""
    kept = nullcontext() if job is None else scratch_journal([game_identity(game), source, job])
    with open_executor(workers, cluster) as executor, kept as journal:
        yield Arena(game, executor, journal, progress)


def check_budget(budget: int | None, smallest: int) -> None:
    if budget is not None:
        in_range("the budget of matches", budget, smallest, LARGEST_BUDGET)


def game_identity(game: Game) -> list[Any]:
    """JSON data that differs between games whose results must not mix. A game's file may move, or be mended."""
    described = {key: value for key, value in describe_game(game).items() if key != "file"}
    sides = (game.info.rules, game.info.rules_b)
    return [described, *([rules.options, [verb.legal for verb in rules.verbs.values()]] for rules in sides)]


def side_id(side: Side) -> str:
    """A name for a side that follows from its content."""
    if isinstance(side, tuple):
        return _script_id(side)
    return side.name if isinstance(side, Bot) else f"policy-{side.key}"  # type: ignore[attr-defined]


@lru_cache(maxsize=4096)
def _script_id(script: Script) -> str:
    return hashlib.blake2b("\n".join(map(gene_text, script)).encode(), digest_size=6).hexdigest()


gene_text = lru_cache(maxsize=16384)(str)


def _key(match: Match) -> str:
    asks = "+" * match.detail + "*" * match.observe
    return f"{side_id(match.a)} {side_id(match.b)} {match.seed} {match.seat}{asks} {match.map}"


def _play_chunk(game: Game, matches: list[Match]) -> list[Result]:
    results = list(game.play(matches) or ())
    if len(results) != len(matches) or not all(isinstance(r, Result) for r in results):
        raise SparmateError(f"{game.info.name}: `play` must give one Result for each match, in order")
    for result in results:
        if result.winner not in ("a", "b", None):
            raise SparmateError(f'{game.info.name}: a winner is "a", "b" or None, not {result.winner!r}')
    return results


def _decode(data: list[Any]) -> Result:
    winner, a, b, *rest = data
    return Result(winner, _decode_tally(*a), _decode_tally(*b), *rest)


def _decode_tally(
    points: Any, activated: Any, first_attack: Any, made: Any, steps: Any, fired: Any = (), looks: Any = ()
) -> Tally:
    entered = (
        Step(state, cycle, Points(*own), Points(*other), seen) for state, cycle, own, other, seen in steps
    )
    return Tally(
        Points(*points), activated, first_attack, made, tuple(entered), tuple(map(tuple, fired)), tuple(looks)
    )
