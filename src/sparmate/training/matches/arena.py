"""Where every match is played: in parallel, once only, and into the journal."""

import logging
import math
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from sparmate.base.errors import SparmateError, in_range
from sparmate.base.files import cache_folder
from sparmate.base.progress import Progress, silent
from sparmate.games.identity import game_identity
from sparmate.games.load import wants_processes
from sparmate.games.protocol import Game, Match, Result
from sparmate.games.seats import filled
from sparmate.runs.executors import Executor, Threads, open_executor
from sparmate.runs.journal import Journal, scratch_journal
from sparmate.runs.packed import pack
from sparmate.training.matches.failures import SEEDS, Failures, reseeded
from sparmate.training.matches.playing import Played, chunk_size, play_chunk
from sparmate.training.matches.sample import Sample
from sparmate.training.matches.stored import decode_result, match_key

_WINDOW = 4096  # matches in flight per worker, which bounds the memory that a large batch takes
_FIRST_WINDOW = 16  # batches per worker
_SAVE_SECONDS = 0.05  # of quick matches that go into the journal together, since each write costs 0.1 ms
LARGEST_BUDGET = 100_000_000

_Outcome = tuple[list[bytes], list[Match], Played]

log = logging.getLogger("sparmate")


class OutOfMatches(SparmateError):
    """A batch does not fit in what is left of the budget. None of it was played."""


class Arena:
    """Plays a game's matches. A policy needs a `key`, a string that is the same for policies that act alike.

    `task` and `total` are what `progress` is told. `watch` sees all matches with their results, in order.
    Empty seats are filled with more of B. A match that fails is set aside, and played on another seed.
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
        self.reused = 0  # of those, played by an earlier command
        self.watch: Callable[[Sequence[Match], Sequence[Result]], None] | None = None
        self._executor = executor or Threads()
        self._journal = journal
        self._sample = Sample(journal) if journal and game.info.repeatable else None
        self._progress = progress
        self._pace = math.inf  # the seconds that a worker lately took for a match
        self._unplayable: dict[bytes, Result] = {}  # not for the journal: a mended game may play them
        self.failures = Failures(game, cache_folder() / "failed", self._can_play)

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
        if self.game.info.players != 2:
            matches = [filled(self.game.info, match) for match in matches]
        results: list[Result] = []
        total = max(self.total, self.matches + len(matches))
        while (first := len(results)) < len(matches):
            # A game that asks for small batches may yet be quick, which its first few matches show.
            each = min(_FIRST_WINDOW * self.game.info.batch, _WINDOW) if self._pace == math.inf else _WINDOW
            results += self._play(matches[first : first + each * self._executor.workers], total)
        return results

    def plays_as_before(self) -> bool:
        """Whether a sample of the journal's matches ends as it did. They do not count against the budget."""

        def play(matches: list[Match]) -> list[Result]:
            played = list(self._executor.map(play_chunk, self.game, [[match] for match in matches]))
            if failure := next((one.failure for one in played if one.failure), ""):
                raise SparmateError(failure)
            return [one.results[0] for one in played]

        return self._sample is None or self._sample.holds(play, self._executor.workers)

    def _play(self, matches: Sequence[Match], total: int) -> list[Result]:
        keys = list(map(match_key, matches))
        stored = self._journal.get_packed(keys) if self._journal else {}
        results = {key: decode_result(data) for key, data in stored.items()}
        end = self.matches + len(matches)
        if self._journal and stored:
            self.reused += self._journal.count_earlier(keys)
            self.matches += sum(key in stored for key in keys)
            self.failures.count += len([result for result in results.values() if result.failures])
            for key, match in zip(keys, matches, strict=True):
                if key in stored and not results[key].failures:
                    self.failures.note_success(match)
                    break
        results |= self._unplayable
        fresh = {key: match for key, match in zip(keys, matches, strict=True) if key not in results}
        waiting, failures = list(fresh), Counter[bytes]()
        while waiting:
            waiting = self._play_once(waiting, fresh, failures, results, total)
        if not fresh or self.matches < end:  # equal matches were played once
            self.matches = end
            self._progress(self.task, end, total)
        ordered = [results[key] for key in keys]
        if self.watch:
            self.watch(matches, ordered)
        return ordered

    def _play_once(
        self,
        keys: list[bytes],
        matches: Mapping[bytes, Match],
        failures: Counter[bytes],
        results: dict[bytes, Result],
        total: int,
    ) -> list[bytes]:
        """Adds to `results`, and gives the keys that are left because a match failed."""
        workers, started = self._executor.workers, time.perf_counter()
        size = chunk_size(len(keys), workers, self.game.info.batch, self._executor.task_seconds / self._pace)
        chunks = [keys[first : first + size] for first in range(0, len(keys), size)]
        tried = [
            [reseeded(matches[key], failures[key]) if failures else matches[key] for key in chunk]
            for chunk in chunks
        ]
        left: list[bytes] = []
        outcomes = zip(chunks, tried, self._executor.map(play_chunk, self.game, tried), strict=True)
        for chunk, sent, played in _joined(outcomes, _SAVE_SECONDS * workers / self._pace):
            done = len(played.results)
            if done:
                results.update(self._keep(chunk[:done], sent[:done], played.results, failures))
                self.matches += done
            if played.failure:
                key, *rest = chunk[done:]
                stand_in, failures[key] = failures[key] > 0, failures[key] + 1
                self.failures.note(
                    sent[done], played.failure, stand_in=stand_in, tried=self.matches, planned=total
                )
                if failures[key] == SEEDS:
                    results[key] = self._unplayable[key] = Result(None, failures=SEEDS, played=False)
                    self.matches += 1
                left += rest if key in results else [key, *rest]
            self._progress(self.task, self.matches, total)
        self._pace = (time.perf_counter() - started) * min(workers, len(chunks)) / len(keys)
        return left

    def _keep(
        self, keys: list[bytes], matches: list[Match], results: list[Result], failures: Counter[bytes]
    ) -> Iterable[tuple[bytes, Result]]:
        self.failures.note_success(matches[-1])
        if self._sample:
            self._sample.offer(matches, results)
        if failures:
            results = [one._replace(failures=failures[key]) for key, one in zip(keys, results, strict=True)]
        if self._journal:
            self._journal.add_packed(keys, pack(results))
        return zip(keys, results, strict=True)

    def _can_play(self, match: Match) -> bool:
        return not next(self._executor.map(play_chunk, self.game, [[match]])).failure


def _joined(outcomes: Iterable[_Outcome], least: float) -> Iterator[_Outcome]:
    """Chunks that were played, joined until each has at least so many matches or ends in a failure."""
    keys: list[bytes] = []
    matches: list[Match] = []
    results: list[Result] = []
    for chunk, sent, played in outcomes:
        keys, matches, results = keys + chunk, matches + sent, results + played.results
        if played.failure or len(keys) >= least:
            yield keys, matches, Played(results, played.failure)
            keys, matches, results = [], [], []
    if keys:
        yield keys, matches, Played(results)


@contextmanager
def open_arena(
    game: Game, job: Any, workers: int | None = None, cluster: str | None = None, progress: Progress = silent
) -> Iterator[Arena]:
    """An arena for a command with no run folder. `job` is JSON data; the same job, if stopped, resumes.

    With None for `job`, no file is kept. Add the maps to the game first.
    """
    kept = nullcontext() if job is None else scratch_journal([game_identity(game), job])
    with open_workers(game, workers, cluster) as executor, kept as journal:
        arena = Arena(game, executor, journal, progress)
        if journal and not arena.plays_as_before():
            log.info("The game plays differently from when this command was stopped, so it starts again.")
            journal.clear()
        yield arena
        arena.failures.report()


def open_workers(game: Game, workers: int | None, cluster: str | None) -> AbstractContextManager[Executor]:
    return open_executor(workers, cluster, processes=wants_processes(game), repeats=game.info.repeatable)


def check_budget(budget: int | None, smallest: int) -> None:
    if budget is not None:
        in_range("the budget of matches", budget, smallest, LARGEST_BUDGET)
