"""Personas: a league's plans, sorted into a few ways to play that a person can tell apart."""

from collections import Counter
from collections.abc import Mapping, Sequence

from sparmate.adapt.opponent import Opponent, Persona
from sparmate.base.words import clock, plural
from sparmate.games.protocol import GameInfo
from sparmate.training.matches.habits import Habits

RUSHER, TURTLE = "rusher", "turtle"

_MOST = 6
_SOUND = 0.65  # a persona's best plan has at least this share of the strongest plan's strength
_TEMPO_SHARE = 0.2  # of the plans, those that attack first are the rusher's, and as many the turtle's
_TEMPO_RATIO = 1.5  # and they attack at least so many times sooner, or later, than is usual
_RARE = 0.15  # a unit with a smaller share of the plans keeps them all, whenever they attack
_APART = 0.5  # without armies, the share of their lines in which two personas' best plans differ


def find_personas(opponent: Opponent, habits: Mapping[str, Habits], info: GameInfo) -> dict[str, Persona]:
    """The strongest first, and so are the plans of each. `habits` has those of the plans that the league saw."""
    names = sorted(
        (name for name in opponent.chains if name in habits), key=lambda n: -opponent.plans[n].strength
    )
    if any(habits[name].main_unit for name in names):
        found = _by_army([name for name in names if habits[name].main_unit], habits, info)
    else:
        found = _by_settings(opponent, names)
    least = _SOUND * max((plan.strength for plan in opponent.plans.values()), default=0)
    sound = [(name, one) for name, one in found.items() if opponent.plans[one.plans[0]].strength >= least]
    return dict(sound[:_MOST])


def _by_army(names: Sequence[str], habits: Mapping[str, Habits], info: GameInfo) -> dict[str, Persona]:
    """A persona for each main unit, and for the earliest and the latest attackers. Such names outlast retraining."""
    times = sorted(time for name in names if (time := habits[name].first_attack) is not None)
    early, late = 0.0, float("inf")
    if times:
        count, usual = int(_TEMPO_SHARE * len(times)), times[len(times) // 2]
        early, late = min(times[count], usual / _TEMPO_RATIO), max(times[-1 - count], usual * _TEMPO_RATIO)
    units = Counter(habits[name].main_unit for name in names)
    groups: dict[str, list[str]] = {}
    for name in names:
        unit, time = habits[name].main_unit, habits[name].first_attack
        persona = plural(unit)
        if time is not None and units[unit] >= _RARE * len(names):
            persona = RUSHER if time <= early else TURTLE if time >= late else persona
        groups.setdefault(persona, []).append(name)

    def when(cycle: float) -> str:
        rate = info.cycles_per_second
        return clock(round(cycle / rate)) if rate else f"cycle {cycle:,.0f}"

    def about(persona: str) -> str:
        if persona == RUSHER:
            return f"Attacks early: at full strength, by about {when(early)}."
        if persona == TURTLE:
            return f"Builds up behind a guard: at full strength, until about {when(late)} or later."
        return f"Fights mostly with {persona}."

    return {persona: Persona(tuple(plans), about(persona)) for persona, plans in groups.items()}


def _by_settings(opponent: Opponent, names: Sequence[str]) -> dict[str, Persona]:
    """A plan joins the persona whose best plan it is most like, or else starts one."""
    lines = {name: set(opponent.script(name)) for name in names}

    def distance(one: str, other: str) -> float:
        return len(lines[one] ^ lines[other]) / (len(lines[one] | lines[other]) or 1)

    groups: dict[str, list[str]] = {}
    for name in names:
        near = [head for head in groups if distance(name, head) < _APART]
        groups.setdefault(min(near, key=lambda head: distance(name, head), default=name), []).append(name)
    return {head: Persona(tuple(plans), opponent.plans[head].about) for head, plans in groups.items()}
