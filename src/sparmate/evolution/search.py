"""The ask/tell search. The caller owns evaluation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from sparmate.base.errors import InputError, in_range
from sparmate.evolution.genome import B, Floats, Genome, Indices, M
from sparmate.evolution.injection import Injection, Injector
from sparmate.evolution.selection import Selection, Tournament
from sparmate.evolution.survival import Elitist, Survival, fittest

MAX_MEMBERS = 1_000_000
MAX_EVALUATIONS = 10**12
LARGEST_FITNESS = 1e150  # sums and inflation of such values stay finite


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How a search runs, and when it stops: at the first of `evaluations`, `generations` and `target`."""

    population: int = 50
    selection: Selection = field(default_factory=Tournament)
    survival: Survival = field(default_factory=Elitist)
    children: int | None = None  # members a step: 1 is steady state, and None a whole generation
    evaluations: int | None = None
    generations: int | None = None  # after the first population
    target: float | None = None  # a fitness that is good enough

    def __post_init__(self) -> None:
        in_range("population", self.population, 1, MAX_MEMBERS)
        if self.children is not None:
            in_range("children", self.children, 1, MAX_MEMBERS)
        if self.evaluations is None and self.generations is None:
            raise InputError("a search needs a budget: give evaluations or generations")
        if self.evaluations is not None:
            in_range("evaluations", self.evaluations, 1, MAX_EVALUATIONS)
        if self.generations is not None:
            in_range("generations", self.generations, 0, MAX_EVALUATIONS)
        if self.target is not None:
            in_range("target", self.target, -LARGEST_FITNESS, LARGEST_FITNESS)


class Best(NamedTuple, Generic[M]):
    """The best member so far, and the evaluations used when it was found. Its fitness is never inflated."""

    member: M
    fitness: float
    evaluations: int


class Generation(NamedTuple):
    """The population's true fitness, at its start and after each population's worth of children."""

    evaluations: int
    best: float
    mean: float
    worst: float


class Search(Generic[B, M]):
    """One search: `ask` for a batch and `tell` its fitness, until `done`. Higher fitness is better.

    `start` members are evaluated first, and random ones fill the other places. `on_best` hears of each
    new best. Results depend on `rng` and on the fitness told, and on nothing else.
    """

    def __init__(
        self,
        genome: Genome[B, M],
        settings: Settings,
        rng: Generator,
        *,
        start: Sequence[M] = (),
        injection: Injection[M] | None = None,
        on_best: Callable[[Best[M]], None] | None = None,
    ) -> None:
        self.genome = genome
        self.settings = settings
        self.evaluations = 0
        self.history: list[Generation] = []
        self.population: B = genome.pack([])
        self.fitness: Floats = np.empty(0)
        self._rng = rng
        self._on_best = on_best
        self._start = genome.pack(start)
        self._founders = max(settings.population, len(start))
        self._score = self.fitness  # what selection and survival see: fitness, with any inflation
        self._best: Best[M] | None = None
        self._best_score = -np.inf
        self._bred = 0
        self._asked: B | None = None
        self._copies: Indices | None = None  # of the asked cases, if the asked batch is an injection
        self._injector: Injector[B, M] | None = None
        if injection is not None and len(injection.cases):
            self._injector = Injector(injection, genome, settings.population, rng)

    @property
    def best(self) -> Best[M]:
        """The best member ever told, even if it has left the population."""
        if self._best is None:
            raise RuntimeError("there is no best member before the first tell()")
        return self._best

    @property
    def reached_target(self) -> bool:
        """The whole first population plays first, so that a search never ends at one lucky founder."""
        target = self.settings.target
        return target is not None and bool(self.history) and self.best.fitness >= target

    @property
    def spent(self) -> float:
        """The share of the budget that is used."""
        evaluations, generations = self.settings.evaluations, self.settings.generations
        spent = self.evaluations / evaluations if evaluations else 0.0
        if generations is not None and self.history:
            spent = max(spent, self._bred / (generations * self.settings.population) if generations else 1.0)
        return min(spent, 1.0)

    @property
    def done(self) -> bool:
        return self.spent == 1 or self.reached_target

    def ask(self) -> B:
        """The next members to evaluate, never more than the budget allows. Asked twice, it repeats itself."""
        if self._asked is None:
            if self.done:
                raise RuntimeError("the search is done; look at `done` before ask()")
            self._asked = self._next_batch()
        return self._asked

    def tell(self, fitness: ArrayLike, batch: B | None = None, evaluations: int | None = None) -> None:
        """Takes a fitness for each asked member. After an error nothing has changed.

        `batch` replaces the asked members one for one, for a caller that marks or improves them.
        `evaluations` is what they cost, if not one each. It counts as at least 1, so that a search ends.
        """
        if self._asked is None:
            raise RuntimeError("tell() answers an ask(), and none is open")
        told = self._asked if batch is None else batch
        values = _checked(fitness, len(self._asked), len(told))
        score = self._injector.inflate(told, values) if self._injector else values
        self._asked = None
        self.evaluations += len(values) if evaluations is None else max(1, evaluations)
        if self._copies is not None:
            self._inject(told, values, score, self._copies)
        elif self.history:
            self._survive(told, values, score)
        else:
            self._found(told, values, score)
        self._note_best(told, values, score)

    def _next_batch(self) -> B:
        size = self.settings.population
        left = (self.settings.evaluations or MAX_EVALUATIONS) - self.evaluations
        count = min(self.settings.children or size, left)
        if not self.history:
            return self._next_founders(count)
        generation = len(self.history) - 1
        if self._injector and self._injector.due(generation, self.spent):
            chosen = self._injector.choose(self.population, self._score, generation)[:left]
            distinct, self._copies = np.unique(chosen, return_inverse=True)
            return self.genome.take(self._injector.cases, distinct)
        if self.settings.generations is not None:
            count = min(count, self.settings.generations * size - self._bred)
        return self.genome.vary(self.population, self._select, count, self._rng)

    def _next_founders(self, count: int) -> B:
        """The first population comes in steps too, so that a budget can end within it."""
        have = len(self.fitness)
        count = min(count, self._founders - have)
        given = self.genome.take(self._start, np.arange(have, min(have + count, len(self._start))))
        return self.genome.join(given, self.genome.random(count - len(given), self._rng))

    def _select(self, count: int) -> Indices:
        return self.settings.selection(self._score, count, self._rng)

    def _distance(self, rows: Indices, columns: Indices) -> Floats:
        take = self.genome.take
        return self.genome.distance(take(self.population, rows), take(self.population, columns))

    def _found(self, batch: B, fitness: Floats, score: Floats) -> None:
        self._add(batch, fitness, score)
        if len(self.fitness) == self._founders:
            self._keep(fittest(self._score, self.settings.population))
            self._record()

    def _survive(self, batch: B, fitness: Floats, score: Floats) -> None:
        size = self.settings.population
        self._add(batch, fitness, score)
        self._keep(self.settings.survival(self._score, size, self._distance, self._rng))
        self._bred += len(fitness)
        if self._bred >= len(self.history) * size:
            self._record()

    def _inject(self, batch: B, fitness: Floats, score: Floats, copies: Indices) -> None:
        self._keep(fittest(self._score, self.settings.population - len(copies)))
        self._add(self.genome.take(batch, copies), fitness[copies], score[copies])
        self._copies = None

    def _add(self, batch: B, fitness: Floats, score: Floats) -> None:
        self.population = self.genome.join(self.population, batch)
        self.fitness = np.concatenate((self.fitness, fitness))
        self._score = np.concatenate((self._score, score)) if self._injector else self.fitness

    def _keep(self, places: Indices) -> None:
        self.population = self.genome.take(self.population, places)
        self.fitness = self.fitness[places]
        self._score = self._score[places] if self._injector else self.fitness

    def _record(self) -> None:
        fitness = self.fitness
        best, worst = fitness.item(fitness.argmax()), fitness.item(fitness.argmin())
        self.history.append(Generation(self.evaluations, best, float(fitness.sum()) / len(fitness), worst))

    def _note_best(self, batch: B, fitness: Floats, score: Floats) -> None:
        place = int(score.argmax())
        if score[place] > self._best_score:
            self._best_score = score[place]
            self._best = Best(self.genome.member(batch, place), float(fitness[place]), self.evaluations)
            if self._on_best:
                self._on_best(self._best)


def _checked(fitness: ArrayLike, asked: int, told: int) -> Floats:
    values = np.asarray(fitness, dtype=np.float64)
    if told != asked:
        raise InputError(f"a changed batch must hold the {asked} members that were asked, not {told}")
    if values.shape != (asked,):
        raise InputError(f"expected a fitness for each of {asked} members, not the shape {values.shape}")
    size = np.abs(values)
    if not size[place := size.argmax()] <= LARGEST_FITNESS:  # argmax finds a NaN first
        raise InputError(
            f"the fitness of member {place} is {values[place]}; it must be a number within "
            f"±{LARGEST_FITNESS:.0e}, so give a failed member a low one"
        )
    return values
