"""What a game is made of, so that the results of two versions of it never mix."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path

from sparmate.games.code import code_digest, home_of
from sparmate.games.load import describe_game
from sparmate.games.protocol import Game
from sparmate.games.sources import digests, everything_in, is_code
from sparmate.runs.journal import digest

Identity = dict[str, str]
"""A digest for each part of a game. A file's part has its name, and any other starts with "its"."""

_NOT_DECLARED = (
    "rules",
    "rival_rules",
    "budget",
    "batch",
)  # the rules are taken apart; no result needs the rest
_HERE = Path(__file__).parent


def game_identity(game: Game) -> Identity:
    """Call it after adding maps. A game may have a `version`, and `sources`, a list of files and folders."""
    info = game.info
    described = {key: value for key, value in describe_game(game).items() if key in ("name", "setup")}
    rules = [
        [dict(side.options), side.needs, side.verbs, info.players] for side in (info.rules, info.rules_b)
    ]
    declared = [getattr(info, field.name) for field in fields(info) if field.name not in _NOT_DECLARED]
    parts = {"its rules or maps": digest([described, rules, repr(declared)])}
    if (version := getattr(game, "version", None)) is not None:
        parts["its version"] = str(version)
    files = everything_in(Path(source).absolute() for source in getattr(game, "sources", ()))
    if made_of := getattr(game, "made_of", None):  # a game that comes from a file
        parts |= made_of()
    elif (home := home_of(type(game))) and home.is_relative_to(_HERE):
        own = [path for path in everything_in([home.parent]) if is_code(path) or path.suffix == ".map"]
        parts["its code"] = digest(digests(own, home.parent))
    else:
        parts["its code"] = code_digest(game)
    path = getattr(game, "path", None)
    return digests(files, Path(path).parent if path else Path.cwd()) | parts


def changed_parts(was: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    """A data file that has turned up beside the code is something that the game wrote, or the code would differ."""
    homes = {Path(), *(Path(name).parent for name in now if is_code(Path(name)))}
    counted = [
        name
        for name in now
        if name not in was
        and (name.startswith("its ") or is_code(Path(name)) or Path(name).parent not in homes)
    ]
    return [name for name in was if now.get(name) != was[name]] + counted
