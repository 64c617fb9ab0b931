"""The timing wheel, which wakes a unit only when its action ends, and the dice."""

from sparmate.base.jit import inner
from sparmate.games.skirmish.kernel.layout import ASLEEP, COMMANDER, SLOTS, WHEEL, Unit, World

_LOW_32 = 0xFFFFFFFF


@inner()
def schedule(world: World, unit: Unit, delay: int) -> None:
    """Makes a unit that is not on the wheel due after `delay` cycles, at least one."""
    unit.due = world.now + delay
    unit.spoke = (world.now + min(delay, WHEEL - 1)) & (WHEEL - 1)  # a longer wait takes several laps
    unit.next = world.wheel[unit.spoke]
    world.wheel[unit.spoke] = unit.id


@inner()
def cancel(world: World, unit: Unit) -> None:
    if unit.due == ASLEEP:
        return
    spoke, unit.due = unit.spoke, ASLEEP
    if world.wheel[spoke] == unit.id:
        world.wheel[spoke] = unit.next
        return
    before = world.units[world.wheel[spoke]]
    while before.next != unit.id:
        before = world.units[before.next]
    before.next = unit.next


@inner()
def reschedule(world: World, unit: Unit, delay: int) -> None:
    cancel(world, unit)
    schedule(world, unit, delay)


@inner()
def call_commander(world: World, seat: int) -> None:
    reschedule(world, world.units[seat * SLOTS + COMMANDER], 1)


@inner()
def seed_dice(world: World, seed: int) -> None:
    """Scrambles the seed, since neighbouring seeds would give a linear generator alike first rolls."""
    for _ in range(3):
        seed = ((seed ^ (seed >> 16)) * 0x45D9F3B + 1) & _LOW_32
    world.dice = seed


@inner()
def roll(world: World, sides: int) -> int:
    """A number from 0 to `sides` - 1."""
    world.dice = (world.dice * 1664525 + 1013904223) & _LOW_32
    return (world.dice * sides) >> 32
