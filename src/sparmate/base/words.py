"""Numbers and lists as a sentence has them."""

import math
from collections.abc import Sequence


def listed_words(words: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else words[0]


def plural(noun: str) -> str:
    """A game's name that is no plain word, such as `1tnk`, stays as it is."""
    if not noun.isalpha() or noun.endswith("s"):
        return noun
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith(("ch", "sh", "x")) else f"{noun}s"


def counted(number: float, noun: str) -> str:
    """Such as "an archer" or "6 archers"."""
    if number != 1:
        return f"{number:g} {plural(noun)}"
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def numbered(count: int, noun: str) -> str:
    """Such as "1 state" or "1,200 states"."""
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def clock(seconds: float) -> str:
    """Minutes and seconds, such as 9:30."""
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}"


def outward(low: float, high: float, form: str = ".0%") -> tuple[str, str]:
    """An interval's ends in a form such as ".0%" or ".2f", rounded away from each other so that it never shrinks."""
    scale = 10 ** (int(form[-2]) + (2 if form.endswith("%") else 0))
    ends = math.floor(round(low * scale, 6)), math.ceil(round(high * scale, 6))
    return format(ends[0] / scale, form), format(ends[1] / scale, form)


def interval_text(low: float, high: float, form: str = ".0%") -> str:
    return " to ".join(outward(low, high, form))
