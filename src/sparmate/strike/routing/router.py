"""Routes between points: A* through the voxels, then the rubber band."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sparmate.strike.kernel import band
from sparmate.strike.kernel.geometry import GATE, SPHERE, Field, Vector
from sparmate.strike.kernel.grid import paint
from sparmate.strike.routing.grid import VoxelGrid
from sparmate.strike.terrain import Terrain, voxel_of

RC_STEPS = 256
MAX_RC = 3.0
SIDES = ("east", "northeast", "north", "northwest", "west", "southwest", "south", "southeast")
FULL_BIAS = 3.0  # the extra cost of a unit flown at the map's far edge, under a compass bias

_DECIMALS = 3
_MARGIN = 0.002  # kept from spheres and terrain, so that rounding a waypoint enters neither
_SHELL = 2.0  # the extra cost of a unit flown in each of the two shells of room
_NEARBY = 12.0  # voxels around a path within which threats can shape it

NO_GATES = np.zeros(0, GATE)


def rc_of(step: int) -> float:
    return MAX_RC * step / (RC_STEPS - 1)


def step_of(rc: float) -> int:
    return min(max(round(rc / MAX_RC * (RC_STEPS - 1)), 0), RC_STEPS - 1)


@dataclass(frozen=True)
class Lane:
    """One way of routing.

    Threats count with their radii times `rc`, and their danger times `caution`. With `room` above 1, a lesser
    cost reaches out to that many radii. `side` is a compass bias, of strength `pull` from 0 to 1. A `tight`
    route leaves the voxel centres wherever that is cheaper.
    """

    rc: float = 1.0
    caution: float = 1.0
    survivors: float = 1.0  # the share of their danger that is left to threats which can be struck
    room: float = 1.0
    side: str | None = None
    pull: float = 1.0
    tight: bool = False

    @property
    def heading(self) -> tuple[int, int]:
        """How far east and north the side lies: -1, 0 or 1."""
        if self.side is None:
            return 0, 0
        angle = SIDES.index(self.side) * 2 * math.pi / len(SIDES)
        return round(math.cos(angle)), round(math.sin(angle))


class Router:
    """Routes in one lane. `spheres` are the threats, weighted by what a unit of flight in each costs."""

    def __init__(
        self, terrain: Terrain, spheres: np.ndarray, lane: Lane, gates: np.ndarray = NO_GATES
    ) -> None:
        self._terrain, self._lane = terrain, lane
        x, y, z = (float(extent - 1) for extent in terrain.size)
        blocks = terrain.corners + np.array([[-0.5 - _MARGIN], [0.5 + _MARGIN]])
        self._field = Field(
            _as_seen(spheres, lane), _priced(gates, lane), blocks, _bias(lane, x, y), (x, y, z)
        )
        self._centres = np.stack([self._field.spheres[axis] for axis in "xyz"], axis=1)

    def routes(self, start: Vector, goals: Sequence[Vector]) -> list[np.ndarray]:
        """The waypoints from the start to each goal. Terrain must not cut a goal off."""
        clear = np.zeros(len(goals), bool)
        if self._lane.side is None:
            band.find_clear(self._field, start, np.array(goals, float).reshape(-1, 3), clear)
        routes = [np.array([start, goal]) for goal in goals]
        if hard := np.flatnonzero(~clear).tolist():
            paths = self._grid.paths(voxel_of(start), [voxel_of(goals[index]) for index in hard])
            for index, (_, path) in zip(hard, paths, strict=True):
                routes[index] = self._pull_straight(np.concatenate([[start], path, [goals[index]]]))
        return routes

    @cached_property
    def _grid(self) -> VoxelGrid:
        cost = np.ones(self._terrain.size)
        if self._lane.side is not None:
            base, per_x, per_y = self._field.bias
            x, y, _ = np.indices(cost.shape, sparse=True)
            cost += base + per_x * x + per_y * y
        paint(cost, self._field.spheres, self._field.gates)
        if len(self._field.blocks):
            cost[self._terrain.blocked] = np.inf
        return VoxelGrid(cost)

    def _pull_straight(self, pegs: np.ndarray) -> np.ndarray:
        field = self._near(pegs)
        pegs = pegs[: band.rubber_band(field, pegs)]
        if self._lane.tight:
            room = np.empty((3 * len(pegs), 3))
            pegs = room[: band.tighten(field, pegs, room)]
            pegs[1:-1] = pegs[1:-1].round(_DECIMALS)
        return pegs.copy()

    def _near(self, pegs: np.ndarray) -> Field:
        """The field without far threats, so that a leg's time doesn't grow with the whole mission."""
        spheres = self._field.spheres
        if len(spheres) <= 16:  # sifting them would take longer than it saves
            return self._field
        outside = np.maximum(pegs.min(axis=0) - self._centres, self._centres - pegs.max(axis=0)).max(axis=1)
        return self._field._replace(spheres=spheres[outside < spheres["radius"] + _NEARBY])


def _as_seen(spheres: np.ndarray, lane: Lane) -> np.ndarray:
    seen = spheres[spheres["weight"] * lane.caution * lane.rc > 0]
    seen["radius"] = seen["radius"] * lane.rc + _MARGIN
    seen["weight"] *= lane.caution
    if lane.room <= 1:
        return seen
    # Two shells, so that a route which must cut into the room still keeps what it can.
    shells = [seen.copy(), seen.copy()]
    for shell, room in zip(shells, (lane.room, (1 + lane.room) / 2), strict=True):
        shell["radius"] *= room
        shell["weight"] = _SHELL
    return np.concatenate([seen, *shells], dtype=SPHERE)


def _priced(gates: np.ndarray, lane: Lane) -> np.ndarray:
    """A gate costs as much as a detour of its price, even where room and side make that detour dearest."""
    priced = gates.copy()
    priced["price"] *= 1 + 2 * _SHELL * (lane.room > 1) + FULL_BIAS * lane.pull * (lane.side is not None)
    return priced


def _bias(lane: Lane, width: float, height: float) -> Vector:
    """A cost that grows evenly from 0 at the favoured edge or corner of the map."""
    east, north = lane.heading
    slope = lane.pull * FULL_BIAS / max(abs(east) * width + abs(north) * height, 1.0)
    return slope * (max(east, 0) * width + max(north, 0) * height), -slope * east, -slope * north
