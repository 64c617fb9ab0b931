"""One step towards a goal: by the map's flow fields from afar, straight when near, round what blocks."""

import numpy as np

from sparmate.base.jit import inner
from sparmate.games.skirmish.kernel.bodies import kind_of, set_centre
from sparmate.games.skirmish.kernel.layout import (
    AIR,
    DX,
    DY,
    NOBODY,
    RISING,
    WALL,
    Board,
    Record,
    Unit,
    World,
)

NEAR = 14  # half tiles within which a unit heads straight for its goal
_PATIENT = 2  # blocked tries before a unit squeezes past a friend

_DIRECTION = np.array([5, 6, 7, 4, 0, 0, 3, 2, 1])  # 3 * (sign of y + 1) + sign of x + 1 -> direction
_SWERVES = np.array([0, 1, -1, 2, -2])


@inner()
def _straight(dx: int, dy: int) -> int:
    across = int(2 * dx > abs(dy)) - int(-2 * dx > abs(dy))
    down = int(2 * dy > abs(dx)) - int(-2 * dy > abs(dx))
    return _DIRECTION[3 * down + across + 4]


@inner()
def _heading(world: World, board: Board, unit: Unit, dx: int, dy: int, tile: int) -> int:
    camp = board.camps[unit.seat]
    beacon = camp.beacon[tile]
    arrived = camp.beacon[unit.tile] == beacon
    if arrived or (unit.detour == 0 and max(abs(dx), abs(dy)) <= NEAR):
        direction = _straight(dx, dy)
        # Terrain may be a dead end, so the unit then keeps to the flow until it is by its goal.
        unit.detour = not arrived and world.tiles[unit.tile + world.steps[direction]].holder[0] == WALL
        if unit.detour == 0:
            return direction
    return camp.flow[beacon * board.tile_count + unit.tile]


@inner()
def _move(world: World, unit: Unit, direction: int, layer: int) -> None:
    unit.back = unit.tile
    unit.tile += world.steps[direction]
    unit.stuck = 0
    world.tiles[unit.tile].holder[layer] = unit.id
    set_centre(world.sides[unit.seat], unit, unit.cx + 2 * DX[direction], unit.cy + 2 * DY[direction])


@inner()
def _squeeze(world: World, unit: Unit, direction: int, kind: Record) -> None:
    """Changes places with the friend ahead, unless it is fighting and needs its place. So no jam lasts."""
    holder = world.tiles[unit.tile + world.steps[direction]].holder[kind.layer]
    other = world.units[max(holder, NOBODY)]
    if holder <= NOBODY or other.seat != unit.seat or other.task >= RISING:
        unit.turn = -unit.turn
    elif not other.engaged or kind_of(world, other).range > kind.range:
        _move(world, other, (direction + 4) & 7, kind.layer)
        _move(world, unit, direction, kind.layer)


@inner()
def walk(world: World, board: Board, unit: Unit, cx: int, cy: int, tile: int) -> None:
    """Takes one step, if there is room, towards the goal with this centre and tile."""
    kind = kind_of(world, unit)
    dx, dy = cx - unit.cx, cy - unit.cy
    heading = _straight(dx, dy) if kind.layer == AIR else _heading(world, board, unit, dx, dy, tile)
    for attempt in range(len(_SWERVES)):
        direction = (heading + unit.turn * _SWERVES[attempt]) & 7
        ahead = unit.tile + world.steps[direction]
        if world.tiles[ahead].holder[kind.layer] == NOBODY and ahead != unit.back:
            world.tiles[unit.tile].holder[kind.layer] = NOBODY
            _move(world, unit, direction, kind.layer)
            return
    unit.back = 0
    unit.stuck = min(unit.stuck + 1, _PATIENT)
    if unit.stuck == _PATIENT:
        _squeeze(world, unit, heading, kind)
