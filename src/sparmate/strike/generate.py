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
    fleet = [_platform(rng, number, bases[number % len(bases)], assets) for number in range(platforms)]
    table = {weapon: {kind: round(rng.uniform(0.1, 0.95), 2) for kind in _KINDS} for weapon in _WEAPONS}
    return parse_mission(
        {
            "size": [width, width, 6],
            "distance_cost": 0.25,
            "effectiveness": {**table, "flak": {"glider": round(rng.uniform(0.03, 0.2), 2)}},
            "platforms": fleet,
            "targets": [_target(rng, number, at) for number, at in enumerate(spots[:targets], 1)],
            "threats": [
                {
                    "name": f"flak-{n}",
                    "at": [*at, 0],
                    "radius": round(radius, 1),
                    "weapon": "flak",
                    "reload": 5,
                }
                for n, (at, radius) in enumerate(zip(spots[targets:], radii.tolist(), strict=True), 1)
            ],
        }
    )


def _platform(rng: Generator, number: int, at: list[int], assets: int) -> dict[str, Any]:
    carried = rng.choice(_WEAPONS, assets).tolist()
    return {"name": f"blue-{number + 1}", "kind": "glider", "at": at, "value": 300, "assets": carried}


def _target(rng: Generator, number: int, at: list[int]) -> dict[str, Any]:
    kind, value = str(rng.choice(_KINDS)), int(rng.integers(60, 200))
    return {"name": f"site-{number}", "kind": kind, "at": [*at, 0], "value": value}
