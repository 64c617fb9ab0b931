"""Workers: hauling gold and wood, and putting up buildings.

While no intruder is about, nothing can disturb a hauler, so its whole round trip is one event, and haulers
pass through one another. An alarm puts each on the tile that it has reached, to go on step by step.
"""

from sparmate.base.jit import inner
from sparmate.games.skirmish.kernel.bodies import claim_zone, gap, halt, hide, kind_of, set_tile, show
from sparmate.games.skirmish.kernel.buildings import found, pay
from sparmate.games.skirmish.kernel.clock import reschedule, schedule
from sparmate.games.skirmish.kernel.layout import (
    BUILDING,
    FIRST_SLOT,
    FOREST_ROUTES,
    GATHERING,
    MILITIA,
    NOBODY,
    NONE,
    ON_TRIP,
    SLOTS,
    TO_HALL,
    TO_PLOT,
    TO_SOURCE,
    UNLOADING,
    Board,
    Int,
    Side,
    Unit,
    World,
)
from sparmate.games.skirmish.kernel.walking import walk

_WOOD_STOCK = 900  # the wood that a side likes to have in hand or on its way
_GOLD_PER_WOOD = 3  # each further wood in stock goes with this much idle gold
_MAX_WOOD_STOCK = 2000
_IDLE = 60  # cycles between an idle worker's looks for work
_CUTTER_DISTANCE = 20  # added to a woodcutter's distance when drafting, since it has the most work to lose


@inner()
def guard_route(world: World, board: Board, seat: int, index: int) -> None:
    """Makes a route part of the base, so that no enemy comes near a hauler unnoticed."""
    route = board.camps[seat].routes[index]
    for step in range(route.length - 1, -1, -3):
        tile = route.tiles[step]
        claim_zone(world, seat, 2 * (tile % world.stride) + 1, 2 * (tile // world.stride) + 1, 1)


@inner()
def open_mine(world: World, board: Board, side: Side) -> int:
    """The route to the side's nearest mine that has gold, or NONE."""
    camp = board.camps[side.seat]
    for index in range(FOREST_ROUTES, camp.route_count):
        if world.mines[camp.routes[index].mine] > 0:
            if index > side.state.mine_route:
                side.state.mine_route = index
                guard_route(world, board, side.seat, Int(index))
            return index
    return NONE


@inner()
def _wood_is_short(side: Side) -> bool:
    state = side.state
    stock = state.spare_wood + state.cutters * side.faction.load
    liked = min(_WOOD_STOCK + max(state.spare_gold, 0) // _GOLD_PER_WOOD, _MAX_WOOD_STOCK)
    share = 3 if state.spare_gold > 0 > state.spare_wood else 2  # quarters of the workers
    return stock < liked and 4 * state.cutters < share * state.alive[side.faction.worker] - 1


@inner()
def _gather_time(side: Side, worker: Unit) -> int:
    return side.faction.wood_time if worker.route < FOREST_ROUTES else side.faction.gold_time


@inner()
def trip_progress(world: World, board: Board, worker: Unit) -> tuple[int, int, int]:
    """The task and tile that a worker on a trip has reached, and the cycles until it next acts."""
    side = world.sides[worker.seat]
    route, pace = board.camps[side.seat].routes[worker.route], kind_of(world, worker).pace
    last = route.length - 1
    spent = world.now - worker.since
    if spent < last * pace:
        return TO_SOURCE, route.tiles[spent // pace], pace - spent % pace
    spent -= last * pace + _gather_time(side, worker)
    if spent < 0:
        return GATHERING, route.tiles[last], -spent
    if spent < last * pace:
        return TO_HALL, route.tiles[last - spent // pace], pace - spent % pace
    return UNLOADING, route.tiles[0], max(worker.due - world.now, 1)


@inner()
def is_indoors(task: int, route: int) -> bool:
    return task in (UNLOADING, BUILDING) or (task == GATHERING and route >= FOREST_ROUTES)


@inner()
def interrupt_trip(world: World, board: Board, worker: Unit) -> None:
    task, tile, delay = trip_progress(world, board, worker)
    worker.task = task
    if is_indoors(task, worker.route):
        set_tile(world, worker, Int(tile))
    else:
        show(world, worker, Int(tile))
    reschedule(world, worker, delay)


@inner()
def drop_work(world: World, board: Board, worker: Unit) -> None:
    """Undoes what a worker was about: gold goes back to its mine, and an unstarted building is refunded."""
    side = world.sides[worker.seat]
    if worker.route >= FOREST_ROUTES:
        world.mines[board.camps[side.seat].routes[worker.route].mine] += worker.load
    elif worker.route != NONE:
        side.state.cutters -= 1
    worker.route, worker.load = NONE, 0
    side.state.militia -= worker.task == MILITIA
    if worker.task == TO_PLOT:
        pay(side, -side.faction.kinds[worker.job].gold, -side.faction.kinds[worker.job].wood)
        side.state.coming[worker.job] -= 1
        side.state.taken[worker.plot] = 0


@inner()
def draft(world: World, board: Board, side: Side, cx: int, cy: int, task: int) -> int:
    """Gives the hauler nearest to a point a new task. Returns its id, or NOBODY."""
    best, least = NOBODY, 1 << 20
    for slot in range(FIRST_SLOT, side.state.top):
        worker = world.units[side.seat * SLOTS + slot]
        if ON_TRIP <= worker.task <= UNLOADING:
            distance = gap(worker, cx, cy, 1) + _CUTTER_DISTANCE * (0 <= worker.route < FOREST_ROUTES)
            if distance < least:
                best, least = worker.id, distance
    if best != NOBODY:
        worker = world.units[best]
        if worker.task == ON_TRIP:
            interrupt_trip(world, board, worker)
        if not worker.shown:
            show(world, worker, Int(worker.tile))
        if task == MILITIA:  # it keeps its load, and goes back to its work afterwards
            worker.job = TO_SOURCE if worker.task <= GATHERING else TO_HALL
        else:
            drop_work(world, board, worker)
        worker.task, worker.patience = task, 0
        reschedule(world, worker, 1)
    return best


@inner()
def _unload(side: Side, worker: Unit) -> None:
    state = side.state
    if worker.route >= FOREST_ROUTES:
        gold = worker.load + state.gold_bonus
        state.gold += gold
        state.spare_gold += gold
        state.earned_gold += gold
    elif worker.route != NONE:
        wood = worker.load + state.wood_bonus
        state.wood += wood
        state.spare_wood += wood
        state.earned_wood += wood
        state.cutters -= 1
    worker.route, worker.load = NONE, 0


@inner()
def _set_out(world: World, board: Board, side: Side, worker: Unit) -> None:
    """Sends a worker from the hall for whatever is needed more."""
    camp = board.camps[side.seat]
    index = open_mine(world, board, side)
    if _wood_is_short(side) or (index == NONE and side.state.spare_wood < _MAX_WOOD_STOCK):
        index, worker.load = worker.slot % FOREST_ROUTES, side.faction.load
        side.state.cutters += 1
    elif index == NONE:
        worker.task = UNLOADING
        schedule(world, worker, 10 * _IDLE)
        return
    else:
        worker.load = min(side.faction.load, world.mines[camp.routes[index].mine])
        world.mines[camp.routes[index].mine] -= worker.load
    worker.route, worker.since = index, world.now
    route, pace = camp.routes[index], kind_of(world, worker).pace
    if world.now < side.state.alarm_until:
        worker.task = TO_SOURCE
        show(world, worker, Int(route.tiles[0]))
        schedule(world, worker, pace)
    else:
        worker.task = ON_TRIP
        walking = 2 * (route.length - 1) * pace
        schedule(world, worker, walking + _gather_time(side, worker) + side.faction.unload_time)


@inner()
def _arrive(world: World, board: Board, side: Side, worker: Unit) -> int:
    """Starts what a worker has walked here for, and returns how long that takes."""
    if worker.task == TO_SOURCE:
        worker.task, delay = GATHERING, _gather_time(side, worker)
    elif worker.task == TO_PLOT:
        worker.task, delay = BUILDING, side.faction.kinds[worker.job].time
        hide(world, worker)
        schedule(world, found(world, board, side, Int(worker.job), Int(worker.plot)), delay)
    elif side.state.depot == NOBODY:
        return _IDLE
    else:
        worker.task, delay = UNLOADING, side.faction.unload_time if worker.load else 1
    if is_indoors(worker.task, worker.route):
        hide(world, worker)
    return delay


@inner()
def _go_on(world: World, board: Board, side: Side, worker: Unit) -> int:
    """Takes a step of a worker's walk, and returns the cycles until it next acts."""
    camp = board.camps[side.seat]
    if worker.task == TO_SOURCE:
        goal = camp.routes[worker.route].goal
        cx, cy, size, tile = goal.cx, goal.cy, goal.size, goal.tile
    else:
        plot = camp.plots[worker.plot if worker.task == TO_PLOT else 0]
        cx, cy, size, tile = plot.cx, plot.cy, plot.size, plot.tile
    if gap(worker, cx, cy, size) <= 1:
        halt(worker)
        return _arrive(world, board, side, worker)
    walk(world, board, worker, Int(cx), Int(cy), Int(tile), size + 1)
    return kind_of(world, worker).pace


@inner()
def work(world: World, board: Board, worker: Unit) -> None:
    side = world.sides[worker.seat]
    if worker.task in (ON_TRIP, UNLOADING) and side.state.depot != NOBODY:
        _unload(side, worker)
        _set_out(world, board, side, worker)
        return
    if worker.task != TO_SOURCE and worker.task != TO_PLOT:
        worker.task = TO_HALL
        if not worker.shown:
            show(world, worker, Int(worker.tile))
    schedule(world, worker, _go_on(world, board, side, worker))
