"""Missions: the TOML file, its checks, and the built-in ones."""

import logging
import math
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from sparmate.base.errors import InputError, InputErrors, quote, suggest
from sparmate.base.files import MEGABYTE, StrPath, read_text
from sparmate.base.models import Key, Model, fold_keys, key_fault, parse_toml, validate
from sparmate.strike.terrain import Terrain

MAX_VOXELS = 1024 * 1024 * 8
MAX_PLATFORMS = 200
MAX_CLASSES = 50  # pairs of kind and approach among the platforms; each is routed apart
MAX_ASSETS = 2000
MAX_TARGETS = 1000
MAX_THREATS = 1000
MAX_BLOCKS = 1000
SIGHT = 16.0  # voxels from which a pop-up target is seen, unless it has a trigger

_FOLDER = Path(__file__).with_name("missions")
BUILT_IN = ("corridor", "alternate", "ambush", "pincer", "campaign")

log = logging.getLogger("sparmate")


def _three(data: Any) -> Any:
    if not isinstance(data, list | tuple) or len(data) != 3:
        raise ValueError(f"should be three numbers, [x, y, z], not {quote(data)}")
    return data


def _lower(data: Any) -> Any:
    return data.strip().lower() if isinstance(data, str) else data


def _whole(data: Any) -> Any:
    return int(data) if isinstance(data, float) and data.is_integer() else data


Whole = Annotated[int, Field(strict=True), BeforeValidator(_whole)]
Number = Annotated[float, Field(strict=True)]
Point = Annotated[tuple[Number, Number, Number], BeforeValidator(_three)]
Name = Annotated[str, StringConstraints(min_length=1, max_length=100)]
Word = Annotated[Name, BeforeValidator(_lower)]
Amount = Annotated[Number, Field(ge=0, le=1e12)]
Length = Annotated[Number, Field(ge=0, le=1e6)]
Chance = Annotated[Number, Field(ge=0, le=1)]
Extent = Annotated[Whole, Field(ge=1, le=4096)]
Side = Annotated[
    Literal["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"],
    BeforeValidator(_lower),
]
Row = Annotated[dict[Word, Chance], BeforeValidator(fold_keys)]


class Platform(Model):
    """One of Blue's aircraft. `approach` is its compass bias: north is +y, east is +x."""

    name: Name
    kind: Word
    at: Point
    value: Amount
    assets: tuple[Word, ...]
    approach: Side | None = None


class _RedSite(Model):
    """A pop-up shows itself at time `appears` if that is given, else when Blue comes within `trigger`."""

    name: Name
    at: Point
    popup: bool = False
    trigger: Length | None = None
    appears: Length | None = None

    @model_validator(mode="after")
    def _one_way_to_appear(self) -> Self:
        if not self.popup and (self.trigger, self.appears) != (None, None):
            raise ValueError('"trigger" and "appears" are for pop-ups; add popup = true')
        if self.trigger is not None and self.appears is not None:
            raise ValueError('give "trigger" or "appears", not both')
        return self


class Target(_RedSite):
    kind: Word
    value: Amount


class Threat(_RedSite):
    """Fires once for each `reload` units flown within `radius`. With a kind and a value it can be struck."""

    radius: Annotated[Length, Field(gt=0)]
    weapon: Word
    reload: Annotated[Length, Field(ge=0.001)]
    kind: Word | None = None
    value: Amount | None = None

    @model_validator(mode="after")
    def _kind_with_value(self) -> Self:
        if (self.kind is None) != (self.value is None):
            raise ValueError('a threat that can be struck needs both "kind" and "value"')
        return self


class Block(Model):
    """Terrain: every voxel from `low` to `high`, both included."""

    low: Point
    high: Point

    @model_validator(mode="after")
    def _whole_and_ordered(self) -> Self:
        if any(value != int(value) for value in self.low + self.high):
            raise ValueError('"low" and "high" name voxels, so they need whole numbers')
        if any(low > high for low, high in zip(self.low, self.high, strict=True)):
            raise ValueError('no coordinate of "low" may be above that of "high"')
        return self


class Mission(Model):
    """A checked mission. Make one with `load_mission`, `parse_mission` or `changed`."""

    size: Annotated[tuple[Extent, Extent, Extent], BeforeValidator(_three)]
    distance_cost: Amount
    effectiveness: Annotated[dict[Word, Row], BeforeValidator(fold_keys)]
    platforms: Annotated[tuple[Platform, ...], Field(max_length=MAX_PLATFORMS)]
    targets: Annotated[tuple[Target, ...], Field(max_length=MAX_TARGETS)]
    threats: Annotated[tuple[Threat, ...], Field(max_length=MAX_THREATS)] = ()
    terrain: Annotated[tuple[Block, ...], Field(max_length=MAX_BLOCKS)] = ()

    def chance(self, weapon: str, kind: str | None) -> float:
        return self.effectiveness.get(weapon, {}).get(kind or "", 0.0)

    @property
    def diagonal(self) -> float:
        return math.hypot(*self.size[:2])

    @property
    def strikeable(self) -> tuple[Target | Threat, ...]:
        """The targets, then the threats that can be struck."""
        return (*self.targets, *(threat for threat in self.threats if threat.kind))

    @property
    def popups(self) -> tuple[Target | Threat, ...]:
        return tuple(site for site in self.targets + self.threats if site.popup)

    def changed(self, **keys: Any) -> "Mission":
        """A checked copy with other values, such as `threats=[*mission.threats, {...}]`."""
        return parse_mission({**dict(self), **keys})

    def off_map(self, point: Point) -> str | None:
        """Why the point is outside every voxel, if it is."""
        if all(-0.5 <= value < extent - 0.5 for value, extent in zip(point, self.size, strict=True)):
            return None
        corner = show_point([extent - 1 for extent in self.size])
        return f"{show_point(point)} is off the map, which runs from [0, 0, 0] to {corner}"


_shared_terrain = lru_cache(maxsize=4)(Terrain)


def terrain_of(mission: Mission) -> Terrain:
    return _shared_terrain(mission.size, tuple((block.low, block.high) for block in mission.terrain))


def show_point(point: Any) -> str:
    return "[" + ", ".join(f"{value:g}" for value in point) + "]"


def load_mission(source: Mission | StrPath) -> Mission:
    """A mission from a TOML file or a built-in name. A file wins over a name."""
    if isinstance(source, Mission):
        return source
    path = Path(source)
    if not path.is_file() and str(source).lower() in BUILT_IN:
        path = _FOLDER / f"{str(source).lower()}.toml"
    elif not path.suffix and not path.exists():
        raise InputError(f"no such file or built-in mission; {suggest(path.name, BUILT_IN)}", source)
    text = read_text(path, 2 * MEGABYTE)
    mission = parse_mission(parse_toml(text, source), source, text)
    for doubt in _doubts(mission):
        log.warning("%s: %s", source, doubt)
    return mission


def _doubts(mission: Mission) -> Iterator[str]:
    """A missing pair is legal, but a name that the table lacks altogether is often a slip."""
    weapons = {weapon for platform in mission.platforms for weapon in platform.assets}
    for weapon in sorted(
        weapons.union(threat.weapon for threat in mission.threats) - set(mission.effectiveness)
    ):
        yield f"the weapon {quote(weapon)} has no row in [effectiveness], so it harms nothing"
    kinds = {
        site.kind for site in mission.strikeable + (mission.platforms if mission.threats else ()) if site.kind
    }
    for kind in sorted(kinds.difference(*mission.effectiveness.values())):
        yield f"the kind {quote(kind)} is in no row of [effectiveness], so nothing harms it"


def parse_mission(data: Any, place: object = None, text: str = "") -> Mission:
    """A mission from the data that its TOML file would hold."""
    mission = validate(Mission, data, place, text)
    for check in (_size_faults, _site_faults, _terrain_faults):  # each relies on those before it
        if faults := list(check(mission))[:20]:
            raise InputErrors([key_fault(key, cause, place, text) for key, cause in faults])
    return mission


def _size_faults(mission: Mission) -> Iterator[tuple[Key, str]]:
    if (voxels := math.prod(mission.size)) > MAX_VOXELS:
        yield ("size",), f"{voxels:,} voxels are over the limit of {MAX_VOXELS:,}"
    if not mission.platforms:
        yield ("platforms",), "a mission needs at least one platform"
    if (classes := len({(platform.kind, platform.approach) for platform in mission.platforms})) > MAX_CLASSES:
        yield ("platforms",), f"{classes} pairs of kind and approach are over the limit of {MAX_CLASSES}"
    if (assets := sum(len(platform.assets) for platform in mission.platforms)) > MAX_ASSETS:
        yield ("platforms",), f"{assets:,} assets are over the limit of {MAX_ASSETS:,}"


def _sites(mission: Mission) -> Iterator[tuple[Key, Platform | Target | Threat]]:
    for group in ("platforms", "targets", "threats"):
        for index, site in enumerate(getattr(mission, group)):
            yield (group, index), site


def _site_faults(mission: Mission) -> Iterator[tuple[Key, str]]:
    named: dict[str, Key] = {}
    for key, site in _sites(mission):
        first = named.setdefault(site.name.lower(), key)
        if first != key:
            yield (
                (*key, "name"),
                f"the name {quote(site.name)} is repeated: {first[0]}[{first[1]}] has it too",
            )
        if cause := mission.off_map(site.at):
            yield (*key, "at"), cause
    for index, block in enumerate(mission.terrain):
        for corner in ("low", "high"):
            if cause := mission.off_map(getattr(block, corner)):
                yield ("terrain", index, corner), cause


def _terrain_faults(mission: Mission) -> Iterator[tuple[Key, str]]:
    if not mission.terrain:
        return
    terrain = terrain_of(mission)
    flown = {terrain.region(platform.at) for platform in mission.platforms}
    for key, site in _sites(mission):
        if isinstance(site, Threat) and not site.kind:
            continue
        if not terrain.region(site.at):
            yield (*key, "at"), f"{quote(site.name)} cannot be reached: it is inside terrain"
        elif terrain.region(site.at) not in flown:
            yield (
                (*key, "at"),
                f"{quote(site.name)} cannot be reached: terrain cuts it off from every platform",
            )
