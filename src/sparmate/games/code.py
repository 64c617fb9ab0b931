"""A digest of a Python object: its settings, and the code of the user's own that it can reach.

Its file will not do. It may have none, or also hold the call of `train` with a budget that is then raised.
"""

import dis
import inspect
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from sparmate.games.sources import digests
from sparmate.runs.journal import digest

_LIBRARIES = (*map(sysconfig.get_path, ("purelib", "platlib")), str(Path(__file__).parents[1]))
_PLAIN = (str, bytes, int, float, complex, type(None), Path, range, np.generic)
_END = object()

# What each list, dictionary or set held when it was first seen. One that fills up in play is a cache or a count.
_first_contents: dict[int, tuple[object, list[Any]]] = {}


def code_digest(thing: object) -> str:
    walk, words = _Walk(_package(thing)), []
    seen: dict[int, object] = {}
    stack: list[Iterator[Any]] = [iter([thing])]
    while stack:
        if (part := next(stack[-1], _END)) is _END:
            stack.pop()
        elif isinstance(part, _PLAIN):
            words.append(repr(part))
        elif isinstance(part, tuple) or id(part) not in seen:
            seen[id(part)] = part
            stack.append(walk.parts(part))
    return digest(words)


def home_of(thing: object) -> Path | None:
    """The file of a module, or of the module that defines a class or function."""
    module = thing if isinstance(thing, ModuleType) else sys.modules.get(getattr(thing, "__module__", ""))
    file = getattr(module, "__file__", None)
    return Path(file) if file else None


class _Walk:
    def __init__(self, package: str) -> None:
        self._package = package  # the user's own, even if it is installed
        self._assigned: set[str] = set()  # by code other than a constructor, so they are no settings

    def parts(self, thing: Any) -> Iterator[Any]:
        if isinstance(thing, tuple):
            yield from thing
        elif isinstance(thing, list | dict | set | frozenset):
            yield from _contents(thing)
        elif isinstance(thing, np.ndarray):
            yield digest(thing.tobytes().hex()) if thing.dtype != object else None
        elif isinstance(thing, CodeType):
            if thing.co_name not in ("__init__", "__post_init__"):
                steps = dis.get_instructions(thing)
                self._assigned |= {s.argval for s in steps if s.opname in ("STORE_ATTR", "STORE_GLOBAL")}
            yield from (thing.co_code, thing.co_names, thing.co_consts)
        elif isinstance(thing, property):
            yield thing.fget
        elif isinstance(thing, MethodType):
            yield from (thing.__func__, thing.__self__)
        elif isinstance(thing, partial):
            yield from (thing.func, thing.args, thing.keywords)
        elif not isinstance(thing, type) and inspect.getattr_static(thing, "__wrapped__", None):
            yield thing.__wrapped__
        elif self._is_own(thing):
            yield from self._own_parts(thing)

    def _own_parts(self, thing: Any) -> Iterator[Any]:
        if isinstance(thing, ModuleType):
            if home := home_of(thing):
                yield from digests([home], home.parent).values()
            yield from (
                one for one in vars(thing).values() if isinstance(one, ModuleType | FunctionType | type)
            )
        elif isinstance(thing, FunctionType):
            yield from (thing.__code__, thing.__defaults__, thing.__kwdefaults__)
            with suppress(ValueError):  # a variable that is not set yet
                yield from self._settings(inspect.getclosurevars(thing).nonlocals)
            used = sorted(set(_names(thing.__code__)) & thing.__globals__.keys())
            yield from self._settings({name: thing.__globals__[name] for name in used})
        elif isinstance(thing, type):
            yield from thing.__bases__
            yield from filter(inspect.isroutine, list(vars(thing).values()))
            yield from self._settings(vars(thing))
        else:
            yield type(thing)
            yield from self._settings(getattr(thing, "__dict__", {}))

    def _settings(self, values: Mapping[str, Any]) -> Iterator[Any]:
        for name, value in list(values.items()):
            if not name.startswith("__") and name not in self._assigned:
                yield value

    def _is_own(self, thing: Any) -> bool:
        if (package := _package(thing)) in sys.stdlib_module_names or package == "sparmate":
            return False
        return package == self._package or not str(home_of(thing)).startswith(_LIBRARIES)


def _package(thing: Any) -> str:
    owner = thing if isinstance(thing, ModuleType | FunctionType | type) else type(thing)
    return (owner.__name__ if isinstance(owner, ModuleType) else owner.__module__ or "").partition(".")[0]


def _contents(container: Any) -> list[Any]:
    if id(container) not in _first_contents:
        if isinstance(container, set | frozenset):
            items: list[Any] = sorted(repr(item) for item in container if isinstance(item, _PLAIN))
        else:
            items = list(container.items() if isinstance(container, dict) else container)
        _first_contents[id(container)] = container, items
    return _first_contents[id(container)][1]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
