"""What can be said of a reaction's conditions without playing: unknown names, and that it never fires."""

import math
from collections.abc import Iterator, Mapping, Sequence
from operator import eq, ge, gt, le, lt, ne

from sparmate.base.errors import InputError, quote, suggest
from sparmate.scripts.genes import MAX_THRESHOLD, Condition, Reaction
from sparmate.scripts.rules import Bounds, Rules

COMPARE = {
    "<": lt,
    "<=": le,
    "==": eq,
    "!=": ne,
    ">=": ge,
    ">": gt,
}

_OWNERS = {
    "my": ("own", "our", "ours", "mine", "me"),
    "their": ("enemy", "rival", "player", "opponent", "your"),
}
_ANY = Bounds(-math.inf, math.inf)
_TINY = 1e-99  # an exponent has two digits


def holds(condition: Condition, look: Mapping[str, float]) -> bool:
    name, operator, number, factor, other = condition
    if name not in look or (other and other not in look):
        return False
    return bool(COMPARE[operator](look[name], factor * look.get(other, 0) + number))


def writable(number: float) -> float:
    """The nearest number that a condition may hold."""
    return 0.0 if abs(number) < _TINY else min(max(number, -MAX_THRESHOLD), MAX_THRESHOLD)


def check_names(condition: Condition, rules: Rules) -> None:
    """Refuses a name that the game never shows. A game that lists none may show any."""
    for name in filter(None, (condition.name, condition.other)):
        if name not in rules.observed and (rules.observed or " " in name):
            raise InputError(f"{quote(name)} is nothing that a side can see; {_cure(name, rules)}")


def never_fires(reactions: Sequence[Reaction], rules: Rules) -> Iterator[tuple[int, str]]:
    """The index of each reaction that can have no effect, with the reason."""
    for index, reaction in enumerate(reactions):
        if reason := _impossible(reaction.conditions, rules):
            yield index, f"this reaction can never fire: {reason}"
        elif is_shadowed(reaction, reactions[:index]):
            yield (
                index,
                "this reaction can never fire: an earlier one is true whenever it is, and wins; move it up",
            )


def is_shadowed(reaction: Reaction, earlier: Sequence[Reaction]) -> bool:
    """Whether earlier reactions set all of its verbs whenever it is true."""
    names, verbs = [test.name for test in reaction.conditions], {gene.verb for gene in reaction.genes}
    if "build" in verbs or "research" in verbs:
        return False
    for one in earlier:
        if one.conditions[0].name in names and all(
            _implied(test, reaction.conditions) for test in one.conditions
        ):
            verbs.difference_update(gene.verb for gene in one.genes)
    return not verbs


def _cure(name: str, rules: Rules) -> str:
    owner, _, thing = name.replace(" ", ".").partition(".")
    owner = next((ours for ours, others in _OWNERS.items() if owner.removesuffix("'s") in others), owner)
    if not rules.observed:
        return f"a name has no spaces, as in {quote(f'{owner}.{thing}')}"
    if not thing and f"their.{owner}" in rules.observed:
        return f'say whose: "my.{owner}" or "their.{owner}"'
    return suggest(f"{owner}.{thing}".rstrip("."), rules.observed)


def _impossible(conditions: Sequence[Condition], rules: Rules) -> str:
    for condition in conditions:
        low, high = _gap(condition, rules)
        if not _satisfiable([condition], Bounds(low, high)):
            return f"{quote(condition)} is never true"
        alike = [other for other in conditions if _terms(other) == _terms(condition)]
        if not _satisfiable(alike, Bounds(low, high)):
            return f"{' and '.join(map(quote, alike))} cannot hold together"
    return ""


def _terms(condition: Condition) -> tuple[str, float, str]:
    return condition.name, condition.factor, condition.other


def _gap(condition: Condition, rules: Rules) -> Bounds:
    """The range of `name - factor * other`, which the condition compares with its number."""
    own = rules.observed.get(condition.name, _ANY)
    if not condition.other or not condition.factor:
        return own
    if condition.other == condition.name:
        ends = [(1 - condition.factor) * end if condition.factor != 1 else 0.0 for end in own]
        return Bounds(min(ends), max(ends))
    ends = [condition.factor * end for end in rules.observed.get(condition.other, _ANY)]
    return Bounds(own.low - max(ends), own.high - min(ends))


def _satisfiable(conditions: Sequence[Condition], gap: Bounds) -> bool:
    """Whether some value in the range meets conditions that share their terms."""
    return any(
        all(COMPARE[one.operator](value, one.number) for one in conditions)
        for value in _trial_values([one.number for one in conditions] + [*gap])
        if gap.low <= value <= gap.high
    )


def _implied(condition: Condition, given: Sequence[Condition]) -> bool:
    alike = [one for one in given if one.name == condition.name and _terms(one) == _terms(condition)]
    return bool(alike) and all(
        COMPARE[condition.operator](value, condition.number)
        for value in _trial_values([one.number for one in (condition, *alike)])
        if all(COMPARE[one.operator](value, one.number) for one in alike)
    )


def _trial_values(numbers: Sequence[float]) -> list[float]:
    """A comparison changes only at its number, so the numbers and their neighbours cover every case."""
    finite = filter(math.isfinite, numbers)
    return [x for n in finite for x in (math.nextafter(n, -math.inf), n, math.nextafter(n, math.inf))]
