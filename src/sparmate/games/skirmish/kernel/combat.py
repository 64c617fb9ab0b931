"""Fighters: choosing a target, closing in, striking, and answering an alarm."""

from numpy import int32

from sparmate.base.jit import inner
from sparmate.games.skirmish.kernel.bodies import (
    count_living,
    gap,
    halt,
    hide,
    is_at_home,
    kind_of,
    settle_health,
)
from sparmate.games.skirmish.kernel.buildings import raze
from sparmate.games.skirmish.kernel.clock import call_commander, cancel, reschedule, roll, schedule
from sparmate.games.skirmish.kernel.layout import (
    ASLEEP,
    ATTACKING,
    BUILDING,
    FIRST_SLOT,
    FREE,
    GUARDING,
    MILITIA,
    NOBODY,
    ON_TRIP,
    RISING,
    SLOTS,
    UNSEEN,
    WATCHING,
    Board,
    Int,
    Record,
    Side,
    Unit,
    World,
)
from sparmate.games.skirmish.kernel.walking import walk
from sparmate.games.skirmish.kernel.workers import drop_work, interrupt_trip

SIGHT = 7  # tiles within which a fighter weighs targets by their rank
ALARM = 240  # cycles that an alarm outlasts the last sign of an intruder
_REACTION = 12  # the most cycles that a sleeper takes to answer an alarm
_FOCUS = 3  # blows between looks for a better target
_RALLY_RADIUS = 2  # tiles; it grows with the crowd
_REACH = 2  # steps that a defender takes to land the first blow
_LOOKOUT = 16  # cycles between the looks of a fighter that has nothing to do
_OUT_OF_REACH = 1 << 10
_SLOT_BITS = 9
_LANES = 16


@inner(forceinline=True)
def _nearest(enemy: Side, unit: Unit, kind: Record) -> int:
    """The slot of the best target, or NOBODY. Without branches and in 32 bits, the loop is vectorised."""
    cx, cy, ranks = int32(unit.cx), int32(unit.cy), enemy.ranks[kind.hits_air]
    closest = int32(2 * kind.min_range - 2 + unit.size)
    farthest = int32(2 * max(SIGHT, kind.range) - 2 + unit.size)
    best = int32(UNSEEN // 2 << _SLOT_BITS)
    for slot in range((enemy.state.top + _LANES - 1) & -_LANES):
        dx, dy = int32(enemy.xs[slot] - cx), int32(enemy.ys[slot] - cy)
        distance = int32(max(max(dx, int32(-dx)), max(dy, int32(-dy))) - enemy.sizes[slot])
        cost = int32(distance + ranks[slot])
        cost = int32(cost + _OUT_OF_REACH) if (distance > farthest) | (distance < closest) else cost
        best = min(best, int32(int32(cost << _SLOT_BITS) | int32(slot)))
    return int(best) & ((1 << _SLOT_BITS) - 1)


@inner()
def _rouse(world: World, board: Board, side: Side) -> None:
    for slot in range(FIRST_SLOT, side.state.top):
        unit = world.units[side.seat * SLOTS + slot]
        if unit.task == ON_TRIP:
            interrupt_trip(world, board, unit)
        elif unit.task in (GUARDING, WATCHING) and unit.due == ASLEEP:
            schedule(world, unit, 1 + roll(world, _REACTION))
    call_commander(world, side.seat)


@inner()
def _alarm(world: World, board: Board, side: Side, intruder: Unit) -> None:
    if world.now >= side.state.alarm_until:
        _rouse(world, board, side)
    side.state.alarm_until, side.state.intruder = world.now + ALARM, intruder.slot


@inner()
def _kill(world: World, board: Board, victim: Unit) -> None:
    side = world.sides[victim.seat]
    world.sides[victim.seat ^ 1].tally.military += kind_of(world, victim).points
    cancel(world, victim)
    if victim.task == RISING:
        for slot in range(FIRST_SLOT, side.state.top):
            builder = world.units[side.seat * SLOTS + slot]
            if builder.task == BUILDING and builder.plot == victim.plot:
                reschedule(world, builder, 1)
    if victim.kind >= side.faction.unit_kinds:
        raze(world, victim)
    else:
        drop_work(world, board, victim)
        hide(world, victim)
        count_living(world, side, victim.kind, -1)
        side.state.population -= 1
        side.state.home[victim.kind] -= victim.task == GUARDING
    victim.task = FREE


@inner()
def _hurt(world: World, board: Board, weapon: Record, victim: Unit, halvings: int) -> None:
    kind = kind_of(world, victim)
    full = (
        max(weapon.basic - kind.armor, 1) + weapon.pierce + weapon.demolition * (victim.size > 1)
    ) >> halvings
    percent = 100 - world.sides[victim.seat].faction.cover * is_at_home(victim)
    settle_health(world, victim, kind)
    # Rounding by chance keeps the mean right for small blows too.
    victim.hp -= (full * (50 + roll(world, 51)) * percent + roll(world, 10_000)) // 10_000
    if victim.hp <= 0:
        _kill(world, board, victim)


@inner(forceinline=True)
def _strike(world: World, board: Board, unit: Unit, kind: Record, target: Unit) -> None:
    if target.task != ATTACKING:
        _alarm(world, board, world.sides[target.seat], unit)
        world.sides[target.seat].state.struck_until = world.now + ALARM
    settle_health(world, unit, kind)
    if kind.splash and target.size == 1:
        layer = kind_of(world, target).layer
        for direction in range(8):
            holder = world.tiles[target.tile + world.steps[(direction + 4 * unit.seat) & 7]].holder[layer]
            if holder > NOBODY and world.units[holder].seat != unit.seat and world.units[holder].size == 1:
                _hurt(world, board, kind, world.units[holder], Int(1))
    _hurt(world, board, kind, target, Int(0))


@inner(forceinline=True)
def _choose(world: World, unit: Unit, kind: Record) -> None:
    """Picks a target, and how many actions may pass before it is worth looking again."""
    enemy = world.sides[unit.seat ^ 1]
    unit.target = _nearest(enemy, unit, kind)
    target = world.units[(unit.seat ^ 1) * SLOTS + unit.target]
    distance = gap(unit, target.cx, target.cy, target.size)
    if distance <= kind.range:
        unit.patience = _FOCUS
        return
    unit.patience = max(distance - max(SIGHT, kind.range), 0) // 3
    if unit.task == ATTACKING:
        return
    state, unit.patience = world.sides[unit.seat].state, min(unit.patience, _FOCUS)
    if world.now >= state.struck_until:
        # Defenders hold together until a blow falls, and don't run out one by one.
        unit.target *= distance <= kind.range + _REACH
    elif distance > SIGHT:
        unit.target = state.intruder if enemy.ranks[kind.hits_air, state.intruder] != UNSEEN else NOBODY


@inner()
def _stand_down(world: World, board: Board, unit: Unit, alarmed: bool) -> None:
    """With nobody to fight, a guard walks to the rally point. It sleeps there once the alarm is off."""
    state, rally = world.sides[unit.seat].state, board.camps[unit.seat].rally
    unit.engaged = unit.patience = 0
    distance = gap(unit, rally.cx, rally.cy, 1)
    crowd = state.living - state.alive[world.sides[unit.seat].faction.worker]
    if unit.task == MILITIA and (state.threat == 0 or not alarmed):
        state.militia -= 1
        unit.task = unit.job
        schedule(world, unit, 1)
    elif unit.task in (GUARDING, MILITIA) and distance > _RALLY_RADIUS and 2 * distance * distance > crowd:
        walk(world, board, unit, Int(rally.cx), Int(rally.cy), Int(rally.tile), 2 * _RALLY_RADIUS)
        schedule(world, unit, kind_of(world, unit).pace)
    else:
        halt(unit)
        if alarmed or unit.task == ATTACKING:
            schedule(world, unit, _LOOKOUT)


@inner(forceinline=True)
def fight(world: World, board: Board, unit: Unit) -> None:
    state, enemy, kind = world.sides[unit.seat].state, world.sides[unit.seat ^ 1], kind_of(world, unit)
    if unit.task != ATTACKING and (
        world.now >= state.alarm_until or (unit.task == MILITIA and not state.threat)
    ):
        _stand_down(world, board, unit, world.now < state.alarm_until)
        return
    intruding = unit.task == ATTACKING and world.tiles[unit.tile].zone >> enemy.seat & 1 == 1
    if intruding:
        _alarm(world, board, enemy, unit)
    unit.patience -= 1
    if unit.patience < 0 or enemy.ranks[kind.hits_air, unit.target] == UNSEEN:
        _choose(world, unit, kind)
        if unit.target == NOBODY:
            _stand_down(world, board, unit, world.now < state.alarm_until)
            return
    target = world.units[(unit.seat ^ 1) * SLOTS + unit.target]
    distance = gap(unit, target.cx, target.cy, target.size)
    unit.engaged = kind.min_range <= distance <= kind.range
    if unit.engaged:
        halt(unit)
        _strike(world, board, unit, kind, target)
        schedule(world, unit, kind.reload)
    elif unit.task == WATCHING or distance < kind.min_range:
        unit.patience = 0
        schedule(world, unit, _LOOKOUT)
    else:
        walk(
            world,
            board,
            unit,
            Int(target.cx),
            Int(target.cy),
            Int(target.tile),
            2 * kind.range + target.size - 1,
        )
        # A force keeps to its slowest member's pace until it meets the enemy.
        marching = unit.task == ATTACKING and distance > SIGHT and not intruding
        schedule(world, unit, unit.march if marching else kind.pace)
