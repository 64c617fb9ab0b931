"""Matches that fail every time: each is set aside with its `play` message, until failures are common."""

import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sparmate.base.errors import SparmateError
from sparmate.base.files import write_file
from sparmate.games.protocol import Game, Match
from sparmate.runs.seeds import seed_at
from sparmate.training.matches.stored import match_key

SEEDS = 3  # that a match is tried on, since most bugs need rare dice
_COMMON = 0.2  # of the matches; where more fail, those that are left are no fair sample of the game
_FEWEST = 10  # failures, which even a short command may have
_FAIR_SAMPLE = 500  # matches; a run's first few may all be those of one script that breaks the engine
_IN_A_ROW = 3  # failures, after which the game must show that it can still play at all
_TOLD = 3  # failures that each get a warning
_SAVED = 100

log = logging.getLogger("sparmate")


def reseeded(match: Match, failures: int) -> Match:
    """The match that stands in after so many failures: the same sides, seats and map, on another seed."""
    return match._replace(seed=seed_at(match.seed, "stand-in", failures)) if failures else match


class Failures:
    """An arena's account of its game's failures. `can_play` tries a match, and tells whether it ended well."""

    def __init__(self, game: Game, folder: Path, can_play: Callable[[Match], bool]) -> None:
        self.count = 0  # of matches that failed on their own seed, also before a resume
        self.folder = folder
        self._game, self._can_play = game, can_play
        self._sound: Match | None = None
        self._in_a_row = self._noted = 0

    def note_success(self, match: Match) -> None:
        self._sound, self._in_a_row = match, 0

    def note(self, match: Match, cause: str, *, stand_in: bool, tried: int, planned: int) -> None:
        """Raises if the run should stop. So far it has `tried` so many matches of those `planned`."""
        if not stand_in:
            self.count += 1
            self._keep(match, cause)
        self._in_a_row += 1
        if self._in_a_row >= _IN_A_ROW:
            if not self._can_play(
                self._sound or match._replace(a=(), b=(), others=match.others and ((),) * len(match.others))
            ):
                raise SparmateError(f"{cause}\nNo match can be played now. {self._where()}")
            self._in_a_row = 0
        if self.count > max(_FEWEST, _COMMON * max(tried, min(planned, _FAIR_SAMPLE))):
            raise SparmateError(
                f"{cause}\nFailures are common: {self.count:,} matches so far. {self._where()}"
            )

    def report(self) -> None:
        if self.count:
            matches = "1 match" if self.count == 1 else f"{self.count:,} matches"
            log.warning("Set aside, since the game failed in them: %s. %s", matches, self._where())

    def _keep(self, match: Match, cause: str) -> None:
        from sparmate.games.saved import saved_match  # pydantic is slow to load

        self._noted += 1
        path = self.folder / f"{match_key(match).hex()}.json"
        if self._noted <= _SAVED:
            with suppress(OSError, SparmateError):  # a folder that cannot be written must not stop the run
                write_file(path, saved_match(self._game, match, cause))
        if self._noted <= _TOLD:
            log.warning("%s\nThis match is set aside, as %s.", cause, path)

    def _where(self) -> str:
        return f"The failed matches are in {self.folder}; `sparmate check FILE` repeats one."
