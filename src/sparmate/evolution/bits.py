"""Bit strings with two-point crossover and point mutation. A batch has a row of 0s and 1s per member."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from sparmate.base.errors import InputError, in_range
from sparmate.evolution.genome import Floats, Indices, Select, draw_places

Bits = NDArray[np.uint8]

MAX_BITS = 1_000_000


class BitGenome:
    """`crossover` is the chance that a pair of parents is crossed, and `mutation` that a bit is flipped."""

    def __init__(self, length: int, *, crossover: float = 0.95, mutation: float = 0.01) -> None:
        in_range("length", length, 1, MAX_BITS)
        in_range("crossover", crossover, 0, 1)
        in_range("mutation", mutation, 0, 0.5)
        self.length = length
        self.crossover = crossover
        self.mutation = mutation
        # Row i ends in i ones. The rows are views of one line, so a long genome costs no more memory.
        self._tails = sliding_window_view(np.repeat(np.array([0, 1], np.uint8), length), length)

    def random(self, count: int, rng: Generator) -> Bits:
        return rng.integers(0, 2, (count, self.length), dtype=np.uint8)

    def vary(self, population: Bits, select: Select, count: int, rng: Generator) -> Bits:
        pairs = (count + 1) // 2
        children = population.take(select(2 * pairs), axis=0)
        self._cross(children[:pairs], children[pairs:], rng)
        self._mutate(children.reshape(-1), rng)
        return children[:count]

    def distance(self, rows: Bits, columns: Bits) -> Floats:
        """Hamming distances."""
        left, right = rows.astype(np.float64), columns.astype(np.float64)
        return left @ (1 - right).T + (1 - left) @ right.T

    def take(self, batch: Bits, places: Indices) -> Bits:
        return batch.take(places, axis=0)

    def join(self, first: Bits, second: Bits) -> Bits:
        return np.concatenate((first, second))

    def pack(self, members: Sequence[ArrayLike]) -> Bits:
        rows = [np.asarray(member) for member in members]
        for row in rows:
            if row.shape != (self.length,) or not ((row == 0) | (row == 1)).all():
                raise InputError(
                    f"a member must be {self.length} bits, each 0 or 1; one has shape {row.shape}"
                )
        return np.array(rows, dtype=np.uint8).reshape(-1, self.length)

    def member(self, batch: Bits, place: int) -> Bits:
        return batch[place].copy()

    def _cross(self, first: Bits, second: Bits, rng: Generator) -> None:
        """Swaps what lies between two cuts, in place. The string is a ring, so its ends are not special."""
        start, span, chance = rng.random((3, len(first)))
        one = (start * self.length).astype(np.intp)
        gap = (span * (self.length - 1)).astype(np.intp) + 1
        other = (one + gap * (chance < self.crossover)) % self.length
        swapped = (self._tails[one] ^ self._tails[other]) & (first ^ second)
        first ^= swapped
        second ^= swapped

    def _mutate(self, bits: Bits, rng: Generator) -> None:
        """Draws the few places to flip instead of a number per bit.

        With a Poisson number of hits, each bit is hit at least once with exactly the chance `mutation`,
        independently of the others, and NumPy flips a bit once however often it is listed.
        """
        hits = rng.poisson(-math.log1p(-self.mutation) * len(bits))
        bits[draw_places(len(bits), hits, rng)] ^= 1
