"""One step towards a goal.

A unit follows the map's flow fields from afar, heads straight when near, and swerves round what blocks it. That
is cheap and nearly always enough. A unit that gets nowhere for a while searches for a true path.
"""

import numpy as np

from sparmate.base.jit import inner
from sparmate.games.skirmish.kernel.bodies import kind_of, set_centre
from sparmate.games.skirmish.kernel.layout import (
    AIR,
    DX,
    DY,
    GROUND,
    NO_PATH,
    NOBODY,
    WALL,
    Board,
    Index,
    Record,
    Unit,
    World,
)
from sparmate.games.skirmish.kernel.paths import search

NEAR = 14  # half tiles within which a unit heads straight for its goal
_PATIENCE = 2  # tries that bring a unit no nearer, before it squeezes past friends
_FORWARD = 3  # how many of the swerves do bring it nearer
_WATCH = 16  # steps after which a unit checks that it has got somewhere
_PROGRESS = 6  # half tiles that it must have exceeded by then

# 3 * (sign of y + 1) + sign of x + 1 -> direction
_DIRECTION = np.array([5, 6, 7, 4, 0, 0, 3, 2, 1], np.uint8)
_SWERVES = np.array([0, 1, -1, 2, -2])


@inner()
def _straight(dx: int, dy: int) -> int:
    across = int(2 * dx > abs(dy)) - int(-2 * dx > abs(dy))
    down = int(2 * dy > abs(dx)) - int(-2 * dy > abs(dx))
    return _DIRECTION[3 * down + across + 4]


@inner(forceinline=True)
def _beside(world: World, unit: Unit, direction: int) -> int:
    """The next tile in a direction."""
    return Index(unit.tile + world.steps[direction & 7])


@inner(forceinline=True)
def _heading(world: World, board: Board, unit: Unit, dx: int, dy: int, tile: int) -> int:
    camp = board.camps[unit.seat]
    beacon = camp.beacon[Index(tile)]
    arrived = camp.beacon[unit.tile] == beacon
    if arrived or (unit.detour == 0 and max(abs(dx), abs(dy)) <= NEAR):
        direction = _straight(dx, dy)
        # Terrain may be a dead end, so the unit then keeps to the flow until it is by its goal.
        unit.detour = not arrived and world.tiles[_beside(world, unit, direction)].holder[0] == WALL
        if unit.detour == 0:
            return direction
    return camp.flow[Index(beacon * board.tile_count + unit.tile)]


@inner(forceinline=True)
def _move(world: World, unit: Unit, direction: int, layer: int) -> None:
    unit.back, unit.tile = unit.tile, _beside(world, unit, direction)
    world.tiles[unit.tile].holder[layer] = unit.id
    set_centre(world.sides[unit.seat], unit, unit.cx + 2 * DX[direction], unit.cy + 2 * DY[direction])


@inner()
def _gives_way(world: World, other: Unit, unit: Unit, kind: Record) -> bool:
    """A friend changes places with a unit that is stuck, unless it needs its place to fight."""
    if other.seat != unit.seat or other.size > 1:
        return False
    return other.engaged == 0 or kind_of(world, other).range > kind.range


@inner(forceinline=True)
def _try_step(world: World, unit: Unit, kind: Record, direction: int, pushing: bool) -> bool:
    holder = world.tiles[_beside(world, unit, direction)].holder[kind.layer]
    if holder == NOBODY:
        world.tiles[unit.tile].holder[kind.layer] = NOBODY
    elif pushing and holder != WALL and _gives_way(world, world.units[holder], unit, kind):
        world.units[holder].path = NO_PATH
        _move(world, world.units[holder], (direction + 4) & 7, kind.layer)
    else:
        return False
    _move(world, unit, direction, kind.layer)
    return True


@inner(forceinline=True)
def _watch_progress(world: World, unit: Unit, cx: int, cy: int, reach: int) -> None:
    if unit.paces == _WATCH:
        unit.paces = 0
        if max(abs(unit.cx - unit.from_x), abs(unit.cy - unit.from_y)) <= _PROGRESS:
            unit.path, unit.detour = search(world, unit, cx, cy, reach), 1
    if unit.paces == 0:
        unit.from_x, unit.from_y = unit.cx, unit.cy
    unit.paces += 1


@inner()
def walk(world: World, board: Board, unit: Unit, cx: int, cy: int, tile: int, reach: int) -> None:
    """Takes a step, if there is room, to come within `reach` half tiles of the goal with this centre and tile."""
    kind = kind_of(world, unit)
    if unit.path > NO_PATH:
        if _try_step(world, unit, kind, unit.path & 7, True):
            unit.path >>= 3
            return
        unit.path = NO_PATH
    dx, dy = cx - unit.cx, cy - unit.cy
    heading = _straight(dx, dy) if kind.layer == AIR else _heading(world, board, unit, dx, dy, tile)
    for attempt in range(len(_SWERVES)):
        direction = (heading + unit.turn * _SWERVES[attempt]) & 7
        ahead = _beside(world, unit, direction)
        clear = attempt < _FORWARD and world.tiles[ahead].holder[kind.layer] == NOBODY
        if ahead != unit.back and _try_step(world, unit, kind, direction, unit.stuck == _PATIENCE):
            unit.stuck = 0 if clear else min(unit.stuck + 1, _PATIENCE)
            break
    else:
        unit.back, unit.turn, unit.stuck = 0, -unit.turn, min(unit.stuck + 1, _PATIENCE)
    if kind.layer == GROUND:
        _watch_progress(world, unit, cx, cy, reach)
