"""One scale for all of a script's numbers. A step is large enough to change a game, and too small to break a plan."""

import math

from sparmate.scripts.rules import WORKERS, Rules
from sparmate.training.settings import SETTINGS

_CUSHION = 2  # added to a count, so that a small one moves too


def steps_of(rules: Rules, word: str, number: float) -> float:
    if is_count(rules, word):
        return math.log(number + _CUSHION) / SETTINGS.count_step
    return rules.verbs[word].position_of(number) / SETTINGS.knob_step


def number_at(rules: Rules, word: str, steps: float) -> float:
    """The nearest legal one."""
    verb = rules.verbs[word]
    if is_count(rules, word):
        assert verb.legal
        return min(max(round(math.exp(SETTINGS.count_step * steps)) - _CUSHION, 1), verb.legal.high)
    return verb.number_at(SETTINGS.knob_step * steps)


def is_count(rules: Rules, word: str) -> bool:
    return rules.verbs[word].kind == "combat" or (rules.armies and word == WORKERS)
