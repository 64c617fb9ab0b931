"""Confined places: the gaps between two threats, and the routes that pass through them."""

from typing import NamedTuple

import numpy as np

from sparmate.strike.board import Board
from sparmate.strike.kernel.geometry import GATE, count_gates
from sparmate.strike.plan import Plan

CORRIDOR_WIDTH = 1.6  # a gap up to this wide makes a route yellow
_MOST_PER_THREAT = 12  # the narrowest; wider ones lie behind them


class Gaps(NamedTuple):
    """Curtains from one threat's centre to another's.

    A gap's width is the distance of the centres over the sum of the radii: about the `rc` that closes it.
    """

    gates: np.ndarray
    widths: np.ndarray
    guarding: np.ndarray  # whether one of the two threats covers a site

    def crossings(self, route: np.ndarray) -> np.ndarray:
        counts = np.zeros(len(self.gates), np.int64)
        count_gates(self.gates, np.ascontiguousarray(route, float), counts)
        return counts

    def narrowest(self, route: np.ndarray, among: np.ndarray | bool = True) -> float:
        """The width of the narrowest gap that the route passes; infinity for none."""
        return float(self.widths[(self.crossings(route) > 0) & among].min(initial=np.inf))


def find_gaps(board: Board, widest: float) -> Gaps:
    """The gaps below a width. Threats that overlap count as a wall, unless a site lies inside one of them."""
    spheres = board.spheres[board.forces.shot_chance.any(axis=1)]
    at, radius = np.stack([spheres[axis] for axis in "xyz"], axis=1), spheres["radius"]
    sites = np.array([p.at for p in board.platforms] + [t.at for t in board.mission.targets if not t.popup])
    guards = (np.linalg.norm(at[:, None] - sites, axis=2) < radius[:, None]).any(axis=1)
    apart = np.linalg.norm(at[:, None, :2] - at[:, :2], axis=2)
    widths = apart / (radius[:, None] + radius)
    widths[(apart < 1) | ((widths <= 1) & (guards[:, None] | guards))] = np.inf
    near = widths.argsort(axis=1, kind="stable").argsort(axis=1) < _MOST_PER_THREAT
    one, other = np.nonzero(np.triu((widths < widest) & (near | near.T)))
    gates = np.zeros(len(one), GATE)
    gates["x"], gates["y"], gates["x2"], gates["y2"] = *at[one, :2].T, *at[other, :2].T
    gates["top"] = np.maximum(at[one, 2] + radius[one], at[other, 2] + radius[other])
    return Gaps(gates, widths[one, other], guards[one] | guards[other])


def is_green(board: Board, plan: Plan) -> bool:
    """Whether the plan strikes something, and passes through no corridor: the paper's green, against yellow."""
    gaps = find_gaps(board, CORRIDOR_WIDTH)
    confined = any(gaps.crossings(np.array(sortie.route)).any() for sortie in plan.platforms)
    return not confined and any(sortie.strikes for sortie in plan.platforms)
