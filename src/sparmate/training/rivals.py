"""Rivals: what `SCRIPT[@MAP]` on a command line means."""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sparmate.base.errors import InputError, suggest
from sparmate.base.files import StrPath, check_writable, listed
from sparmate.games.load import use_map
from sparmate.games.protocol import Bot, Game, Match, Side
from sparmate.scripts.genes import Script, fold, reactions_of
from sparmate.scripts.rules import Rules
from sparmate.scripts.text import parse_script, read_script

DEFAULTS = "defaults"
"""The name of the empty script, which leaves everything to the engine. A game's own name goes first."""

log = logging.getLogger("sparmate")


@dataclass(frozen=True)
class Rival:
    """A side with a name. It plays on its own map if it has one, and else on each of the run's in turn."""

    name: str
    side: Side
    map: str | None = None

    def match(self, a: Side, maps: Sequence[str], number: int, seed: int, detail: bool = False) -> Match:
        """Game `number` against this rival. Seats alternate, and each map gets both."""
        map = maps[number // 2 % len(maps)] if self.map is None else self.map
        return Match(a, self.side, map, number % 2, seed, detail)


RivalRef = StrPath | Script | Rival
"""A file, a built-in script's name or a bot's, perhaps ending in @MAP; or a script or rival itself."""


def load_rival(game: Game, rival: RivalRef, rules: Rules | None = None) -> Rival:
    """The rival meant, under side B's rules unless others are given. A file goes before a built-in name."""
    rules = rules or game.info.rules_b
    if isinstance(rival, Rival):
        return rival
    if not isinstance(rival, str | os.PathLike):
        if not rival:
            return Rival(DEFAULTS, ())
        return Rival("script", parse_script("\n".join(map(str, rival)), rules, "script"))
    known = {fold(name) for name in [*game.info.scripts, *game.info.bots, DEFAULTS]}
    readings = [
        (text, map_text)
        for text, map_text in _readings(str(rival))
        if _is_file(text) or fold(text.strip()) in known or _is_own_bot(text)
    ]
    text, map_text = readings[0] if readings else (str(rival), None)
    name, side = _named_side(game, text, rules)
    if game.info.look_period is None and isinstance(side, tuple) and reactions_of(side):
        log.warning("No reaction of %s can fire, since %s sends no observations.", name, game.info.name)
    if map_text is None:
        return Rival(name, side)
    map_name = use_map(game, map_text)
    return Rival(f"{name}@{map_name}", side, map_name)


def opponent_in(rival: object) -> tuple[str, str | None] | None:
    """The run's folder or the opponent's file that is meant, if it is one, and any map that follows it."""
    for text, map_text in _readings(str(rival)) if isinstance(rival, str | os.PathLike) else ():
        if _is_file(f"{text}/opponent.json") or (_is_file(text) and text.lower().endswith(".json")):
            return text, map_text
    return None


def check_output(path: StrPath | None, *inputs: object) -> None:
    """Refuses a path that cannot be written, or is a file behind an input: SCRIPT@MAP is two, and so is a run."""
    if path is not None:
        texts = [str(one) for one in inputs if isinstance(one, str | os.PathLike)]
        files = [part for text in texts for reading in _readings(text) for part in reading if part]
        files += [f"{text}/{name}" for text in texts for name in ("opponent.json", "cases.json")]
        check_writable(path, [file for file in files if _is_file(file)])


def load_script(game: Game, source: RivalRef) -> tuple[str, Script]:
    """The name and genes of a script for side A."""
    loaded = load_rival(game, source, game.info.rules)
    if not isinstance(loaded.side, tuple):
        raise InputError("this is one of the game's bots, which has no genes; give a script", loaded.name)
    return loaded.name, loaded.side


def load_rivals(game: Game, rivals: Sequence[RivalRef] | StrPath) -> list[Rival]:
    """Each rival, under a name of its own."""
    loaded: list[Rival] = []
    for one in listed(rivals):
        rival = load_rival(game, one)
        taken = {earlier.name for earlier in loaded if (earlier.side, earlier.map) != (rival.side, rival.map)}
        names = (rival.name if n == 1 else f"{rival.name} ({n})" for n in range(1, len(taken) + 2))
        loaded.append(Rival(next(name for name in names if name not in taken), rival.side, rival.map))
    return loaded


def static_rivals(game: Game, *, own_maps: bool = True) -> list[Rival]:
    """The game's own rivals, on the maps that it names for them or else on the run's."""
    names = (
        game.info.rivals
        or game.info.bots
        or tuple(n for n in game.info.scripts if n not in game.info.reactive_rivals)
    )
    rivals = []
    for text in names if own_maps else dict.fromkeys(name.partition("@")[0] for name in names):
        name, _, map_text = text.partition("@")
        side = _built_in(game, name, game.info.rules_b)[1]
        rivals.append(Rival(text, side, use_map(game, map_text) if map_text else None))
    return rivals


def reactive_rivals(game: Game) -> list[Rival]:
    """The game's own scripts that react, which are kept for tests."""
    return [Rival(*_built_in(game, name, game.info.rules_b)) for name in game.info.reactive_rivals]


def sample_scripts(game: Game) -> list[Script]:
    """The game's own scripts that are no rivals of it. Nothing is tested against them, so training may start there."""
    info = game.info
    rivals = {rival.name for rival in [*static_rivals(game, own_maps=False), *reactive_rivals(game)]}
    names = [] if info.rival_rules else [name for name in info.scripts if name not in rivals]
    return [parse_script(info.scripts[name], info.rules, name) for name in names]


def _readings(text: str) -> Iterator[tuple[str, str | None]]:
    """Each way to read the text as a script and a map, the longest script first. Either path may hold an @."""
    yield text, None
    for at in reversed(range(len(text))):
        if text[at] == "@":
            yield text[:at], text[at + 1 :]


def _is_file(text: str) -> bool:
    """A pipe counts too."""
    return os.path.exists(text) and not os.path.isdir(text)  # noqa: PTH110, PTH112 (Path raises on a long name)


def _is_own_bot(text: str) -> bool:
    """FILE:CLASS, for a game that has `add_bot`."""
    file, _, kind = text.rpartition(":")
    return "@" not in kind and _is_file(file)


def _named_side(game: Game, text: str, rules: Rules) -> tuple[str, Side]:
    if name := getattr(game, "add_bot", lambda _: None)(text):
        return name.rpartition(":")[2].rpartition(".")[2], Bot(name)
    if _is_file(text):
        return Path(text).stem, read_script(text, rules)
    return _built_in(game, text, rules)


def _built_in(game: Game, text: str, rules: Rules) -> tuple[str, Side]:
    info = game.info
    for name in [*info.scripts, *info.bots]:
        if fold(name) == fold(text.strip()):
            return name, parse_script(info.scripts[name], rules, name) if name in info.scripts else Bot(name)
    if fold(text.strip()) == DEFAULTS:
        return DEFAULTS, ()
    cure = suggest(text, [*info.scripts, *info.bots, DEFAULTS])
    raise InputError(f"no such file, built-in script or bot; {cure}", text)
