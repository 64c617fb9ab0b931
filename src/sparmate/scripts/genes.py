"""Genes, reactions and scripts, and a gene's line of text. Standard library only, so that the run-time can use it."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from sparmate.base.errors import InputError, quote

LETTER = r"[\w./\u0300-\u036f\u0900-\u0eff-]"
"""What a name may go on with. The ranges hold accents and vowel signs, which are no letters to `re`."""

UNSIGNED = r"(?:[0-9]{1,18}(?:\.[0-9]{1,24})?|\.[0-9]{1,24})(?:e[+-]?[0-9]{1,2})?"
NUMBER = rf"[+-]?{UNSIGNED}"

NAME = rf"(?!(?:{NUMBER}|[0-9.]+)(?!{LETTER}))\w{LETTER}*"
"""A verb, or the name of a unit, building, upgrade, phase or choice: any word that is no number."""

FLAGS = {"true": True, "false": False}

Value = bool | int | float | str | tuple[str, ...]
"""What a knob is set to."""

MAX_GENES = 1000
MAX_REACTIONS = 32
MAX_CONDITIONS = 4  # of one reaction
MAX_ORDERS = 8  # the genes of one reaction
MAX_THRESHOLD = 1e15  # the size of any number in a condition, as the run-time takes it
MAX_OBSERVED = 2000  # the names in one look

_MAX_DIGITS = 24  # as `UNSIGNED` takes after the point
_ITEM = re.compile(rf"({NAME})?(?:(?:^|\s+)({NUMBER}))?")
_VERB = re.compile(rf"({NAME})(?:\s+(.*))?", re.DOTALL)


class Item(NamedTuple):
    """What a gene acts on: a name (`mill`), a number (`10`, with the name ""), or both (`soldier 6`)."""

    name: str = ""
    number: float | None = None  # an int, but for a decimal knob

    def __str__(self) -> str:
        return self.name if self.number is None else f"{self.name} {_short_text(self.number)}".lstrip()


class Gene(NamedTuple):
    """One line of a script, such as `attack soldier 6, archer 4`."""

    verb: str
    items: tuple[Item, ...] = ()

    def __str__(self) -> str:
        return f"{self.verb} {', '.join(map(str, self.items))}".rstrip()

    @property
    def value(self) -> Value:
        """A knob's setting as a plain value: a number, True or False, a name, or a list's names in order."""
        if len(self.items) != 1:
            return tuple(item.name for item in self.items)
        name, number = self.items[0]
        return FLAGS.get(name, name) if number is None else number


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
            return f"{self.name} {self.operator} {_limit_text(self.number)}"
        multiple = self.other if self.factor == 1 else f"{_limit_text(self.factor)} * {self.other}"
        offset = f" {'+' if self.number > 0 else '-'} {_limit_text(abs(self.number))}" if self.number else ""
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


def genes_of(script: Script) -> Genes:
    """Those of the opening and of every reaction."""
    return tuple([gene for line in script for gene in ((line,) if isinstance(line, Gene) else line.genes)])


def setting(verb: str, value: Value) -> Gene:
    """The gene that sets a knob to a value: the reverse of `Gene.value`."""
    if isinstance(value, bool | str):
        return Gene(verb, (Item(str(value).lower()),))
    if isinstance(value, tuple):
        return Gene(verb, tuple(map(Item, value)))
    return Gene(verb, (Item("", value),))


def fold(text: str) -> str:
    """Text in lower case, with each accent stored in one way, however it was typed."""
    return unicodedata.normalize("NFC", text.lower())


def number_text(number: float) -> str:
    """The shortest digits that read back as this number, with no exponent."""
    return f"{Decimal(repr(float(number) + 0.0)):f}".removesuffix(".0")


def _short_text(number: float) -> str:
    """With an exponent, where plain digits would be too many to count. 2 and 2.0 read alike."""
    if number and not 1e-5 <= abs(number) < 1e10:
        return f"{Decimal(repr(float(number))).normalize():e}".replace("+", "")
    return str(number) if isinstance(number, int) else number_text(number)


def _limit_text(number: float) -> str:
    """A condition's number in plain digits, unless they are more than a line may hold."""
    plain = number_text(number)
    return plain if len(plain) <= _MAX_DIGITS else _short_text(number)


@lru_cache(maxsize=4096)  # an opponent's plans have most of their lines in common
def split_gene(line: str) -> Gene:
    """The gene that a line spells, whatever the game. Whether it is legal is for the rules to say."""
    whole = _VERB.fullmatch(fold(line.strip()))
    parts = [part.strip() for part in whole[2].split(",")] if whole and whole[2] else []
    items = [found for part in parts if part and (found := _ITEM.fullmatch(part))]
    if not whole or len(items) < len(parts):
        cure = 'write a verb, then names or numbers, as in "attack soldier 6, archer 4"'
        raise InputError(f"cannot read {quote(line.strip())}; {cure}")
    return Gene(whole[1], tuple(Item(m[1] or "", _number(m[2])) for m in items))


def _number(text: str | None) -> float | None:
    if text is None:
        return None
    return int(text) if text.lstrip("+-").isdigit() else float(text)
