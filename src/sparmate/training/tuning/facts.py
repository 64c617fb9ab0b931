"""The facts of a match: conditions that differ from game to game, and stay as they are within one."""

from collections.abc import Sequence
from random import Random

from sparmate.games.protocol import Observation
from sparmate.scripts.conditions import holds, writable
from sparmate.scripts.genes import Condition

_THRESHOLDS = 3  # for one name
_STEADY = 0.85  # the share of games in which a fact must not change; a pile of cards may now and then run out
_MAX_FACTS = 96  # every pair of them is weighed


def facts_in(games: Sequence[Sequence[Observation]], rng: Random) -> list[Condition]:
    """From the looks of each of some games."""
    games = [looks for looks in games if looks]
    firsts = [looks[0] for looks in games]
    facts = []
    for name in sorted({name for look in firsts for name in look}):
        for fact in _conditions(name, [look[name] for look in firsts if name in look]):
            held = [{holds(fact, look) for look in looks} for looks in games]
            varies = len({holds(fact, look) for look in firsts}) > 1
            if varies and sum(len(truths) == 1 for truths in held) >= _STEADY * len(games):
                facts.append(fact)
    return facts if len(facts) <= _MAX_FACTS else sorted(rng.sample(facts, _MAX_FACTS))


def _conditions(name: str, values: list[float]) -> list[Condition]:
    """Both sides of a few seen values. Where a name has one value, all that can vary is whether it is sent."""
    values = sorted(map(writable, values))
    if values[0] == values[-1]:
        return [Condition(name, ">", 0.0) if values[0] > 0 else Condition(name, ">=", float(values[0]))]
    cuts = {values[len(values) * part // (_THRESHOLDS + 1)] for part in range(1, _THRESHOLDS + 1)} - {
        values[-1]
    }
    numbers = {float(f"{cut:.3g}") for cut in cuts or [max(value for value in values if value < values[-1])]}
    return [Condition(name, operator, number) for number in sorted(numbers) for operator in (">", "<=")]
