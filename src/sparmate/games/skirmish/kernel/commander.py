"""The commander, which runs a side's genes, sends out its forces and calls workers to arms."""

from sparmate.base.jit import inner
from sparmate.games.skirmish.kernel.bodies import settle_health
from sparmate.games.skirmish.kernel.buildings import record_step
from sparmate.games.skirmish.kernel.clock import roll, schedule
from sparmate.games.skirmish.kernel.layout import (
    ASLEEP,
    ATTACK,
    ATTACKING,
    BUILD,
    FIRST_SLOT,
    GROUND,
    GUARDING,
    HOLD,
    MAX_UNITS,
    MILITIA,
    NOBODY,
    NONE,
    RESEARCH,
    SLOTS,
    Board,
    Int,
    Side,
    Unit,
    World,
)
from sparmate.games.skirmish.kernel.looking import settle_orders
from sparmate.games.skirmish.kernel.spending import has_income, has_room, spend
from sparmate.games.skirmish.kernel.workers import draft

_PERIOD = 50  # the least cycles between a commander's turns, unless something calls it
_JITTER = 21  # so that seeds differ from the start, and neither side always acts first
_MILITIA_ODDS = 3  # workers are called until their points are this many times the intruders' lead


@inner()
def _start_building(world: World, board: Board, side: Side, kind: int) -> None:
    state = side.state
    if side.faction.kinds[kind].marks:  # a reaction may have ordered it already
        state.opened |= 1 << kind
        state.wanted[kind], state.waiting = 1, 1
        if state.have[kind] and not state.entered >> kind & 1:
            record_step(world, side, kind)
            state.passing = 1
    elif has_room(board, side, kind):
        state.wanted[kind] = max(state.wanted[kind], state.have[kind] + state.coming[kind]) + 1
        state.waiting = 1


@inner()
def _start_gene(world: World, board: Board, side: Side, number: int) -> None:
    state, order = side.state, side.orders[number]
    state.running = number
    if order.verb == RESEARCH:
        levels = side.faction.upgrades[order.what].levels
        state.ordered[order.what] = min(state.ordered[order.what] + 1, levels)
    elif order.verb == BUILD:
        _start_building(world, board, side, Int(order.what))
    else:
        state.own[order.verb] = number
        settle_orders(side)
        if order.verb == ATTACK:
            state.last_attack, state.waiting = number, 1


@inner()
def _force_is_ready(world: World, board: Board, side: Side) -> bool:
    """Whether the force is complete, or as large as it will ever be."""
    state, faction = side.state, side.faction
    complete, affordable = True, False
    for index in range(faction.unit_kinds):
        if state.force[index] and state.home[index] < state.guard[index] + state.force[index]:
            kind = faction.kinds[index]
            complete = False
            in_hand = kind.gold <= state.gold and (kind.wood <= state.wood or state.cutters > 0)
            affordable |= in_hand and not kind.needs & ~state.standing
    if complete or state.population > state.living:
        return complete
    income, farm = has_income(world, board, side), faction.kinds[faction.farm]
    can_pay = income or (farm.gold <= state.gold and (farm.wood <= state.wood or state.cutters > 0))
    can_farm = can_pay and has_room(board, side, Int(faction.farm)) and state.alive[faction.worker] > 0
    can_feed = state.population < state.supply or state.coming[faction.farm] > 0 or can_farm
    return state.population >= MAX_UNITS or not can_feed or not (income or affordable)


@inner()
def _send_force(world: World, side: Side) -> None:
    """Sends everyone at home who is not needed as a guard, so a dismissed guard goes along."""
    state, march = side.state, 0
    for index in range(side.faction.unit_kinds):
        if state.home[index] > state.guard[index]:
            march = max(march, side.faction.kinds[index].pace)
    if march == 0:
        return
    state.attacks += 1
    if side.tally.first_attack == NONE:
        side.tally.first_attack = world.now
    for slot in range(FIRST_SLOT, state.top):
        unit = world.units[side.seat * SLOTS + slot]
        if unit.task == GUARDING and state.home[unit.kind] > state.guard[unit.kind]:
            state.home[unit.kind] -= 1
            settle_health(world, unit, side.faction.kinds[unit.kind])
            unit.task, unit.march, unit.patience = ATTACKING, march, 0
            if unit.due == ASLEEP:
                schedule(world, unit, 1 + roll(world, march))


@inner()
def _force_leaves(world: World, board: Board, side: Side) -> bool:
    """Sends the force if it may go. It stands for the opening's, even if it is a reaction's."""
    state = side.state
    if state.threat > 0 or state.leading[HOLD] != NONE or not _force_is_ready(world, board, side):
        return False
    _send_force(world, side)
    state.own[ATTACK] = NONE
    settle_orders(side)
    return True


@inner()
def _is_done(world: World, board: Board, side: Side) -> bool:
    """Whether the running gene lets the script go on. A force that is ready leaves here."""
    state, order = side.state, side.orders[side.state.running]
    if order.verb == BUILD:
        return side.eager == 1 or state.have[order.what] >= state.wanted[order.what]
    return state.leading[ATTACK] == NONE and _force_leaves(world, board, side)


@inner()
def _run_genes(world: World, board: Board, side: Side) -> None:
    state, tally = side.state, side.tally
    sent = state.leading[ATTACK] != NONE and _force_leaves(world, board, side)
    if sent and state.waiting and side.orders[state.running].verb == ATTACK:
        state.waiting = 0
    state.passing = 0
    while True:
        # A repeated attack gives way to a new gene, and so does whatever a live player ordered last.
        more = tally.activated < side.order_count
        gives_way = more and (side.eager == 1 or state.repeating == 1)
        if state.waiting and not gives_way and not _is_done(world, board, side):
            return
        state.waiting, state.repeating = 0, not more
        if not more:
            break
        _start_gene(world, board, side, tally.activated)
        tally.activated += 1
        if state.passing:  # into a new state, where a policy must be asked before the script goes on
            return
    if state.last_attack != NONE:
        _start_gene(world, board, side, state.last_attack)


@inner()
def _weigh_threat(world: World, side: Side) -> int:
    """The points of the intruders on foot."""
    enemy, threat = world.sides[1 - side.seat], 0
    for slot in range(FIRST_SLOT, enemy.state.top):
        unit = world.units[enemy.seat * SLOTS + slot]
        if unit.task == ATTACKING and world.tiles[unit.tile].zone >> side.seat & 1:
            kind = enemy.faction.kinds[unit.kind]
            threat += max(kind.points, 1) * (kind.layer == GROUND)
    return threat


@inner()
def _call_militia(world: World, board: Board, side: Side) -> None:
    """Workers join the fight when the intruders outweigh the troops at home."""
    state, faction = side.state, side.faction
    lead = state.threat
    for index in range(faction.unit_kinds):
        lead -= state.home[index] * faction.kinds[index].points
    intruder = world.units[(1 - side.seat) * SLOTS + state.intruder]
    while state.militia * faction.kinds[faction.worker].points < _MILITIA_ODDS * lead:
        if draft(world, board, side, Int(intruder.cx), Int(intruder.cy), Int(MILITIA)) == NOBODY:
            return
        state.militia += 1


@inner()
def command(world: World, board: Board, commander: Unit) -> None:
    side = world.sides[commander.seat]
    side.state.threat = _weigh_threat(world, side) if world.now < side.state.alarm_until else 0
    if side.state.threat > 0:
        _call_militia(world, board, side)
    _run_genes(world, board, side)
    spend(world, board, side)
    schedule(world, commander, 1 if side.state.passing else _PERIOD + roll(world, _JITTER))
