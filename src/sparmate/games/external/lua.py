"""Lua source for the Stratagus games: data as literals, and files as modules."""

from collections.abc import Mapping
from importlib.resources import files


def to_lua(value: object) -> str:
    """Text, numbers, booleans, lists and dicts as a Lua 5.1 literal. Text can only ever be text."""
    if isinstance(value, str):
        escaped = (chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:03}" for b in value.encode())
        return f'"{"".join(escaped)}"'
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"[{to_lua(key)}] = {to_lua(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "{" + ", ".join(map(to_lua, value)) + "}"
    return str(value).lower()


def module(name: str, source: str) -> str:
    """A Lua module as a local variable, so that one file can hold several."""
    return f"local {name} = (function()\n{source.rstrip()}\nend)()\n"


def source(package: str, file: str) -> str:
    return files(package).joinpath(file).read_text(encoding="utf-8")
