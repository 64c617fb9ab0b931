"""What a viewer sees of a match."""

import numpy as np

from sparmate.base.jit import kernel
from sparmate.games.skirmish.kernel.bodies import health, kind_of
from sparmate.games.skirmish.kernel.layout import COMMANDING, ON_TRIP, SLOTS, WATCHING
from sparmate.games.skirmish.kernel.looking import fill_view
from sparmate.games.skirmish.kernel.workers import trip_progress


@kernel
def sight(worlds: np.ndarray, boards: np.ndarray, sightings: np.ndarray) -> None:
    """Fills in a row for each unit id. The serial number of an empty slot is 0."""
    world = worlds[0]
    for number in range(2 * SLOTS):
        unit, row = world.units[number], sightings[number]
        row.serial = row.seat = row.kind = row.cx = row.cy = row.hp = row.task = row.target = 0
        if unit.task <= COMMANDING:
            continue
        row.serial, row.seat, row.kind, row.task = unit.serial, unit.seat, unit.kind, unit.task
        row.cx, row.cy, row.hp = unit.cx, unit.cy, health(world, unit, kind_of(world, unit))
        if unit.task == ON_TRIP:
            row.task, tile, _ = trip_progress(world, boards[0], unit)
            row.cx, row.cy = 2 * (tile % world.stride) + 1, 2 * (tile // world.stride) + 1
        elif unit.task <= WATCHING and unit.engaged:
            row.target = (1 - unit.seat) * SLOTS + unit.target


@kernel
def fill_views(worlds: np.ndarray, boards: np.ndarray) -> None:
    """Brings both sides' views up to date, between looks."""
    for seat in range(2):
        fill_view(worlds[0], boards[0], worlds[0].sides[seat])
