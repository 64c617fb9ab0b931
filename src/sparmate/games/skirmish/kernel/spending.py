"""What a side buys, in order of need. It saves for what it cannot yet afford; later wishes get the rest."""

from sparmate.base.jit import inner
from sparmate.games.skirmish.kernel.buildings import count_idle, pay
from sparmate.games.skirmish.kernel.clock import reschedule
from sparmate.games.skirmish.kernel.layout import (
    FIRST_SLOT,
    IDLE,
    MAX_KINDS,
    MAX_UNITS,
    NOBODY,
    NONE,
    RESEARCHING,
    SLOTS,
    TO_PLOT,
    TRAINING,
    UPGRADING,
    WATCHING,
    Board,
    Int,
    Side,
    World,
)
from sparmate.games.skirmish.kernel.workers import draft, open_mine


@inner()
def has_income(world: World, board: Board, side: Side) -> bool:
    workers = side.state.alive[side.faction.worker] + side.state.coming[side.faction.worker]
    rebuilding = side.state.coming[side.faction.start[0]] > 0
    return (
        workers > 0 and (side.state.depot != NOBODY or rebuilding) and open_mine(world, board, side) != NONE
    )


@inner()
def _afford(side: Side, gold: int, wood: int, saving: bool) -> bool:
    """Whether there is enough to spare. If not, a side that is saving still sets the price aside."""
    state = side.state
    enough = gold <= max(state.spare_gold, 0) and wood <= max(state.spare_wood, 0)
    if enough or saving:
        state.spare_gold -= gold
        state.spare_wood -= wood
    return enough


@inner()
def _employ(world: World, side: Side, kind: int, task: int, job: int, time: int) -> bool:
    """Sets an idle building to work. One that was upgraded from `kind` will do, except to be upgraded."""
    for slot in range(FIRST_SLOT, side.state.top):
        building = world.units[side.seat * SLOTS + slot]
        if building.task == IDLE or building.task == WATCHING:
            counts_as = building.kind
            while counts_as != kind and counts_as != NONE and task != UPGRADING:
                counts_as = side.faction.kinds[counts_as].base
            if counts_as == kind:
                count_idle(side, building.kind, -1)
                building.task, building.job = task, job
                reschedule(world, building, time)
                return True
    return False


@inner()
def _train(world: World, side: Side, index: int, missing: int, saving: bool) -> None:
    state, kind = side.state, side.faction.kinds[index]
    if kind.needs & ~state.standing:
        return
    for _ in range(min(missing, state.idle[kind.at], min(state.supply, MAX_UNITS) - state.population)):
        if _afford(side, kind.gold, kind.wood, saving) and _employ(
            world, side, kind.at, Int(TRAINING), index, kind.time
        ):
            pay(side, kind.gold, kind.wood)
            state.coming[index] += 1
            state.population += 1


@inner()
def _send_builder(world: World, board: Board, side: Side, index: int) -> bool:
    camp = board.camps[side.seat]
    for number in range(camp.plot_count):
        plot = camp.plots[number]
        if plot.group == side.faction.kinds[index].plot_group and not side.state.taken[number]:
            builder = draft(world, board, side, Int(plot.cx), Int(plot.cy), Int(TO_PLOT))
            if builder != NOBODY:
                world.units[builder].job, world.units[builder].plot = index, number
                side.state.taken[number] = 1
            return builder != NOBODY
    return False


@inner()
def _build(world: World, board: Board, side: Side, index: int, saving: bool) -> None:
    state, kind = side.state, side.faction.kinds[index]
    if kind.needs & ~state.standing or (kind.base == NONE and state.alive[side.faction.worker] == 0):
        return
    if not _afford(side, kind.gold, kind.wood, saving):
        return
    if kind.base == NONE:
        started = _send_builder(world, board, side, index)
    else:
        started = _employ(world, side, kind.base, Int(UPGRADING), index, kind.time)
    if started:
        pay(side, kind.gold, kind.wood)
        state.coming[index] += 1


@inner()
def _research(world: World, side: Side, index: int, saving: bool) -> None:
    upgrade = side.faction.upgrades[index]
    cost = upgrade.costs[side.tally.made[MAX_KINDS + index]]
    if side.state.studying[index] or side.state.idle[upgrade.at] == 0:
        return
    if _afford(side, cost.gold, cost.wood, saving) and _employ(
        world, side, upgrade.at, Int(RESEARCHING), index, cost.time
    ):
        pay(side, cost.gold, cost.wood)
        side.state.studying[index] = 1


@inner()
def has_room(board: Board, side: Side, index: int) -> bool:
    """Whether a side that had all the buildings it wants would have a place for one more of this kind."""
    state, kinds = side.state, side.faction.kinds
    base, group = kinds[index].base, kinds[index].plot_group
    used = 0
    for other in range(side.faction.unit_kinds, side.faction.all_kinds):
        if kinds[other].base == base and kinds[other].plot_group == group:
            used += max(state.wanted[other], state.have[other] + state.coming[other])
    return used < (board.camps[side.seat].room[group] if base == NONE else state.wanted[base])


@inner()
def _needs_farm(board: Board, side: Side) -> bool:
    """Whether food would run out before one more farm stood."""
    state, faction = side.state, side.faction
    food = state.supply + state.coming[faction.farm] * faction.kinds[faction.farm].food
    training = state.population - state.living
    if food >= MAX_UNITS or food - state.population >= 2 + training:
        return False
    missing = max(state.workers_wanted - state.alive[faction.worker], 0)
    for index in range(faction.unit_kinds):
        missing += max(state.guard[index] + state.force[index] - state.home[index], 0)
    return food - state.living < missing and has_room(board, side, Int(faction.farm))


@inner()
def _train_army(world: World, side: Side, with_force: bool, saving: bool) -> None:
    """Trains the later kinds first: they take longer, and a force waits for its last member."""
    state = side.state
    if state.population >= state.supply:
        return
    for index in range(side.faction.unit_kinds - 1, -1, -1):
        missing = (
            state.guard[index]
            + (state.force[index] if with_force else 0)
            - state.home[index]
            - state.coming[index]
        )
        if missing > 0:
            _train(world, side, index, missing, saving)


@inner()
def spend(world: World, board: Board, side: Side) -> None:
    state, faction = side.state, side.faction
    state.spare_gold, state.spare_wood = state.gold, state.wood
    saving = has_income(world, board, side)
    hall, worker = Int(faction.start[0]), Int(faction.worker)
    if state.have[hall] + state.coming[hall] == 0:
        _build(world, board, side, hall, saving)
    if _needs_farm(board, side):
        _build(world, board, side, Int(faction.farm), saving)
    if state.threat > 0:
        _train_army(world, side, True, saving)
    _train(world, side, worker, state.workers_wanted - state.alive[worker] - state.coming[worker], saving)
    if state.threat > 0:
        return
    _train_army(world, side, False, saving)
    for index in range(faction.unit_kinds, faction.all_kinds):
        if state.have[index] + state.coming[index] < state.wanted[index]:
            _build(world, board, side, Int(index), saving)
    for index in range(faction.upgrade_count):
        if side.tally.made[MAX_KINDS + index] < state.ordered[index]:
            _research(world, side, Int(index), saving)
    _train_army(world, side, True, saving)
