"""Setting up matches and moving them on. Batches, replays and live play all go through `run`."""

import numpy as np

from sparmate.base.jit import inner, kernel
from sparmate.games.skirmish.kernel.bodies import claim_zone
from sparmate.games.skirmish.kernel.buildings import enlist, finish_work, found, open_doors, record_step
from sparmate.games.skirmish.kernel.clock import call_commander, roll, schedule, seed_dice
from sparmate.games.skirmish.kernel.combat import fight
from sparmate.games.skirmish.kernel.commander import command
from sparmate.games.skirmish.kernel.layout import (
    ASLEEP,
    BUILDING,
    COMMANDER,
    COMMANDING,
    DX,
    DY,
    END_CYCLE,
    FOREST_ROUTES,
    FREE,
    GROUND,
    KILL_TENTHS,
    LOOK_PERIOD,
    MAKE_TENTHS,
    MAX_MINES,
    NOBODY,
    NONE,
    SLOTS,
    UNSEEN,
    WATCHING,
    WHEEL,
    Board,
    Int,
    Record,
    Side,
    World,
)
from sparmate.games.skirmish.kernel.looking import look
from sparmate.games.skirmish.kernel.workers import guard_route, work

_START_JITTER = 16


@inner()
def _clear(world: World, board: Board, seed: int) -> None:
    world.now = world.next_look = world.over = world.serial = world.unit_cycles = world.counted = 0
    world.stride, world.rows = board.stride, board.rows
    world.per_stride = (1 << 32) // board.stride + 1
    seed_dice(world, seed)
    for direction in range(8):
        world.steps[direction] = DY[direction] * board.stride + DX[direction]
    for tile in range(board.tile_count):
        world.tiles[tile] = board.tiles[tile]
        world.open[tile] = board.tiles[tile].holder[GROUND] == NOBODY
    for spoke in range(WHEEL):
        world.wheel[spoke] = NOBODY
    for mine in range(MAX_MINES):
        world.mines[mine] = 0
    for number in range(2 * SLOTS):
        unit = world.units[number]
        unit.id, unit.seat, unit.slot, unit.task = number, number // SLOTS, number % SLOTS, FREE
        side = world.sides[unit.seat]
        side.xs[unit.slot] = side.ys[unit.slot] = side.sizes[unit.slot] = 0
        side.ranks[0, unit.slot] = side.ranks[1, unit.slot] = UNSEEN


@inner()
def _put_up(world: World, board: Board, side: Side, kind: int) -> None:
    """Puts a starting building on the first free plot of its group."""
    camp, plot = board.camps[side.seat], 0
    while side.state.taken[plot] or camp.plots[plot].group != side.faction.kinds[kind].plot_group:
        plot += 1
    side.state.taken[plot] = 1
    building = found(world, board, side, Int(kind), plot)
    building.hp = side.faction.kinds[kind].hp
    open_doors(world, side, building)
    while kind != NONE:
        side.state.wanted[kind] += 1
        kind = side.faction.kinds[kind].base


@inner()
def _make_camp(world: World, board: Board, side: Side) -> None:
    state, faction, camp = side.state, side.faction, board.camps[side.seat]
    for index in range(camp.route_count):
        if index < FOREST_ROUTES:
            guard_route(world, board, side.seat, Int(index))
        else:
            mine = camp.routes[index].mine
            world.mines[mine] = max(world.mines[mine], faction.mine_gold)
    claim_zone(world, side.seat, camp.rally.cx, camp.rally.cy, 1)
    for index in range(faction.start_count):
        _put_up(world, board, side, faction.start[index])
    for index in range(faction.workers):
        enlist(
            world,
            side,
            Int(faction.worker),
            camp.stands[index % camp.stand_count],
            1 + roll(world, _START_JITTER),
        )
    state.population = faction.workers
    commander = world.units[side.seat * SLOTS + COMMANDER]
    commander.task = COMMANDING
    schedule(world, commander, 1 + roll(world, _START_JITTER))


@inner()
def _begin(
    world: World, board: Board, job: Record, fresh: np.ndarray, orders: np.ndarray, reactions: np.ndarray
) -> None:
    for player in range(2):
        seat = job.seat ^ player
        world.sides[seat] = fresh[player]
        side = world.sides[seat]
        side.seat, side.sign = seat, 1 - 2 * seat
        side.order_count = job.orders[player + 1] - job.orders[player]
        for number in range(side.order_count):
            side.orders[number] = orders[job.orders[player] + number]
        side.reaction_count = job.reactions[player + 1] - job.reactions[player]
        for number in range(side.reaction_count):
            side.reactions[number] = reactions[job.reactions[player] + number]
    _clear(world, board, job.seed)
    first = roll(world, 2)  # so that neither seat gains from the order of updates
    for turn in range(2):
        _make_camp(world, board, world.sides[first ^ turn])
    for seat in range(2):
        record_step(world, world.sides[seat], Int(NONE))
    job.begun = 1


@inner(inline="always")  # or all that it calls would be optimised once more
def _play_cycle(world: World, board: Board) -> None:
    spoke = world.now & (WHEEL - 1)
    while world.wheel[spoke] != NOBODY:
        unit = world.units[world.wheel[spoke]]
        world.wheel[spoke] = unit.next
        if unit.due > world.now:
            schedule(world, unit, unit.due - world.now)
            continue
        unit.due = ASLEEP
        if unit.task == COMMANDING:
            command(world, board, unit)
        elif unit.task <= WATCHING:
            fight(world, board, unit)
        elif unit.task <= BUILDING:
            work(world, board, unit)
        else:
            finish_work(world, board, unit)


@inner(inline="always")
def _advance(world: World, board: Board, job: Record, samples: np.ndarray, until: int) -> None:
    for seat in range(2):
        if world.sides[seat].hurry:
            world.sides[seat].hurry = 0
            call_commander(world, seat)
    world.stop = world.now if world.over else min(until, END_CYCLE)
    while world.now < world.stop:
        if world.now == world.next_look:
            world.next_look += LOOK_PERIOD
            look(world, board, job, samples)
        _play_cycle(world, board)
        world.now += 1
    world.over |= world.now == END_CYCLE


@inner()
def score_tenths(side: Side) -> int:
    return KILL_TENTHS * side.tally.military + MAKE_TENTHS * side.tally.building


@kernel
def run(
    worlds: np.ndarray,
    boards: np.ndarray,
    fresh: np.ndarray,
    orders: np.ndarray,
    reactions: np.ndarray,
    jobs: np.ndarray,
    tallies: np.ndarray,
    samples: np.ndarray,
    until: int,
) -> None:
    """Plays the jobs in turn in one world, up to cycle `until` or a pause. `fresh` holds sides A and B."""
    world, board = worlds[0], boards[0]
    for number in range(len(jobs)):
        job = jobs[number]
        if not job.begun:
            _begin(world, board, job, fresh, orders, reactions)
        _advance(world, board, job, samples, until)
        a, b = world.sides[job.seat], world.sides[1 - job.seat]
        tallies[2 * number], tallies[2 * number + 1] = a.tally, b.tally
        job.cycles, job.timed_out = world.now, a.state.buildings > 0 and b.state.buildings > 0
        job.lead = (
            score_tenths(a) - score_tenths(b) if job.timed_out else a.state.buildings - b.state.buildings
        )
        job.unit_cycles = world.unit_cycles + (a.state.living + b.state.living) * (world.now - world.counted)
