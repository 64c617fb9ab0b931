"""Which scripts to try next, and which is best: Thompson sampling around the best script so far.

A trial changes several knobs at once, and plays only a few games. The model sorts out which change did what, so each
match tells of several knobs. Trials change more knobs while that costs little, and fewer where it spoils them.
"""

import math
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.random import Generator

from sparmate.scripts.genes import Gene
from sparmate.training.league.equilibrium import Floats
from sparmate.training.search.genome import quick_random
from sparmate.training.tuning.model import Changes, Evidence, Model
from sparmate.training.tuning.space import Point, Space

_GENE_COST = 0.006  # in reward, which runs from -1 to 1, so that idle genes leave
_DOUBT = 0.15  # a gene is also charged so many deviations of its estimated gain, so that lucky ones leave
_OPTIMISM = 1.0  # scales the model's doubt when trials are drawn
_LOSS = 0.4  # what a trial may lose against the best script, on average, in deviations of one game
_CLIMBS = 3  # changes to the best script after one batch; more would outrun the evidence
_FIRST_CHANGES = 0.15  # the share of the knobs that the first trials change
_FEWEST = 3.0  # changes in a trial, where there are three times as many knobs
_SIMPLER = 0.17  # the share of trials that only undo changes
_DRAWS, _SIMPLER_DOUBT = 4, 0.1  # each is the most promising of so many, judged with so much noise
_WILD = 0.25  # the share of the first trials that set every knob, in case the defaults are hopeless

Values = tuple[int, list[Gene | None]]
"""A knob's index, and some values for it."""


class Tuner:
    """Genes of the first of `starts` stay unless matches speak against them. Any other has to earn its place."""

    def __init__(self, space: Space, starts: Sequence[Point], rng: Generator) -> None:
        self.centre = self._origin = starts[0]
        self._space, self._rng, self._quick = space, rng, quick_random(rng)
        self._model = Model(space.owners, space.features(self._origin))
        self._starts, self._waiting = list(starts), [self._origin]
        self._fewest = min(_FEWEST, max(1.5, len(space.knobs) / 3))
        self._changes = max(self._fewest, _FIRST_CHANGES * len(space.knobs))
        self._last: list[Point] = []

    def offer(self, point: Point) -> None:
        """A script from elsewhere, which may be better than the centre."""
        if point not in self._starts:
            self._starts.append(point)
            self._waiting.append(point)

    def ask(self, count: int) -> list[Point]:
        points, self._waiting = self._waiting[:count], self._waiting[count:]
        if self._model.fitted:
            points += self._simpler(round(_SIMPLER * (count - len(points))))
            points += self._sample(count - len(points))
        else:
            points += [self._space.draw(self._quick) for _ in range(round(_WILD * (count - len(points))))]
            points += [self._short() for _ in range(count - len(points))]
        self._last = points
        return points

    def tell(self, evidence: Evidence) -> None:
        """Takes all the evidence that still counts, not only the last trials'."""
        self._model.fit(evidence)
        known = [self.centre, *self._starts, *self._last]
        worth = self.worth(known)
        self.centre = self._climb(known[int(worth.argmax())])
        loss = float(self.worth([self.centre])[0] - worth[-len(self._last) :].mean())
        room = _LOSS * math.sqrt(self._model.noise) / max(loss, 1e-9)
        self._changes *= math.sqrt(min(max(room, 0.6), 2))
        self._changes = max(min(self._changes, len(self.centre)), self._fewest)

    def best(self) -> Point:
        """The centre, less the changes that have not earned their place, the weakest first."""
        point = self.centre
        while self._model.fitted and (
            undone := [(index, [first]) for index, first in enumerate(self._origin) if first != point[index]]
        ):
            doubts = np.concatenate(self._model.doubts(*self._described(point, undone))).ravel()
            gains = self._gains(point, undone) + _DOUBT * np.sqrt(np.maximum(doubts, 0))
            index, (first,) = undone[int(gains.argmax())]
            if gains.max() <= 0 or (shorter := self._space.changed(point, {index: first})) == point:
                break
            point = shorter
        return point

    def worth(self, points: Sequence[Point]) -> Floats:
        """Each script's expected reward, plus a constant, less the cost of its genes."""
        costs = [sum(self._cost(index, gene) for index, gene in enumerate(point)) for point in points]
        return self._model.means(np.array([self._space.features(point) for point in points])) - costs

    def _cost(self, index: int, gene: Gene | None) -> float:
        return 0 if gene == self._origin[index] else _GENE_COST

    def _count(self) -> int:
        return int(self._changes + self._quick.random())

    def _short(self) -> Point:
        neighbours = self._neighbours(self.centre, self._count())
        return self._space.changed(self.centre, {i: self._quick.choice(genes) for i, genes in neighbours})

    def _simpler(self, count: int) -> list[Point]:
        """The centre with several changes undone at once. Genes can prop each other up, so that none can go alone."""
        made = [index for index, first in enumerate(self._origin) if first != self.centre[index]]
        if len(made) < 2:
            return []
        undone = (self._quick.sample(made, self._quick.randint(2, len(made))) for _ in range(_DRAWS * count))
        points = dict.fromkeys(
            self._space.changed(self.centre, {i: self._origin[i] for i in some}) for some in undone
        )
        if not points:
            return []
        luck = self._rng.normal(0, _SIMPLER_DOUBT, len(points))
        order = np.argsort(-(self.worth(list(points)) + luck), kind="stable")
        return [list(points)[place] for place in order[:count]]

    def _neighbours(self, point: Point, knobs: int | None = None) -> list[Values]:
        """Other values for each knob that matters to this script, or for so many of them."""
        live = self._space.live(point)
        live = live if knobs is None else self._quick.sample(live, min(knobs, len(live)))
        found = ((index, self._space.knobs[index].alternatives(point[index], self._quick)) for index in live)
        return [(index, genes) for index, genes in found if genes]

    def _described(self, point: Point, changes: Sequence[Values]) -> tuple[Floats, list[Changes]]:
        space = self._space
        return space.features(point), [
            (space.columns[index], np.array([space.knobs[index].features(gene) for gene in genes]))
            for index, genes in changes
        ]

    def _gains(self, point: Point, changes: Sequence[Values]) -> Floats:
        costs = [self._cost(i, gene) - self._cost(i, point[i]) for i, genes in changes for gene in genes]
        return self._model.gains(*self._described(point, changes)) - costs

    def _climb(self, point: Point) -> Point:
        """Makes the changes that the model expects most of, one at a time."""
        if not (neighbours := self._neighbours(point)):
            return point
        by_knob = zip(neighbours, _by_knob(self._gains(point, neighbours), neighbours), strict=True)
        better = [(index, [genes[gains.argmax()]]) for (index, genes), gains in by_knob if gains.max() > 0]
        for _ in range(min(_CLIMBS, len(better))):
            gains = self._gains(point, better)
            if gains.max() <= 0:
                break
            index, (gene,) = better.pop(int(gains.argmax()))
            point = self._space.changed(point, {index: gene})
        return point

    def _sample(self, count: int) -> list[Point]:
        """Each trial draws the effect of every change from the model, and makes the best few."""
        if not (neighbours := self._neighbours(self.centre)):
            return [self.centre] * count
        covariances = self._model.doubts(*self._described(self.centre, neighbours))
        draws = []
        for gains, doubt in zip(
            _by_knob(self._gains(self.centre, neighbours), neighbours), covariances, strict=True
        ):
            root = np.linalg.cholesky(doubt + 1e-7 * np.eye(len(doubt)))
            draws.append(gains + _OPTIMISM * self._rng.standard_normal((count, len(doubt))) @ root.T)
        picks = [drawn.argmax(axis=1) for drawn in draws]
        points = []
        for trial, tops in enumerate(np.transpose([drawn.max(axis=1) for drawn in draws])):
            chosen = [n for n in np.argsort(-tops, kind="stable")[: self._count()] if tops[n] > 0]
            changes = {neighbours[n][0]: neighbours[n][1][picks[n][trial]] for n in chosen}
            points.append(self._space.changed(self.centre, changes))
        return points


def _by_knob(gains: Floats, changes: Sequence[Values]) -> list[Floats]:
    return np.split(gains, list(accumulate(len(genes) for _, genes in changes[:-1])))
