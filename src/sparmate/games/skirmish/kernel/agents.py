"""What learning agents need of the kernel: their observations, and a step of many matches at once."""

import numpy as np

from sparmate.base.jit import inner, kernel
from sparmate.games.skirmish.kernel.layout import (
    MAX_KINDS,
    MAX_ORDERS,
    MAX_UNITS,
    NONE,
    Record,
    Side,
    World,
)
from sparmate.games.skirmish.kernel.match import run, score_tenths

WAIT, RESET, KEEP = 0, -1, -2  # actions beside those of the menu, which count from 1


@inner()
def _list_side(world: World, side: Side, numbers: np.ndarray, place: int) -> int:
    """Writes a side's numbers from a place on, and returns the place after them."""
    state, tally, kinds = side.state, side.tally, side.faction.all_kinds
    numbers[place], numbers[place + 1], numbers[place + 2] = state.gold, state.wood, state.living
    numbers[place + 3] = min(state.supply, MAX_UNITS)
    numbers[place + 4] = score_tenths(side) / 10
    numbers[place + 5] = world.now < state.alarm_until
    place += 6
    for kind in range(kinds):
        numbers[place + kind], numbers[place + kinds + kind] = state.alive[kind], state.coming[kind]
    place += 2 * kinds
    for index in range(side.faction.upgrade_count):
        numbers[place + index] = tally.made[MAX_KINDS + index]
    return place + side.faction.upgrade_count


@kernel
def observe(worlds: np.ndarray, seat: int, scale: np.ndarray, numbers: np.ndarray) -> None:
    """The cycle, a seat's own numbers and the other's, each scaled and cut off at 1."""
    world, place = worlds[0], 1
    numbers[0] = world.now
    for whose in range(2):
        place = _list_side(world, world.sides[seat ^ whose], numbers, place)
    for index in range(place):
        numbers[index] = min(numbers[index] * scale[index], np.float32(1))


@inner()
def _give_order(side: Side, order: Record) -> None:
    side.orders[side.order_count] = order
    side.order_count += 1
    side.eager = side.hurry = 1


@kernel
def step(
    match: tuple,
    menu: np.ndarray,
    leads: np.ndarray,
    states: np.ndarray,
    actions: np.ndarray,
    cycles: int,
    scale: np.ndarray,
    results: tuple,
) -> None:
    """Gives side B of each match an order, and moves the match on.

    `match` holds the arrays of `run`, with a world for each job. `leads` gives the state that each action leads to
    from each state, or NONE where it is not legal.
    """
    worlds, boards, fresh, orders, reactions, jobs, tallies, samples = match
    numbers, masks, rewards, over, ignored = results
    for number in range(len(jobs)):
        world, job, action = worlds[number], jobs[number], actions[number]
        side, until = world.sides[1 - job.seat], world.now + cycles
        if action == RESET:
            job.begun = states[number] = until = 0
        elif action > WAIT:
            following = leads[states[number], action]
            ignored[number] = following == NONE or side.order_count == MAX_ORDERS
            if not ignored[number]:
                states[number] = following
                _give_order(side, menu[action - 1])
        one = worlds[number : number + 1]
        if action != KEEP:
            run(one, boards, fresh, orders, reactions, jobs[number : number + 1], tallies, samples, until)
        observe(one, 1 - job.seat, scale, numbers[number])
        has_room = side.order_count < MAX_ORDERS
        for choice in range(masks.shape[1]):
            masks[number, choice] = (leads[states[number], choice] != NONE) & has_room
        masks[number, WAIT] = 1
        over[number] = world.over
        rewards[number] = -np.sign(job.lead) if world.over else 0
