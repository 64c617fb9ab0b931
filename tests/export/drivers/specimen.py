"""A program that uses all of the subset, with the cases in which the languages differ."""

from dataclasses import dataclass, field

from sparmate.adapt.core.host import Json, fail, floor, lower, make_flag, make_list, make_number, make_text

THIRD = 1 / 3  # a remark on a constant
WORDS = ["end", "__proto__", "constructor", 'a "b" \\ {c} %d']


@dataclass
class Stem:
    end: int


@dataclass
class Cell:
    """Its fields have the names of other languages' keywords."""

    end: int
    var: float = 2
    base: Stem | None = None
    notes: list[str] = field(default_factory=list)


def numbers() -> list[float]:
    big = 2147483646
    big *= 4194303
    found: list[float] = [
        7 / 2,
        7 // 2,
        big % 1000003,
        big // 65536,
        big,
        float(big) / 3,
        THIRD,
        -(THIRD - 1),
    ]
    found.append(0.1 + (0.2 + 0.3) - (0.1 + 0.2 - 0.3) / (2 * 3) * 5)
    found.append(min(THIRD, 1, 0.7) + max(-1, THIRD) + abs(-THIRD) + abs(3 - 5) // 2 + min(7, 9) // 2)
    found.append(floor(-2.5) + floor(1e15 - 0.5))
    return found


def loops() -> list[float]:
    found: list[float] = []
    for outer in range(1, 6):
        if outer == 2:
            continue
        for _ in range(outer):
            found.append(outer)
            if outer > 3:
                break
        if outer == 4:
            break  # with a continue in the same loop
    for index in range(len(found)):  # the end is read once
        found.append(index)
    left = 3
    while True:
        left -= 1
        if left == 1:
            continue
        elif left < 0:
            return found + [9.0] * 2 + [8.0] * left
        else:
            step = 0.5
        found.append(left * step)


def lists() -> list[float]:
    first = [1, 2, 3]
    second = list(first)
    second.insert(0, second.pop())
    second[len(second) - 1] *= 10
    second.insert(2, second.pop(1))
    found: list[float] = []
    for number in first + second:
        found.append(number)
    return found


def flags() -> list[bool]:
    table: dict[str, bool] = {}
    table["no"] = False
    cells: dict[str, Cell] = {}
    one = Cell(1)
    stem = Stem(1)
    other = Cell(end=1, base=stem)
    cells["one"] = one
    one.notes.append("only here")
    (one if one.end > 0 else other).var += 1
    missing = None if one.end == 1 else one
    found = [table.get("no", True), table.get("yes", True), "no" in table, table["no"] if True else True]
    found.append(missing is None and cells.get("other") is None and cells.get("one") is one)
    found.append(other.base is stem and other.base is not Stem(1))
    found.append(one is not other and len(other.notes) == 0 and 2 < one.var <= 3 != one.end)
    found.append(not (table["no"] or one.end == 1) or (not table["no"]) == table["no"])
    for word in WORDS:
        found.append(word in cells or word not in WORDS or word in table)
    return found


def checked(number: int, log: list[str]) -> int:
    if number > 9:
        fail(f"{number} is too much after " + log[len(log) - 1])
    log.append(f"{number}")
    return number


def noted(log: list[str]) -> int:
    log.append("noted")
    return len(log)


def order(log: list[str]) -> None:
    """Calls that may fail are made in Python's order, and only if Python makes them."""
    total = noted(log) + checked(1, log) * checked(checked(2, log), log)
    if total < 0 and checked(10, log) > 0:
        return
    if total > 0 or checked(11, log) > 0:
        total = checked(3, log) if total > 0 else checked(12, log)
    while checked(total, log) < 5:
        total += 1


def main() -> Json:
    found: list[Json] = []
    for number in numbers() + loops() + lists():
        found.append(make_number(number))
    for flag in flags():
        found.append(make_flag(flag))
    log = [lower("ID"), f"{WORDS[3]}{-12}{2147483646 * len(WORDS)}"]
    order(log)
    for text in log:
        found.append(make_text(text))
    return make_list(found)


def failing(log: list[str]) -> None:
    log[0] = f"{checked(1, log) + checked(99, log)}"
    log.append("too late")
