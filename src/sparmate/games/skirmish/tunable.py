"""Every number of Skirmish's rules as one that a designer may tune."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from sparmate.games.skirmish.game import Skirmish
from sparmate.games.skirmish.rules import RulesFile
from sparmate.games.tunable import Tunable, with_numbers


def tunable_of(rules: RulesFile) -> dict[str, Tunable]:
    """By keys such as `units.archer.gold` and `research.armor.levels.1.gold`, with the limits of a rules file."""
    return dict(_numbers(rules, ""))


def retuned(game: Skirmish, numbers: Mapping[str, float]) -> Skirmish:
    """The game with other numbers for side A, and for side B too if both have the same rules."""
    described = game.describe()
    return Skirmish.restore(described | {"rules": with_numbers(described["rules"], numbers)})


def _numbers(part: Any, prefix: str) -> Iterator[tuple[str, Tunable]]:
    if isinstance(part, BaseModel):
        for name, field in type(part).model_fields.items():
            if field.annotation is int:
                low = next(limit.ge for limit in field.metadata if hasattr(limit, "ge"))
                high = next(limit.le for limit in field.metadata if hasattr(limit, "le"))
                yield prefix + name, Tunable(getattr(part, name), low, high)
            else:
                yield from _numbers(getattr(part, name), f"{prefix}{name}.")
    elif isinstance(part, dict | tuple):
        for key, inner in part.items() if isinstance(part, dict) else enumerate(part, 1):
            yield from _numbers(inner, f"{prefix}{key}.")
