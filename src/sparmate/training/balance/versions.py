"""A version of a game's rules, with the arena in which it is played."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

from sparmate.base.progress import Progress
from sparmate.games.identity import game_identity
from sparmate.games.protocol import Game, GameInfo, Match, Result
from sparmate.runs.executors import Executor
from sparmate.runs.journal import Journal, digest, scratch_journal
from sparmate.training.matches.arena import Arena, open_workers

log = logging.getLogger("sparmate")


class _Arena(Arena):
    numbers: Mapping[str, float] | None = None  # in place of the game's own

    def play(self, matches: Sequence[Match]) -> list[Result]:
        if self.numbers:
            matches = [match._replace(numbers=self.numbers) for match in matches]
        return super().play(matches)


@dataclass(frozen=True)
class Version:
    arena: Arena
    maps: Sequence[str]  # that strategies are searched on
    all_maps: Sequence[str]  # whose edges are measured
    reactions: bool

    @property
    def info(self) -> GameInfo:
        return self.arena.game.info

    @contextmanager
    def spending(self, matches: int) -> Iterator[None]:
        """The arena has so many matches for the block."""
        before, self.arena.limit = self.arena.limit, self.arena.matches + matches
        try:
            yield
        finally:
            self.arena.limit = before


class Arenas:
    """Opens an arena for each version, and counts their matches together.

    Each has a journal of its own, which lasts until the `stack` closes without an error, so a stopped job resumes.
    """

    def __init__(
        self, stack: ExitStack, job: Any, workers: int | None, cluster: str | None, progress: Progress
    ) -> None:
        self.task, self.total = "Judging", 0
        self._stack, self._job, self._progress = stack, job, progress
        self._workers, self._cluster = workers, cluster
        self._executors: dict[object, Executor] = {}
        self._journals: dict[str, Journal] = {}
        self._opened: list[Arena] = []

    @property
    def matches(self) -> int:
        return sum(arena.matches for arena in self._opened)

    @property
    def reused(self) -> int:
        return sum(arena.reused for arena in self._opened)

    def open(self, game: Game, numbers: Mapping[str, float] | None = None) -> Arena:
        """`numbers` go with each match, in place of the values that the game declares."""
        # Worker processes hold one game, while threads and a cluster serve any number of them.
        sharing = id(game) if hasattr(game, "path") or game.info.tunable else type(game)
        if sharing not in self._executors:
            self._executors[sharing] = self._stack.enter_context(
                open_workers(game, self._workers, self._cluster)
            )
        key = digest([game_identity(game), numbers, self._job])
        known = key in self._journals
        if not known:
            self._journals[key] = self._stack.enter_context(scratch_journal(key))
        arena = _Arena(game, self._executors[sharing], self._journals[key], self._report)
        arena.numbers = numbers
        if not known and not arena.plays_as_before():
            log.info("The game plays differently from when this command was stopped, so it starts again.")
            self._journals[key].clear()
        self._opened.append(arena)
        return arena

    def report_failures(self) -> None:
        for arena in self._opened:
            arena.failures.report()

    def _report(self, *_: object) -> None:
        self._progress(self.task, self.matches, max(self.total, self.matches))
