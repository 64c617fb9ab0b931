"""The numbers of a game that a designer may change, and a copy of its TOML file with other values in it."""

import math
from collections.abc import Mapping, MutableMapping, Sequence
from typing import Any, NamedTuple

from sparmate.base.errors import InputError
from sparmate.scripts.genes import fold

MAX_TUNABLE = 2000


class Tunable(NamedTuple):
    """A number with its limits, ends included. It is whole unless one of the three is a float."""

    value: float
    low: float
    high: float

    @property
    def whole(self) -> bool:
        return all(isinstance(number, int) for number in self)


def checked_tunable(given: Mapping[str, Sequence[float]]) -> dict[str, Tunable]:
    if len(given) > MAX_TUNABLE:
        raise InputError(f"{len(given):,} numbers are over the limit of {MAX_TUNABLE:,}", "tunable")
    checked = {}
    for name, numbers in given.items():
        try:
            checked[name] = as_tunable(numbers)
        except ValueError as error:
            raise InputError(str(error), f"tunable.{name}") from None
    return checked


def as_tunable(numbers: Any) -> Tunable:
    three = isinstance(numbers, list | tuple) and len(numbers) == 3
    if not three or not all(type(one) in (int, float) and abs(one) < 2**53 for one in numbers):
        raise ValueError("give three numbers: the value, then the lowest and the highest that it may be")
    tunable = Tunable(*numbers)
    if not tunable.low <= tunable.value <= tunable.high:
        raise ValueError(
            f"the value, which comes first, must be from {tunable.low} to {tunable.high}, not {tunable.value}"
        )
    return tunable if tunable.whole else Tunable(*map(float, tunable))


def values_of(tunable: Mapping[str, Tunable]) -> dict[str, float]:
    return {name: number.value for name, number in tunable.items()}


def with_numbers(text: str, numbers: Mapping[str, float]) -> str:
    """TOML text with these dotted keys set, and its comments and layout as they were. A list counts from 1."""
    import tomlkit

    document = tomlkit.parse(text)
    for key, number in numbers.items():
        if not math.isfinite(number):
            raise InputError(f"{number} is no number", key)
        _set(document, fold(key), number)
    return tomlkit.dumps(document)


def _set(table: Any, key: str, number: float) -> None:
    """A name may hold dots of its own, so the longest that fits is taken."""
    places: dict[str, Any] = (
        {fold(name.strip()): name for name in table}
        if isinstance(table, MutableMapping)
        else {str(index + 1): index for index in range(len(table))}
    )
    if key in places:
        table[places[key]] = number
    elif starts := [name for name in places if key.startswith(f"{name}.")]:
        start = max(starts, key=len)
        _set(table[places[start]], key[len(start) + 1 :], number)
    else:  # a number that was left at its default, perhaps with its whole table
        first, _, rest = key.partition(".")
        table[first] = {rest: number} if rest else number
