"""Plans: the JSON file, and the checks of a plan against its mission."""

import json
import math
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from sparmate.base.errors import InputErrors, quote, suggest
from sparmate.base.files import StrPath, parse_json, read_text
from sparmate.base.models import Key, Model, fold_keys, key_fault, validate
from sparmate.strike.mission import (
    MAX_ASSETS,
    MAX_PLATFORMS,
    Mission,
    Name,
    Platform,
    Point,
    Target,
    Threat,
    Whole,
    show_point,
    terrain_of,
)

MAX_WAYPOINTS = 100_000
REACH = math.sqrt(3) / 2  # a waypoint anywhere in a site's voxel counts as being at it

# What commands print beside a plan. Their output is a plan file too.
_NOTES = frozenset(
    {"fitness", "damage_red", "damage_blue", "distance", "with_popups", "rc", "seconds", "evaluations"}
    | {"planned_fitness", "replans", "advice"}
)

Index = Annotated[Whole, Field(ge=0)]


class Strike(Model):
    asset: Index
    target: Name
    waypoint: Index


class Sortie(Model):
    """One platform's part of a plan."""

    name: Name
    route: Annotated[tuple[Point, ...], Field(max_length=MAX_WAYPOINTS)]
    strikes: Annotated[tuple[Strike, ...], Field(max_length=MAX_ASSETS)] = ()

    def legs(self) -> list[np.ndarray]:
        """The route in pieces: one up to each strike, and the way home. Strikes must be in the order flown."""
        route, stops = (
            np.array(self.route),
            [0, *(strike.waypoint for strike in self.strikes), len(self.route)],
        )
        return [route[begin : end + 1] for begin, end in pairwise(stops)]


class Plan(Model):
    """Routes and strikes. A platform that is left out stays on the ground."""

    platforms: Annotated[tuple[Sortie, ...], Field(max_length=MAX_PLATFORMS)]

    def legs(self) -> list[np.ndarray]:
        return [leg for sortie in self.platforms for leg in sortie.legs()]

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


PlanSource = Plan | Mapping[str, Any] | StrPath


def distances(route: ArrayLike) -> np.ndarray:
    """How far a platform has flown at each waypoint, which is also the time."""
    return np.append(0.0, np.linalg.norm(np.diff(route, axis=0), axis=1).cumsum())


def read_plan(source: PlanSource) -> Plan:
    """A plan from a file or from its JSON data, checked for its form alone."""
    if isinstance(source, Plan):
        return source
    place = _place(source)
    data = dict(source) if isinstance(source, Mapping) else parse_json(read_text(source), place)
    if isinstance(data, dict):
        data = {key: value for key, value in data.items() if not _NOTES & fold_keys({key: 0}).keys()}
    return validate(Plan, data, place)


def load_plan(source: PlanSource, mission: Mission) -> Plan:
    """A plan that can be flown in the mission.

    It has a sortie for every platform, in the mission's order and spelling, with strikes in the order flown.
    """
    plan = read_plan(source)
    sites = {site.name.lower(): site for site in mission.strikeable}
    if faults := list(_faults(plan, mission, sites))[:20]:
        raise InputErrors([key_fault(key, cause, _place(source)) for key, cause in faults])
    given = {sortie.name.lower(): sortie for sortie in plan.platforms}
    return Plan(platforms=tuple(_tidy(given.get(p.name.lower()), p, sites) for p in mission.platforms))


def plan_text(document: Mapping[str, Any]) -> str:
    """A plan's JSON data with its notes, as a file in which each route and each list of strikes has a line."""
    sorties = (",\n   ".join(map(_entry, sortie.items())) for sortie in document["platforms"])
    platforms = '"platforms": [\n' + ",\n".join(f"  {{{sortie}}}" for sortie in sorties) + "]"
    notes = (_entry(item) for item in document.items() if item[0] != "platforms")
    return "{" + ",\n ".join([*notes, platforms]) + "}\n"


def _entry(item: tuple[str, Any]) -> str:
    return json.dumps(dict([item]))[1:-1]


def _place(source: PlanSource) -> object:
    return None if isinstance(source, Plan | Mapping) else source


def _tidy(sortie: Sortie | None, platform: Platform, sites: dict[str, Target | Threat]) -> Sortie:
    if sortie is None or not sortie.route:
        return Sortie(name=platform.name, route=(platform.at,))
    flown = sorted(sortie.strikes, key=lambda strike: strike.waypoint)
    strikes = tuple(s.model_copy(update={"target": sites[s.target.lower()].name}) for s in flown)
    return sortie.model_copy(update={"name": platform.name, "strikes": strikes})


def _faults(plan: Plan, mission: Mission, sites: dict[str, Target | Threat]) -> Iterator[tuple[Key, str]]:
    if (waypoints := sum(len(sortie.route) for sortie in plan.platforms)) > MAX_WAYPOINTS:
        yield ("platforms",), f"{waypoints:,} waypoints are over the limit of {MAX_WAYPOINTS:,}"
        return
    platforms = {platform.name.lower(): platform for platform in mission.platforms}
    seen = set()
    for index, sortie in enumerate(plan.platforms):
        key, name = ("platforms", index), sortie.name.lower()
        if name not in platforms:
            cure = suggest(name, (platform.name for platform in mission.platforms))
            yield (*key, "name"), f"the mission has no platform {quote(sortie.name)}; {cure}"
        elif name in seen:
            yield (*key, "name"), f"{quote(sortie.name)} is repeated; a platform flies one route"
        else:
            yield from _route_faults((*key, "route"), sortie, platforms[name], mission)
            yield from _strike_faults((*key, "strikes"), sortie, platforms[name], sites)
        seen.add(name)


def _route_faults(
    key: Key, sortie: Sortie, platform: Platform, mission: Mission
) -> Iterator[tuple[Key, str]]:
    route = sortie.route
    outside = [((*key, index), cause) for index, at in enumerate(route) if (cause := mission.off_map(at))]
    yield from outside
    if outside or not route:
        return
    for index, verb in ((0, "takes off"), (len(route) - 1, "lands")):
        if math.dist(route[index], platform.at) > REACH:
            home, given = show_point(platform.at), show_point(route[index])
            yield (*key, index), f"{quote(platform.name)} {verb} at {home}, not at {given}"
    if crash := terrain_of(mission).first_crash(np.array(route)):
        yield (*key, crash[0] + 1), f"the way to this waypoint runs through terrain[{crash[1]}]"


def _strike_faults(
    key: Key, sortie: Sortie, platform: Platform, sites: dict[str, Target | Threat]
) -> Iterator[tuple[Key, str]]:
    used: dict[int, int] = {}
    for index, strike in enumerate(sortie.strikes):
        here = (*key, index)
        if strike.asset >= len(platform.assets):
            carried = f"{quote(platform.name)} carries {len(platform.assets)}, counted from 0"
            yield (*here, "asset"), f"there is no asset {strike.asset}: {carried}"
        elif (first := used.setdefault(strike.asset, index)) != index:
            yield (*here, "asset"), f"asset {strike.asset} is used twice: strikes[{first}] has spent it"
        site = sites.get(strike.target.lower())
        if site is None:
            cure = suggest(strike.target, (other.name for other in sites.values()))
            yield (*here, "target"), f"the mission has no {quote(strike.target)} that can be struck; {cure}"
        elif strike.waypoint >= len(sortie.route):
            count = f"the route has {len(sortie.route)}, counted from 0"
            yield (*here, "waypoint"), f"there is no waypoint {strike.waypoint}: {count}"
        elif (away := math.dist(sortie.route[strike.waypoint], site.at)) > REACH:
            where = f"{away:.3g} away from {quote(site.name)} at {show_point(site.at)}"
            yield (
                (*here, "waypoint"),
                f"waypoint {strike.waypoint} is {where}; a strike is made at its target",
            )
