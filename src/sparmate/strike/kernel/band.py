"""From a path of voxels to a few waypoints: the paper's rubber band, and our tightening of it."""

import numpy as np

from sparmate.base.jit import inner, kernel
from sparmate.strike.kernel.geometry import Field, Int, Vector, chord, costs, crashes, distance, point, put

ROUNDING = 1e-9
NUDGES = (4.0, 2.0, 1.0, 0.5, 0.25, 0.1)  # voxels
SWEEPS = 5  # per size of nudge
NEGLIGIBLE = 0.01  # a waypoint must save this much flight to stay


@kernel
def find_clear(field: Field, start: Vector, goals: np.ndarray, clear: np.ndarray) -> None:
    """Marks the goals to which the straight line is free of risk and terrain."""
    for goal in range(len(goals)):
        end = point(goals, goal)
        clear[goal] = costs(field, start, end)[0] == 0.0 and not crashes(field.blocks, start, end)


@inner(_nrt=False)
def _drop_pegs(field: Field, pegs: np.ndarray, count: int, more_risk: float, more_cost: float) -> int:
    """Drops each next peg while the straight line adds no more than is allowed. Returns how many are left."""
    kept, anchor = 1, point(pegs, Int(0))
    risk, cost = costs(field, anchor, point(pegs, Int(1)))
    for index in range(1, count - 1):
        peg, beyond = point(pegs, index), point(pegs, index + 1)
        step_risk, step_cost = costs(field, peg, beyond)
        straight_risk, straight_cost = costs(field, anchor, beyond)
        risk, cost = risk + step_risk, cost + step_cost
        if (
            straight_risk > risk + more_risk
            or straight_cost > cost + more_cost
            or crashes(field.blocks, anchor, beyond)
        ):
            put(pegs, kept, peg)
            kept, anchor, risk, cost = kept + 1, peg, step_risk, step_cost
    put(pegs, kept, point(pegs, count - 1))
    return kept + 1


@kernel
def rubber_band(field: Field, pegs: np.ndarray) -> int:
    """Drops pegs wherever that adds no risk. Those that stay move to the front; returns their number."""
    return _drop_pegs(field, pegs, len(pegs), ROUNDING, ROUNDING)


@inner()
def _along(a: Vector, b: Vector, share: float) -> Vector:
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1]), a[2] + share * (b[2] - a[2])


@inner(_nrt=False)
def _flyable(field: Field, a: Vector, peg: Vector, b: Vector) -> bool:
    return not (crashes(field.blocks, a, peg) or crashes(field.blocks, peg, b))


@inner(_nrt=False)
def _split(field: Field, pegs: np.ndarray, into: np.ndarray) -> int:
    """Adds pegs where a segment first and last passes a sphere's skin, as the best route bends there."""
    count = 0
    for index in range(len(pegs) - 1):
        a, b = point(pegs, index), point(pegs, index + 1)
        first, last = 1.0, 0.0
        for sphere in range(len(field.spheres)):
            for share in chord(field.spheres[sphere], a, b):
                if 0.0 < share < 1.0:
                    first, last = min(first, share), max(last, share)
        for share, wanted in ((0.0, True), (first, first < 1.0), (last, last > first)):
            if wanted:
                put(into, count, _along(a, b, share))
                count += 1
    put(into, count, point(pegs, len(pegs) - 1))
    return count + 1


@inner(_nrt=False)
def _nudge(field: Field, pegs: np.ndarray, index: int, size: float) -> bool:
    """Moves one peg along each axis on which that lowers the cost."""
    a, peg, b = point(pegs, index - 1), point(pegs, index), point(pegs, index + 1)
    least, moved = costs(field, a, peg)[1] + costs(field, peg, b)[1], False
    for axis in range(3):
        for step in (size, -size):
            old = pegs[index, axis]
            pegs[index, axis] = min(max(old + step, 0.0), field.corner[axis])
            peg = point(pegs, index)
            cost = costs(field, a, peg)[1] + costs(field, peg, b)[1] if peg[axis] != old else least
            if cost < least - NEGLIGIBLE / 10 and _flyable(field, a, peg, b):
                least, moved = cost, True
                break
            pegs[index, axis] = old
    return moved


@inner(_nrt=False)
def _slide(field: Field, pegs: np.ndarray, index: int, size: float) -> bool:
    """Moves one peg towards a neighbour, if that is cheaper: the only way where a segment grazes something."""
    a, peg, b = point(pegs, index - 1), point(pegs, index), point(pegs, index + 1)
    least = costs(field, a, peg)[1] + costs(field, peg, b)[1] - NEGLIGIBLE / 10
    for neighbour in (index - 1, index + 1):
        towards = point(pegs, neighbour)
        length = distance(peg, towards)
        if length > size:
            new = _along(peg, towards, size / length)
            if costs(field, a, new)[1] + costs(field, new, b)[1] < least and _flyable(field, a, new, b):
                put(pegs, index, new)
                return True
    return False


@kernel
def tighten(field: Field, pegs: np.ndarray, into: np.ndarray) -> int:
    """Lets the pegs leave the voxel centres. `into` has room for three times as many; returns their number."""
    count = _split(field, pegs, into)
    for size in NUDGES:
        for _ in range(SWEEPS):
            moved = False
            for index in range(1, count - 1):
                moved |= _nudge(field, into, index, size) or _slide(field, into, index, size)
            if not moved:
                break
    return _drop_pegs(field, into, count, np.inf, NEGLIGIBLE)
