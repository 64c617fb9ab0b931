"""Checking the loose arguments of a call, which arrive as JSON. Null stands for one that was left out."""

from sparmate.adapt.core.host import Json, fail, json_flag, json_get, json_items, json_kind, json_text, lower
from sparmate.adapt.core.values import (
    MAX_NUMBER,
    is_null,
    read_flag,
    read_keys,
    read_number,
    read_numbers,
    read_text,
)


def option_flag(options: Json, name: str) -> bool:
    return not is_null(json_get(options, name)) and read_flag(json_get(options, name), name)


def option_text(options: Json, name: str) -> str:
    return "" if is_null(json_get(options, name)) else read_text(json_get(options, name), name)


def read_observation(observation: Json, counts_only: bool) -> dict[str, float]:
    """Names in lower case. Of two spellings of one name, the larger number holds. A flag is 0 or 1.

    Unless it holds `counts_only`, a null is left out, and a word such as "phase": "late" is `phase.late` at 1.
    """
    seen: dict[str, float] = {}
    if is_null(observation):
        return seen
    for name in read_keys(observation, "observation"):
        value = json_get(observation, name)
        kind = json_kind(value)
        key = lower(name)
        number = 1.0
        if kind == "null" and not counts_only:
            continue
        if kind == "text" and not counts_only:
            key = key + "." + lower(json_text(value))
        elif kind == "flag":
            number = 1.0 if json_flag(value) else 0.0
        else:
            number = read_number(
                value, 0.0 if counts_only else -MAX_NUMBER, MAX_NUMBER, "observation." + name
            )
        seen[key] = max(seen.get(key, number), number)
    return seen


def read_scores(scores: Json) -> list[float]:
    if is_null(scores):
        none: list[float] = []
        return none
    if json_kind(scores) != "list" or len(json_items(scores)) != 2:
        fail("scores: give two numbers, the opponent's score and the player's")
    return read_numbers(scores, 0.0, MAX_NUMBER, "scores")


def count_of(seen: dict[str, float], name: str) -> float:
    """How many of a thing the player has. `choose` is told of it by its bare name, and `look` as `their.NAME`."""
    return seen.get(name, seen.get("their." + name, 0.0))
