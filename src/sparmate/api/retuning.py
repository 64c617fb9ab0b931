"""A game's tunable numbers, whatever kind of game it is: finding them by key, changing them, and saving the change."""

from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from sparmate.base.errors import InputError, quote, suggest
from sparmate.base.files import read_text, write_file
from sparmate.games.external.gamefile import FileGame
from sparmate.games.protocol import Game
from sparmate.games.skirmish.game import Skirmish
from sparmate.games.skirmish.tunable import retuned, tunable_of
from sparmate.games.tunable import Tunable, values_of, with_numbers
from sparmate.scripts.genes import fold

MAX_KEYS = 8

_TABLE = "tunable."


class Retuning:
    def __init__(self, game: Game) -> None:
        self._game = game
        self.tunable = tunable_of(game.factions[0].file) if isinstance(game, Skirmish) else game.info.tunable

    def named(self, keys: Sequence[str]) -> dict[str, Tunable]:
        """A key may be typed in any case, and several may have commas between them."""
        known = {fold(key): key for key in self.tunable}
        found = {}
        for typed in filter(None, (part.strip() for key in keys for part in key.split(","))):
            if not known:
                cure = 'declare them in a [tunable] table, or in Python as GameInfo(tunable={"name": (7, 1, 12)})'
                raise InputError(f"{self._game.info.name} has no tunable numbers; {cure}")
            key = known.get(fold(typed)) or known.get(fold(typed).removeprefix(_TABLE))
            if key is None:
                raise InputError(f"no number {quote(typed)} to tune; {_cure(fold(typed), list(known))}")
            found[key] = self.tunable[key]
        if keys and not 0 < len(found) <= MAX_KEYS:
            raise InputError(f"name from 1 to {MAX_KEYS} numbers to tune, not {len(found)}")
        return found

    def changed_from(self, old: "Retuning") -> dict[str, tuple[float, float]]:
        """The old and the new value of each number that both versions have, where they differ."""
        was, now = values_of(old.tunable), values_of(self.tunable)
        return {key: (was[key], value) for key, value in now.items() if was.get(key, value) != value}

    def added_to(self, old: "Retuning") -> list[str]:
        return [key for key in self.tunable if key not in old.tunable]

    def game_with(self, numbers: Mapping[str, float]) -> tuple[Game, Mapping[str, float] | None] | None:
        """The game to play and the numbers for its matches to carry, or None if the rules forbid these values."""
        if not isinstance(self._game, Skirmish):
            return self._game, values_of(self.tunable) | dict(numbers)
        try:
            game = retuned(self._game, numbers)
            if any(key.endswith(".size") for key in numbers):  # a map must have room for the buildings
                game.board()
        except InputError:
            return None
        return game, None

    def write(self, numbers: Mapping[str, float], folder: Path) -> Path | None:
        """A copy of the rules with these values. A game in Python has no file that could take them.

        A game file's copy lies beside it, since its command runs in that folder. No other file is overwritten.
        """
        if isinstance(self._game, Skirmish):
            text, wanted = with_numbers(self._game.factions[0].text, numbers), folder / "rules.toml"
        elif isinstance(self._game, FileGame):
            values = {f"{_TABLE}{key}.1": value for key, value in numbers.items()}
            text, wanted = with_numbers(read_text(self._game.path), values), self._game.path
        else:
            return None
        names = (wanted.with_stem(f"{wanted.stem}-tuned" + (f"-{n}" if n > 1 else "")) for n in count(1))
        path = next(
            one for one in names if not one.exists() or (one.is_file() and one.read_bytes() == text.encode())
        )
        write_file(path, text)
        return path


def _cure(typed: str, keys: Sequence[str]) -> str:
    """Keys that merely lack their start or their end are the likeliest."""
    if longer := [key for key in keys if f".{typed}." in f".{key}."]:
        return f"did you mean {quote(longer[0])}?" if len(longer) == 1 else suggest("", longer)
    return suggest(typed, keys)
