"""Breadth-first search over a map's land, from which routes and flow fields are made."""

import numpy as np

from sparmate.base.jit import kernel
from sparmate.games.skirmish.kernel.layout import DX, DY

UNREACHED = 1 << 20


@kernel
def flood(
    land: np.ndarray, stride: int, origin: int, queue: np.ndarray, steps: np.ndarray, flow: np.ndarray
) -> None:
    """Fills in `steps`, which is 0 at the sources and UNREACHED elsewhere, and the ways back in `flow`.

    Of equally short ways, the flow takes the one nearest to a straight line to `origin`.
    """
    head = tail = 0
    for tile in range(len(land)):
        if steps[tile] == 0:
            queue[tail] = tile
            tail += 1
    while head < tail:
        tile = queue[head]
        head += 1
        x, y = tile % stride - origin % stride, tile // stride - origin // stride
        nearest = UNREACHED
        for direction in range(8):
            other = tile + DY[direction] * stride + DX[direction]
            if steps[other] < steps[tile]:
                distance = (x + DX[direction]) ** 2 + (y + DY[direction]) ** 2
                if distance < nearest:
                    nearest, flow[tile] = distance, direction
            elif steps[other] == UNREACHED and land[other]:
                steps[other] = steps[tile] + 1
                queue[tail] = other
                tail += 1
