"""A recorded plan, and how far other routes for the same strikes lie from it."""

from collections.abc import Sequence

import numpy as np

from sparmate.strike.mission import Mission
from sparmate.strike.plan import Plan, Sortie, distances
from sparmate.strike.routing.legs import route_tour
from sparmate.strike.routing.router import NO_GATES, RC_STEPS, Lane, rc_of
from sparmate.strike.scoring import known_board, score_on
from sparmate.strike.style.cases import PlanCase, describe
from sparmate.strike.style.model import Fit

_SAMPLES = 48  # points along a leg at which two routes are compared
_RC_STRIDE = 17  # of the first scan, which halving then refines
_STROKE = 10.0  # voxels: waypoints that are closer were drawn in one stroke, and not typed
_SMOOTHINGS = 8
_NOTICEABLE = 0.005  # of the fitness


class Recording:
    """A plan from `load_plan`, with its mission."""

    def __init__(self, mission: Mission, plan: Plan) -> None:
        self.plan, self.board = plan, known_board(mission, plan)
        self._stops = self.board.stops_of(plan)
        self.tour = self.board.tour_of(self._stops)
        self.steadied = Plan(platforms=tuple(map(_steadied, plan.platforms)))
        self.legs = plan.legs()
        self.lengths = np.array([distances(leg)[-1] for leg in self.legs])
        self._platform = np.repeat(
            np.arange(len(plan.platforms)), [len(s.strikes) + 1 for s in plan.platforms]
        )
        self.flown = np.bincount(self._platform, self.lengths)  # per platform

    def routed(self, lanes: Sequence[Lane], gates: np.ndarray = NO_GATES) -> Plan:
        """The same strikes in one lane, or in a lane for each platform."""
        distinct = list(dict.fromkeys(lanes))
        tour = self.board.tour_of(self._stops, [distinct.index(lane) for lane in lanes])
        return route_tour(self.board, tour, distinct, gates)

    def mismatch(self, other: Plan) -> np.ndarray:
        """Per platform, about the area between its recorded route and its route in the other plan."""
        apart = [_apart(mine, its) for mine, its in zip(self.legs, other.legs(), strict=True)]
        return np.bincount(self._platform, self.lengths * apart)

    def closest_case(self, sides: list[str | None], pull: float) -> tuple[PlanCase, Fit]:
        """The chromosome whose routes lie closest, with these compass biases or with none."""
        choices: list[list[str | None]] = [[None] * len(sides), sides] if any(sides) else [sides]
        area, rc, chosen, plan = min(
            (self._closest_rc(choice, pull) for choice in choices), key=lambda c: c[0]
        )
        recorded, steadied = (score_on(self.board, each).fitness for each in (self.plan, self.steadied))
        match = Fit(
            recorded_fitness=recorded,
            steadied_fitness=steadied if steadied > recorded + _NOTICEABLE * abs(recorded) else None,
            learned_fitness=score_on(self.board, plan).fitness,
            route_gap=area / max(float(self.flown.sum()), 1.0),
        )
        return PlanCase.model_validate(describe(self.board, self.tour, rc, chosen)), match

    def _closest_rc(
        self, sides: list[str | None], pull: float
    ) -> tuple[float, float, list[str | None], Plan]:
        def attempt(step: int) -> tuple[float, int, Plan]:
            plan = self.routed([Lane(rc=rc_of(step), side=side, pull=pull) for side in sides])
            return float(self.mismatch(plan).sum()), step, plan

        best = min(map(attempt, range(0, RC_STEPS, _RC_STRIDE)))
        for stride in (8, 4, 2, 1):
            near = [step for step in (best[1] - stride, best[1] + stride) if 0 <= step < RC_STEPS]
            best = min(best, *map(attempt, near), key=lambda tried: tried[0])
        return best[0], rc_of(best[1]), sides, best[2]


def resample(route: np.ndarray, count: int) -> np.ndarray:
    """Points at even steps along the route."""
    along = distances(route)
    return np.stack([np.interp(np.linspace(0, along[-1], count), along, axis) for axis in route.T], axis=1)


def _steadied(sortie: Sortie) -> Sortie:
    """The sortie with its drawn stretches smoothed. Stops and typed waypoints stay."""
    route, close = np.array(sortie.route), np.diff(distances(sortie.route)) < _STROKE
    drawn = np.setdiff1d(np.flatnonzero(close[:-1] & close[1:]) + 1, [s.waypoint for s in sortie.strikes])
    for _ in range(_SMOOTHINGS):
        route[drawn] = (route[drawn - 1] + 2 * route[drawn] + route[drawn + 1]) / 4
    return sortie.model_copy(update={"route": tuple(map(tuple, route.tolist()))})


def _apart(one: np.ndarray, other: np.ndarray) -> float:
    """The mean distance from a point of either route to the other route, seen from above."""
    a, b = (resample(route, 4 * _SAMPLES) @ (1, 1j, 0) for route in (one, other))
    return float(abs(a[::4, None] - b).min(axis=1).mean() + abs(b[::4, None] - a).min(axis=1).mean()) / 2
