"""A mission's blocked voxels, and which places are joined."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

Voxel = tuple[int, int, int]

_GRAZE = 1e-9  # touching a block's face is no crash


def voxel_of(point: Sequence[float]) -> Voxel:
    x, y, z = (math.floor(value + 0.5) for value in point)
    return x, y, z


class Terrain:
    """Each block is given by its lowest and its highest voxel."""

    def __init__(self, size: Voxel, blocks: Sequence[tuple[Voxel, Voxel]]) -> None:
        self.size = size
        self.corners = np.array(blocks, float).reshape(-1, 2, 3)

    @cached_property
    def blocked(self) -> np.ndarray:
        blocked = np.zeros(self.size, bool)
        for low, high in self.corners.astype(int):
            blocked[tuple(map(slice, low, high + 1))] = True
        return blocked

    @cached_property
    def _regions(self) -> np.ndarray:
        from scipy import ndimage

        # No step cuts a corner, so whatever 26 neighbours join, the 6 faces join too.
        return np.asarray(ndimage.label(~self.blocked)[0])

    def region(self, point: Sequence[float]) -> int:
        """The same number for points that a route can join; 0 inside terrain."""
        return int(self._regions[voxel_of(point)]) if len(self.corners) else 1

    def first_crash(self, route: np.ndarray) -> tuple[int, int] | None:
        """The first segment of the route that runs through a block, and that block."""
        start, step = route[:-1], np.diff(route, axis=0)
        crashes = []
        for index, (low, high) in enumerate(self.corners):
            with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
                one, other = (low - 0.5 + _GRAZE - start) / step, (high + 0.5 - _GRAZE - start) / step
            enters = np.minimum(one, other).max(axis=1, initial=0.0)
            leaves = np.maximum(one, other).min(axis=1, initial=1.0)
            crashes += [(int(segment), index) for segment in np.flatnonzero(enters < leaves)[:1]]
        return min(crashes, default=None)
