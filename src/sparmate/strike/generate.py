"""Random missions, for practice and for measuring on missions that nobody has tuned to."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from sparmate.strike.mission import Mission, parse_mission

_KINDS, _WEAPONS = ("depot", "bunker", "mast"), ("rocket", "bomb", "dart")


def scattered_mission(
    seed: int, *, platforms: int = 1, assets: int = 8, targets: int = 8, threats: int = 6, width: int = 128
) -> Mission:
    """Targets and threats anywhere, and bases on the west edge. `assets` is per platform."""
    rng = np.random.default_rng(seed)
    bases = [[2, int(y), 0] for y in rng.integers(0, width, 3)]
    spots = rng.integers((width // 5, 0), width, (targets + threats, 2)).tolist()
    radii = rng.uniform(0.25, 0.5, threats) * width / math.sqrt(max(threats, 8))
    return _mission(
        rng,
        width,
        [_platform(rng, number, bases[number % len(bases)], assets) for number in range(platforms)],
        spots[:targets],
        [(*spot, radius) for spot, radius in zip(spots[targets:], radii.tolist(), strict=True)],
    )


def corridor_mission(seed: int) -> Mission:
    """Six threats flank the short way to eight targets, at any angle, in a row or as a wall with a gap.

    The first two threats stand on either side of the corridor.
    """
    rng = np.random.default_rng(seed)
    angle, radius, width = rng.uniform(0, 2 * math.pi), rng.uniform(8, 12), rng.uniform(1.2, 1.6)
    ahead = np.array([math.cos(angle), math.sin(angle)])
    centre = 64 + rng.uniform(-3, 3, 2)

    def at(along: float, across: float) -> list[int]:
        return [round(value) for value in centre + along * ahead + across * ahead[::-1] * (-1, 1)]

    rows = ((0, 0), (1.4, 0), (-1.4, 0)) if rng.random() < 0.5 else ((0, 0), (0.3, 1.0), (-0.3, 2.0))
    threats = [
        (*at(along * radius - 8, side * (width + across) * radius), radius)
        for along, across in rows
        for side in (1, -1)
    ]
    targets = [at(rng.uniform(30, 55), rng.uniform(-18, 18)) for _ in range(8)]
    return _mission(rng, 128, [_platform(rng, 0, [*at(-56, rng.uniform(-4, 4)), 0], 8)], targets, threats)


def _platform(rng: Generator, number: int, at: list[int], assets: int) -> dict[str, Any]:
    carried = rng.choice(_WEAPONS, assets).tolist()
    return {"name": f"blue-{number + 1}", "kind": "glider", "at": at, "value": 300, "assets": carried}


def _mission(
    rng: Generator, width: int, platforms: list[Any], targets: list[Any], threats: list[Any]
) -> Mission:
    table = {weapon: {kind: round(rng.uniform(0.1, 0.95), 2) for kind in _KINDS} for weapon in _WEAPONS}
    return parse_mission(
        {
            "size": [width, width, 6],
            "distance_cost": 0.25,
            "effectiveness": {**table, "flak": {"glider": round(rng.uniform(0.03, 0.2), 2)}},
            "platforms": platforms,
            "targets": [
                {
                    "name": f"site-{n}",
                    "kind": str(rng.choice(_KINDS)),
                    "at": [*at, 0],
                    "value": int(rng.integers(60, 200)),
                }
                for n, at in enumerate(targets, 1)
            ],
            "threats": [
                {
                    "name": f"flak-{n}",
                    "at": [x, y, 0],
                    "radius": round(radius, 1),
                    "weapon": "flak",
                    "reload": 5,
                }
                for n, (x, y, radius) in enumerate(threats, 1)
            ],
        }
    )
