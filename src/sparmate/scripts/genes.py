"""Genes, reactions and scripts, and a gene's line of text. Standard library only, so that the run-time can use it."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from sparmate.base.errors import InputError, quote

NAME = r"[^\W\d][\w-]*"
"""A verb, or the name of a unit, building, upgrade, phase or choice."""

MAX_GENES = 1000
MAX_REACTIONS = 32
MAX_CONDITIONS = 4  # of one reaction
MAX_ORDERS = 8  # the genes of one reaction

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


Genes = tuple[Gene, ...]

HOLD = Gene("hold")
"""In a reaction: the force stays at home while it is trained."""


class Condition(NamedTuple):
    """`name operator factor * other + number`. Without `other`, the name is compared with the number alone."""

    name: str
    operator: str  # one of < <= == != >= >
    number: float = 0.0
    factor: float = 0.0
    other: str = ""

    def __str__(self) -> str:
        if not self.other:
            return f"{self.name} {self.operator} {number_text(self.number)}"
        multiple = self.other if self.factor == 1 else f"{number_text(self.factor)} * {self.other}"
        offset = f" {'+' if self.number > 0 else '-'} {number_text(abs(self.number))}" if self.number else ""
        return f"{self.name} {self.operator} {multiple}{offset}"


class Reaction(NamedTuple):
    """One line such as `when their.flyer >= 2: build mill; defend archer 6`."""

    conditions: tuple[Condition, ...]
    genes: Genes

    def __str__(self) -> str:
        return f"when {' and '.join(map(str, self.conditions))}: {'; '.join(map(str, self.genes))}"


Script = tuple[Gene | Reaction, ...]
"""The genes of an opening, and then any reactions."""


def opening_of(script: Iterable[Gene | Reaction]) -> Genes:
    return tuple([line for line in script if isinstance(line, Gene)])


def reactions_of(script: Iterable[Gene | Reaction]) -> tuple[Reaction, ...]:
    return tuple([line for line in script if isinstance(line, Reaction)])


def number_text(number: float) -> str:
    """The shortest digits that read back as this number, with no exponent."""
    return f"{Decimal(repr(float(number) + 0.0)):f}".removesuffix(".0")


def split_gene(line: str) -> Gene:
    """The gene that a line spells, whatever the game. Whether it is legal is for the rules to say."""
    whole = _VERB.fullmatch(line.strip().lower())
    parts = [part.strip() for part in whole[2].split(",")] if whole and whole[2] else []
    items = [found for part in parts if part and (found := _ITEM.fullmatch(part))]
    if not whole or len(items) < len(parts):
        cure = 'write a verb, then names or numbers, as in "attack soldier 6, archer 4"'
        raise InputError(f"cannot read {quote(line.strip())}; {cure}")
    return Gene(whole[1], tuple(Item(m[1] or "", None if m[2] is None else int(m[2])) for m in items))
