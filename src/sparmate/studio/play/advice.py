"""Advice on a finished game: a few changes to the person's timed orders, rated under the live rules."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sparmate.base.words import interval_text
from sparmate.games.protocol import Match, Result
from sparmate.games.skirmish.game import Skirmish
from sparmate.games.skirmish.kernel.layout import SECOND
from sparmate.games.skirmish.ledger import CANCEL
from sparmate.runs.seeds import generator_at, seeds_at
from sparmate.scripts.genes import Gene, Item
from sparmate.scripts.rules import Rules
from sparmate.studio.play.recording import Recording
from sparmate.studio.play.timed import STANDING, Timed, clock, mean_reward, play_timed, tidied

GAMES = 200  # behind each rate that is told, on seeds that took no part in the search
_MOST_CHANGES = 3
_HEATS = ((120, 1), (30, 3), (6, 12))  # the changes that stay in the race, and the games that each then plays
_SMALLEST_GAIN = 0.02  # in reward
_ENOUGH = 0.95  # orders that win so often are left as they are
_MINUTE = 60 * SECOND
_MOMENT = 10 * SECOND  # a new order follows those that the person gave within this of its time
_SIZES = {"workers": (12, 20), "defend": (6,), "attack": (6, 14)}  # of new orders


class Change(NamedTuple):
    text: str
    orders: list[Timed]  # all of them, with this change


def advise_on(recording: Recording) -> dict[str, Any]:
    """The rate at which the orders beat the plan that they met, and each change with the rate that it brings."""
    coach = _Coach(recording)
    now = Change("", tidied(recording.timed_orders()))
    steps = [coach.rated(now)]
    while len(steps) <= _MOST_CHANGES and steps[-1]["won"] < _ENOUGH:
        best = coach.best_change(now, len(steps))
        step = coach.rated(best)
        if step["reward"] < steps[-1]["reward"] + _SMALLEST_GAIN or step["won"] < steps[-1]["won"]:
            break
        now = best
        steps.append(step)
    orders = [[cycle // SECOND, str(gene)] for cycle, gene in now.orders]
    return {"games": GAMES, "given": steps[0], "changes": steps[1:], "orders": orders}


class _Coach:
    def __init__(self, recording: Recording) -> None:
        self._game, self._length = Skirmish.restore(recording.game), recording.cycle
        self._match = Match((), recording.plan(), recording.map, seed=recording.seed)

    def rated(self, change: Change) -> dict[str, Any]:
        """The interval is Wilson's at 95%."""
        from scipy.stats import binomtest

        results = self._play(change, seeds_at(self._match.seed, "rate", count=GAMES))
        wins = sum(result.winner == "a" for result in results)
        interval = interval_text(*binomtest(wins, GAMES).proportion_ci(method="wilson"))
        return {
            "text": change.text,
            "won": wins / GAMES,
            "interval": interval,
            "reward": mean_reward(results),
        }

    def best_change(self, now: Change, step: int) -> Change:
        """By successive halving. With no legal change to make, it is the orders as they are."""
        rules = self._game.info.rules
        changes = [one for one in _changes(rules, now.orders, self._length) if _is_legal(rules, one.orders)]
        changes = [
            changes[n] for n in generator_at(self._match.seed, "changes", step).permutation(len(changes))
        ]
        for heat, (kept, games) in enumerate(_HEATS):
            seeds = seeds_at(self._match.seed, "heat", step, heat, count=games)
            changes = sorted(changes[:kept], key=lambda change: -mean_reward(self._play(change, seeds)))
        return changes[0] if changes else now

    def _play(self, change: Change, seeds: Sequence[int]) -> list[Result]:
        return [play_timed(self._game, change.orders, self._match._replace(seed=seed)) for seed in seeds]


def _changes(rules: Rules, orders: list[Timed], length: int) -> Iterator[Change]:
    for at, order in enumerate(orders):
        yield from _variations(rules, order, orders[:at], orders[at + 1 :])
    for cycle in {length * third // 3 // _MINUTE * _MINUTE for third in range(3)}:
        for gene in _new_genes(rules):
            yield from _additions(rules, orders, Timed(cycle, gene))


def _variations(rules: Rules, order: Timed, before: list[Timed], after: list[Timed]) -> Iterator[Change]:
    cycle, gene = order
    if gene.verb == CANCEL:
        yield Change(f'At {clock(cycle)}, do not take back "{gene.items[0]}"', before + after)
        return
    yield Change(f'At {clock(cycle)}, leave out "{gene}"', before + after)
    for earlier in {0, cycle // 2 // SECOND * SECOND}:
        if cycle - earlier > _MINUTE // 2:
            text = f'Order "{gene}" at {clock(earlier)}, and not at {clock(cycle)}'
            yield Change(text, _by_time([*before, Timed(earlier, gene), *after]))
    for factor in (0.5, 2) if rules.verbs[gene.verb].legal else ():
        other = Gene(
            gene.verb, tuple(Item(name, math.ceil(factor * (size or 1))) for name, size in gene.items)
        )
        text = f'At {clock(cycle)}, order "{other}" in place of "{gene}"'
        yield Change(text, [*before, Timed(cycle, other), *after])


def _new_genes(rules: Rules) -> Iterator[Gene]:
    """A building that marks a state comes with whatever needs it."""
    marking = {gene for exits in rules.exits.values() for gene in exits}
    for word, verb in rules.verbs.items():
        genes = (
            Gene(word, (Item(name, n),)) for name in verb.names or [""] for n in _SIZES.get(word, [None])
        )
        yield from (gene for gene in genes if gene not in marking)


def _additions(rules: Rules, orders: list[Timed], new: Timed) -> Iterator[Change]:
    """The new order, after the buildings that it needs. A standing one lasts to the end."""
    before = [order for order in orders if order.cycle <= new.cycle + _MOMENT]
    cycle, gene = max([new.cycle, *(order.cycle for order in before)]), new.gene
    state = rules.start
    for order in before:
        state = rules.after(state, order.gene)
    if (way := rules.way_to(state, gene.verb, gene.items[0].name)) is None:
        return
    later = [order for order in orders[len(before) :] if order.gene not in way]
    kept = [order for order in later if not _replaces(order.gene, gene.verb)]
    named = ", then ".join(f'"{one}"' for one in (*way, gene))
    lasting = f', and give no other "{gene.verb}" order after it' if len(kept) < len(later) else ""
    added = [Timed(cycle, one) for one in (*way, gene)]
    yield Change(f"At {clock(cycle)}, also order {named}{lasting}", before + added + kept)


def _replaces(gene: Gene, verb: str) -> bool:
    return verb in STANDING and verb == (gene.items[0].name if gene.verb == CANCEL else gene.verb)


def _by_time(orders: list[Timed]) -> list[Timed]:
    return sorted(orders, key=lambda order: order.cycle)


def _is_legal(rules: Rules, orders: Sequence[Timed]) -> bool:
    state = rules.start
    for _, gene in orders:
        if gene.verb != CANCEL and not rules.allows(state, gene):
            return False
        state = rules.after(state, gene)
    return True
