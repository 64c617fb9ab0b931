"""What the search asks of a kind of genome, and a ready base for lists of Python objects."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence, Sized
from typing import Generic, Protocol, TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

B = TypeVar("B", bound=Sized)  # a batch of members; the search only asks for its length
M = TypeVar("M")  # one member

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

Select = Callable[[int], Indices]
"""Draws so many parents, as places in the population."""

_TRIES = 20  # a population can be so uniform, or a space so small, that no new child exists


class Genome(Protocol[B, M]):
    """A kind of genome. No method changes the batches that it is given."""

    def random(self, count: int, rng: Generator) -> B:
        """A batch of random members."""

    def vary(self, population: B, select: Select, count: int, rng: Generator) -> B:
        """`count` children, each from as many selected parents as it needs."""

    def distance(self, rows: B, columns: B) -> Floats:
        """The table of how far each member of `rows` is from each of `columns`: 0 or more, on any scale."""

    def take(self, batch: B, places: Indices) -> B:
        """The members at these places, which may repeat."""

    def join(self, first: B, second: B) -> B:
        """One batch after the other."""

    def pack(self, members: Sequence[M]) -> B:
        """These members as a batch."""

    def member(self, batch: B, place: int) -> M:
        """The member at one place."""


class ListGenome(ABC, Generic[M]):
    """A genome whose batch is a list. A subclass says how to make, breed and compare single members."""

    @abstractmethod
    def create(self, rng: Generator) -> M:
        """A random member."""

    @abstractmethod
    def breed(self, parent: Callable[[], M], rng: Generator) -> M:
        """One child. Each call of `parent()` selects another parent, which must be left unchanged."""

    @abstractmethod
    def difference(self, one: M, other: M) -> float:
        """How far apart two members are: 0 or more, on any scale."""

    def same(self, child: M, parent: M) -> bool:
        """Whether a child only repeats its parent. Such a child is bred again, which saves its evaluation."""
        return self.difference(child, parent) == 0

    def random(self, count: int, rng: Generator) -> list[M]:
        return [self.create(rng) for _ in range(count)]

    def vary(self, population: list[M], select: Select, count: int, rng: Generator) -> list[M]:
        return [self._new_child(population, select, rng) for _ in range(count)]

    def distance(self, rows: list[M], columns: list[M]) -> Floats:
        table = [[self.difference(row, column) for column in columns] for row in rows]
        return np.array(table, dtype=np.float64).reshape(len(rows), len(columns))

    def take(self, batch: list[M], places: Indices) -> list[M]:
        return [batch[place] for place in places.tolist()]

    def join(self, first: list[M], second: list[M]) -> list[M]:
        return [*first, *second]

    def pack(self, members: Sequence[M]) -> list[M]:
        return list(members)

    def member(self, batch: list[M], place: int) -> M:
        return batch[place]

    def _new_child(self, population: list[M], select: Select, rng: Generator) -> M:
        parents: list[M] = []

        def parent() -> M:
            parents.append(population[select(1)[0]])
            return parents[-1]

        for _ in range(_TRIES):
            parents.clear()
            child = self.breed(parent, rng)
            if not any(self.same(child, one) for one in parents):
                break
        return child


def draw_places(size: int, shape: int | tuple[int, int], rng: Generator) -> Indices:
    """Uniform whole numbers below `size`. On small shapes this is three times as fast as `rng.integers`."""
    return (rng.random(shape) * size).astype(np.intp)
