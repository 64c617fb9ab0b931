"""Random missions with a corridor, and plans drawn on them as a person might. It uses none of the product's geometry.

Points are complex numbers. A mission is laid out with the corridor along the real axis, then turned and mirrored.
"""

import itertools
from typing import NamedTuple

import numpy as np

from sparmate.base.errors import InputError
from sparmate.strike.mission import Mission, parse_mission
from sparmate.strike.plan import load_plan

OPEN_LAYOUTS = ("rows", "wall", "staggered", "funnel", "ridge")
LAYOUTS = (*OPEN_LAYOUTS, "seam")  # a wall of threats that overlap, with no corridor to fly
KINDS, WEAPONS = ("depot", "bunker", "mast"), ("rocket", "bomb", "dart")


class Corridor(NamedTuple):
    mission: Mission
    rungs: list  # lines across the corridor
    through: list  # waypoints
    rounds: list  # waypoints for each way round


def flanks(rng, layout, radius, width):
    """Threats as centre and radius, and the lines across the corridor."""
    left, right = radius, radius * (rng.uniform(0.7, 1.3) if rng.random() < 0.4 else 1)
    count, step = rng.integers(1, 4), radius * rng.uniform(1.2, 2.2)
    if layout in ("wall", "seam"):
        offsets = [(1j * n * step, -1j * n * step * right / left) for n in range(count)]
    else:
        count += layout in ("staggered", "funnel")
        flare = 0.3j * radius * (layout == "funnel")
        offsets = [(n * (step + flare), n * (step - flare)) for n in range(count)]
    lag = step / 2 * (layout == "staggered")
    pairs = [(a + 1j * width * left, b + lag - 1j * width * right) for a, b in offsets]
    if layout == "ridge":
        return [(a, left) for a, _ in pairs], [(a, a.real - 0.3j * radius) for a, _ in pairs]
    threats = [threat for a, b in pairs for threat in ((a, left), (b, right))]
    return threats, pairs[-1:] if layout in ("wall", "seam") else pairs


def corridor(seed, layout):
    """Any size, angle and ceiling. Some have several platforms, a guard over a target, or a hill."""
    rng = np.random.default_rng(seed)
    radius = rng.uniform(6, 18)
    width = rng.uniform(0.6, 1.0) if layout == "seam" else rng.uniform(1.1, 1.7 if layout == "ridge" else 2.2)
    threats, rungs = flanks(rng, layout, radius, width)
    first, last = -radius, max(at.real for at, _ in threats) + radius
    reach = [max(side * at.imag + r for at, r in [*threats, (-2j * radius, 0)]) for side in (1, -1)]
    berths = [
        side * (far + rng.uniform(0.1, 0.9) * radius) for side, far in zip((1j, -1j), reach, strict=True)
    ]
    rounds = [[first - radius / 2 + berth, last + radius / 2 + berth] for berth in berths]
    count = rng.choice([1, 1, 2, 3])
    bases = first - radius * rng.uniform(1.5, 3) + radius * 1j * rng.uniform(-0.7, 0.7, count)
    targets = last + radius * (rng.uniform([1.2, -1.5], [4, 1.5], (rng.integers(4, 11), 2)) @ (1, 1j))
    if rng.random() < 0.3:
        threats.append((max(targets, key=np.real) + 0.3 * radius, 0.6 * radius))
    turn = 1j ** (rng.integers(4) if layout == "ridge" or rng.random() < 0.4 else rng.uniform(0, 4))
    mirrored = rng.random() < 0.5

    def turned(points):
        return turn * (np.conj(points) if mirrored else np.asarray(points))

    everything = turned([*bases, *targets, *rounds[0], *rounds[1], *(at for at, _ in threats)])
    origin = complex(everything.real.min(), everything.imag.min()) - rng.uniform(3, 15) * (1 + 1j)
    extent = everything - origin + rng.uniform(4, 15) * (1 + 1j)

    def placed(points):
        return [[round(at.real), round(at.imag), 0] for at in turned(points) - origin]

    size = [int(extent.real.max()), int(extent.imag.max()), int(rng.choice([1, 4, 6, 6, 8, 12]))]
    corners = [(first - 0.3j * radius, last - 2j * radius)] if layout == "ridge" else []
    if rng.random() < 0.25:
        corners.append((hill := rng.choice(targets) + 3 + 3j, hill + 3 + 3j))
    boxes = [np.sort(placed(pair), axis=0).tolist() for pair in corners]
    terrain = [{"low": low, "high": [*high[:2], size[2] - 1]} for low, high in boxes]
    flak = [(*placed([at]), round(float(r), 1)) for at, r in threats]
    try:
        mission = _mission(rng, size, placed(bases), placed(targets), flak, terrain, 5 / radius)
    except InputError:  # the hill stands on a target
        return corridor(rng, layout)
    through = placed([first - radius / 2, last + radius / 2])
    return Corridor(mission, [*map(placed, rungs)], through, [*map(placed, rounds)])


def _mission(rng, size, bases, targets, threats, terrain, distance_cost):
    table = {weapon: {kind: round(rng.uniform(0.2, 0.95), 2) for kind in KINDS} for weapon in WEAPONS}
    assets = rng.choice(WEAPONS, (len(bases), max(len(targets) // len(bases), 4))).tolist()
    values = rng.integers(80, 200, len(targets)).tolist()
    return parse_mission(
        {
            "size": size,
            "distance_cost": round(distance_cost * rng.uniform(0.5, 1.2) / len(bases), 3),
            "effectiveness": {**table, "flak": {"glider": round(rng.uniform(0.02, 0.25), 2)}},
            "platforms": [
                {"name": f"blue-{n}", "kind": "glider", "at": at, "value": 300, "assets": assets[n]}
                for n, at in enumerate(bases)
            ],
            "targets": [
                {"name": f"site-{n}", "kind": str(rng.choice(KINDS)), "at": at, "value": values[n]}
                for n, at in enumerate(targets)
            ],
            "threats": [
                {"name": f"flak-{n}", "at": at, "radius": radius, "weapon": "flak", "reload": 5}
                for n, (at, radius) in enumerate(threats)
            ],
            "terrain": terrain,
        }
    )


def cluttered(seed, field):
    """With up to three more threats, anywhere or near a target, which make gaps of their own."""
    rng, mission, more = np.random.default_rng(seed), field.mission, []
    for number in range(rng.integers(1, 4)):
        radius = mission.threats[0].radius * rng.uniform(0.5, 1)
        near = mission.targets[rng.integers(len(mission.targets))].at + rng.normal(0, radius, (50, 3))
        spots = near if rng.random() < 0.4 else rng.uniform(0, mission.size, (50, 3))
        spots = spots.round().clip(0, np.subtract(mission.size, 1)) * (1, 1, 0)
        for site in (*mission.threats, *mission.platforms):
            spots = spots[
                np.linalg.norm(spots - site.at, axis=1) > 1.3 * (radius + getattr(site, "radius", 0))
            ]
        flak = {"name": f"stray-{number}", "radius": radius, "weapon": "flak", "reload": 5}
        more += [flak | {"at": at} for at in spots[:1].tolist()]
    return field._replace(mission=mission.changed(threats=[*mission.threats, *more]))


def drawn(seed, field, *, round_):
    """A plan with few waypoints or with a shaky hand, which may waste its assets on one or two targets."""
    rng, mission = np.random.default_rng(seed), field.mission
    for _ in range(50):
        shake, sorties = rng.choice([0, 0, 0.7, 2]), []
        for platform in mission.platforms:
            ways = [field.rounds[side] if round_ else field.through for side in rng.integers(2, size=2)]
            count = min(rng.choice([1, 2, 99, 99]), len(platform.assets))
            aims = [mission.targets[n] for n in rng.permutation(len(mission.targets))[:count]]
            stops = [platform.at, *ways[0], *(aim.at for aim in aims), *ways[1][::-1], platform.at]
            route, places = shaken(rng, stops, shake, mission.size)
            strikes = [
                {"asset": n, "target": aims[n % len(aims)].name, "waypoint": places[3 + n % len(aims)]}
                for n in range(len(platform.assets))
            ]
            sorties.append({"name": platform.name, "route": route, "strikes": strikes})
        try:
            plan = load_plan({"platforms": sorties}, mission)
        except InputError:  # it runs through terrain
            continue
        if is_yellow(field, plan) != round_:
            return plan
    return None


def shaken(rng, stops, shake, size):
    """A route with a waypoint every four voxels, each off by about `shake`; and where the stops are in it."""
    route, places = [stops[0]], [0]
    for start, end in itertools.pairwise(stops):
        count = int(np.linalg.norm(np.subtract(end, start)) / 4) if shake else 0
        between = np.linspace(start, end, count + 2)[1:-1] + rng.normal(0, shake, (count, 3)) * (1, 1, 0)
        route += [*between.clip(0, np.subtract(size, 1)).tolist(), end]
        places.append(len(route) - 1)
    return route, places


def is_yellow(field, plan):
    """Whether any route crosses a line across the corridor, seen from above."""
    for sortie, (one, other) in itertools.product(plan.platforms, field.rungs):
        route = (np.array(sortie.route) - one) @ (1, 1j, 0) / (np.subtract(other, one) @ (1, 1j, 0))
        a, b = route[:-1], route[1:]
        a, b = (end[(a.imag > 0) != (b.imag > 0)] for end in (a, b))
        where = a.real + (b.real - a.real) * a.imag / (a.imag - b.imag)
        if ((where > 0) & (where < 1)).any():
            return True
    return False


def walled_up(field):
    """The mission with terrain on every line across the corridor, so that only green plans are left."""
    line = np.concatenate([np.linspace(*rung, 200) for rung in field.rungs]).round().astype(int)
    top = field.mission.size[2] - 1
    wall = [{"low": [x, y, 0], "high": [x, y, top]} for x, y, _ in np.unique(line, axis=0).tolist()]
    return field.mission.changed(terrain=[*field.mission.terrain, *wall])
