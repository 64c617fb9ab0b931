"""A reaction's line of text, whatever the game. Standard library only, so that the run-time can use it."""

import re
from functools import lru_cache

from sparmate.base.errors import InputError, quote
from sparmate.scripts.genes import (
    LETTER,
    MAX_CONDITIONS,
    MAX_ORDERS,
    MAX_THRESHOLD,
    UNSIGNED,
    Condition,
    Gene,
    Reaction,
    fold,
    split_gene,
)

EXAMPLE = '"when their.army > my.army: defend soldier 6"'
JOINING_WORDS = ("and", "or", "then")  # which a condition therefore cannot name

_START = re.compile(r"\s*(?:when|if)(?![\w./-])\s*", re.IGNORECASE)
_COLON = re.compile(r"(?<![0-9]):|:(?![0-9])|,?\sthen\s")  # 2:30 is a time
_AND = re.compile(r"\sand\s|&&?")
_OPERATOR = re.compile(r"\s*(>=|<=|=>|=<|==|!=|[<>=≥≤≠])\s*")
_SPELLINGS = {"=>": ">=", "≥": ">=", "=<": "<=", "≤": "<=", "=": "==", "≠": "!="}
_DIGITS = rf"(?:[0-9]{{1,6}}:[0-5][0-9]|{UNSIGNED})"
_NUMBER = rf"[+-]?{_DIGITS}"
_NAME = rf"(?!{_DIGITS}(?!{LETTER}))\w{LETTER}*"
_MULTIPLE = re.compile(
    rf"(?:(?P<before>{_NUMBER})\s*[*×]\s*)?(?P<other>{_NAME})(?:\s*[*×]\s*(?P<after>{_NUMBER}))?"
    rf"(?:\s*(?P<sign>[+-])\s*(?P<number>{_DIGITS}))?"
)


def is_reaction(line: str) -> bool:
    """Whether a line starts with `when`, or with `if`, which means the same."""
    return _START.match(line) is not None


def split_line(line: str) -> Gene | Reaction:
    return split_reaction(line) if is_reaction(line) else split_gene(line)


@lru_cache(maxsize=4096)
def split_reaction(line: str) -> Reaction:
    """The reaction that a line spells. Whether it is legal is for the rules to say."""
    conditions, orders = split_parts(line)
    return Reaction(conditions, tuple(map(split_gene, orders)))


def split_parts(line: str) -> tuple[tuple[Condition, ...], list[str]]:
    """A reaction's conditions, and the text of each of its genes."""
    line = " ".join(fold(line).split())
    start = _START.match(line)
    halves = _COLON.split(line[start.end() :], maxsplit=1) if start else []
    orders = [part.strip() for part in halves[-1].split(";") if part.strip()] if len(halves) == 2 else []
    if not orders:
        cure = f"write the conditions, a colon and the genes on one line, as in {EXAMPLE}"
        raise InputError(f"cannot read {quote(line)}; {cure}")
    if re.search(r"\sor\s|\|", halves[0]):
        raise InputError('conditions join only with "and"; for "or", write two reactions with the same genes')
    tests = _AND.split(halves[0])
    if len(tests) > MAX_CONDITIONS or len(orders) > MAX_ORDERS:
        raise InputError(f"a reaction may have {MAX_CONDITIONS} conditions and {MAX_ORDERS} genes")
    return tuple(_condition(test.strip()) for test in tests), orders


def _condition(text: str) -> Condition:
    """A bare name means that there is at least one."""
    name, *rest = _OPERATOR.split(text)
    operator, right = rest if len(rest) == 2 else (">=", "1")
    operator = _SPELLINGS.get(operator, operator)
    if len(rest) in (0, 2) and re.fullmatch(rf"{_NAME}(?: {_NAME})*", name):  # the rules refuse two words
        if re.fullmatch(_NUMBER, right):
            return Condition(name, operator, _number(right))
        found = _MULTIPLE.fullmatch(right)
        if found and not (found["before"] and found["after"]):
            number = _number(found["sign"] + found["number"]) if found["sign"] else 0.0
            factor = _number(found["before"] or found["after"] or "1")
            return Condition(name, operator, number, factor, found["other"])
    forms = '"time > 120" or "my.army >= 1.2 * their.army + 2"'
    raise InputError(f"cannot read the condition {quote(text)}; write one name on the left, as in {forms}")


def _number(text: str) -> float:
    minutes, colon, seconds = text.lstrip("+-").partition(":")
    size = 60.0 * int(minutes) + int(seconds) if colon else float(minutes)
    if size > MAX_THRESHOLD:
        raise InputError(f"{quote(text)} is too large; a condition's numbers go up to {MAX_THRESHOLD:g}")
    return 0.0 - size if text.startswith("-") else size
