"""Confined places: the gaps beside threats, and the routes that pass through them. All are seen from above."""

from typing import NamedTuple

import numpy as np

from sparmate.strike.board import Board
from sparmate.strike.kernel.geometry import GATE, count_gates
from sparmate.strike.mission import terrain_of
from sparmate.strike.plan import Plan

CORRIDOR_WIDTH = 1.6  # a gap between threats up to this wide makes a route yellow
WIDEST_CONFINED = 2.5  # a wider gap is open space
_OVERHANG = 0.5  # voxels past each end of a gap, so that a route pulled tight is clearly outside
_ADJOINING = 1.2  # threats with no wider gap between them form a wall
_MAX_PER_THREAT = 12  # the narrowest; wider ones lie behind them


class Gaps(NamedTuple):
    """Lines from a threat's centre to another's, or to the nearest point of a block of terrain.

    A gap's width is the line's length over the radii on it: about the `rc` that closes it.
    """

    gates: np.ndarray
    widths: np.ndarray
    guarding: np.ndarray  # whether a side is a guard, so that passing it may be needed
    ashore: np.ndarray  # whether one side is terrain

    @property
    def plain(self) -> np.ndarray:
        """Marks the gaps between two threats that are no guards."""
        return np.asarray(~self.guarding & ~self.ashore)

    def passed(self, *routes: np.ndarray) -> np.ndarray:
        """Marks the gaps that any of the routes passes."""
        counts = np.zeros(len(self.gates), np.int64)
        for route in routes:
            count_gates(self.gates, np.ascontiguousarray(route, float), counts)
        return counts > 0

    def closed(self, prices: np.ndarray) -> np.ndarray:
        """The gates for the router, of the gaps that have a price. That of a wide one counts less."""
        gates = self.gates.copy()
        ends = [gates[x] + 1j * gates[y] for x, y in (("x", "y"), ("x2", "y2"))]
        overhang = _OVERHANG * (ends[1] - ends[0]) / abs(ends[1] - ends[0])
        first, second = ends[0] - overhang, ends[1] + overhang
        gates["x"], gates["y"], gates["x2"], gates["y2"] = first.real, first.imag, second.real, second.imag
        gates["price"] = prices / np.maximum(self.widths, 1.0)
        return np.asarray(gates[prices > 0])

    def narrowest(self, among: np.ndarray) -> float:
        """The least width of the marked gaps; infinity for none."""
        return float(self.widths[among].min(initial=np.inf))


def find_gaps(board: Board, widest: float) -> Gaps:
    """The gaps up to a width, with the seams of threats that overlap.

    A guard is a threat that covers a site, and stands in no wall with threats that cover none. It has no seams.
    """
    spheres = board.spheres[board.forces.shot_chance.any(axis=1)]
    at, radius, count = np.stack([spheres[axis] for axis in "xyz"], axis=1), spheres["radius"], len(spheres)
    sites = np.array([p.at for p in board.platforms] + [t.at for t in board.mission.targets if not t.popup])
    guards = (np.linalg.norm(at[:, None] - sites, axis=2) < radius[:, None]).any(axis=1)
    centres, blocks = at[:, None, :2], terrain_of(board.mission).corners[:, :, :2]
    # [threat, other side]: first the threats, then the blocks.
    ends = np.hstack([at[None, :, :2].repeat(count, axis=0), centres.clip(blocks[:, 0], blocks[:, 1])])
    apart = np.linalg.norm(ends - centres, axis=2)
    widths = apart / (radius[:, None] + np.pad(radius, (0, len(blocks))))
    guards &= ~(widths[:, :count][:, ~guards] <= _ADJOINING).any(axis=1)
    guarding = guards[:, None] | np.pad(guards, (0, len(blocks)))
    widths[(apart < 1) | ((widths <= 1) & guarding)] = np.inf
    near = np.hstack([_narrowest_few(part) for part in np.hsplit(widths, [count])])
    near[:, :count] = np.triu(near[:, :count] | near[:, :count].T)
    one, other = np.nonzero(near & (widths <= widest))
    gates = np.zeros(len(one), GATE)
    gates["x"], gates["y"], gates["x2"], gates["y2"] = *at[one, :2].T, *ends[one, other].T
    return Gaps(gates, widths[one, other], guarding[one, other], other >= count)


def _narrowest_few(widths: np.ndarray) -> np.ndarray:
    return np.asarray(widths.argsort(axis=1, kind="stable").argsort(axis=1) < _MAX_PER_THREAT)


def is_green(board: Board, plan: Plan) -> bool:
    """Whether the plan strikes something, and passes through no corridor: the paper's green, against yellow."""
    gaps = find_gaps(board, CORRIDOR_WIDTH)
    confined = gaps.passed(*(np.array(sortie.route) for sortie in plan.platforms)) & ~gaps.ashore
    return not confined.any() and any(sortie.strikes for sortie in plan.platforms)
