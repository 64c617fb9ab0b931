"""Exact costs of straight flights, and where routes enter and leave spheres."""

import math
from typing import Any, NamedTuple

import numpy as np

from sparmate.base.jit import inner, kernel

SPHERE = np.dtype([(name, "f8") for name in ("x", "y", "z", "radius", "weight")])
# An upright curtain from (x, y) to (x2, y2), up to the ceiling, that costs `price` to cross.
GATE = np.dtype([(name, "f8") for name in ("x", "y", "x2", "y2", "price")])
CROSSING = np.dtype([("time", "f8"), ("threat", "i4"), ("change", "i4")])
ENTERS, LEAVES = 1, -1

Vector = tuple[float, float, float]
Int: Any = np.int64  # numba would compile a callee anew for each constant or narrower integer passed to it


class Field(NamedTuple):
    """The map as the router sees it. A unit of flight costs 1, plus the bias and the weights around it."""

    spheres: np.ndarray
    gates: np.ndarray
    blocks: np.ndarray  # [block, low or high, axis]: the faces that a route keeps off
    bias: Vector  # cost at the origin, per unit of x, and per unit of y
    corner: Vector  # the last voxel


@inner(_nrt=False)
def point(points: np.ndarray, index: int) -> Vector:
    return points[index, 0], points[index, 1], points[index, 2]


@inner(_nrt=False)
def put(points: np.ndarray, index: int, at: Vector) -> None:
    points[index, 0], points[index, 1], points[index, 2] = at


@inner()
def distance(a: Vector, b: Vector) -> float:
    x, y, z = b[0] - a[0], b[1] - a[1], b[2] - a[2]
    return math.sqrt(x * x + y * y + z * z)


@inner(forceinline=True)
def chord(sphere: Any, a: Vector, b: Vector) -> tuple[float, float]:
    """The shares of the way from a to b at which it enters and leaves the sphere. Equal if it misses."""
    dx, dy, dz = b[0] - a[0], b[1] - a[1], b[2] - a[2]
    x, y, z = sphere.x - a[0], sphere.y - a[1], sphere.z - a[2]
    square, along = dx * dx + dy * dy + dz * dz, x * dx + y * dy + z * dz
    spread = along * along - square * (x * x + y * y + z * z - sphere.radius * sphere.radius)
    if spread <= 0.0 or square == 0.0:
        return 0.0, 0.0
    root = math.sqrt(spread)
    return min(max((along - root) / square, 0.0), 1.0), min(max((along + root) / square, 0.0), 1.0)


@inner(forceinline=True)
def crosses(gate: Any, a: Vector, b: Vector) -> bool:
    dx, dy = gate.x2 - gate.x, gate.y2 - gate.y
    side_a = dx * (a[1] - gate.y) - dy * (a[0] - gate.x)
    side_b = dx * (b[1] - gate.y) - dy * (b[0] - gate.x)
    if (side_a > 0.0) == (side_b > 0.0):
        return False
    share = side_a / (side_a - side_b)
    along = (a[0] + share * (b[0] - a[0]) - gate.x) * dx + (a[1] + share * (b[1] - a[1]) - gate.y) * dy
    return bool(0.0 <= along <= dx * dx + dy * dy)


@inner(_nrt=False)
def crashes(blocks: np.ndarray, a: Vector, b: Vector) -> bool:
    for block in range(len(blocks)):
        enters, leaves = 0.0, 1.0
        for axis in range(3):
            low, high, step = (
                blocks[block, 0, axis] - a[axis],
                blocks[block, 1, axis] - a[axis],
                b[axis] - a[axis],
            )
            if step != 0.0:
                enters = max(enters, min(low / step, high / step))
                leaves = min(leaves, max(low / step, high / step))
            elif low > 0.0 or high < 0.0:
                leaves = -1.0
        if enters <= leaves:
            return True
    return False


@inner(_nrt=False)
def costs(field: Field, a: Vector, b: Vector) -> tuple[float, float]:
    """The risk of flying straight from a to b, and the whole cost with it. Terrain is left to `crashes`."""
    length, risk = distance(a, b), 0.0
    for index in range(len(field.spheres)):
        enters, leaves = chord(field.spheres[index], a, b)
        risk += (leaves - enters) * length * field.spheres[index].weight
    for index in range(len(field.gates)):
        if crosses(field.gates[index], a, b):
            risk += field.gates[index].price
    bias = field.bias[0] + (field.bias[1] * (a[0] + b[0]) + field.bias[2] * (a[1] + b[1])) / 2
    return risk, risk + length * (1.0 + bias)


@kernel
def count_gates(gates: np.ndarray, points: np.ndarray, counts: np.ndarray) -> None:
    """Adds how often the route crosses each gate."""
    for index in range(len(points) - 1):
        for gate in range(len(gates)):
            counts[gate] += crosses(gates[gate], point(points, index), point(points, index + 1))


@inner(_nrt=False)
def _note(crossings: np.ndarray, count: int, time: float, threat: int, change: int) -> int:
    if count < len(crossings):
        crossings[count].time, crossings[count].threat, crossings[count].change = time, threat, change
    return count + 1


@kernel
def trace(
    spheres: np.ndarray,
    points: np.ndarray,
    starts: np.ndarray,
    lengths: np.ndarray,
    ends: np.ndarray,
    crossings: np.ndarray,
) -> int:
    """Measures the legs `points[starts[n]:starts[n + 1]]`, and lists their crossings up to `ends[n]`.

    A leg leaves every sphere at its end. Returns the number of crossings, which may exceed the room for them.
    """
    count = 0
    for leg in range(len(starts) - 1):
        lengths[leg] = 0.0
        for index in range(starts[leg], starts[leg + 1] - 1):
            lengths[leg] += distance(point(points, index), point(points, index + 1))
        for threat in range(len(spheres)):
            clock, left = 0.0, -1.0
            for index in range(starts[leg], starts[leg + 1] - 1):
                a, b = point(points, index), point(points, index + 1)
                length = distance(a, b)
                enters, leaves = chord(spheres[threat], a, b)
                if enters < leaves:
                    if clock + enters * length == left:  # the last stay goes on
                        count -= 1
                    else:
                        count = _note(crossings, count, clock + enters * length, threat, Int(ENTERS))
                    left = clock + leaves * length
                    count = _note(crossings, count, left, threat, Int(LEAVES))
                clock += length
        ends[leg] = count
    return count
