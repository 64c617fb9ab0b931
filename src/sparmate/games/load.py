"""Finding a game by name or file, and remembering it in stored files."""

import os
import sys
import traceback
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import dropwhile
from pathlib import Path
from types import ModuleType
from typing import Any

from sparmate.base.errors import InputError, SparmateError, quote, suggest
from sparmate.base.files import StrPath, listed, read_text
from sparmate.base.models import parse_toml
from sparmate.games.places import mark_of, path_of
from sparmate.games.protocol import Game, GameInfo, Match, Result
from sparmate.games.sources import digests, sources_of
from sparmate.runs.record import RUN_FILE, read_record

GameRef = StrPath | Game
"""A built-in game's name, a rules file, a game file, a Python file, or a game itself."""

DEFAULT_GAME = "skirmish"
GAME_FILE = "game.toml"  # a folder that holds one stands for it

_ONLY_SKIRMISH = "only Skirmish takes the rival's rules as a file of their own"
_RULES_TABLES = {"units", "buildings", "harvest"}
_BUILT_IN = {
    "skirmish": ("sparmate.games.skirmish.game", "Skirmish"),
    "microrts": ("sparmate.games.external.microrts", "MicroRTS"),
    "boswars": ("sparmate.games.external.boswars", "BosWars"),
}

_neighbours: list[str] = []  # the modules beside the last Python game that it brought in


def load_game(game: GameRef = DEFAULT_GAME, rival_game: StrPath | None = None) -> Game:
    """The game meant. `rival_game` is a second Skirmish rules file, for the rival's faction."""
    if not isinstance(game, str | os.PathLike):
        if not isinstance(game, Game) or not isinstance(game.info, GameInfo):
            raise InputError("a game needs `info` (a GameInfo) and `play(matches)`", type(game).__name__)
        return game if rival_game is None else _with_rival(game, rival_game)
    name, path = str(game).strip().lower(), Path(game)
    if name not in _BUILT_IN and (path / GAME_FILE).is_file():
        path /= GAME_FILE
    if name not in _BUILT_IN and not path.is_file():
        raise InputError(f"no such game or file; {suggest(name, _BUILT_IN)}", game)
    rules_file = name not in _BUILT_IN and path.suffix.lower() != ".py" and is_rules_file(path)
    loaded: Game
    if rules_file or name == DEFAULT_GAME:
        loaded = _built_in(DEFAULT_GAME).from_files(path if rules_file else None, rival_game)
    elif rival_game is not None:
        raise InputError(_ONLY_SKIRMISH, rival_game)
    elif name in _BUILT_IN:
        loaded = _built_in(name)()
    elif path.suffix.lower() == ".py":
        loaded = PythonGame(path)
    else:
        from sparmate.games.external.gamefile import load_game_file

        loaded = load_game_file(path)
    return loaded


@contextmanager
def open_game(game: GameRef = DEFAULT_GAME, rival_game: StrPath | None = None) -> Iterator[Game]:
    """`load_game`, and its engines are stopped at the end. A game that the caller made stays open."""
    loaded = load_game(game, rival_game)
    try:
        yield loaded
    finally:
        if loaded is not game:
            close_game(loaded)


def close_game(game: Game) -> None:
    if close := getattr(game, "close", None):
        close()


def wants_processes(game: Game) -> bool:
    """A game in Python does, unless it says `processes = False`. Kernels and engines run beside the GIL."""
    return bool(getattr(game, "processes", not type(game).__module__.startswith("sparmate.")))


def is_rules_file(path: StrPath) -> bool:
    """Whether a TOML file holds Skirmish's rules, and is no game file."""
    keys = {key.lower() for key in parse_toml(read_text(path), path)}
    return "engine" in keys or ("command" not in keys and not keys.isdisjoint(_RULES_TABLES))


def use_maps(game: Game, maps: Sequence[StrPath] | StrPath | None) -> tuple[str, ...]:
    """The game's names for these maps. Without any, its default map."""
    return tuple(dict.fromkeys(use_map(game, one) for one in listed(maps))) or game.info.maps[:1]


def use_map(game: Game, map: StrPath) -> str:
    for name in game.info.maps:
        if name.lower() == str(map).strip().lower():
            return name
    if add := getattr(game, "add_map", None):
        return str(add(path_of(str(map))))
    raise InputError(
        f"no map {quote(map)} in {game.info.name}; {suggest(str(map), filter(None, game.info.maps))}"
    )


def describe_game(game: Game) -> dict[str, Any]:
    """JSON data from which `restore_game` finds the game again. Call it after adding maps.

    A game from a file is remembered by a mark for its `path`, so stored files hold no command, code or path.
    """
    described: dict[str, Any] = {"name": game.info.name}
    if path := getattr(game, "path", None):
        return described | {"file": mark_of(str(Path(path).resolve()))}
    for name, (module, _) in _BUILT_IN.items():
        if type(game).__module__.startswith(module):
            return described | {"engine": name, "setup": getattr(game, "describe", dict)()}
    return described


def restore_game(described: Mapping[str, Any], place: object = None) -> Game:
    """The game that `describe_game` described, in the file `place`."""
    engine, file, name = described.get("engine"), described.get("file"), described.get("name")
    if isinstance(engine, str) and engine in _BUILT_IN:
        kind = _built_in(engine)
        restored: Game = kind.restore(described.get("setup")) if hasattr(kind, "restore") else kind()
        return restored
    if isinstance(file, str) and (found := next(filter(Path.is_file, _places(file, place)), None)):
        return load_game(found)
    was = f"was in {path_of(str(file))}" if file else "is not one that Sparmate can find by itself"
    raise InputError(f"its game {quote(name)} {was}; name the game with --game", place)


class PythonGame:
    """The one game class in a Python file. It pickles as its path, so that workers load it too."""

    def __init__(self, path: Path, maps: Sequence[str] = ()) -> None:
        self.path = path.resolve()
        name = f"sparmate_game_{zlib.crc32(bytes(self.path)):x}"
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(self.path)
        # As with `python FILE`, it can import its neighbours.
        if str(self.path.parent) not in sys.path:
            sys.path.append(str(self.path.parent))
        with self._faults(InputError), _fresh_neighbours(self.path):
            exec(compile(read_text(path), self.path, "exec", dont_inherit=True), vars(module))
        own = [kind for kind in vars(module).values() if isinstance(kind, type) and kind.__module__ == name]
        found = [kind for kind in own if hasattr(kind, "play")]
        found = [kind for kind in found if _has_info(kind)] or found
        if len(found) != 1:
            names = ", ".join(kind.__name__ for kind in found) or "none"
            raise InputError(f"define one class with `info` and `play`; this file has {names}", path)
        with self._faults(InputError):
            self._game = load_game(found[0]())
        self.info = self._game.info
        self.version = getattr(self._game, "version", None)
        self.sources = [self.path.parent / source for source in getattr(self._game, "sources", ())]
        self.processes = getattr(self._game, "processes", True)
        self._maps: list[str] = []
        for map in maps:
            self.add_map(map)

    def play(self, matches: Sequence[Match]) -> list[Result]:
        with self._faults(SparmateError):
            return self._game.play(matches)

    def add_map(self, map: str) -> str:
        name = use_map(self._game, map)
        self._maps.append(map)
        return name

    def made_of(self) -> dict[str, str]:
        """The file, and those beside it that it names."""
        return digests(sources_of([self.path], [self.path.parent], all_code=False), self.path.parent)

    def close(self) -> None:
        close_game(self._game)

    def __reduce__(self) -> tuple[Any, ...]:
        return PythonGame, (self.path, self._maps)

    @contextmanager
    def _faults(self, kind: type[SparmateError]) -> Iterator[None]:
        """Turns whatever the file's code raises into one of our errors, with the lines that led to it."""
        try:
            yield
        except SparmateError:
            raise
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            own = dropwhile(lambda frame: frame.filename != str(self.path), frames)
            lines = [*traceback.format_list(list(own)), *traceback.format_exception_only(error)]
            raise kind(f"{self.path}: the game's code failed:\n{''.join(lines).rstrip()}") from error


@contextmanager
def _fresh_neighbours(path: Path) -> Iterator[None]:
    """A game that is loaded again in one process must not keep the old code of the files that it imports."""
    while _neighbours:
        sys.modules.pop(_neighbours.pop(), None)
    before = set(sys.modules)
    yield
    files = {name: getattr(sys.modules[name], "__file__", None) or "" for name in sys.modules.keys() - before}
    _neighbours[:] = [
        name
        for name, file in files.items()
        if Path(file).is_relative_to(path.parent / name.partition(".")[0])
        or Path(file) == path.with_name(f"{name}.py")
    ]


def _with_rival(game: Any, rival_game: StrPath) -> Game:
    if type(game) is not (skirmish := _built_in(DEFAULT_GAME)):
        raise InputError(_ONLY_SKIRMISH, rival_game)
    theirs = skirmish.from_files(rival_game).describe()["rules"]
    both: Game = skirmish.restore(game.describe() | {"rival_rules": theirs})
    return both


def _places(file: str, place: object) -> Iterator[Path]:
    """Where a game's file may be. A run knows the way to it, even if the two have been moved together."""
    path = Path(path_of(file))
    start = Path(place).absolute() if isinstance(place, str | os.PathLike) else None
    for folder in [start, *start.parents[:2]] if start else ():
        with suppress(InputError):
            if (way := read_record(folder / RUN_FILE).game_file) and Path(way).name == path.name:
                yield folder / way
    if path.is_absolute():
        yield path


def _has_info(kind: type) -> bool:
    """In its body, or set by its constructor. A game's cards and players often have a `play` too."""
    constructor = getattr(vars(kind).get("__init__"), "__code__", None)
    return hasattr(kind, "info") or "info" in getattr(constructor, "co_names", ())


def _built_in(name: str) -> Any:
    module, kind = _BUILT_IN[name]
    return getattr(import_module(module), kind)
