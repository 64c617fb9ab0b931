"""The project's numba decorators.

numba's own cache looks at a function's file alone, so it serves stale code after a callee or a constant in
another file has changed. Ours is keyed by every source file in the function's folder. Compiled code therefore
lives in a `kernel` package, and takes no function or constant from outside that folder.
"""

import hashlib
import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching
from numba.core.runtime import rtsys

from sparmate.base.files import cache_folder

F = TypeVar("F", bound=Callable[..., Any])

log = logging.getLogger("sparmate")


def kernel(function: F) -> F:
    """Compiles a function that Python calls. It releases the GIL, and is cached where a folder is writable."""
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    if not numba.config.DISABLE_JIT:
        try:
            compiled._cache = _Cache(function)
        except RuntimeError:  # numba's word for "no locator", which here means no writable folder
            compiled._cache = _NoCache(function)
    return cast(F, compiled)


def inner(**options: Any) -> Callable[[F], F]:
    """Compiles a function that only compiled code calls. Leaving out its Python wrapper saves compile time.

    So does passing every signed number as an int64: numba would compile a copy for each width and constant.
    """

    def decorate(function: F) -> F:
        flags = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
        compiled = numba.njit(**flags, **options)(function)
        if not numba.config.DISABLE_JIT:
            template = compiled.get_call_template
            compiled.get_call_template = lambda args, named: template(tuple(map(_widened, args)), named)
        return cast(F, compiled)

    return decorate


def _widened(argument: Any) -> Any:
    plain = numba.types.unliteral(argument)
    return numba.int64 if isinstance(plain, numba.types.Integer) and plain.signed else plain


@cache
def _digest(folder: Path) -> str:
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in [Path(__file__), *sorted(folder.glob("*.py"))]:
        digest.update(source.read_bytes())
    return digest.hexdigest()[:20]


@cache
def _announce(folder: Path, how_often: str = "once") -> None:
    log.info(
        "Compiling the %s code, which takes up to half a minute. This happens %s.",
        folder.parent.name,
        how_often,
    )


class _NoCache(caching.NullCache):
    def __init__(self, function: Any) -> None:
        self._folder = Path(function.__code__.co_filename).parent

    def load_overload(self, signature: Any, context: Any) -> None:
        _announce(self._folder, "every time, until SPARMATE_CACHE names a folder that can be written")


class _Locator(caching._CacheLocator):
    def __init__(self, function: Any, file: str) -> None:
        self._py_file = file
        self._line = function.__code__.co_firstlineno
        self._stamp = _digest(Path(file).parent)

    def get_cache_path(self) -> str:
        return str(cache_folder() / self._stamp)

    def get_source_stamp(self) -> str:
        return self._stamp

    def get_disambiguator(self) -> str:
        return str(self._line)

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Locator | None":
        locator = cls(function, file)
        try:
            locator.ensure_cache_path()
        except OSError:
            return None
        return locator


class _CacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):
    _impl_class = _CacheImpl

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import all of its compiler, and SciPy with it, which loading has no need of.
        rtsys.initialize(context)
        found = None
        with self._guard_against_spurious_io_errors():
            found = self._load_overload(signature, context)
        if found is None:
            _announce(Path(self._py_func.__code__.co_filename).parent)
        return found
