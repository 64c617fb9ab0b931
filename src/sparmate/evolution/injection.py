"""Case injection: known members take the places of the worst, from time to time (Louis and McDonnell)."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Generic, Literal, get_args

import numpy as np
from numpy.random import Generator

from sparmate.base.errors import InputError, in_range, quote, suggest
from sparmate.evolution.genome import B, Floats, Genome, Indices, M
from sparmate.evolution.selection import shifted

Strategy = Literal["probabilistic-closest", "closest", "furthest", "random"]

_STRANGERS = 32  # random members that show how far from the cases a member is by chance


@dataclass(frozen=True)
class Injection(Generic[M]):
    """Which cases to inject, how many, how often and until when. With no cases it does nothing."""

    cases: Sequence[M]  # members of this problem, such as `CaseBase.encode` gives
    _: KW_ONLY
    strategy: Strategy = "probabilistic-closest"
    share: float = 0.1  # of the population, rounded up; cases repeat if there are too few
    every: int | None = None  # generations, from the first population on; None is log2(population)
    until: float = 0.5  # the share of the budget after which injection stops; 0 injects once
    inflation: float = 0.0  # the share of its fitness that is added to a member made wholly of a case

    def __post_init__(self) -> None:
        if self.strategy not in (known := get_args(Strategy)):
            raise InputError(f"unknown strategy {quote(self.strategy)}; {suggest(self.strategy, known)}")
        in_range("share", self.share, 0, 1)
        in_range("until", self.until, 0, 1)
        in_range("inflation", self.inflation, 0, 100)
        if self.every is not None:
            in_range("every", self.every, 1, 10**9)


class Injector(Generic[B, M]):
    """An injection at work in one search."""

    def __init__(self, plan: Injection[M], genome: Genome[B, M], population: int, rng: Generator) -> None:
        self.cases = genome.pack(plan.cases)
        self._plan = plan
        self._genome = genome
        self._rng = rng
        self._count = math.ceil(round(plan.share * population, 9))  # 0.07 * 100 is a hair over 7
        self._every = plan.every or max(1, math.ceil(math.log2(population)))
        self._next = 0
        self._chance = self._nearest(genome.random(_STRANGERS, rng)).mean() if plan.inflation else 0.0

    def due(self, generation: int, spent: float) -> bool:
        in_time = self._next == 0 or spent < self._plan.until
        return self._count > 0 and generation >= self._next and in_time

    def choose(self, population: B, fitness: Floats, generation: int) -> Indices:
        """The places in `cases` of those to inject now."""
        self._next = generation + self._every
        return np.resize(self._ranking(population, fitness)[: self._count], self._count)

    def inflate(self, batch: B, fitness: Floats) -> Floats:
        """Fitness with a bonus for the share of a member that is a case's material.

        The share is 1 for a case, and 0 at the distance of a random member. Likeness finds the descendants
        of a case better than a family tree would, in which all are soon kin whatever they inherited.
        """
        if not self._chance:
            return fitness
        share = np.maximum(0, 1 - self._nearest(batch) / self._chance)
        return fitness + self._plan.inflation * np.abs(fitness) * share

    def _nearest(self, batch: B) -> Floats:
        return self._genome.distance(batch, self.cases).min(axis=1)

    def _ranking(self, population: B, fitness: Floats) -> Indices:
        strategy = self._plan.strategy
        if strategy == "random":
            return self._rng.permutation(len(self.cases))
        anchor = fitness.argmin() if strategy == "furthest" else fitness.argmax()
        apart = self._genome.distance(self._genome.take(population, np.array([anchor])), self.cases)[0]
        if strategy == "probabilistic-closest":  # a race of exponential clocks draws without replacement
            apart = self._rng.exponential(size=len(apart)) / shifted(-apart)
        return (-apart if strategy == "furthest" else apart).argsort(kind="stable")
