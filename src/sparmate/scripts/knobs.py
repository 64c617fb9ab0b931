"""A game's own settings, as declared: numbers, choices, flags and lists in order of priority."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from pydantic import PlainValidator

from sparmate.base.errors import quote
from sparmate.base.models import Model
from sparmate.scripts.genes import Value, fold
from sparmate.scripts.names import MAX_NAMES, ByName, Key, Name, RuleFault, check_known, check_names
from sparmate.scripts.rules import Span, Verb
from sparmate.scripts.text import legal_numbers

LARGEST_NUMBER = 10**9
LARGEST_DECIMAL = 1e30  # weights that rank one goal above all others are written like 3e14


def _number(given: Any) -> float:
    """An int stays one, since that tells a whole number from a decimal."""
    if isinstance(given, str):
        raise ValueError(f"should be a number, not {quote(given)}; write it without quotes")
    if isinstance(given, bool) or not isinstance(given, int | float):
        raise ValueError(f"should be a number, not {quote(given).lower()}")
    if given and not 1 / LARGEST_DECIMAL <= abs(given) <= LARGEST_DECIMAL:
        raise ValueError(f"should be 0, or from {1 / LARGEST_DECIMAL:g} to {LARGEST_DECIMAL:g} in size")
    return given


def _option(given: Any) -> Value:
    if isinstance(given, str):
        return fold(given.strip())
    return given if isinstance(given, bool) else _number(given)


def _default(given: Any) -> Value:
    return tuple(str(_option(name)) for name in given) if isinstance(given, list | tuple) else _option(given)


Number = Annotated[float, PlainValidator(_number)]


class Knobs(Model):
    """The keys that declare knobs, in a phase or a tech tree."""

    numbers: ByName[tuple[Number, Number]] = {}  # decimals, if a bound is a float
    choices: ByName[Sequence[Annotated[Value, PlainValidator(_option)]]] = {}
    orders: ByName[Sequence[Name]] = {}
    log: Sequence[Name] = ()  # the numbers that are drawn and tuned on a log scale
    defaults: ByName[Annotated[Any, PlainValidator(_default)]] = {}  # what the engine uses, if known

    def verbs(self, key: Key, taken: Iterable[str]) -> dict[str, Verb]:
        check_names([*key, "choices"], self.choices, taken)
        check_names([*key, "numbers"], self.numbers, [*taken, *self.choices])
        check_names([*key, "orders"], self.orders, [*taken, *self.choices, *self.numbers])
        check_known([*key, "log"], self.log, self.numbers, 'name in "numbers"')
        verbs = {word: _choice([*key, "choices", word], options) for word, options in self.choices.items()}
        for word, ends in self.numbers.items():
            verbs[word] = _range([*key, "numbers", word], ends, log=word in self.log)
        for word, names in self.orders.items():
            verbs[word] = _order([*key, "orders", word], names)
        check_known([*key, "defaults"], self.defaults, verbs, "knob here")
        for word, value in self.defaults.items():
            default = _checked_default([*key, "defaults", word], verbs[word], value)
            verbs[word] = verbs[word]._replace(default=default)
        return verbs


def declared_span(key: Key, ends: tuple[float, float]) -> Span:
    decimal = any(isinstance(end, float) for end in ends)
    if not ends[0] <= ends[1] or (not decimal and max(map(abs, ends)) > LARGEST_NUMBER):
        limit = "" if decimal else f", within ±{LARGEST_NUMBER:,} for whole numbers"
        raise RuleFault(key, f"a range is [low, high]{limit}, not {list(ends)}")
    return Span(*map(float, ends)) if decimal else Span(*ends)


def _range(key: Key, ends: tuple[float, float], *, log: bool) -> Verb:
    span = declared_span(key, ends)
    if log and span.low <= 0:
        raise RuleFault(key, f"a range on a log scale must start above 0, not at {span.low}")
    return Verb("economy", (), span, span, "decimal" if isinstance(span.low, float) else "whole", log)


def _choice(key: Key, options: Sequence[Value]) -> Verb:
    if not options:
        raise RuleFault(key, "list at least one name to choose")
    numbers = [one for one in options if isinstance(one, int | float) and not isinstance(one, bool)]
    if not numbers:
        names = tuple(str(one).lower() for one in options)
        check_names(key, names)
        flag = all(isinstance(one, bool) for one in options)
        return Verb("economy", names, knob="flag" if flag else "choice")
    if len(numbers) < len(options):
        raise RuleFault(key, "list names or numbers, not both")
    if len(numbers) > MAX_NAMES or len(set(numbers)) < len(numbers):
        raise RuleFault(key, f"list each number once, and at most {MAX_NAMES}")
    span = declared_span(key, (min(numbers), max(numbers)))
    decimal = any(isinstance(number, float) for number in numbers)
    values = tuple(sorted(map(float, numbers) if decimal else numbers))
    return Verb("economy", (), span, span, "numbers", values=values)


def _order(key: Key, names: Sequence[str]) -> Verb:
    check_names(key, names)
    if len(names) < 2:
        raise RuleFault(key, "list at least two names to put in order")
    return Verb("economy", tuple(names), knob="order")


def _checked_default(key: Key, verb: Verb, value: Value) -> Value:
    if verb.legal:
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise RuleFault(key, f"should be a number, not {quote(value).lower()}")
        if not verb.takes(value):
            raise RuleFault(key, f"must be {legal_numbers(verb, value)}")
        return verb.typed(value)
    if verb.knob == "order":
        if not isinstance(value, tuple):
            raise RuleFault(key, "should be a list of this order's names")
        check_known(key, value, verb.names, "name in this order")
        return tuple(dict.fromkeys(value + verb.names))
    name = str(value).lower()
    check_known(key, [name], verb.names, "choice of this knob")
    return name == "true" if verb.knob == "flag" else name
