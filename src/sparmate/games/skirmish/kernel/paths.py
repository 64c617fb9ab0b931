"""The search for a true path, for a unit that has got nowhere for a while.

It is breadth-first, and of the shortest paths it finds the first in the order of the directions. It leaves out
the tiles that only a long detour could use, and tries again with more of them if that finds nothing.
"""

import numpy as np

from sparmate.base.jit import inner
from sparmate.games.skirmish.kernel.layout import DX, DY, MAX_TILES, NO_PATH, NONE, Index, Int, Unit, World

_ALMOST_FULL = 1 << 3 * 19  # the leading 1 of a path with room for one more step
_SLACKS = np.array(
    [0, 2, 10, 42, 2 * MAX_TILES]
)  # steps beyond a straight line's; four in five paths need none

# An entry of the queue holds the place in it that a step came from, the step's direction, and the tile.
_TILE_BITS = MAX_TILES.bit_length()
_TILE_MASK = (1 << _TILE_BITS) - 1


@inner()
def _path_to(world: World, place: int) -> int:
    """The first steps of the way to a place in the queue."""
    path = NO_PATH
    while place > 0:
        if path >= _ALMOST_FULL << 3:  # drop the last step
            path = path % _ALMOST_FULL + _ALMOST_FULL
        path = path << 3 | world.queue[place] >> _TILE_BITS & 7
        place = world.queue[place] >> _TILE_BITS + 3
    return path


@inner()
def _least_steps(world: World, tile: int, cx: int, cy: int, reach: int) -> int:
    y = tile * world.per_stride >> 32
    x = tile - y * world.stride
    return (max(abs(2 * x + 1 - cx), abs(2 * y + 1 - cy)) - reach + 1) >> 1


@inner()
def _search_within(world: World, unit: Unit, cx: int, cy: int, reach: int, longest: int) -> int:
    """A path of at most so many steps, NO_PATH if there is none at all, or NONE if there may be a longer one."""
    world.queue[0], world.open[unit.tile] = unit.tile, 0
    path, head, tail, ring_end = NO_PATH, Int(0), 1, 1
    first, stride = 4 * Int(unit.seat), world.stride
    sign = 1 - 2 * Int(unit.seat)
    while head < tail:
        if head == ring_end:
            longest, ring_end = longest - 1, tail
        tile = world.queue[Index(head)] & _TILE_MASK
        steps = _least_steps(world, tile, cx, cy, reach)
        if steps <= 0:
            path = _path_to(world, head)
            break
        if steps > longest:
            path = NONE
        else:
            for turn in range(8):  # each neighbour is written down and only an open one kept: no branch
                ahead = (tile + sign * (DY[turn] * stride + DX[turn])) & _TILE_MASK
                world.queue[Index(tail)] = (head << 3 | turn ^ first) << _TILE_BITS | ahead
                tail += world.open[ahead]
                world.open[ahead] = 0
        head += 1
    for place in range(tail):
        world.open[world.queue[place] & _TILE_MASK] = 1
    return path


@inner()
def search(world: World, unit: Unit, cx: int, cy: int, reach: int) -> int:
    """A shortest path round terrain and buildings, to within `reach` half tiles of a point."""
    straight, attempt, path = _least_steps(world, Int(unit.tile), cx, cy, reach), 0, NONE
    while path == NONE:
        path = _search_within(world, unit, cx, cy, reach, straight + _SLACKS[attempt])
        attempt += 1
    return path
