"""The project's numba decorators.

numba's own cache looks at a function's file alone, so it serves stale code after a callee or a constant in
another file has changed. Ours is keyed by every source file in the function's folder. Compiled code therefore
lives in a `kernel` package, and takes no function or constant from outside that folder.
"""

import hashlib
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from sparmate.base.errors import SparmateError
from sparmate.base.files import cache_folder, write_file

F = TypeVar("F", bound=Callable[..., Any])

log = logging.getLogger("sparmate")

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}

_notices: dict[Any, tuple[str, str]] = {}  # for each kernel: its game, and how often it is compiled


def kernel(function: F) -> F:
    """Compiles a function that Python calls. It releases the GIL, and is cached where a folder is writable."""
    if numba.config.DISABLE_JIT:
        return function
    source = Path(function.__code__.co_filename)
    try:
        # numba keeps compiled code beside the source file, so the function is given a copy in the cache as its file.
        function.__code__ = function.__code__.replace(co_filename=str(_cached_copy(source)))
        compiled, how_often = numba.njit(cache=True, nogil=True, **_OPTIONS)(function), "once"
        compiled._cache = _QuickCache(function)
    except (OSError, SparmateError, RuntimeError):  # the last is numba's, when it cannot write either
        compiled = numba.njit(nogil=True, **_OPTIONS)(function)
        how_often = "every time, until SPARMATE_CACHE names a folder that can be written"
    _notices[compiled] = (source.parent.parent.name, how_often)
    return cast(F, compiled)


def inner(**options: Any) -> Callable[[F], F]:
    """Compiles a function that only compiled code calls. Leaving out its Python wrapper saves compile time.

    numba compiles a copy for each width of integer and each constant that the function is passed.
    """
    return cast(Callable[[F], F], numba.njit(no_cpython_wrapper=True, **_OPTIONS, **options))


class _QuickCache(FunctionCache):
    """Before it loads compiled code, numba imports all that it could compile, and SciPy. That takes 0.4 seconds."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(Exception):  # these are numba's private parts, so any trouble is left to its own way
            rtsys.initialize(context)
            if found := self._load_overload(signature, context):
                return found
        return super().load_overload(signature, context)


def _cached_copy(source: Path) -> Path:
    copy = cache_folder() / _digest(source.parent) / source.name
    if not copy.exists():  # written only once, since older numba goes by the file's time
        write_file(copy, source.read_bytes())
    return copy


@cache
def _digest(folder: Path) -> str:
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in [Path(__file__), *sorted(folder.glob("*.py"))]:
        digest.update(source.read_bytes())
    return digest.hexdigest()[:20]


@cache
def _announce(game: str, how_often: str) -> None:
    log.info("Compiling the %s code, which takes up to a minute. This happens %s.", game, how_often)


class _Announcer(event.Listener):
    def on_start(self, compiling: Any) -> None:
        if notice := _notices.get(compiling.data["dispatcher"]):
            _announce(*notice)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
