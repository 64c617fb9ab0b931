"""Who stays in the population once the children have been evaluated."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.random import Generator

from sparmate.base.errors import in_range
from sparmate.evolution.genome import Floats, Indices
from sparmate.evolution.selection import MAX_RIVALS

Distance = Callable[[Indices, Indices], Floats]
"""The table of distances between the members at two lists of places."""


class Survival(Protocol):
    def __call__(self, fitness: Floats, size: int, distance: Distance, rng: Generator) -> Indices:
        """The places of the `size` survivors. The first `size` places hold parents, and the rest children."""


@dataclass(frozen=True)
class Elitist:
    """Parents and children compete for the places. A child wins a tie, so that a search crosses plateaus."""

    def __call__(self, fitness: Floats, size: int, distance: Distance, rng: Generator) -> Indices:
        return fittest(fitness, size)


@dataclass(frozen=True)
class Crowding:
    """Each child replaces the most similar of `size` random members, whatever their fitness (De Jong)."""

    size: int = 3

    def __post_init__(self) -> None:
        in_range("the crowd's size", self.size, 1, MAX_RIVALS)

    def __call__(self, fitness: Floats, size: int, distance: Distance, rng: Generator) -> Indices:
        holders = np.arange(size)
        for child in range(size, len(fitness)):
            crowd = rng.choice(size, min(self.size, size), replace=False)
            holders[crowd[distance(np.array([child]), holders[crowd]).argmin()]] = child
        return holders


def fittest(fitness: Floats, count: int) -> Indices:
    """The places of the best. Only a stable sort breaks ties alike on every processor."""
    return fitness.argsort(kind="stable")[len(fitness) - count :]
