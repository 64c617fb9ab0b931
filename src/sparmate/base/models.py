"""Checking TOML and JSON files against pydantic models, with the line, key and cause of every fault."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from sparmate.base.errors import InputError, InputErrors, quote, suggest
from sparmate.base.slips import toml_slip

_MAX_FAULTS = 20
_KEY_LINE = re.compile(r"""\s*+(?P<open>\[{0,2})(?P<key>[\w\s."'-]++)(?P<end>=|\]+\s*+(#|$))""")

M = TypeVar("M", bound=BaseModel)
Key = Sequence[str | int]


class Model(BaseModel):
    """Refuses unknown keys and NaN. The letter case of keys doesn't matter."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _fold_keys(cls, data: Any) -> Any:
        return fold_keys(data)


def fold_keys(data: Any) -> Any:
    """A table with its keys in lower case. As a `BeforeValidator`, it serves tables keyed by names."""
    if not isinstance(data, dict):
        return data
    folded: dict[str, Any] = {}
    for key, value in data.items():
        name = str(key).strip().lower()
        if name in folded:
            raise ValueError(f"{quote(name)} stands twice; letter case doesn't tell keys apart")
        folded[name] = value
    return folded


def parse_toml(text: str, place: object = None) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        found = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)$", str(error))
        if found and found[1]:
            cause = toml_slip(text.split("\n")[int(found[1]) - 1]) or str(error)[: found.start()]
            raise InputError(f"bad TOML: {cause}", place, int(found[1])) from None
        if slip := toml_slip(text.rpartition("\n")[2]):
            raise InputError(f"bad TOML: {slip}", place, text.count("\n") + 1) from None
        raise InputError(f"bad TOML, perhaps cut off: {error}", place, text.count("\n") + 1) from None
    except (RecursionError, ValueError):
        raise InputError("the TOML is nested too deeply, or holds a huge number", place) from None


def validate(model: type[M], data: Any, place: object = None, text: str = "") -> M:
    """`data` as a `model`. With the TOML `text` that it came from, faults name their lines too."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        found = sorted(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")[:_MAX_FAULTS]
        raise InputErrors([key_fault(f["loc"], _cause(model, f), place, text) for f in found]) from None


def key_fault(key: Key, cause: str, place: object = None, text: str = "") -> InputError:
    """A fault at a key such as `("targets", 2, "at")`, for checks that a model cannot make."""
    path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in key).lstrip(".")
    return InputError(f"{path}: {cause}" if path else cause, place, _line_of(key, text))


def _cause(model: type[BaseModel], fault: Any) -> str:
    if fault["type"] == "extra_forbidden":
        return f"unknown key; {suggest(str(fault['loc'][-1]), _keys_at(model, fault['loc'][:-1]))}"
    if fault["type"] == "missing":
        return "this is missing"
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    if fault["type"] == "model_type":
        return "should be a table of keys and values"
    cause = re.sub(r"^Input ", "", fault["msg"])
    if isinstance(given := fault["input"], str) and fault["type"] in ("int_type", "float_type"):
        return f"{cause}, not {quote(given)}; write it without quotes"
    if given is None:
        return f"{cause}, not null"
    if isinstance(given, int | float):
        return f"{cause}, not {quote(str(given).lower())[1:-1]}"
    return cause if isinstance(given, dict | list) else f"{cause}, not {quote(given)}"


def _keys_at(kind: Any, key: Key) -> list[str]:
    """The keys that the table at `key` may have."""
    if not (isinstance(kind, type) and issubclass(kind, BaseModel)):
        return [name for inner in get_args(kind) for name in _keys_at(inner, key)]
    for depth, part in enumerate(key):
        if part in kind.model_fields:
            return _keys_at(kind.model_fields[str(part)].annotation, key[depth + 1 :])
    return list(kind.model_fields)


def _line_of(key: Key, text: str) -> int | None:
    """The line of the longest start of `key` that the text spells out; tomllib keeps no positions."""
    wanted = tuple(part if isinstance(part, int) else part.lower() for part in key)
    best, longest = None, 0
    for number, spelt in _spelt_keys(text.lower()):
        length = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(spelt, wanted, strict=False))))
        if length > longest:
            best, longest = number, length
    return best


def _spelt_keys(text: str) -> Iterator[tuple[int, Key]]:
    """Each line that is a header or sets a key, with the whole key."""
    table: tuple[str | int, ...] = ()
    rows: dict[Key, int] = {}  # the last row of each array of tables
    for number, line in enumerate(text.split("\n"), 1):
        if not (found := _KEY_LINE.match(line)):
            continue
        parts = [part.strip(" \t\"'") for part in found["key"].split(".")]
        if found["end"] == "=":
            yield number, (*table, *parts)
        elif found["open"]:
            table = ()
            for depth, part in enumerate(parts, 1):
                table += (part,)
                if found["open"] == "[[" and depth == len(parts):
                    rows[table] = rows.get(table, -1) + 1
                table += (rows[table],) if table in rows else ()
            yield number, table
