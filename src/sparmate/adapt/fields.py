"""Checked reading of JSON data, whose faults name the key and its line.

The run-time must stay light enough to embed, so it cannot use pydantic as the other files do.
"""

import json
import re
from collections.abc import Collection
from typing import Any, NamedTuple

from sparmate.base.errors import InputError, quote, suggest

Key = tuple[str | int, ...]

_GAP = re.compile(r"[\s,:]*")


class Field(NamedTuple):
    """A value in a JSON document, and the way to it."""

    value: Any
    key: Key = ()
    place: object = None
    source: str = ""  # the document's text, if there is one

    def fault(self, cause: str) -> InputError:
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{quote(part)[1:-1]}" for part in self.key)
        line = _line_of(self.key, self.source) if self.source else None
        return InputError(f"{path.lstrip('.')}: {cause}" if path else cause, self.place, line)

    def table(self) -> dict[str, "Field"]:
        """An object whose keys are the user's own names."""
        self._expect(isinstance(self.value, dict), "an object in { }")
        return {name: self._inner(name) for name in self.value}

    def record(self, known: Collection[str], needed: Collection[str] = ()) -> dict[str, "Field"]:
        """An object with the `known` keys, in any letter case."""
        found: dict[str, Field] = {}
        for typed, inner in self.table().items():
            name = typed.strip().lower()
            if name not in known:
                raise inner.fault(f"unknown key; {suggest(name, known)}")
            if name in found:
                raise inner.fault("this key stands twice; letter case doesn't tell keys apart")
            found[name] = inner
        for name in needed:
            if name not in found:
                raise self.fault(f"{quote(name)} is missing")
        return found

    def items(self, most: int) -> list["Field"]:
        self._expect(isinstance(self.value, list), "a list in [ ]")
        if len(self.value) > most:
            raise self.fault(f"this list is over the limit of {most:,} items")
        return [self._inner(index) for index in range(len(self.value))]

    def text(self) -> str:
        self._expect(isinstance(self.value, str), "text in quotes")
        return str(self.value)

    def one_of(self, choices: Collection[str], what: str) -> str:
        """The choice meant. Letter case and outer spaces don't matter, where only one fits."""
        if (typed := self.text()) in choices:
            return typed
        fitting = [choice for choice in choices if choice.strip().lower() == typed.strip().lower()]
        if len(fitting) != 1:
            raise self.fault(f"unknown {what} {quote(typed)}; {suggest(typed, choices)}")
        return fitting[0]

    def flag(self) -> bool:
        self._expect(isinstance(self.value, bool), "true or false")
        return bool(self.value)

    def number(self, low: float, high: float) -> float:
        fits = type(self.value) in (int, float) and low <= self.value <= high
        self._expect(fits, f"a number from {low:g} to {high:g}")
        return float(self.value)

    def numbers(self, low: float, high: float, most: int) -> list[float]:
        values = self.value
        if isinstance(values, list) and len(values) <= most:  # a server reads a profile for every request
            good = [float(v) for v in values if type(v) in (int, float) and low <= v <= high]
            if len(good) == len(values):
                return good
        return [item.number(low, high) for item in self.items(most)]

    def whole(self, low: int, high: int) -> int:
        fits = type(self.value) is int and low <= self.value <= high
        self._expect(fits, f"a whole number from {low:,} to {high:,}")
        return int(self.value)

    def _inner(self, part: str | int) -> "Field":
        return Field(self.value[part], (*self.key, part), self.place, self.source)

    def _expect(self, holds: bool, wanted: str) -> None:
        if not holds:
            kinds: dict[type, str] = {dict: "an object", list: "a list", str: quote(self.value)}
            kind = kinds.get(type(self.value))
            raise self.fault(f"should be {wanted}, not {kind or quote(json.dumps(self.value))[1:-1]}")


def _line_of(key: Key, source: str) -> int:
    """Walks the text to the value at `key`, since the JSON parser keeps no positions."""
    decode = json.JSONDecoder().raw_decode

    def skip(position: int) -> int:
        gap = _GAP.match(source, position)
        return gap.end() if gap else position

    at = skip(0)
    for part in key:
        at = skip(at + 1)
        if isinstance(part, int):
            for _ in range(part):
                at = skip(decode(source, at)[1])
            continue
        while (name := decode(source, at))[0] != part:
            at = skip(decode(source, skip(name[1]))[1])
        at = skip(name[1])
    return source.count("\n", 0, at) + 1
