"""An opponent as the run-times of other languages read it."""

import json
from typing import Any

from sparmate.adapt.compile import compile_opponent
from sparmate.adapt.opponent import Opponent

EDIT_NOTE = "To change it, edit opponent.json and export again."


def format_data(opponent: Opponent) -> str:
    """One line of JSON in ASCII."""
    return exact_json(compile_opponent(opponent))


def quoted_data(opponent: Opponent) -> str:
    """That line as a string of JavaScript or GDScript."""
    return "'" + format_data(opponent).replace("\\", "\\\\").replace("'", "\\'") + "'"


def exact_json(value: Any) -> str:
    """JSON with 17 digits to a number. From the shortest spelling, Mono now and then reads the last bit wrong."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{json.dumps(key)}:{exact_json(inner)}" for key, inner in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(exact_json, value)) + "]"
    return f"{value:.17g}" if isinstance(value, float) else json.dumps(value)
