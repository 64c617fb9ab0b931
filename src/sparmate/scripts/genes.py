"""Genes and scripts, and a gene's line of text. Standard library only, so that the run-time can use it."""

import re
from typing import NamedTuple

from sparmate.base.errors import InputError, quote

NAME = r"[^\W\d][\w-]*"
"""A verb, or the name of a unit, building, upgrade, phase or choice."""

MAX_GENES = 1000

_ITEM = re.compile(rf"({NAME})?(?:(?:^|\s+)([+-]?[0-9]{{1,18}}))?")
_VERB = re.compile(rf"({NAME})(?:\s+(.*))?", re.DOTALL)


class Item(NamedTuple):
    """What a gene acts on: a name (`mill`), a number (`10`, with the name ""), or both (`soldier 6`)."""

    name: str = ""
    number: int | None = None

    def __str__(self) -> str:
        return self.name if self.number is None else f"{self.name} {self.number}".lstrip()


class Gene(NamedTuple):
    """One line of a script, such as `attack soldier 6, archer 4`."""

    verb: str
    items: tuple[Item, ...] = ()

    def __str__(self) -> str:
        return f"{self.verb} {', '.join(map(str, self.items))}".rstrip()


Script = tuple[Gene, ...]


def split_gene(line: str) -> Gene:
    """The gene that a line spells, whatever the game. Whether it is legal is for the rules to say."""
    whole = _VERB.fullmatch(line.strip().lower())
    parts = [part.strip() for part in whole[2].split(",")] if whole and whole[2] else []
    items = [found for part in parts if part and (found := _ITEM.fullmatch(part))]
    if not whole or len(items) < len(parts):
        cure = 'write a verb, then names or numbers, as in "attack soldier 6, archer 4"'
        raise InputError(f"cannot read {quote(line.strip())}; {cure}")
    return Gene(whole[1], tuple(Item(m[1] or "", None if m[2] is None else int(m[2])) for m in items))
