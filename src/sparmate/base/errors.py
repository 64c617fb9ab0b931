"""The errors that users see. The command line prints them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

_LISTED = 12  # choices that a message spells out
_QUOTED = 60  # characters of a user's text that a message repeats


class SparmateError(Exception):
    """A failure that is not the input's fault, such as an engine that keeps crashing. Exit status 1."""


class InputError(SparmateError, ValueError):
    """Bad input. Reads `place:line: cause`. Exit status 2."""

    def __init__(self, cause: str, place: object = None, line: int | None = None) -> None:
        super().__init__(cause, place, line)
        self.cause = cause
        self.place = None if place is None else str(place)
        self.line = line

    def __str__(self) -> str:
        where = ":".join(str(part) for part in (self.place, self.line) if part is not None)
        return f"{where}: {self.cause}" if where else self.cause


class InputErrors(InputError):
    """Every fault of one file, a line each."""

    def __init__(self, faults: list[InputError]) -> None:
        super().__init__(faults[0].cause, faults[0].place, faults[0].line)
        self.args = (faults,)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


def quote(text: object) -> str:
    """A user's text for a message: in quotes, cut short, with control characters escaped."""
    full = str(text)
    shown = "".join(c if c.isprintable() else repr(c)[1:-1] for c in full[:_QUOTED])
    return f'"{shown}..."' if len(full) > _QUOTED else f'"{shown}"'


def suggest(name: str, choices: Iterable[str]) -> str:
    """The cure for an unknown name: the closest choice, or else the choices."""
    names = list(choices)
    if close := get_close_matches(name[:_QUOTED].lower(), [n.lower() for n in names], n=1):
        return f"did you mean {quote(next(n for n in names if n.lower() == close[0]))}?"
    if not names:
        return "there are none to choose from"
    return "choose from " + ", ".join(names[:_LISTED]) + (", ..." if len(names) > _LISTED else "")


def in_range(name: str, value: float, low: float, high: float) -> None:
    """Refuses an option outside its limits, and NaN."""
    if not low <= value <= high:
        raise InputError(f"{name} must be from {low:,} to {high:,}, not {value}")
