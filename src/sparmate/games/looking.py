"""Looks in a game that cannot run reactions itself: each script of a match gets a runner."""

import logging
import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from sparmate.base.errors import quote
from sparmate.games.protocol import Counts, Game, GameInfo, Match, Policy, Result, Side, Tally
from sparmate.games.tunable import values_of
from sparmate.scripts.genes import NAME, Reaction, Script, opening_of
from sparmate.scripts.reactions import JOINING_WORDS
from sparmate.scripts.rules import Rules

_REMEMBERED = 1 << 14  # observed names, so that each is warned of once

log = logging.getLogger("sparmate")


class Runners:
    """The runners of one try of a match, by seat."""

    def __init__(self, info: GameInfo, match: Match) -> None:
        from sparmate.games.runner import ScriptRunner  # a worker for a game without looks starts sooner

        self._info, self._match = info, match
        self.by_seat = {
            seat: ScriptRunner(side, info, self._rules(seat), match.observe)
            for seat, side in enumerate(match.sides)
            if isinstance(side, tuple)
        }

    def add_policies(self, choose: Callable[[int, str, Counts], Script]) -> None:
        """Gives each policy a runner too. `choose` is told the seat first."""
        from sparmate.games.runner import PolicyRunner

        for seat, side in enumerate(self._match.sides):
            if isinstance(side, Policy):
                ask = partial(choose, seat)
                self.by_seat[seat] = PolicyRunner(ask, self._info, self._rules(seat), self._match.observe)

    def in_match(self) -> Match:
        """The match with the runners in place of their scripts."""
        sides, seat = self._match.sides, self._match.seat
        seated = [self.by_seat.get(place, side) for place, side in enumerate(sides)]
        a, b, *others = [*seated[seat:], *seated[:seat]]
        return self._match._replace(a=a, b=b, others=tuple(others) or self._match.others)

    def added_to(self, result: Result) -> Result:
        """The result with what the runners saw."""
        rivals = result.ranks[1:] or (1,)
        best_rival = (self._match.seat + 1 + rivals.index(min(rivals))) % len(self._match.sides)
        return result._replace(a=self._tally(self._match.seat, result.a), b=self._tally(best_rival, result.b))

    def _rules(self, seat: int) -> Rules:
        return self._info.rules if seat == self._match.seat else self._info.rules_b

    def _tally(self, seat: int, tally: Tally) -> Tally:
        if (runner := self.by_seat.get(seat)) is None or not isinstance(tally, Tally):
            return tally
        declared = self._rules(seat).observed

        def usable(name: str) -> bool:
            return (name in declared or not declared) and _can_be_written(name)

        # Training must not react to what no script may name.
        looks = tuple({name: look[name] for name in filter(usable, look)} for look in runner.looks)
        activated = (runner.activated or None) if tally.activated is None else tally.activated
        return tally._replace(activated=activated, fired=runner.fired, looks=looks)


def play_looking(game: Game, matches: Sequence[Match]) -> list[Result]:
    """`game.play`, with each script in the form that the game takes."""
    info = game.info
    if info.tunable and any(match.numbers is None for match in matches):
        values = values_of(info.tunable)
        matches = [match._replace(numbers=match.numbers or values) for match in matches]
    if info.runs_reactions:
        return game.play(matches)
    if info.look_period is None:
        reacting = any(_reacts(side) for match in matches for side in match.sides)
        return game.play([_blind(match) for match in matches] if reacting else matches)
    runners = [Runners(info, match) for match in matches]
    results = game.play([one.in_match() for one in runners])
    if not isinstance(results, list) or len(results) != len(matches):
        return results  # for the caller to refuse
    return [
        one.added_to(result) if isinstance(result, Result) else result
        for one, result in zip(runners, results, strict=True)
    ]


@lru_cache(maxsize=_REMEMBERED)
def _can_be_written(name: str) -> bool:
    if name in JOINING_WORDS:
        cause = "that word joins the parts of a reaction"
    elif not re.fullmatch(NAME, name):
        cause = "a name has letters, digits and . / - _"
    else:
        return True
    log.warning("No reaction can use the observation %s; %s", quote(name), cause)
    return False


def _reacts(side: Side) -> bool:
    return isinstance(side, tuple) and bool(side) and isinstance(side[-1], Reaction)


def _blind(match: Match) -> Match:
    """Where nothing is seen, no reaction fires."""
    sides = (match.a, match.b, *(match.others or ()))
    a, b, *others = (opening_of(side) if isinstance(side, tuple) else side for side in sides)
    return match._replace(a=a, b=b, others=tuple(others) or match.others)
