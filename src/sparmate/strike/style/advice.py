"""Advice on a plan: small changes that keep the rest of the player's routes as drawn."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import nlargest
from itertools import combinations, pairwise
from typing import Any, NamedTuple

import numpy as np

from sparmate.base.progress import Progress, silent
from sparmate.strike.board import Board
from sparmate.strike.kernel.score import NONE
from sparmate.strike.mission import terrain_of
from sparmate.strike.plan import Plan, Sortie, Strike
from sparmate.strike.routing.legs import LegTable
from sparmate.strike.scoring import Score, score_on
from sparmate.strike.style.model import Style, styled_lanes
from sparmate.strike.style.recording import Recording

_TARGETS_TRIED = 6  # targets tried for each asset
_NEAR = 8  # later strikes that a strike is swapped with, or moved past
_SHORTLIST = 30  # changes, and as many redrawings, that are scored on the player's own routes
_NEW_LEG = 0.15  # how much larger a change is for each leg that it draws anew
_MIN_GAIN = 0.001  # of the fitness

Stops = list[tuple[int, int]]  # asset and target, in the order flown


@dataclass(frozen=True)
class Tip:
    """One change. `gain` is measured with the tips before it applied, and `plan` has them all."""

    text: str
    gain: float
    plan: Plan


@dataclass(frozen=True)
class Advice:
    tips: tuple[Tip, ...]
    plan: Plan
    score: Score

    def to_json(self) -> dict[str, Any]:
        tips = [{"change": tip.text, "gain": tip.gain} for tip in self.tips]
        return {"advice": tips} | self.score.to_json() | self.plan.to_json()


class _Change(NamedTuple):
    text: str
    platform: int
    stops: Stops
    redrawn: range = range(0)  # legs to route anew


def advise(recording: Recording, style: Style, count: int, progress: Progress = silent) -> Advice:
    """Up to `count` tips, each the most gain for its size."""
    board, plan, tips = recording.board, recording.plan, list[Tip]()
    lanes = styled_lanes() if style.through else styled_lanes(style.room, style.sides, style.pull)
    table = LegTable(board, lanes, style.gates(board.mission))
    for done in range(count):
        progress("Advising", done, count)
        tip = _Adviser(table, style, plan).best_tip()
        if tip is None:
            break
        tips.append(tip)
        plan = tip.plan
    return Advice(tuple(tips), plan, score_on(board, plan))


class _Adviser:
    def __init__(self, table: LegTable, style: Style, plan: Plan) -> None:
        self._table, self._plan = table, plan
        self._board = board = table.board
        self._stops = board.stops_of(plan)
        self._routed = board.tour_of(self._stops, [self._own_lane(n) for n in range(len(plan.platforms))])
        self._allowed = table.reachable & np.array([t.kind not in style.skips for t in board.targets], bool)
        self._score = score_on(board, plan)

    def best_tip(self) -> Tip | None:
        changes = [*self._aims(), *self._swaps(), *self._orders()]
        scratch, table = self._board.scratch(), self._table
        rough = np.array([table.score(self._tour(change)[None], scratch)[0] for change in changes])
        shortlist = [changes[index] for index in np.argsort(-rough, kind="stable")[:_SHORTLIST]]
        best, most = None, 0.0
        for change in (*shortlist, *nlargest(_SHORTLIST, self._redrawings(), key=self._saving)):
            plan, new_legs = self._applied(change)
            gain = score_on(self._board, plan).fitness - self._score.fitness
            worth = gain / (1 + _NEW_LEG * new_legs)
            if gain > _MIN_GAIN * abs(self._score.fitness) and worth > most and self._flyable(plan):
                best, most = Tip(change.text, gain, plan), worth
        return best

    def _aims(self) -> Iterator[_Change]:
        board, forces = self._board, self._board.forces
        standing = forces.target_value * [self._score.alive[target.name] for target in board.targets]
        for asset, platform in enumerate(board.asset_platform.tolist()):
            stops = self._stops[platform]
            rest, old = [stop for stop in stops if stop[0] != asset], dict(stops).get(asset, NONE)
            if old != NONE:
                yield _Change(
                    f"Keep {self._asset(asset)}: don't spend it on {self._name(old)}.", platform, rest
                )
            gains = standing * forces.strike_chance[forces.asset_weapon[asset]] * self._allowed[platform]
            for target in np.argsort(-gains, kind="stable")[:_TARGETS_TRIED].tolist():
                if gains[target] > 0 and target != old:
                    instead = "" if old == NONE else f", not on {self._name(old)}"
                    text = f"Spend {self._asset(asset)} on {self._name(target)}{instead}."
                    yield _Change(text, platform, self._inserted(platform, rest, (asset, target)))

    def _swaps(self) -> Iterator[_Change]:
        board, weapon = self._board, self._board.forces.asset_weapon
        for platform, stops in enumerate(self._stops):
            for (one, (a, here)), (other, (b, there)) in combinations(enumerate(stops), 2):
                if weapon[a] != weapon[b] and here != there and other - one <= _NEAR:
                    swapped = stops.copy()
                    swapped[one], swapped[other] = (b, here), (a, there)
                    text = f"Swap the targets of {self._asset(a)} and {self._asset(b)}: "
                    text += f"{self._name(there)} for the first, {self._name(here)} for the second."
                    yield _Change(text, platform, swapped)
            if len(stops) > 1:
                text = f"Keep {board.platforms[platform].name} on the ground."
                yield _Change(text, platform, [])

    def _orders(self) -> Iterator[_Change]:
        for platform, stops in enumerate(self._stops):
            who = self._board.platforms[platform].name
            for first, last in combinations(range(len(stops)), 2):
                if last - first <= _NEAR or last - first == len(stops) - 1:
                    before, (head, *middle, tail), after = (
                        stops[:first],
                        stops[first : last + 1],
                        stops[last + 1 :],
                    )
                    a, b = self._name(head[1]), self._name(tail[1])
                    for text, part in (
                        (f"Let {who} strike {a} after {b}.", [*middle, tail, head]),
                        (f"Let {who} strike {b} before {a}.", [tail, head, *middle]),
                        (f"Let {who} fly from {a} to {b} the other way round.", [tail, *middle[::-1], head]),
                    ):
                        yield _Change(text, platform, before + part + after)

    def _redrawings(self) -> Iterator[_Change]:
        for platform, stops in enumerate(self._stops):
            who = self._board.platforms[platform].name
            yield _Change(f"Redraw {who}'s whole route.", platform, stops, range(len(stops) + 1))
            for leg, (origin, goal) in enumerate(_ends(stops)):
                if origin != goal:
                    text = f"Redraw {who}'s way from {self._name(origin)} to {self._name(goal)}."
                    yield _Change(text, platform, stops, range(leg, leg + 1))

    def _saving(self, change: _Change) -> float:
        """About what a redrawing saves in length and danger, for its size."""
        legs = [self._plan.platforms[change.platform].legs(), self._legs(change)[0]]
        old, new = (self._table.tolls(change.platform, routes).sum() for routes in legs)
        return float(old - new) / (1 + _NEW_LEG * len(change.redrawn))

    def _applied(self, change: _Change) -> tuple[Plan, int]:
        sorties, (legs, new_legs) = list(self._plan.platforms), self._legs(change)
        sorties[change.platform] = _sortie(self._board, change.platform, change.stops, legs)
        return Plan(platforms=tuple(sorties)), new_legs

    def _legs(self, change: _Change) -> tuple[list[np.ndarray], int]:
        """The platform's legs, which are the player's own wherever they still serve, and the number of new ones."""
        platform, drawn, legs, new_legs = change.platform, defaultdict(list), [], 0
        old = zip(_ends(self._stops[platform]), self._plan.platforms[platform].legs(), strict=True)
        for leg, (ends, route) in enumerate(old):
            if leg not in change.redrawn:
                drawn[ends].append(route)
        routes = self._table.sortie(self._tour(change), platform).legs()
        for (origin, goal), routed in zip(_ends(change.stops), routes, strict=True):
            if own := drawn[origin, goal]:
                legs.append(own.pop(0))
            elif not change.redrawn and (back := drawn[goal, origin]):
                legs.append(back[0][::-1])
            else:
                legs.append(routed)
                new_legs += origin != goal
        return legs, new_legs

    def _tour(self, change: _Change) -> np.ndarray:
        tour = self._routed.copy()
        self._board.assign(tour, change.platform, change.stops)
        return tour

    def _own_lane(self, platform: int) -> int:
        """The lane whose side the platform's drawn route lies on."""
        middle = np.mean(self._plan.platforms[platform].route, axis=0)[:2] - self._board.starts[platform][:2]
        return int(np.argmax([middle @ lane.heading for lane in self._table.lanes]))

    def _inserted(self, platform: int, stops: Stops, stop: tuple[int, int]) -> Stops:
        board = self._board
        at = np.array(
            [board.starts[platform], *(board.targets[t].at for _, t in stops), board.starts[platform]]
        )
        away = np.linalg.norm(at - board.targets[stop[1]].at, axis=1)
        gap = int(np.argmin(away[:-1] + away[1:] - np.linalg.norm(np.diff(at, axis=0), axis=1)))
        return [*stops[:gap], stop, *stops[gap:]]

    def _flyable(self, plan: Plan) -> bool:
        """A drawn leg may end beside its target, and the step from there to a new leg may clip terrain."""
        terrain = terrain_of(self._board.mission)
        return not any(terrain.first_crash(np.array(sortie.route)) for sortie in plan.platforms)

    def _name(self, target: int) -> str:
        return "home" if target == NONE else self._board.targets[target].name

    def _asset(self, asset: int) -> str:
        number, index = self._board.assets[asset]
        platform = self._board.platforms[number]
        return f"{platform.name}'s {platform.assets[index]} (asset {index})"


def _ends(stops: Stops) -> list[tuple[int, int]]:
    return list(pairwise([NONE, *(target for _, target in stops), NONE]))


def _sortie(board: Board, platform: int, stops: Stops, legs: list[np.ndarray]) -> Sortie:
    route, strikes = [legs[0][0].tolist()], []
    for number, leg in enumerate(legs):
        points = leg.tolist()
        route += points[points[0] == route[-1] :]
        if number < len(stops):
            asset, target = stops[number]
            strikes.append(
                Strike(
                    asset=board.assets[asset][1], target=board.targets[target].name, waypoint=len(route) - 1
                )
            )
    return Sortie(name=board.platforms[platform].name, route=tuple(route), strikes=tuple(strikes))
