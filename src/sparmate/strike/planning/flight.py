"""Flying a mission: whenever a pop-up shows itself, Blue plans again from where it is."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from sparmate.strike.board import Board, Situation
from sparmate.strike.mission import Mission, Point
from sparmate.strike.plan import Plan, Sortie, distances
from sparmate.strike.planning.planner import Planned
from sparmate.strike.scoring import Score, appearances, score_on

_SAME_MOMENT = 1e-6


@dataclass(frozen=True)
class Replan:
    """`time` is the distance that each platform had flown. `plan` is the whole flight as then foreseen."""

    time: float
    popups: tuple[str, ...]
    positions: dict[str, Point]
    evaluations: int
    plan: Plan

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "plan"}


@dataclass(frozen=True)
class Flight:
    """`plan` is what was flown, and `score` what came of it, with every pop-up that fired."""

    plan: Plan
    score: Score
    first_plan: Plan
    planned_fitness: float
    replans: tuple[Replan, ...]

    def to_json(self) -> dict[str, Any]:
        notes = {
            "planned_fitness": self.planned_fitness,
            "replans": [each.to_json() for each in self.replans],
        }
        return self.score.to_json() | notes | self.plan.to_json()


def fly(
    mission: Mission, first: Plan, planned_fitness: float, replan: Callable[[Situation], Planned]
) -> Flight:
    """Follows the first plan, and asks for a new one at each pop-up."""
    plan, replans = first, []
    revealed: dict[str, float] = {}
    while True:
        hidden = {name: time for name, time in appearances(mission, plan).items() if name not in revealed}
        now = min(hidden.values(), default=math.inf)
        if now >= max(distances(sortie.route)[-1] for sortie in plan.platforms):
            break
        shown = tuple(name for name, time in hidden.items() if time <= now + _SAME_MOMENT)
        revealed |= dict.fromkeys(shown, now)
        flown, situation = situation_at(mission, plan, now, revealed)
        rest = replan(situation)
        plan = Plan(platforms=tuple(map(_joined, flown.platforms, rest.plan.platforms)))
        replans.append(Replan(now, shown, dict(situation.positions), rest.evaluations, plan))
    return Flight(plan, _outcome(mission, plan, revealed), first, planned_fitness, tuple(replans))


def situation_at(
    mission: Mission, plan: Plan, now: float, revealed: dict[str, float]
) -> tuple[Plan, Situation]:
    """The part of the plan flown by a time, and Blue's knowledge then. A platform that is down stays down."""
    flown = Plan(platforms=tuple(_until(sortie, now) for sortie in plan.platforms))
    alive = _outcome(mission, flown, revealed).alive
    spent, positions = set(), {}
    for platform, sortie in zip(mission.platforms, flown.platforms, strict=True):
        down = distances(sortie.route)[-1] < now - _SAME_MOMENT
        used = range(len(platform.assets)) if down else (strike.asset for strike in sortie.strikes)
        spent |= {(platform.name, asset) for asset in used}
        positions[platform.name] = platform.at if down else sortie.route[-1]
    return flown, Situation(dict.fromkeys(revealed, 0.0), alive, positions, frozenset(spent))


def _outcome(mission: Mission, flown: Plan, revealed: dict[str, float]) -> Score:
    """Pop-ups that never showed don't fire, though a drawn plan may strike them."""
    asleep = {popup.name: math.inf for popup in mission.popups}
    return score_on(Board(mission, Situation(asleep | revealed)), flown)


def _until(sortie: Sortie, now: float) -> Sortie:
    times = distances(sortie.route)
    passed = int(np.searchsorted(times, now, side="right"))
    route = sortie.route[:passed]
    if passed < len(times) and times[passed - 1] < now:
        x, y, z = (float(np.interp(now, times, axis)) for axis in np.transpose(sortie.route))
        route = (*route, (x, y, z))
    return Sortie(
        name=sortie.name, route=route, strikes=tuple(s for s in sortie.strikes if s.waypoint < passed)
    )


def _joined(flown: Sortie, rest: Sortie) -> Sortie:
    shift = len(flown.route) - 1
    later = tuple(strike.model_copy(update={"waypoint": strike.waypoint + shift}) for strike in rest.strikes)
    return Sortie(name=flown.name, route=flown.route + rest.route[1:], strikes=flown.strikes + later)
