"""Bos Wars as a `Game`. Its Lua can read no input, so each match is a generated file and a new process."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sparmate.games.external import lua, stratagus
from sparmate.games.external.boswars.install import find_engine, find_map
from sparmate.games.external.boswars.rules import INFO, MADE_AT, NAMES, RULES
from sparmate.games.external.messages import Codec, check_side, seated
from sparmate.games.external.process import Supervisor, clock
from sparmate.games.protocol import Bot, Match, Result, Side, Tally
from sparmate.games.runner import MAX_SAMPLES

_TIME_LIMIT = 300.0  # seconds; a long match on a large map takes about ten
_SPEED = 30_000  # percent; a higher one can hang the engine
_SEEDS = 9973  # a seed is a skip along the generator's one stream, and each step of it takes time
_MATCH_ID = 1
_USER_FOLDERS = {"win32": "boswars", "darwin": "Library/boswars"}  # in APPDATA, and in HOME


def player_source() -> str:
    """Lua that defines `Player`. Training and exported files run this same text."""
    facts = {"MADE_AT": MADE_AT, "NAMES": NAMES, "DEFAULTS": RULES.settings(())}
    head = "".join(f"local {name} = {lua.to_lua(value)}\n" for name, value in facts.items())
    return stratagus.player_source(INFO, head + lua.source(__package__, "hands.lua"))


class BosWars:
    """Raises `SparmateError` with the install command if the game is missing.

    A match ends once one side is routed. With `play_out`, it goes on until that side has nothing left.
    """

    info = INFO

    def __init__(self, *, play_out: bool = False) -> None:
        self._program, self._data = find_engine()
        self._play_out = play_out
        self.sources = [Path(self._program), self._data / "scripts"]
        self._maps: dict[str, Path] = {}
        self._codec = Codec(INFO)
        self._supervisor = Supervisor(INFO.name)
        self._referee = stratagus.scripted_minds() + player_source() + lua.source(__package__, "referee.lua")

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(BosWars, play_out=self._play_out), ()

    def add_map(self, map: str) -> str:
        """One of the game's two-player maps by name, or a `.map` folder or `.smp` file."""
        name, file = find_map(map, self._data)
        self._maps[name] = file
        if name == str(file):  # a map of the user's own
            self.sources += file.parent.glob("*.sm[ps]")
        return name

    def play(self, matches: Sequence[Match]) -> list[Result]:
        return [self._supervisor.persist(partial(self._try, match)) for match in matches]

    def close(self) -> None:
        """Ends the matches under way, for good."""
        self._supervisor.close()

    def _try(self, match: Match) -> Result:
        menus = f"local MATCH = {lua.to_lua(self._describe(match))}\n{self._referee}"
        with TemporaryDirectory(prefix="sparmate-", ignore_cleanup_errors=True) as home:
            process = self._supervisor.start(self._command(), home, prepare_home(Path(home), menus))
            deadline = clock() + _TIME_LIMIT
            result = self._supervisor.watch(process, lambda: self._result(process.receive(deadline), match))
            self._supervisor.stop(process)
        return result

    def _result(self, message: dict[str, Any], match: Match) -> Result:
        """The runners are inside the engine, so it also tells what they saw."""
        seen = message.pop("runners", None)
        result = self._codec.result(message, _MATCH_ID, match)
        a, b = _with_runner(result.a, seen[match.seat]), _with_runner(result.b, seen[1 - match.seat])
        return result._replace(a=a, b=b)

    def _command(self) -> list[str]:
        boot = Path(__file__).with_name("boot.lua")
        options = {"-d": self._data, "-c": boot, "-S": _SPEED, "-f": 2 * INFO.end_cycle}
        return [self._program, "-l", *(str(word) for option in options.items() for word in option)]

    def _describe(self, match: Match) -> dict[str, Any]:
        name = match.map or INFO.maps[0]
        return {
            "id": _MATCH_ID,
            "map": self._maps[name if name in self._maps else self.add_map(name)].as_posix(),
            "players": [_player(side) for _, side in seated(match)],
            "skip": match.seed % _SEEDS,
            "detail": match.detail,
            "observe": match.observe,
            "end_cycle": INFO.end_cycle,
            "play_out": self._play_out,
        }


def prepare_home(home: Path, menus: str) -> dict[str, str]:
    """Makes a home folder in which `menus` runs in place of the game's own. Gives the engine's environment."""
    user = home / _USER_FOLDERS.get(sys.platform, ".boswars")
    (user / "scripts").mkdir(parents=True, exist_ok=True)
    (user / "scripts" / "guichan.lua").write_text(menus, encoding="utf-8")
    (user / "preferences.lua").touch()
    return {"HOME": str(home), "APPDATA": str(home), "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "none"}


def _with_runner(tally: Tally, runner: dict[str, Any]) -> Tally:
    cycles = [round(time * INFO.cycles_per_second) for time in runner["fired"]]
    looks = runner["looks"][:: len(runner["looks"]) // MAX_SAMPLES + 1]
    return tally._replace(
        fired=tuple((index, cycle) for index, cycle in enumerate(cycles) if cycle >= 0),
        looks=tuple({name: float(look[name]) for name in INFO.observations} for look in looks),
    )


def _player(side: Side) -> dict[str, Any]:
    check_side(INFO, side)
    if isinstance(side, Bot):
        return {"bot": side.name}
    assert isinstance(side, tuple)
    return {"script": stratagus.script_data(INFO, side)}
