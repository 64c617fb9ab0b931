"""Units and buildings as things on the map: their slots, their tiles and their health."""

import numpy as np

from sparmate.base.jit import inner
from sparmate.games.skirmish.kernel.layout import (
    ASLEEP,
    ATTACKING,
    FIGHTER_RANK,
    FIRST_SLOT,
    FREE,
    GROUND,
    NO_PATH,
    NOBODY,
    NONE,
    SECOND,
    SLOTS,
    UNSEEN,
    WORKER_RANK,
    Record,
    Side,
    Unit,
    World,
)

ZONE_MARGIN = 6  # tiles round a building or a workers' route in which an enemy is an intruder
REST = 150  # cycles out of combat before healing starts

_SPIRAL = np.array(
    sorted(((x, y) for x in range(-9, 10) for y in range(-9, 10)), key=lambda at: at[0] ** 2 + at[1] ** 2)
)


@inner()
def kind_of(world: World, unit: Unit) -> Record:
    return world.sides[unit.seat].faction.kinds[unit.kind]


@inner()
def gap(unit: Unit, cx: int, cy: int, size: int) -> int:
    """The steps from a unit's edge to a square's; 1 when they touch."""
    return ((max(abs(unit.cx - cx), abs(unit.cy - cy)) - unit.size - size) >> 1) + 1


@inner()
def halt(unit: Unit) -> None:
    """Forgets the way, on arriving or on being put down elsewhere."""
    unit.back = unit.detour = unit.paces = unit.stuck = 0
    unit.path = NO_PATH


@inner()
def create(world: World, side: Side, kind: int, task: int) -> Unit:
    """A new unit or building in the side's lowest free slot, asleep and not yet on the map."""
    slot = FIRST_SLOT
    while world.units[side.seat * SLOTS + slot].task != FREE:
        slot += 1
    side.state.top = max(side.state.top, slot + 1)
    world.serial += 1
    unit = world.units[side.seat * SLOTS + slot]
    unit.serial, unit.kind, unit.task, unit.due, unit.fought = world.serial, kind, task, ASLEEP, world.now
    unit.hp, unit.size = side.faction.kinds[kind].hp, side.faction.kinds[kind].size
    unit.shown = unit.target = unit.patience = unit.engaged = 0
    unit.load, unit.route, unit.turn = 0, NONE, 1 - 2 * (slot & 1)
    side.sizes[slot] = unit.size
    return unit


@inner()
def count_living(world: World, side: Side, kind: int, change: int) -> None:
    """Counts a birth or a death, and keeps the sum behind the mean number of units."""
    world.unit_cycles += (world.sides[0].state.living + world.sides[1].state.living) * (
        world.now - world.counted
    )
    world.counted = world.now
    side.state.living += change
    side.state.alive[kind] += change


@inner()
def set_centre(side: Side, unit: Unit, cx: int, cy: int) -> None:
    unit.cx = side.xs[unit.slot] = cx
    unit.cy = side.ys[unit.slot] = cy


@inner()
def set_tile(world: World, unit: Unit, tile: int) -> None:
    unit.tile = tile
    set_centre(world.sides[unit.seat], unit, 2 * (tile % world.stride) + 1, 2 * (tile // world.stride) + 1)


@inner()
def set_rank(side: Side, unit: Unit, rank: int) -> None:
    unit.shown = rank != UNSEEN
    side.ranks[0, unit.slot] = rank if side.faction.kinds[unit.kind].layer == GROUND else UNSEEN
    side.ranks[1, unit.slot] = rank


@inner()
def _free_tile(world: World, near: int, layer: int, sign: int) -> int:
    """The free tile nearest to another. A map is refused unless it has room for every unit."""
    x, y = near % world.stride, near // world.stride
    for index in range(len(_SPIRAL)):
        column, row = x + sign * _SPIRAL[index, 0], y + sign * _SPIRAL[index, 1]
        inside = 0 <= column < world.stride and 0 <= row < world.rows
        if inside and world.tiles[row * world.stride + column].holder[layer] == NOBODY:
            return row * world.stride + column
    count = world.stride * world.rows
    while world.tiles[near].holder[layer] != NOBODY:
        near = (near + sign + count) % count
    return near


@inner()
def show(world: World, unit: Unit, near: int) -> None:
    """Puts a unit on the map."""
    side = world.sides[unit.seat]
    layer = side.faction.kinds[unit.kind].layer
    set_tile(world, unit, _free_tile(world, near, layer, side.sign))
    world.tiles[unit.tile].holder[layer] = unit.id
    halt(unit)
    set_rank(side, unit, WORKER_RANK if unit.kind == side.faction.worker else FIGHTER_RANK)


@inner()
def hide(world: World, unit: Unit) -> None:
    """Takes a unit off the map, if it is on it."""
    if unit.shown:
        world.tiles[unit.tile].holder[kind_of(world, unit).layer] = NOBODY
        set_rank(world.sides[unit.seat], unit, UNSEEN)


@inner()
def claim_zone(world: World, seat: int, cx: int, cy: int, size: int) -> None:
    """Adds the land round a square to a seat's base."""
    reach = size + 2 * ZONE_MARGIN
    for y in range(max((cy - reach) >> 1, 0), min((cy + reach) >> 1, world.rows)):
        for x in range(max((cx - reach) >> 1, 0), min((cx + reach) >> 1, world.stride)):
            world.tiles[y * world.stride + x].zone |= 1 << seat


@inner()
def is_at_home(unit: Unit) -> bool:
    return unit.task != ATTACKING and unit.size == 1


@inner()
def health(world: World, unit: Unit, kind: Record) -> int:
    """Hit points, with what the unit has healed since it last fought."""
    rate = kind.heal + world.sides[unit.seat].faction.rest_heal * is_at_home(unit)
    return min(kind.hp, unit.hp + max(world.now - unit.fought - REST, 0) * rate // SECOND)


@inner()
def settle_health(world: World, unit: Unit, kind: Record) -> None:
    """Ends a unit's rest."""
    unit.hp, unit.fought = health(world, unit, kind), world.now
