"""Sparmate gives a strategy game a computer opponent that learns.

`__init__.pyi` lists the public names. Type checkers read that list, and so does this module, which imports a name
on its first use, so that a shipped game loads nothing heavy.
"""

import sys
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

_MODULES = ("envs", "evolution", "runtime")
_ALSO_PACKAGES = ("export", "studio")


@cache
def _homes() -> dict[str, str]:
    """Each public name, and the module that it comes from."""
    import ast
    from importlib.resources import files

    stub = ast.parse(files(__name__).joinpath("__init__.pyi").read_bytes())
    imports = [line for line in stub.body if isinstance(line, ast.ImportFrom) and line.module != __name__]
    return {alias.name: str(line.module) for line in imports for alias in line.names}


class _TopLevel(ModuleType):
    @property
    def __all__(self) -> list[str]:
        return sorted(_homes())

    def __reduce__(self) -> tuple[Any, ...]:
        """A game that says `import sparmate` can then be sent to another process."""
        return import_module, (__name__,)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *_homes()})

    def __getattr__(self, name: str) -> Any:
        if name in _MODULES:  # first, since a game that is frozen into one program has no list to read
            return import_module(f"{__name__}.{name}")
        if name.startswith("_") or name not in _homes():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        found = getattr(import_module(_homes()[name]), name)
        if (
            name in _ALSO_PACKAGES
        ):  # so that a path such as `sparmate.studio.server` leads through the function
            found.__dict__ = vars(import_module(f"{__name__}.{name}"))
        return found

    def __setattr__(self, name: str, value: Any) -> None:
        """Python binds each package that it imports to its parent, which here would hide a function."""
        if name not in _ALSO_PACKAGES or not isinstance(value, ModuleType):
            super().__setattr__(name, value)


sys.modules[__name__].__class__ = _TopLevel
