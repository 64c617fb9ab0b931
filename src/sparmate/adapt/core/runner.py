"""The runner, which turns a script and observations into the genes that are in force.

A call is `begin_look`, then `give_tactic` for as long as `wanted_state` names a state, then `end_look`.
Skirmish's kernel follows the same rules in `kernel/looking.py`, and a test holds the two together.
"""

from sparmate.adapt.core.host import fail, floor
from sparmate.adapt.core.lines import ConditionData, GeneData, ReactionData
from sparmate.adapt.core.muster import (
    attack_is_reported,
    count_force,
    force_as_it_is,
    restart_muster,
    watch_troops,
)
from sparmate.adapt.core.opening import (
    Runner,
    Stage,
    last_gene_of,
    next_phase_is_due,
    opening_force,
    opening_is_over,
    run_opening,
    settled_end,
    stop_waiting,
)
from sparmate.adapt.core.works import (
    add_owed_works,
    find_work,
    give_up_works,
    keep_first_buildings,
    want_at_least,
    want_needs,
    want_one_more,
    watch_works,
)

LASTING_LOOKS = 3  # a reaction is in force at the look that finds it true, and at the next two
SENDING_LOOKS = 3  # the looks for which a force that stays short is offered as it is, before it is given up
PASSING_VERBS = ["build", "research", "attack", "hold"]  # any other verb stands until it is set again
LONGEST_TIME = (
    1e9  # a later `time` counts as this, so that the number of a look stays exact in every language
)


def begin_look(runner: Runner, seen: dict[str, float]) -> None:
    """The first call in each period is a look, and so is a call that names another phase or no time."""
    rules = runner.rules
    step = rules.period if rules.period > 0.0 else 1.0
    time = seen.get("time", 0.0 if runner.look < 0 else runner.time + step)
    time = min(max(time, 0.0), LONGEST_TIME)
    look = floor(time / step) if rules.period > 0.0 else runner.look + 1
    runner.due = look != runner.look
    for place in range(len(rules.phases)):
        if seen.get("phase." + rules.phases[place], 0.0) != 0.0 and place != runner.phase:
            runner.phase = place
            runner.due = True
    if not runner.due:
        return
    if runner.look < 0:
        keep_first_buildings(runner.works, seen)
        runner.muster.attacks = seen.get("my.attacks", 0.0)
    else:
        end_waits(runner, max(time - runner.time, 0.0), seen)
    runner.look = look
    runner.time = time


def end_waits(runner: Runner, passed: float, seen: dict[str, float]) -> None:
    """Releases the opening from a force that has left, and from whatever has used up its patience."""
    muster = runner.muster
    muster.stalled_for = 0.0 if watch_works(runner.works, passed, seen) else muster.stalled_for + passed
    if runner.works.stalled_for >= runner.rules.patience:
        give_up_works(runner.works, seen)
        stop_waiting(runner, "build")
    if watch_troops(muster, seen) or muster.short_looks >= SENDING_LOOKS:
        restart_muster(muster)
        stop_waiting(runner, "attack")


def wanted_state(runner: Runner, seen: dict[str, float]) -> str:
    """Moves the opening on. Gives the state whose tactic it needs next, or ""."""
    if not runner.due:
        return ""
    if runner.rules.armies:
        return runner.next_state if run_opening(runner, seen) else ""
    return runner.next_state if next_phase_is_due(runner) else ""


def give_tactic(runner: Runner, genes: list[GeneData], next_state: str) -> None:
    """`next_state` is where the last of the genes leads, or "" if the opening ends with them."""
    for gene in genes:
        runner.genes.append(gene)
    runner.stages.append(Stage(runner.next_state, len(runner.genes)))
    runner.next_state = next_state
    if not runner.rules.armies:
        runner.activated = len(runner.genes)


def end_look(runner: Runner, reactions: list[ReactionData], seen: dict[str, float]) -> list[GeneData]:
    """The genes in force: settings and the guard, then buildings, research, the force and `hold`."""
    if len(runner.fired) > len(reactions):
        fail("the saved runner: it was playing other reactions than these")
    while len(runner.fired) < len(reactions):
        runner.fired.append(-1.0)
        runner.lasts_until.append(0)
    if runner.due:
        weigh_reactions(runner, reactions, seen)
    leading = leading_genes(runner, reactions)
    orders = standing_genes(runner, leading)
    if not runner.rules.armies:
        return orders
    if runner.due:
        order_for_reactions(runner, reactions, leading)
    add_owed_works(runner.works, "build", seen, orders)
    add_owed_works(runner.works, "research", seen, orders)
    add_force(runner, leading, seen, orders)
    return orders


def condition_is_true(condition: ConditionData, seen: dict[str, float]) -> bool:
    if condition.name not in seen or (condition.other != "" and condition.other not in seen):
        return False
    value = seen[condition.name]
    limit = condition.number
    if condition.other != "":
        limit = condition.factor * seen[condition.other] + condition.number
    operator = condition.operator
    if value < limit:
        return operator in ["<", "<=", "!="]
    if value > limit:
        return operator in [">", ">=", "!="]
    return operator in ["<=", "==", ">="]


def weigh_reactions(runner: Runner, reactions: list[ReactionData], seen: dict[str, float]) -> None:
    """Where every call is a look, as in a game of turns, a reaction lasts only while it is true."""
    lasting = LASTING_LOOKS if runner.rules.period > 0.0 else 1
    in_force: list[int] = []
    for index in range(len(reactions)):
        holds = True
        for condition in reactions[index].conditions:
            holds = holds and condition_is_true(condition, seen)
        if holds:
            runner.lasts_until[index] = runner.look + lasting
        if holds and runner.fired[index] < 0.0:
            runner.fired[index] = runner.time
            order_research(runner, reactions[index], seen)
        if (
            runner.look < runner.lasts_until[index] <= runner.look + lasting
        ):  # the clock may have been set back
            in_force.append(index)
    runner.in_force = in_force


def is_work(runner: Runner, gene: GeneData) -> bool:
    return runner.rules.armies and (gene.verb == "build" or gene.verb == "research")


def order_research(runner: Runner, reaction: ReactionData, seen: dict[str, float]) -> None:
    for gene in reaction.genes:
        if is_work(runner, gene) and gene.verb == "research":
            want_one_more(runner.works, find_work(runner.works, "research", gene.items[0].name), seen)


def leading_genes(runner: Runner, reactions: list[ReactionData]) -> list[GeneData]:
    """For each standing verb, the gene of the first reaction in force that has one."""
    leading: list[GeneData] = []
    for index in runner.in_force:
        for gene in reactions[index].genes:
            if not is_work(runner, gene) and last_gene_of(leading, len(leading), gene.verb) is None:
                leading.append(gene)
    return leading


def standing_genes(runner: Runner, leading: list[GeneData]) -> list[GeneData]:
    """The last word on each setting, and on the guard."""
    orders: list[GeneData] = []
    places: dict[str, int] = {}
    end = settled_end(runner)
    for index in range(end + len(leading)):
        gene = runner.genes[index] if index < end else leading[index - end]
        if runner.rules.armies and gene.verb in PASSING_VERBS:
            continue
        if gene.verb in places:
            orders[places[gene.verb]] = gene
        else:
            places[gene.verb] = len(orders)
            orders.append(gene)
    return orders


def order_for_reactions(runner: Runner, reactions: list[ReactionData], leading: list[GeneData]) -> None:
    """Orders their buildings, and all that their buildings, research and units need."""
    for index in runner.in_force:
        for gene in reactions[index].genes:
            if is_work(runner, gene):
                want_needs(runner.works, gene.verb, gene.items[0].name)
            if gene.verb == "build":
                want_at_least(runner.works, find_work(runner.works, "build", gene.items[0].name), 1.0)
    for troops in leading:
        if troops.verb == "defend" or troops.verb == "attack":
            for item in troops.items:
                want_needs(runner.works, "attack", item.name)


def add_force(
    runner: Runner, leading: list[GeneData], seen: dict[str, float], orders: list[GeneData]
) -> None:
    muster = runner.muster
    hold = last_gene_of(leading, len(leading), "hold")
    force = last_gene_of(leading, len(leading), "attack")
    if force is None:
        force = opening_force(runner)
        if not runner.due and attack_is_reported(muster, seen) and not opening_is_over(runner):
            force = None  # it has left since the last look, and is not to be trained again
    if runner.due:
        count_force(muster, force, last_gene_of(orders, len(orders), "defend"), seen)
        if force is None or hold is not None:
            restart_muster(muster)
        elif muster.stalled_for >= runner.rules.patience:
            muster.short_looks += 1
    if force is not None:
        orders.append(force_as_it_is(muster, force) if muster.short_looks > 0 else force)
    if hold is not None:
        orders.append(hold)
