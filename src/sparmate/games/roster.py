"""Checking the scripts, bots and rivals that a game brings."""

from collections.abc import Iterator, Sequence

from sparmate.base.errors import InputError, quote, suggest
from sparmate.games.protocol import GameInfo
from sparmate.scripts.genes import fold
from sparmate.scripts.text import parse_script


def roster_faults(info: GameInfo) -> Iterator[tuple[list[str], str]]:
    """The faults in a game's built-in scripts, bots and rivals, each with its key."""
    for name, text in info.scripts.items():
        if _among(name, info.bots):
            yield ["scripts", name], "a bot has this name too; rename one"
        try:
            parse_script(text, info.rules_b)
        except InputError as fault:
            yield ["scripts", name], f"line {fault.line} of this script: {fault.cause}"
    sides = [*info.scripts, *info.bots]
    for name in (name for name in sides if "@" in name):
        key = "bots" if name in info.bots else "scripts"
        yield [key], f'{quote(name)} cannot hold "@", which sets a rival\'s map; rename it'
    for rival in (rival for rival in info.rivals if rival not in sides):
        name, _, map = rival.partition("@")
        if not _among(name, [*sides, "defaults"]):
            yield ["rivals"], f"{quote(name)} is no bot or script; {suggest(name, sides)}"
        elif map and not _among(map, info.maps):
            yield ["rivals"], f"{quote(map)} is no map; {suggest(map, filter(None, info.maps))}"


def _among(name: str, names: Sequence[str]) -> bool:
    return fold(name.strip()) in map(fold, names)
