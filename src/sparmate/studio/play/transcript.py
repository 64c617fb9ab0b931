"""A recorded game as a script, in which reactions on the time give the person's orders when they gave them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from sparmate.games.protocol import Match
from sparmate.games.skirmish.game import Skirmish
from sparmate.games.skirmish.kernel.layout import LOOK_PERIOD
from sparmate.games.skirmish.ledger import CANCEL
from sparmate.scripts.genes import MAX_ORDERS, MAX_REACTIONS, Gene, Genes, Item
from sparmate.scripts.text import parse_script
from sparmate.studio.play.recording import Recording
from sparmate.studio.play.timed import STANDING, Timed, clock, mean_reward, play_timed, tidied

_TRIALS = 12  # games by which an opening is compared with the timed orders
_MOST_EXTRAS = 8

Moment = list[Timed]


def script_text(recording: Recording) -> str:
    """A reaction cannot order a second building of a kind, and an opening cannot wait for the clock.

    So the opening puts up as many of those extra buildings as makes the script play most like the timed orders.
    """
    game, orders = Skirmish.restore(recording.game), tidied(recording.timed_orders())
    firsts, extras = _apart(game, orders)
    reactions = list(_reactions(_moments(firsts)))[::-1]
    texts = [
        _text(recording.map, _opening(game, extras[:count]), extras[count:], reactions)
        for count in range(min(len(extras), _MOST_EXTRAS) + 1)
    ]
    if not extras:
        return texts[0]
    matches = [Match((), recording.plan(), recording.map, seed=seed) for seed in range(_TRIALS)]
    timed = mean_reward([play_timed(game, orders, match) for match in matches])

    def unlikeness(text: str) -> float:
        script = parse_script(text, game.info.rules)
        return abs(mean_reward(game.play([match._replace(a=script) for match in matches])) - timed)

    return min(reversed(texts), key=unlikeness)


def _text(map: str, opening: Genes, left_out: Sequence[Timed], reactions: Sequence[str]) -> str:
    lines = [f"# A game in the studio on the map {map}.", *(str(gene) for gene in opening)]
    lines += [f"# {gene}, at {clock(cycle)}: too late for an opening" for cycle, gene in left_out]
    if reactions:
        lines += [
            "",
            "# Each order at its time. The latest stands first, since the first true reaction counts.",
        ]
    return "\n".join([*lines, *reactions]) + "\n"


def _apart(game: Skirmish, orders: Sequence[Timed]) -> tuple[list[Timed], list[Timed]]:
    """The orders that a reaction can give, and those for a building of a kind that the side already has."""
    had, firsts, extras = set(game.info.rules.standing), list[Timed](), list[Timed]()
    for order in orders:
        name = order.gene.items[0].name if order.gene.verb == "build" else None
        (extras if name in had else firsts).append(order)
        had |= {name} if name else set()
    return firsts, extras


def _opening(game: Skirmish, extras: Sequence[Timed]) -> Genes:
    rules, state = game.info.rules, game.info.rules.start
    genes = [Gene("workers", (Item("", max(game.factions[0].file.start.workers, 1)),))]
    for _, extra in extras:
        for gene in (*(rules.way_to(state, extra.verb, extra.items[0].name) or ()), extra):
            genes.append(gene)
            state = rules.after(state, gene)
    return tuple(genes)


def _reactions(moments: Sequence[Moment]) -> Iterator[str]:
    """A cancel ends every reaction before it, so what still stands then is said again."""
    standing: dict[str, Gene] = {}
    for number, moment in enumerate(moments):
        genes = [gene for _, gene in moment]
        for gene in genes:
            if gene.verb == CANCEL:
                standing.pop(gene.items[0].name, None)
            elif gene.verb in STANDING:
                standing[gene.verb] = gene
        stated = [gene for gene in standing.values() if gene in genes or _cancels(moment)]
        stated += dict.fromkeys(gene for gene in genes if gene.verb not in (*STANDING, CANCEL))
        ends = [f" and time < {clock(later[0].cycle)}" for later in moments[number + 1 :] if _cancels(later)]
        if stated:
            condition = f"time >= {clock(moment[0].cycle)}{ends[0] if ends else ''}"
            yield f"when {condition}: {'; '.join(str(gene) for gene in stated[:MAX_ORDERS])}"


def _cancels(moment: Moment) -> bool:
    return any(gene.verb == CANCEL for _, gene in moment)


def _moments(orders: Sequence[Timed]) -> list[Moment]:
    """The orders in groups, few enough for a script. Those that are closest in time are joined first."""
    moments = [[order] for order in orders]
    while len(moments) > 1:
        pairs = enumerate(pairwise(moments))
        loses, gap, at = min((_loses(a + b), b[0].cycle - a[0].cycle, at) for at, (a, b) in pairs)
        if len(moments) <= MAX_REACTIONS and (loses or gap >= LOOK_PERIOD):
            break
        moments[at : at + 2] = [moments[at] + moments[at + 1]]
    return moments


def _loses(moment: Moment) -> bool:
    """Whether one reaction has no room for all these purchases. It orders one level of an upgrade."""
    bought = [gene for _, gene in moment if gene.verb not in (*STANDING, CANCEL)]
    return len(set(bought)) < len(bought) or len(bought) + len(STANDING) > MAX_ORDERS
