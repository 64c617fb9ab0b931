"""A person's orders with their times: tidied, and played again under the live rules."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from sparmate.base import words
from sparmate.games.protocol import Match, Result
from sparmate.games.skirmish.game import Skirmish
from sparmate.games.skirmish.kernel.layout import END_CYCLE, SECOND
from sparmate.games.skirmish.ledger import CANCEL
from sparmate.scripts.genes import Gene
from sparmate.training.matches.outcomes import reward_of

STANDING = ("workers", "defend", "attack")  # each such order takes the place of the last of its verb
_BURST = 3 * SECOND  # a standing order that lasts less was only a step on the way to the next


class Timed(NamedTuple):
    cycle: int
    gene: Gene


def clock(cycle: int) -> str:
    return words.clock(cycle // SECOND)


def tidied(orders: Sequence[Timed]) -> list[Timed]:
    """The orders that were meant: none that was replaced at once, and no purchase that was taken back."""
    kept: list[Timed] = []
    for order in orders:
        verb, name = order.gene.verb, order.gene.items[0].name
        if verb == CANCEL and name not in STANDING:
            undone = [
                old for old in kept if old.gene.verb not in STANDING and old.gene.items == order.gene.items
            ]
        else:
            replaced = name if verb == CANCEL else verb
            recent = (old for old in kept if order.cycle - old.cycle < _BURST)
            undone = [old for old in recent if old.gene.verb == replaced and replaced in STANDING]
        if undone:
            kept.remove(undone[-1])
        if verb != CANCEL or name in STANDING:
            kept.append(order)
    return kept


def play_timed(game: Skirmish, orders: Sequence[Timed], match: Match) -> Result:
    """Plays a match to its end, with each order given to side A at its time."""
    running = game.start(match)
    for cycle, gene in orders:
        if running.advance(cycle):
            break
        running.order("a", gene)
    running.advance()
    return running.result()


def mean_reward(results: Sequence[Result]) -> float:
    return fmean(reward_of(result, END_CYCLE) for result in results)
