"""Scoring any plan, and finding out when it meets the pop-ups."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sparmate.strike.board import Board, Situation, measure
from sparmate.strike.kernel import score as compiled
from sparmate.strike.kernel.geometry import SPHERE
from sparmate.strike.mission import SIGHT, Mission, Target, Threat
from sparmate.strike.plan import Plan


@dataclass(frozen=True)
class Score:
    """`fitness = damage_red − damage_blue − distance_cost × distance`, and each one's chance to survive.

    Where pop-ups are hidden, `with_popups` is the score if they fire and Blue keeps to the plan.
    """

    fitness: float
    damage_red: float
    damage_blue: float
    distance: float
    alive: dict[str, float]
    with_popups: "Score | None" = None

    def to_json(self) -> dict[str, Any]:
        totals = {key: value for key, value in vars(self).items() if isinstance(value, float)}
        return totals | ({"with_popups": self.with_popups.to_json()} if self.with_popups else {})


def score_plan(mission: Mission, plan: Plan) -> Score:
    """The score of a plan from `load_plan`, as planning sees it: pop-ups count only if the plan strikes them."""
    board = known_board(mission, plan)
    seen = score_on(board, plan)
    if len(board.situation.revealed) == len(mission.popups):
        return seen
    return replace(seen, with_popups=score_on(Board(mission, Situation(appearances(mission, plan))), plan))


def known_board(mission: Mission, plan: Plan) -> Board:
    """The mission as the plan's author knew it: with the pop-ups that the plan strikes."""
    struck = {strike.target for sortie in plan.platforms for strike in sortie.strikes}
    return Board(
        mission, Situation({n: time for n, time in appearances(mission, plan).items() if n in struck})
    )


def score_on(board: Board, plan: Plan) -> Score:
    """The score of a plan that has a sortie for each of the board's platforms, and strikes only what it knows."""
    tour, scratch, routes = board.tour_of(board.stops_of(plan)), board.scratch(), [np.zeros((1, 3))]
    for platform, sortie in enumerate(plan.platforms):
        for slot, leg in zip(board.slots(platform), sortie.legs(), strict=False):
            scratch.leg[slot] = len(routes)
            routes.append(leg)
    fitness = compiled.score(board.forces, measure(board.spheres, routes), tour, scratch)
    survival = board.forces.platform_alive * np.exp(-np.maximum(scratch.platform_dose, 0.0))
    names = [platform.name for platform in board.platforms] + list(board.target_number)
    red, blue, distance = scratch.totals.tolist()
    alive = dict(zip(names, survival.tolist() + scratch.target_alive.tolist(), strict=True))
    return Score(fitness, red, blue, distance, alive)


def appearances(mission: Mission, plan: Plan) -> dict[str, float]:
    """When each pop-up shows itself if the plan is flown as it stands; infinity for never."""
    popups = mission.popups
    if not popups:
        return {}
    triggers = np.array([(*popup.at, _trigger(popup), 0.0) for popup in popups], SPHERE)
    crossings = measure(triggers, [np.array(sortie.route, float) for sortie in plan.platforms]).crossings
    entered = np.full(len(popups), math.inf)
    np.minimum.at(entered, crossings["threat"], crossings["time"])
    return {
        p.name: t if p.appears is None else p.appears for p, t in zip(popups, entered.tolist(), strict=True)
    }


def _trigger(popup: Target | Threat) -> float:
    if popup.trigger is not None:
        return popup.trigger
    return popup.radius if isinstance(popup, Threat) else SIGHT
