"""Reading and making JSON values. A reader checks its value, and a fault names the `place` that it is given."""

from sparmate.adapt.core.host import (
    Json,
    fail,
    floor,
    json_flag,
    json_get,
    json_items,
    json_keys,
    json_kind,
    json_number,
    json_text,
    make_list,
    make_number,
    make_text,
    quoted,
)

MAX_NUMBER = 1e15  # the size of any number that a call or a profile may hold


def clamp(number: float, low: float, high: float) -> float:
    return min(max(number, low), high)


def place_of_most(numbers: list[float]) -> int:
    best = 0
    for index in range(len(numbers)):
        if numbers[index] > numbers[best]:
            best = index
    return best


def is_null(value: Json) -> bool:
    return json_kind(value) == "null"


def bound_text(bound: float) -> str:
    """A whole number for a message."""
    sign = "-" if bound < 0.0 else ""
    if abs(bound) == MAX_NUMBER:
        return sign + "1e+15"
    return f"{sign}{floor(abs(bound))}"


def check_range(number: float, low: float, high: float, place: str) -> float:
    """NaN is in no range."""
    if not (number >= low and number <= high):
        fail(f"{place}: should be a number from {bound_text(low)} to {bound_text(high)}")
    return number


def read_flag(value: Json, place: str) -> bool:
    if json_kind(value) != "flag":
        fail(place + ": should be true or false")
    return json_flag(value)


def read_text(value: Json, place: str) -> str:
    if json_kind(value) != "text":
        fail(place + ": should be text in quotes")
    return json_text(value)


def read_number(value: Json, low: float, high: float, place: str) -> float:
    if json_kind(value) != "number":
        fail(f"{place}: should be a number from {bound_text(low)} to {bound_text(high)}")
    return check_range(json_number(value), low, high, place)


def read_whole(value: Json, low: float, high: float, place: str) -> int:
    number = read_number(value, low, high, place)
    if float(floor(number)) != number:
        fail(place + ": should be a whole number")
    return floor(number)


def read_items(value: Json, place: str) -> list[Json]:
    if json_kind(value) != "list":
        fail(place + ": should be a list in [ ]")
    return json_items(value)


def read_keys(value: Json, place: str) -> list[str]:
    if json_kind(value) != "object":
        fail(place + ": should be an object in { }")
    return json_keys(value)


def check_keys(value: Json, keys: list[str], place: str) -> None:
    """An object must have exactly these keys."""
    found = read_keys(value, place)
    for key in found:
        if key not in keys:
            fail(f"{place}: unknown key {quoted(key)}")
    for key in keys:
        if key not in found:
            fail(f"{place}: {quoted(key)} is missing")


def read_numbers(value: Json, low: float, high: float, place: str) -> list[float]:
    numbers: list[float] = []
    for item in read_items(value, place):
        numbers.append(read_number(item, low, high, place))
    return numbers


def read_texts(value: Json, place: str) -> list[str]:
    texts: list[str] = []
    for item in read_items(value, place):
        texts.append(read_text(item, place))
    return texts


def make_numbers(numbers: list[float]) -> Json:
    items: list[Json] = []
    for number in numbers:
        items.append(make_number(number))
    return make_list(items)


def make_texts(texts: list[str]) -> Json:
    items: list[Json] = []
    for text in texts:
        items.append(make_text(text))
    return make_list(items)


# These read the fields of a compiled opponent, which no person writes, so a fault names only the key.


def flag_at(data: Json, key: str) -> bool:
    return read_flag(json_get(data, key), key)


def text_at(data: Json, key: str) -> str:
    return read_text(json_get(data, key), key)


def number_at(data: Json, key: str) -> float:
    return read_number(json_get(data, key), -MAX_NUMBER, MAX_NUMBER, key)


def whole_at(data: Json, key: str) -> int:
    return read_whole(json_get(data, key), 0.0, MAX_NUMBER, key)


def items_at(data: Json, key: str) -> list[Json]:
    return read_items(json_get(data, key), key)


def texts_at(data: Json, key: str) -> list[str]:
    return read_texts(json_get(data, key), key)


def numbers_at(data: Json, key: str) -> list[float]:
    return read_numbers(json_get(data, key), -MAX_NUMBER, MAX_NUMBER, key)


def wholes_at(data: Json, key: str) -> list[int]:
    wholes: list[int] = []
    for item in items_at(data, key):
        wholes.append(read_whole(item, 0.0, MAX_NUMBER, key))
    return wholes
