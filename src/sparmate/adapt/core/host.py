"""What the core asks of the language that it runs in. Each language's shell has these functions under these names."""

import math
from string import ascii_lowercase, ascii_uppercase
from typing import Any, NoReturn

from sparmate.base.errors import InputError, quote, suggest

Json = Any
"""A value of a JSON document, in whatever form the language keeps one."""

_LOWER = str.maketrans(ascii_uppercase, ascii_lowercase)
_KINDS = {type(None): "null", bool: "flag", int: "number", float: "number", str: "text", dict: "object"}
_LARGEST = 1e300


def fail(message: str) -> NoReturn:
    """Refuses the call. The core has changed nothing by then."""
    raise InputError(message)


def quoted(text: str) -> str:
    """A user's text in quotes, for a message."""
    return quote(text)


def hint(name: str, choices: list[str]) -> str:
    """The cure for an unknown name, such as "choose from a, b"."""
    return suggest(name, choices)


def floor(number: float) -> int:
    return math.floor(number)


def lower(text: str) -> str:
    """Only ASCII letters change, since languages disagree about the others."""
    return text.lower() if text.isascii() else text.translate(_LOWER)


def json_kind(value: Json) -> str:
    """One of null, flag, number, text, list and object. The readers below are given only their own kind."""
    return _KINDS.get(type(value), "list")


def json_flag(value: Json) -> bool:
    return value


def json_number(value: Json) -> float:
    return value if type(value) is float else float(min(max(value, -_LARGEST), _LARGEST))


def json_text(value: Json) -> str:
    return value


def json_items(value: Json) -> list[Json]:
    """The core never changes this list."""
    return value


def json_keys(value: Json) -> list[str]:
    """An object's keys, sorted by code point."""
    return sorted(value)


def json_get(value: Json, key: str) -> Json:
    """An object's value for a key; null if it has none."""
    return value.get(key)


def make_null() -> Json:
    return None


def make_flag(flag: bool) -> Json:
    return flag


def make_number(number: float) -> Json:
    """Its text must read back as the same number. A whole one is written without a fraction."""
    return int(number) if number % 1 == 0 and abs(number) < 2**53 else number


def make_text(text: str) -> Json:
    return text


def make_list(items: list[Json]) -> Json:
    return items


def make_object(keys: list[str], values: list[Json]) -> Json:
    """The order of the keys has no meaning."""
    return dict(zip(keys, values, strict=True))
