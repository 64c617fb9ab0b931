"""Who becomes a parent."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.random import Generator

from sparmate.base.errors import in_range
from sparmate.evolution.genome import Floats, Indices, draw_places

MAX_RIVALS = 1000  # in one tournament, or in one crowd


class Selection(Protocol):
    def __call__(self, fitness: Floats, count: int, rng: Generator) -> Indices:
        """The places of `count` parents. `fitness` is finite, and higher is better."""


@dataclass(frozen=True)
class Tournament:
    """Each parent is the best of `size` members drawn with replacement."""

    size: int = 3

    def __post_init__(self) -> None:
        in_range("the tournament's size", self.size, 1, MAX_RIVALS)

    def __call__(self, fitness: Floats, count: int, rng: Generator) -> Indices:
        entrants = draw_places(len(fitness), (count, self.size), rng)
        return entrants[np.arange(count), fitness[entrants].argmax(axis=1)]


@dataclass(frozen=True)
class Roulette:
    """A member's chance grows with its lead over the worst, so fitness may be negative or all equal."""

    def __call__(self, fitness: Floats, count: int, rng: Generator) -> Indices:
        edges = shifted(fitness).cumsum()
        return edges[:-1].searchsorted(rng.random(count) * edges[-1], side="right")


def shifted(values: Floats) -> Floats:
    """Positive weights in the order of `values`. The lowest keeps 1/n of their range, and so a chance."""
    lead = values - values.min()
    return lead + (lead.max() / len(values) or 1.0)
