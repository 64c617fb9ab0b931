"""A building's life: founded, finished, at work, and lost."""

from sparmate.base.jit import inner
from sparmate.games.skirmish.kernel.bodies import claim_zone, count_living, create, set_centre, set_rank, show
from sparmate.games.skirmish.kernel.clock import call_commander, schedule
from sparmate.games.skirmish.kernel.layout import (
    BUILDING_RANK,
    FIGHTER_RANK,
    GROUND,
    GUARDING,
    IDLE,
    MAX_KINDS,
    NOBODY,
    NONE,
    RESEARCHING,
    RISING,
    TO_HALL,
    TRAINING,
    UNSEEN,
    UPGRADING,
    WATCHING,
    Board,
    Int,
    Side,
    Unit,
    World,
)


@inner()
def pay(side: Side, gold: int, wood: int) -> None:
    state = side.state
    state.gold -= gold
    state.wood -= wood
    state.spent_gold += gold
    state.spent_wood += wood


@inner()
def count_idle(side: Side, kind: int, change: int) -> None:
    """A building counts as everything that it was upgraded from, too."""
    while kind != NONE:
        side.state.idle[kind] += change
        kind = side.faction.kinds[kind].base


@inner()
def _count_standing(side: Side, kind: int, change: int) -> None:
    state, kinds = side.state, side.faction.kinds
    state.alive[kind] += change
    state.supply += change * kinds[kind].food
    while kind != NONE:
        state.have[kind] += change
        kind = kinds[kind].base
    state.standing = state.gold_bonus = state.wood_bonus = 0
    for other in range(side.faction.unit_kinds, side.faction.all_kinds):
        if state.have[other]:
            state.standing |= 1 << other
            state.gold_bonus = max(state.gold_bonus, kinds[other].gold_bonus)
            state.wood_bonus = max(state.wood_bonus, kinds[other].wood_bonus)


@inner()
def record_step(world: World, side: Side, kind: int) -> None:
    """Notes that a side has entered a state, and pauses for its policy."""
    other = world.sides[1 - side.seat]
    step = side.tally.steps[side.tally.step_count]
    side.tally.step_count += 1
    if kind != NONE:
        side.state.entered |= 1 << kind
    step.kind, step.cycle = kind, world.now
    step.points[0], step.points[1] = side.tally.military, side.tally.building
    step.points[2], step.points[3] = other.tally.military, other.tally.building
    for seen in range(MAX_KINDS):
        step.seen[seen] = other.state.alive[seen]
    if side.asks:
        world.stop = world.now + 1


@inner()
def _cover(world: World, building: Unit, holder: int) -> None:
    """Gives a building's tiles to `holder`. Units that stand there step aside."""
    sign = world.sides[building.seat].sign
    for index in range(building.size * building.size):
        tile = building.tile + sign * (index // building.size * world.stride + index % building.size)
        former = world.tiles[tile].holder[GROUND]
        world.tiles[tile].holder[GROUND], world.open[tile] = holder, holder == NOBODY
        if former != NOBODY and former != building.id:
            show(world, world.units[former], tile)


@inner()
def found(world: World, board: Board, side: Side, kind: int, plot_index: int) -> Unit:
    """Starts a building, at half of its hit points."""
    plot = board.camps[side.seat].plots[plot_index]
    building = create(world, side, kind, Int(RISING))
    building.plot, building.tile = plot_index, plot.tile
    building.hp -= building.hp // 2
    slack = side.sign * (plot.size - building.size)
    set_centre(side, building, plot.cx - slack, plot.cy - slack)
    set_rank(side, building, BUILDING_RANK)
    _cover(world, building, Int(building.id))
    claim_zone(world, side.seat, building.cx, building.cy, building.size)
    side.state.buildings += 1
    side.state.rising[kind] += 1
    return building


@inner()
def open_doors(world: World, side: Side, building: Unit) -> None:
    """Puts a finished building to use."""
    _count_standing(side, building.kind, 1)
    if building.task == RISING:
        side.state.rising[building.kind] -= 1
    if building.plot == 0:
        side.state.depot = building.id
    if side.faction.kinds[building.kind].range:
        building.task = WATCHING
        set_rank(side, building, FIGHTER_RANK)
        schedule(world, building, 1)
    else:
        building.task = IDLE
    count_idle(side, building.kind, 1)


@inner()
def enlist(world: World, side: Side, kind: int, near: int, delay: int) -> None:
    """Puts a new unit on the map."""
    unit = create(world, side, kind, TO_HALL if kind == side.faction.worker else GUARDING)
    side.state.home[kind] += unit.task == GUARDING
    count_living(world, side, kind, 1)
    show(world, unit, Int(near))
    schedule(world, unit, delay)


@inner()
def _credit(world: World, side: Side, kind: int) -> None:
    side.state.coming[kind] -= 1
    side.tally.made[kind] += 1
    side.tally.building += side.faction.kinds[kind].points
    if (side.state.opened & ~side.state.entered) >> kind & 1:
        record_step(world, side, kind)


@inner()
def _learn(side: Side, index: int) -> None:
    upgrade = side.faction.upgrades[index]
    side.state.studying[index] = 0
    side.tally.made[MAX_KINDS + index] += 1
    for other in range(side.faction.all_kinds):
        if upgrade.kinds >> other & 1:
            kind = side.faction.kinds[other]
            kind.pierce += upgrade.pierce
            kind.armor += upgrade.armor
            kind.range += upgrade.range
            kind.heal += upgrade.heal


@inner()
def finish_work(world: World, board: Board, building: Unit) -> None:
    """Ends what a building was busy with."""
    side = world.sides[building.seat]
    kinds, task = side.faction.kinds, building.task
    if task == RESEARCHING:
        _learn(side, building.job)
    else:
        _credit(world, side, Int(building.kind if task == RISING else building.job))
    if task == TRAINING:
        enlist(world, side, Int(building.job), board.camps[side.seat].plots[building.plot].door, Int(1))
    if task in (TRAINING, RESEARCHING):
        building.task = IDLE
        count_idle(side, building.kind, 1)
    else:
        if task == UPGRADING:
            _count_standing(side, building.kind, -1)
            building.hp = max(building.hp + kinds[building.job].hp - kinds[building.kind].hp, 1)
            building.kind = building.job
        else:
            building.hp += kinds[building.kind].hp // 2
        open_doors(world, side, building)
    # This also keeps the commander from acting in the cycle before a policy is asked.
    call_commander(world, side.seat)


@inner()
def raze(world: World, building: Unit) -> None:
    """Takes a building away, with whatever it was working on."""
    side = world.sides[building.seat]
    state, task = side.state, building.task
    if task == RISING:
        state.coming[building.kind] -= 1
        state.rising[building.kind] -= 1
    else:
        _count_standing(side, building.kind, -1)
    if task in (IDLE, WATCHING):
        count_idle(side, building.kind, -1)
    elif task == RESEARCHING:
        state.studying[building.job] = 0
    elif task != RISING:
        state.coming[building.job] -= 1
        state.population -= task == TRAINING
    if building.plot == 0:
        state.depot = NOBODY
    _cover(world, building, Int(NOBODY))
    set_rank(side, building, UNSEEN)
    state.taken[building.plot] = 0
    state.buildings -= 1
    if state.buildings == 0:
        world.over, world.stop = 1, world.now + 1
