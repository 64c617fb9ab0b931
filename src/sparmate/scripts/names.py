"""The names in declared rules: their one spelling, and the faults that they can have."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator

from sparmate.base.errors import InputError, quote, suggest
from sparmate.scripts.genes import NAME, fold

MAX_NAMES = 500  # in any one table or list

Key = list[str | int]


class RuleFault(InputError):
    """A fault in declared rules. With `key`, the reader of a file can name the line."""

    def __init__(self, key: Sequence[str | int], cause: str) -> None:
        super().__init__(cause, ".".join(map(str, key)) or None)
        self.args = (key, cause)
        self.key = tuple(key)


def _entries(table: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads the key `apc.gdi`, without quotes, as a table in a table."""
    for key, value in table.items():
        name = prefix + fold(str(key).strip())
        if isinstance(value, Mapping) and value and name.count(".") < MAX_NAMES:
            yield from _entries(value, f"{name}.")
        else:
            yield name, value


def _by_name(data: Any) -> Any:
    if not isinstance(data, Mapping):
        return data
    folded: dict[str, Any] = {}
    for name, value in _entries(data):
        if name in folded:
            raise ValueError(f"{quote(name)} stands twice; letter case doesn't tell keys apart")
        folded[name] = value
    return folded


T = TypeVar("T")
Name = Annotated[str, AfterValidator(fold)]
ByName = Annotated[dict[str, T], BeforeValidator(_by_name)]


def check_names(key: Key, names: Collection[str], taken: Iterable[str] = ()) -> None:
    if len(names) > MAX_NAMES:
        raise RuleFault(key, f"{len(names):,} names are over the limit of {MAX_NAMES}")
    seen = set(taken)
    for name in names:
        if not re.fullmatch(NAME, name):
            form = "letters and digits, perhaps with . / - or _ between them, and is no number"
            raise RuleFault(key, f"{quote(name)} cannot stand in a script; a name has {form}")
        if name in seen:
            raise RuleFault(key, f"the name {quote(name)} is taken; choose another")
        seen.add(name)


def check_known(key: Key, names: Iterable[str], known: Collection[str], what: str) -> None:
    for name in names:
        if name not in known:
            raise RuleFault(key, f"{quote(name)} is no {what}; {suggest(name, known)}")
