"""What the conformance test asks of each result."""

from collections.abc import Sequence
from itertools import pairwise
from math import isfinite
from numbers import Real

from sparmate.base.errors import quote
from sparmate.games.protocol import BadResult, Bot, GameInfo, Match, Observation, Result, Side, Tally
from sparmate.scripts.rules import Rules


def check_result(info: GameInfo, match: Match, result: Result) -> None:
    if not isinstance(result, Result):
        raise BadResult(f'`play` gave {quote(result)} for a match; give a Result, such as Result("a")')
    if result.winner not in ("a", "b", None):
        raise BadResult(f'the winner is {result.winner!r}; name the side, "a" or "b", or None for a draw')
    _check_amounts("cycles and mean_units", [result.cycles, result.mean_units])
    if 0 < info.end_cycle < result.cycles:
        raise BadResult(
            f"a match took {result.cycles} cycles, past end_cycle; stop it there, or raise end_cycle"
        )
    _check_tally(info.rules, match.a, result.a)
    if all(side == match.b for side in match.others or ()):  # else it may be any rival's
        _check_tally(info.rules_b, match.b, result.b)
    if result.ranks and len(result.ranks) != len(match.sides):
        raise BadResult("give ranks by seat, through `match.result(ranks=...)`")


def doubt_about_looks(info: GameInfo, looks: Sequence[Observation]) -> str:
    """What is odd in a sample of looks, if anything."""
    seen = {name for look in looks for name in look}
    if info.observations:  # the looks hold only these
        unseen = [name for name in info.rules.observed if name not in seen]
        return (
            f"{quote(unseen[0])} is declared, but was in no look; is it spelt as the game sends it?"
            if unseen
            else ""
        )
    if info.look_period and "time" not in seen:
        return 'there is a look_period, but no look holds "time"; send it, or set look_period to 0'
    if info.rules.armies and not any(name.startswith("my.") for name in seen):
        return 'no look counts what the side has, as in "my.soldier", so its opening cannot tell what is done'
    if (
        len(info.rules.states) > 1
        and not info.rules.needs
        and not any(name.startswith("phase.") for name in seen)
    ):
        return f'no look names its phase, as in "phase": {quote(info.rules.states[1])}, so only the first phase counts'
    return ""


def _check_tally(rules: Rules, side: Side, tally: Tally) -> None:
    if not isinstance(tally, Tally):
        raise BadResult(f"a side's result is {quote(tally)}; give a Tally, or leave it out")
    _check_amounts("points", [*tally.points, *(n for step in tally.steps for n in (*step.own, *step.other))])
    if isinstance(side, tuple) and not 0 <= (tally.activated or 0) <= len(side):
        cure = "count each gene once, also one that repeats"
        raise BadResult(f"{tally.activated} genes were activated in a script of {len(side)}; {cure}")
    if isinstance(side, Bot) or not tally.steps:
        return
    states = [step.state for step in tally.steps]
    if states[0] != rules.start:
        raise BadResult(
            f"the first step is {quote(states[0])}; report the start state, {quote(rules.start)}, too"
        )
    for before, after in pairwise(tally.steps):
        if after.state not in (*rules.exits[before.state].values(), *rules.returns.get(before.state, ())):
            cure = 'report one step on entering each state, by the rules\' name, and list a phase that recurs in "next"'
            raise BadResult(
                f"no gene leads from {quote(before.state)} to the next step, {quote(after.state)}; {cure}"
            )
        if after.cycle < before.cycle:
            raise BadResult("the cycles of steps go backwards; count them from the start of the match")


def _check_amounts(what: str, amounts: list[float]) -> None:
    for amount in amounts:
        if not (isinstance(amount, Real) and isfinite(amount) and amount >= 0):
            raise BadResult(f"{what} must be numbers from 0 up, not {quote(amount)}")
