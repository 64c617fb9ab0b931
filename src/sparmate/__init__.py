"""Sparmate gives a strategy game a computer opponent that learns.

Each command is a function here, loaded on first use, so that `sparmate.runtime` stays free of heavy imports.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sparmate.api.advising import advise as advise
    from sparmate.api.checking import check as check
    from sparmate.api.evolving import evolve as evolve
    from sparmate.api.learning import learn as learn
    from sparmate.api.matches import match as match
    from sparmate.api.sparring import spar as spar
    from sparmate.api.strike_advise import advise_plan as advise_plan
    from sparmate.api.strike_draw import draw_map as draw_map
    from sparmate.api.strike_fly import fly_mission as fly_mission
    from sparmate.api.strike_learn import learn_strike_style as learn_strike_style
    from sparmate.api.strike_plan import plan_mission as plan_mission
    from sparmate.api.strike_red import train_red as train_red
    from sparmate.api.strike_score import score_plan as score_plan
    from sparmate.api.training import train as train
    from sparmate.base.errors import InputError as InputError
    from sparmate.base.errors import SparmateError as SparmateError

_HOMES = {
    "InputError": "base.errors",
    "SparmateError": "base.errors",
    "advise": "api.advising",
    "advise_plan": "api.strike_advise",
    "check": "api.checking",
    "draw_map": "api.strike_draw",
    "evolve": "api.evolving",
    "fly_mission": "api.strike_fly",
    "learn": "api.learning",
    "learn_strike_style": "api.strike_learn",
    "match": "api.matches",
    "plan_mission": "api.strike_plan",
    "score_plan": "api.strike_score",
    "spar": "api.sparring",
    "train": "api.training",
    "train_red": "api.strike_red",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sparmate' has no attribute {name!r}")
    return getattr(import_module(f"sparmate.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
