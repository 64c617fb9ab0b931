"""A* over voxels with 26 neighbours.

The grid is flat, with a border of infinite cost, so no step needs a bounds test. The open list is a ring of
buckets. A voxel whose cost falls is opened again, so the search is exact whatever the buckets' width.
"""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from sparmate.base.jit import inner, kernel
from sparmate.strike.kernel.geometry import Int

STEPS = np.array([step for step in itertools.product((-1, 0, 1), repeat=3) if any(step)])
HALF_LENGTHS = np.sqrt((STEPS**2).sum(axis=1)) / 2
NEIGHBOURS = len(STEPS)
# For each step, the bits of the steps to all voxels in its bounding box.
SWEPT = np.array([sum(1 << n for n, s in enumerate(STEPS) if ((s == 0) | (s == t)).all()) for t in STEPS])
CLOSED = -1
GATE_WIDTH = 2.0  # no diagonal step slips through a band this wide
_SECOND_AXIS, _THIRD_AXIS = math.sqrt(2) - 1, math.sqrt(3) - math.sqrt(2)
_TIE = 1e-9  # of a step: above rounding, and below any true difference
_CHORD_SLACK = 0.75  # a step between voxels that are this far outside (in radius²) misses the sphere

Index = np.uint32  # unsigned, so that numba adds no test for negative indices


class Grid(NamedTuple):
    cost: np.ndarray  # per unit of length; a step pays the mean of its two ends
    barred: np.ndarray  # per voxel, the bits of steps that would cut a corner; empty without terrain
    offsets: np.ndarray  # per step, in the flat grid
    x_stride: int
    y_stride: int
    floor: float  # the lowest cost
    bucket: float  # the width of a bucket
    buckets: int  # a power of two


class Frontier(NamedTuple):
    """A search's memory. Buckets are circular lists, whose heads follow the voxels."""

    spent: np.ndarray
    after: np.ndarray
    before: np.ndarray


@kernel
def bar_corners(cost: np.ndarray, offsets: np.ndarray, barred: np.ndarray) -> None:
    for voxel in range(len(cost)):
        if cost[voxel] < np.inf:
            blocked = 0
            for step in range(NEIGHBOURS):
                blocked |= (cost[voxel + offsets[step]] == np.inf) << step
            for step in range(NEIGHBOURS if blocked else 0):
                barred[voxel] |= (blocked & SWEPT[step] != 0) << step


@inner()
def _span(low: float, high: float, voxels: int) -> tuple[int, int]:
    return max(math.ceil(low), 0), min(math.floor(high) + 1, voxels)


@kernel
def paint(cost: np.ndarray, spheres: np.ndarray, gates: np.ndarray) -> None:
    """Adds spheres and gates to a grid of costs that has no border."""
    for index in range(len(spheres)):
        sphere = spheres[index]
        square = sphere.radius * sphere.radius + _CHORD_SLACK
        reach = math.sqrt(square)
        for x in range(*_span(sphere.x - reach, sphere.x + reach, cost.shape[0])):
            for y in range(*_span(sphere.y - reach, sphere.y + reach, cost.shape[1])):
                rest = square - (x - sphere.x) * (x - sphere.x) - (y - sphere.y) * (y - sphere.y)
                if rest >= 0.0:
                    height = math.sqrt(rest)
                    for z in range(*_span(sphere.z - height, sphere.z + height, cost.shape[2])):
                        cost[x, y, z] += sphere.weight
    for index in range(len(gates)):
        _paint_gate(cost, gates[index])


@inner(_nrt=False)
def _paint_gate(cost: np.ndarray, gate: Any) -> None:
    dx, dy, half = gate.x2 - gate.x, gate.y2 - gate.y, GATE_WIDTH / 2
    for x in range(*_span(min(gate.x, gate.x2) - half, max(gate.x, gate.x2) + half, cost.shape[0])):
        for y in range(*_span(min(gate.y, gate.y2) - half, max(gate.y, gate.y2) + half, cost.shape[1])):
            share = min(max(((x - gate.x) * dx + (y - gate.y) * dy) / (dx * dx + dy * dy), 0.0), 1.0)
            if math.hypot(gate.x + share * dx - x, gate.y + share * dy - y) < half:
                for z in range(cost.shape[2]):
                    cost[x, y, z] += gate.price / GATE_WIDTH


@inner(_nrt=False, forceinline=True)
def _coordinates(grid: Grid, voxel: int) -> tuple[int, int, int]:
    x = Int(Index(voxel) // Index(grid.x_stride))
    y = Int(Index(voxel - x * grid.x_stride) // Index(grid.y_stride))
    return x, y, voxel - x * grid.x_stride - y * grid.y_stride


@inner(forceinline=True)
def _steps_to(box: tuple[int, ...], x: int, y: int, z: int) -> float:
    """The length of the shortest voxel path to the box, on an empty grid."""
    dx, dy, dz = (
        max(box[0] - x, x - box[3], 0),
        max(box[1] - y, y - box[4], 0),
        max(box[2] - z, z - box[5], 0),
    )
    most, least = max(dx, dy, dz), min(dx, dy, dz)
    return most + _SECOND_AXIS * (dx + dy + dz - most - least) + _THIRD_AXIS * least


@inner(_nrt=False, forceinline=True)
def _unlink(frontier: Frontier, voxel: int) -> None:
    after, before = frontier.after[Index(voxel)], frontier.before[Index(voxel)]
    frontier.after[Index(before)], frontier.before[Index(after)] = after, before


@inner(_nrt=False, forceinline=True)
def _append(frontier: Frontier, head: int, voxel: int) -> None:
    last = frontier.before[Index(head)]
    frontier.after[Index(last)], frontier.before[Index(voxel)] = voxel, last
    frontier.after[Index(voxel)], frontier.before[Index(head)] = head, voxel


@inner(_nrt=False, forceinline=True)
def _expand(grid: Grid, frontier: Frontier, voxel: int, box: tuple[int, ...], now: int) -> int:
    """Opens the neighbours that are cheaper by way of this voxel. Returns by how much the open list grew."""
    spent, here, cheaper, grown = frontier.spent[Index(voxel)], grid.cost[Index(voxel)], 0, 0
    for step in range(NEIGHBOURS):  # free of branches: most neighbours are not cheaper
        other = Index(voxel + grid.offsets[step])
        cheaper |= (spent + HALF_LENGTHS[step] * (here + grid.cost[other]) < frontier.spent[other]) << step
    if len(grid.barred):
        cheaper &= ~grid.barred[Index(voxel)]
    x, y, z = _coordinates(grid, voxel)
    per_bucket = 1.0 / grid.bucket
    while cheaper:
        bit = Index(trailing_zeros(cheaper))
        cheaper &= cheaper - 1
        neighbour = voxel + grid.offsets[bit]
        if frontier.spent[Index(neighbour)] < np.inf and frontier.after[Index(neighbour)] != CLOSED:
            _unlink(frontier, neighbour)
        else:
            grown += 1
        total = spent + HALF_LENGTHS[bit] * (here + grid.cost[Index(neighbour)])
        frontier.spent[Index(neighbour)] = total
        rest = grid.floor * _steps_to(box, x + STEPS[bit, 0], y + STEPS[bit, 1], z + STEPS[bit, 2])
        bucket = max(int((total + rest) * per_bucket), now)
        _append(frontier, len(grid.cost) + (bucket & (grid.buckets - 1)), neighbour)
    return grown


@kernel
def search(grid: Grid, frontier: Frontier, start: int, goals: np.ndarray, box: tuple[int, ...]) -> None:
    """Leaves the least cost of each goal in `frontier.spent`, which comes filled with infinity.

    `box` is the lowest and the highest corner of the goals, in the bordered grid.
    """
    heads = len(grid.cost)
    for head in range(heads, heads + grid.buckets):
        frontier.after[head] = frontier.before[head] = head
    x, y, z = _coordinates(grid, start)
    now, waiting, settled = int(grid.floor * _steps_to(box, x, y, z) / grid.bucket), 1, 0
    frontier.spent[start] = 0.0
    _append(frontier, heads + (now & (grid.buckets - 1)), start)
    while waiting and settled < len(goals):
        head = heads + (now & (grid.buckets - 1))
        while frontier.after[Index(head)] != head:
            voxel = Int(frontier.after[Index(head)])
            _unlink(frontier, voxel)
            frontier.after[Index(voxel)] = CLOSED
            waiting += _expand(grid, frontier, voxel, box, now) - 1
        now += 1
        while settled < len(goals) and frontier.spent[goals[settled]] <= now * grid.bucket:
            settled += 1


@inner(_nrt=False, forceinline=True)
def _off_line(grid: Grid, start: int, goal: int, voxel: int) -> float:
    """How far a voxel lies from the straight line between two others, seen from above."""
    (ax, ay, _), (bx, by, _), (x, y, _) = (
        _coordinates(grid, start),
        _coordinates(grid, goal),
        _coordinates(grid, voxel),
    )
    return abs((x - ax) * (by - ay) - (y - ay) * (bx - ax)) / max(abs(bx - ax) + abs(by - ay), 1)


@kernel
def walk_back(grid: Grid, spent: np.ndarray, start: int, goal: int, path: np.ndarray) -> int:
    """Writes the voxels from the goal to the start, as far as there is room, and returns their number.

    Of the many equal paths it takes the one nearest the straight line, which is shortest once it is pulled tight.
    """
    count, voxel = 0, goal
    while True:
        if count < len(path):
            x, y, z = _coordinates(grid, voxel)
            path[count, 0], path[count, 1], path[count, 2] = x - 1, y - 1, z - 1
        count += 1
        barred = grid.barred[voxel] if len(grid.barred) else 0
        least, previous = np.inf, voxel
        for step in range(NEIGHBOURS):
            other = voxel + grid.offsets[step]
            total = spent[other] + HALF_LENGTHS[step] * (grid.cost[other] + grid.cost[voxel])
            if total < least and spent[other] < spent[voxel] and not barred >> step & 1:
                total += _TIE * grid.floor * _off_line(grid, start, goal, other)
                if total < least:
                    least, previous = total, other
        if previous == voxel:
            return count
        voxel = previous
