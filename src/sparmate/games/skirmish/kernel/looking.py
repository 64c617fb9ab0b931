"""Looks: what there is to see of each side, and which reactions that puts in force.

`adapt/core/runner.py` follows the same rules for every other game, and a test holds the two together.
"""

import numpy as np

from sparmate.base.jit import inner
from sparmate.games.skirmish.kernel.layout import (
    AIR,
    AIR_WORTH,
    ANTIAIR_WORTH,
    ARMY_WORTH,
    ATTACK,
    ATTACKING,
    ATTACKING_WORTH,
    ATTACKS,
    BUILD,
    DEFEND,
    DISTANCE,
    EQUAL,
    FIRST_SLOT,
    GOLD,
    GREATER,
    HAVE,
    HOME_WORTH,
    INTRUDING_WORTH,
    LASTING_LOOKS,
    LESS,
    LEVELS,
    LOOK_PERIOD,
    MAX_KINDS,
    MAX_SAMPLES,
    NONE,
    RESEARCH,
    SECOND,
    SEEN,
    SLOTS,
    TIME,
    VERBS,
    VIEW,
    WOOD,
    WORKERS,
    Board,
    Int,
    Record,
    Side,
    World,
)
from sparmate.games.skirmish.kernel.spending import has_room


@inner()
def _weigh_intruders(world: World, side: Side) -> int:
    """The points of this side's units in the other's base, where they always raise the alarm."""
    points = 0
    if world.now < world.sides[1 - side.seat].state.alarm_until:
        for slot in range(FIRST_SLOT, side.state.top):
            unit = world.units[side.seat * SLOTS + slot]
            if unit.task == ATTACKING and world.tiles[unit.tile].zone >> (1 - side.seat) & 1:
                points += side.faction.kinds[unit.kind].points
    return points


@inner()
def fill_view(world: World, board: Board, side: Side) -> None:
    state, faction, view = side.state, side.faction, side.shown
    army = home = air = antiair = 0
    for index in range(faction.unit_kinds):
        kind = faction.kinds[index]
        view[HAVE + index] = view[SEEN + index] = state.alive[index]
        if index != faction.worker:
            points = state.alive[index] * kind.points
            army += points
            home += state.home[index] * kind.points
            air += points if kind.layer == AIR else 0
            antiair += points if kind.hits_air else 0
    for index in range(faction.unit_kinds, faction.all_kinds):
        begun = state.rising[index] if faction.kinds[index].base == NONE else state.coming[index]
        view[HAVE + index], view[SEEN + index] = state.have[index], state.have[index] + begun
    for index in range(faction.upgrade_count):
        view[LEVELS + index] = side.tally.made[MAX_KINDS + index]
    view[ARMY_WORTH], view[HOME_WORTH] = army / side.scale, home / side.scale
    view[AIR_WORTH], view[ANTIAIR_WORTH] = air / side.scale, antiair / side.scale
    view[ATTACKING_WORTH] = (army - home) / side.scale
    view[INTRUDING_WORTH] = _weigh_intruders(world, side) / side.scale
    view[GOLD], view[WOOD], view[ATTACKS] = state.gold, state.wood, state.attacks
    hall, other = board.camps[0].plots[0], board.camps[1].plots[0]
    view[TIME] = world.now / SECOND
    view[DISTANCE] = max(abs(hall.cx - other.cx), abs(hall.cy - other.cy)) // 2


@inner()
def _is_true(world: World, side: Side, reaction: Record) -> bool:
    for number in range(reaction.condition_count):
        condition = reaction.conditions[number]
        value = world.sides[side.seat ^ condition.whose].shown[condition.what]
        other = world.sides[side.seat ^ condition.other_whose].shown[condition.other]
        limit = condition.factor * other + condition.number
        if not condition.accepts & (LESS if value < limit else GREATER if value > limit else EQUAL):
            return False
    return True


@inner()
def _gene_in_force(side: Side, verb: int) -> Record:
    """A reaction's gene of this verb, or else the opening's. With neither, a gene of nothing."""
    reaction, own = side.state.leading[verb], side.state.own[verb]
    if reaction != NONE:
        return side.reactions[reaction].orders[side.state.leading_order[verb]]
    return side.blank if own == NONE else side.orders[own]


@inner()
def settle_orders(side: Side) -> None:
    """Works out the workers, the guard and the force that are in force."""
    state = side.state
    state.workers_wanted = _gene_in_force(side, Int(WORKERS)).what or side.faction.workers
    guard, force = _gene_in_force(side, Int(DEFEND)), _gene_in_force(side, Int(ATTACK))
    for kind in range(side.faction.unit_kinds):
        state.guard[kind], state.force[kind] = guard.counts[kind], force.counts[kind]


@inner()
def _obey(board: Board, side: Side, order: Record) -> None:
    """Orders what a reaction's gene needs, and its building if there is none."""
    state, faction = side.state, side.faction
    if order.verb == BUILD:
        needs = faction.kinds[order.what].all_needs
    elif order.verb == RESEARCH:
        at = faction.upgrades[order.what].at
        needs = faction.kinds[at].all_needs | 1 << at
    else:
        needs = 0
        for kind in range(faction.unit_kinds):
            needs |= faction.kinds[kind].all_needs if order.counts[kind] else 0
    for kind in range(faction.unit_kinds, faction.all_kinds):
        state.wanted[kind] = max(state.wanted[kind], needs >> kind & 1)
    if order.verb == BUILD and state.wanted[order.what] == 0 and has_room(board, side, Int(order.what)):
        state.wanted[order.what] = 1


@inner()
def _put_in_force(world: World, board: Board, side: Side) -> None:
    state = side.state
    for verb in range(VERBS):
        state.leading[verb] = NONE
    for index in range(side.reaction_count):
        if not state.reacting >> index & 1:
            continue
        reaction = side.reactions[index]
        for number in range(reaction.order_count):
            order = reaction.orders[number]
            if order.verb == RESEARCH and side.tally.fired[index] == NONE:
                levels = side.faction.upgrades[order.what].levels
                state.ordered[order.what] = min(state.ordered[order.what] + 1, levels)
            if state.leading[order.verb] == NONE:
                _obey(board, side, order)
                if order.verb != BUILD and order.verb != RESEARCH:
                    state.leading[order.verb], state.leading_order[order.verb] = index, number
        if side.tally.fired[index] == NONE:
            side.tally.fired[index] = world.now
    settle_orders(side)


@inner()
def _react(world: World, board: Board, side: Side) -> None:
    state, reacting = side.state, 0
    for index in range(side.reaction_count):
        if _is_true(world, side, side.reactions[index]):
            state.lasts_until[index] = world.now + LASTING_LOOKS * LOOK_PERIOD
        if world.now < state.lasts_until[index]:
            reacting |= 1 << index
    if reacting != state.reacting:
        state.reacting = reacting
        _put_in_force(world, board, side)


@inner()
def _keep_sample(world: World, sample: Record) -> None:
    """Keeps looks at even steps. The match's length is not known, so a full sample drops every second one."""
    if world.now < sample.count * sample.step:
        return
    if sample.count == MAX_SAMPLES:
        sample.count, sample.step = MAX_SAMPLES // 2, 2 * sample.step
        for number in range(1, sample.count):
            sample.looks[number] = sample.looks[2 * number]
    for seat in range(2):
        for index in range(VIEW):
            sample.looks[sample.count].views[seat, index] = world.sides[seat].shown[index]
    sample.count += 1


@inner()
def look(world: World, board: Board, job: Record, samples: np.ndarray) -> None:
    """Both sides look at the same moment. It rolls no dice, so a look that changes no order changes nothing."""
    if world.sides[0].reaction_count + world.sides[1].reaction_count == 0 and job.sample == NONE:
        return
    for seat in range(2):
        fill_view(world, board, world.sides[seat])
    for seat in range(2):
        _react(world, board, world.sides[seat])
    if job.sample != NONE:
        _keep_sample(world, samples[job.sample])
