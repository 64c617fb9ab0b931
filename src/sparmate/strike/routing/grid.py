"""Cheapest paths through a grid of voxel costs."""

from collections.abc import Sequence

import numpy as np

from sparmate.base.errors import InputError
from sparmate.strike.kernel import grid as compiled

_MAX_BUCKETS = 1 << 14
_BUCKET = 0.5  # in lowest costs: wider buckets open voxels twice, narrower ones are mostly empty
_MAX_COST_RATIO = 1e9  # beyond it, a cheap step after dear ones is lost in rounding

Voxel = tuple[int, int, int]


class VoxelGrid:
    """A 3-D array of costs per unit of length; infinity blocks a voxel.

    A step goes to any of 26 neighbours and costs its length times the mean of its two voxels. Every voxel in
    its bounding box must be free. One object serves one thread.
    """

    def __init__(self, cost: np.ndarray) -> None:
        cost = np.asarray(cost, float)
        if cost.ndim != 3 or not cost.size or not (floor := float(cost.min())) > 0:
            raise InputError("costs must be a 3-D array of numbers above 0")
        self._shape = cost.shape
        bordered = np.full([extent + 2 for extent in cost.shape], np.inf)
        bordered[1:-1, 1:-1, 1:-1] = cost
        self._strides = np.array(bordered.strides) // bordered.itemsize
        flat, offsets = bordered.ravel(), compiled.STEPS @ self._strides
        barred, top = np.zeros(0, np.int32), float(cost.max())
        if top == np.inf:
            barred = np.zeros(len(flat), np.int32)
            compiled.bar_corners(flat, offsets, barred)
            floor = floor if floor < np.inf else 1.0
            top = float(cost.max(where=cost < np.inf, initial=floor))
        if not 1e-100 < floor <= top <= min(floor * _MAX_COST_RATIO, 1e100) or len(flat) >= 1 << 30:
            raise InputError(f"the grid is too large, or its costs differ over {_MAX_COST_RATIO:g}-fold")
        span = 2 * (top + floor)  # more than one step can add to an estimate
        bucket = max(floor * _BUCKET, span / (_MAX_BUCKETS - 4))
        buckets = 1 << int(span / bucket + 2).bit_length()
        x_stride, y_stride, _ = self._strides.tolist()
        self._grid = compiled.Grid(flat, barred, offsets, x_stride, y_stride, floor, bucket, buckets)
        self._frontier = compiled.Frontier(np.empty(len(flat)), *np.empty((2, len(flat) + buckets), np.int32))
        self._path = np.empty((sum(cost.shape), 3))

    def paths(self, start: Voxel, goals: Sequence[Voxel]) -> list[tuple[float, np.ndarray]]:
        """For each goal, the least cost and the voxels from the start to it: infinity and none if cut off."""
        voxels = np.array([start, *goals], np.int64) + 1
        if voxels.min() < 1 or (voxels > self._shape).any():
            raise InputError(f"a voxel lies outside the grid of {self._shape}")
        flat = voxels @ self._strides
        self._frontier.spent.fill(np.inf)
        if len(goals) and self._grid.cost[flat[0]] < np.inf:
            box = (*voxels[1:].min(axis=0).tolist(), *voxels[1:].max(axis=0).tolist())
            compiled.search(self._grid, self._frontier, int(flat[0]), flat[1:], box)
        return [
            (float(self._frontier.spent[goal]), self._path_to(int(flat[0]), goal))
            for goal in flat[1:].tolist()
        ]

    def _path_to(self, start: int, goal: int) -> np.ndarray:
        spent = self._frontier.spent
        if spent[goal] == np.inf:
            return np.empty((0, 3))
        while (count := compiled.walk_back(self._grid, spent, start, goal, self._path)) > len(self._path):
            self._path = np.empty((2 * count, 3))
        return self._path[:count][::-1].copy()
