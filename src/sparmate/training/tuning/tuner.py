"""Which scripts to try next, and which is best: Thompson sampling around a centre, the best script that is sure.

A trial changes several knobs at once, and plays only a few games. The model sorts out which change did what, so each
match tells of several knobs. Trials change more knobs while that costs little, and fewer where it spoils them.

Numbers that are moved by degrees mostly add up. Jumps, such as a flag turned or a first copy of a card, often hide
each other's effects. So a trial makes few jumps, and some trials go without those that the best script has made.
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

_GENE_COST = 0.002  # in reward, which runs from -1 to 1, so that idle genes leave
_DOUBT = 0.8  # a gene is also charged so many deviations of its estimated gain, so that lucky ones leave
_STEP_DOUBT = 0.05  # the same in the best script, for a number that has only moved from a known default
_LOSS = 0.4  # what a trial may lose against the best script, on average, in deviations of one game
_CLIMBS = 3  # changes to the centre after one batch; more would outrun the evidence
_BEST_CLIMBS = 2  # times as many lead on from there to the best script
_FIRST_CHANGES = 0.15  # the share of the knobs that the first trials change
_FEWEST = 3.0  # changes in a trial, where there are three times as many knobs
_SHORT_JUMPS = 0.6  # what a longer jump is charged, times the knob's effect; the first step tells most
_ASIDE, _ASIDE_BASES = 0.3, 2  # the share of trials that go without some jumps, and their sets in a batch
_SIMPLER = 0.08  # the share of trials that only undo changes
_DRAWS, _SIMPLER_DOUBT = 4, 0.1  # each is the most promising of so many, judged with so much noise
_WILD = 0.25  # the share of the first trials that set every knob, in case the defaults are hopeless

Values = tuple[int, list[Gene | None]]
"""A knob's index, and some values for it."""


class Tuner:
    """Genes of the first of `starts` stay unless matches speak against them. Any other has to earn its place."""

    def __init__(self, space: Space, starts: Sequence[Point], rng: Generator) -> None:
        self._centre = self._peak = self._origin = starts[0]
        self._best: Point | None = self._origin
        self._space, self._rng, self._quick = space, rng, quick_random(rng)
        self._model = Model(space.owners, space.features(self._origin))
        self._starts, self._waiting = list(starts), [self._origin]
        self._fewest = min(_FEWEST, max(1.5, len(space.knobs) / 3))
        self._changes = max(self._fewest, _FIRST_CHANGES * len(space.knobs))
        self._jumps = max(self._fewest, math.sqrt(len(space.knobs)))
        self._last: list[Point] = []

    def offer(self, point: Point) -> None:
        """A script from elsewhere, which may be better than the centre."""
        if point not in self._starts:
            self._starts.append(point)
            self._waiting.append(point)

    def adopt(self, gene: Gene) -> None:
        """A gene that has proved itself elsewhere."""
        self._best = self._space.with_gene(self.best(), gene)
        self._centre = self._space.with_gene(self._centre, gene)

    def ask(self, count: int) -> list[Point]:
        points, self._waiting = self._waiting[:count], self._waiting[count:]
        if self._model.fitted:
            points += self._simpler(round(_SIMPLER * (count - len(points))))
            points += self._aside(round(_ASIDE * (count - len(points)) / _ASIDE_BASES))
            points += self._sample(self._centre, count - len(points))
        else:
            points += [self._space.draw(self._quick) for _ in range(round(_WILD * (count - len(points))))]
            points += [self._short() for _ in range(count - len(points))]
        self._last = points
        return points

    def tell(self, evidence: Evidence) -> None:
        """Takes all the evidence that still counts, not only the last trials'."""
        self._model.fit(evidence)
        known = [self._centre, *self._starts, *self._last]
        worth = self.worth(known)
        self._peak, self._best = self._climb(known[int(worth.argmax())]), None
        self._centre = self._pruned(self._peak, np.full(len(self._peak), _DOUBT))
        loss = float(self.worth([self._centre])[0] - worth[-len(self._last) :].mean())
        room = _LOSS * math.sqrt(self._model.noise) / max(loss, 1e-9)
        self._changes *= math.sqrt(min(max(room, 0.6), 2))
        self._changes = max(min(self._changes, len(self._centre)), self._fewest)

    def best(self) -> Point:
        """The script that the model expects most of."""
        if self._best is None:
            point = self._peak
            for _ in range(_BEST_CLIMBS):
                point = self._climb(point)
            knobs = zip(self._space.knobs, self._origin, strict=True)
            steps = [bool(gene or knob.default) and not knob.jumps_from(gene) for knob, gene in knobs]
            self._best = self._pruned(point, np.where(steps, _STEP_DOUBT, _DOUBT))
        return self._best

    def worth(self, points: Sequence[Point]) -> Floats:
        """Each script's expected reward, plus a constant, less the cost of its genes."""
        costs = [sum(self._cost(index, gene) for index, gene in enumerate(point)) for point in points]
        return self._model.means(np.array([self._space.features(point) for point in points])) - costs

    def _pruned(self, point: Point, charges: Floats) -> Point:
        """Less the changes that have not earned their place, the weakest first. Each knob has a charge for doubt."""
        while undone := [(index, [self._origin[index]]) for index in self._made(point)]:
            doubts = np.concatenate(self._model.doubts(*self._described(point, undone))).ravel()
            gains = self._gains(point, undone) + charges[self._made(point)] * np.sqrt(np.maximum(doubts, 0))
            index, (first,) = undone[int(gains.argmax())]
            if gains.max() <= 0 or (shorter := self._space.changed(point, {index: first})) == point:
                break
            point = shorter
        return point

    def _made(self, point: Point) -> list[int]:
        return [index for index, first in enumerate(self._origin) if first != point[index]]

    def _without(self, undone: Sequence[int]) -> Point:
        return self._space.changed(self._centre, {index: self._origin[index] for index in undone})

    def _cost(self, index: int, gene: Gene | None) -> float:
        return 0 if gene == self._origin[index] else _GENE_COST

    def _count(self) -> int:
        return int(self._changes + self._quick.random())

    def _short(self) -> Point:
        neighbours = self._neighbours(self._centre, self._count())
        return self._space.changed(self._centre, {i: self._quick.choice(genes) for i, genes in neighbours})

    def _simpler(self, count: int) -> list[Point]:
        """The centre with several changes undone at once. Genes can prop each other up, so that none can go alone."""
        if len(made := self._made(self._centre)) < 2:
            return []
        undone = (self._quick.sample(made, self._quick.randint(2, len(made))) for _ in range(_DRAWS * count))
        points = dict.fromkeys(map(self._without, undone))
        if not points:
            return []
        luck = self._rng.normal(0, _SIMPLER_DOUBT, len(points))
        order = np.argsort(-(self.worth(list(points)) + luck), kind="stable")
        return [list(points)[place] for place in order[:count]]

    def _aside(self, each: int) -> list[Point]:
        """Trials without some of the centre's jumps, in search of others that would do better in their place."""
        jumps = [i for i in self._made(self._centre) if self._space.knobs[i].jumps_from(self._origin[i])]
        points = []
        for _ in range(_ASIDE_BASES if jumps else 0):
            undone = self._quick.sample(jumps, self._quick.randint(1, len(jumps)))
            points += self._sample(self._without(undone), each, undone)
        return points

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

    def _sample(self, base: Point, count: int, kept: Sequence[int] = ()) -> list[Point]:
        """Each trial draws the effect of every change from the model, and makes the best few. Knobs `kept` stay."""
        if not (neighbours := [one for one in self._neighbours(base) if one[0] not in kept]):
            return [base] * count
        features, changes = self._described(base, neighbours)
        means = _by_knob(self._gains(base, neighbours), neighbours)
        jumping = np.array([self._space.knobs[index].jumps_from(base[index]) for index, _ in neighbours])
        draws = []
        for gains, doubt, (columns, values), jumps in zip(
            means, self._model.doubts(features, changes), changes, jumping, strict=True
        ):
            lengths = (values - features[columns]) ** 2 @ self._model.effects[columns]
            charges = jumps * _SHORT_JUMPS * (lengths - lengths.min())
            root = np.linalg.cholesky(doubt + 1e-7 * np.eye(len(doubt)))
            draws.append(gains - charges + self._rng.standard_normal((count, len(doubt))) @ root.T)
        picks = [drawn.argmax(axis=1) for drawn in draws]
        points = []
        for trial, tops in enumerate(np.transpose([drawn.max(axis=1) for drawn in draws])):
            order = np.argsort(-tops, kind="stable")
            allowed = ~jumping[order] | (np.cumsum(jumping[order]) <= self._jumps)
            chosen = order[allowed & (tops[order] > 0)][: self._count()]
            points.append(
                self._space.changed(
                    base, {neighbours[n][0]: neighbours[n][1][picks[n][trial]] for n in chosen}
                )
            )
        return points


def _by_knob(gains: Floats, changes: Sequence[Values]) -> list[Floats]:
    return np.split(gains, list(accumulate(len(genes) for _, genes in changes[:-1])))
