"""microRTS's maps, by name or file. A map is checked here, since the engine trusts it."""

import os
import re
from pathlib import Path
from xml.etree import ElementTree

from sparmate.base.errors import InputError, quote, suggest
from sparmate.base.files import read_text

LARGEST_SIDE = 256
MAX_UNITS = 2000
UNIT_TYPES = ("Resource", "Base", "Barracks", "Worker", "Light", "Heavy", "Ranged")

_LARGEST_NUMBER = 10**9
_SEATS = [0, 1]


def find_map(engine: Path, text: str) -> tuple[str, Path]:
    """A map's name and file. One of microRTS's own goes by its bare name, any other by its full path."""
    own = {path.stem: path for path in sorted((engine / "maps").rglob("*.xml"))}
    if os.path.isfile(text):  # noqa: PTH113 (Path.is_file raises on a long name)
        path = Path(text).resolve()
        return (path.stem if path.stem in own and own[path.stem].samefile(path) else str(path)), path
    wanted = text.strip().replace("\\", "/").lower().removeprefix("maps/").removesuffix(".xml")
    for name, path in own.items():
        if wanted in (name.lower(), f"{path.parent.name}/{name}".lower()):
            return name, path
    raise InputError(f"no map {quote(text)} in microrts, and no such file; {suggest(wanted, own)}")


def check_map(path: Path) -> None:
    """Refuses a file that is no map for two players."""
    text = read_text(path)
    if "<!DOCTYPE" in text:
        raise InputError("a map has no DOCTYPE; remove it", path)
    try:
        _check(ElementTree.fromstring(text))
    except ElementTree.ParseError as error:
        raise InputError(f"bad XML: {error}", path, error.position[0]) from None
    except InputError as error:
        raise InputError(error.cause, path) from None


def _check(root: ElementTree.Element) -> None:
    width, height = (_number(root, side, 1, LARGEST_SIDE) for side in ("width", "height"))
    terrain = _child(root, "terrain").text or ""
    if len(terrain) != width * height or terrain.strip("01"):
        raise InputError(f"<terrain> must be {width * height:,} digits, 0 or 1, with nothing between them")
    players = _child(root, "players")
    if [_number(player, "ID", 0, 1) for player in players] != _SEATS:
        raise InputError("<players> must hold players 0 and 1, in that order")
    for player in players:
        _number(player, "resources")
    units = _child(root, "units")
    if len(units) > MAX_UNITS:
        raise InputError(f"{len(units):,} units are over the limit of {MAX_UNITS:,}")
    taken = {divmod(cell, width) for cell, wall in enumerate(terrain) if wall == "1"}
    for unit in units:
        _check_unit(unit)
        y, x = _number(unit, "y", 0, height - 1), _number(unit, "x", 0, width - 1)
        if (y, x) in taken:
            raise InputError(f"the {unit.get('type')} at ({x}, {y}) stands on a wall or on another unit")
        taken.add((y, x))
    for seat in _SEATS:
        if not any(_number(unit, "player", -1) == seat for unit in units):
            raise InputError(f"player {seat} has no units; a match needs a map for two")


def _check_unit(unit: ElementTree.Element) -> None:
    kind = unit.get("type", "")
    if kind not in UNIT_TYPES:
        raise InputError(f"no unit type {quote(kind)}; {suggest(kind, UNIT_TYPES)}")
    _number(unit, "player", *((-1, -1) if kind == "Resource" else _SEATS))
    _number(unit, "ID")
    _number(unit, "resources")
    _number(unit, "hitpoints", 1)


def _child(root: ElementTree.Element, tag: str) -> ElementTree.Element:
    if (child := root.find(tag)) is None:
        raise InputError(f"this is no microRTS map: it has no <{tag}>")
    return child


def _number(element: ElementTree.Element, key: str, low: int = 0, high: int = _LARGEST_NUMBER) -> int:
    text = element.get(key, "")
    if not re.fullmatch(r"-?[0-9]{1,10}", text) or not low <= int(text) <= high:
        raise InputError(f"{key} of <{element.tag}> must be from {low:,} to {high:,}, not {quote(text)}")
    return int(text)
