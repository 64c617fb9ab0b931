"""The values that a search may try for some numbers: rung by rung further from their own, and within their limits."""

from collections.abc import Mapping
from math import floor, log10

from sparmate.games.tunable import Tunable

TOP = 80  # the last rung, at which a number stands at its limit or at fifty times its value

_STEP = 1.05  # from one rung to the next
_ZERO_SCALES = (
    10,
    1000,
)  # a number that is 0 moves as if it were a tenth of its range, or in a wide one a thousandth
_WIDE = 1000


def values_at(tunable: Mapping[str, Tunable], directions: Mapping[str, int], rung: int) -> dict[str, float]:
    """Only those that differ from their own."""
    values = {key: value_at(tunable[key], direction, rung) for key, direction in directions.items()}
    return {key: value for key, value in values.items() if value != tunable[key].value}


def value_at(number: Tunable, direction: int, rung: int) -> float:
    """A round value, as a designer would write it. `direction` is 1 for up and -1 for down."""
    if rung == 0:
        return number.value
    span = number.high - number.low
    scale = abs(number.value) or span / _ZERO_SCALES[span > _WIDE]
    limit = number.high if direction > 0 else number.low
    shrinks = number.value * direction < 0 and number.value * limit >= 0  # towards 0, and never past it
    if shrinks and rung >= TOP:
        return limit
    moved = number.value / _STEP**rung if shrinks else number.value + direction * scale * (_STEP**rung - 1)
    ends = sorted((number.value, limit))
    moved = min(max(_round(moved), ends[0]), ends[1])
    return round(moved) if number.whole else float(moved)


def _round(number: float) -> float:
    """To two digits, or to halves of the second after a leading 1, so that no step is much over 5%."""
    if not number:
        return 0.0
    power = floor(log10(abs(number))) - 1
    unit = 10.0**power / (2 if abs(number) < 20 * 10.0**power else 1)
    return float(f"{round(number / unit) * unit:.3g}")
