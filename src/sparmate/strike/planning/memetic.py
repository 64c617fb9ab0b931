"""The default planner: a small population of tours, each child improved by local search."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from sparmate.base.progress import Progress, silent
from sparmate.evolution import CaseBase, Injection, Search, Select, Settings
from sparmate.strike.board import Board
from sparmate.strike.kernel.moves import Draft
from sparmate.strike.kernel.score import ASSET, LANE, NONE, TARGET
from sparmate.strike.kernel.search import anneal
from sparmate.strike.plan import Plan
from sparmate.strike.planning.planner import Planned, Planner
from sparmate.strike.routing.gaps import WIDEST_CONFINED, find_gaps
from sparmate.strike.routing.legs import route_tour, shared_table
from sparmate.strike.routing.router import Lane
from sparmate.strike.scoring import Score, score_on
from sparmate.strike.style.cases import adapt, describe
from sparmate.strike.style.model import Style

# A platform has most to lose while it is armed, less on the way home, and least among wingmen.
LANES = tuple(Lane(caution=caution, tight=True) for caution in (0.8, 0.25, 0.0))
AFTER_SUPPRESSION = Lane(caution=0.5, survivors=0.1, tight=True)
NEIGHBOURS = 48  # targets that a target has legs to, so that legs grow no faster than targets
POPULATION = 5
_FIRST_DEPTH, _MAX_DEPTH = 16, 12_000  # evaluations of one local search
_DEPTH_PER_PAIR = 15  # of assets, at most: a small mission gains more from many short searches
_DEPTH_SHARE = 0.25  # of the evaluations so far: any moment is a good one to stop
_TEMPERATURE = 0.1  # of a typical strike's gain
_MAX_ASSETS_UNCOOLED = 60  # with more, one local search has no time to mend what such heat breaks
_RESTART_RATE, _CROSSOVER_RATE = 0.15, 0.5  # chances that a child starts anew, or has two parents
_LANE_EVERY = 20_000  # evaluations, at most, until the next lane opens
_WARM_START_COOLING = 0.5  # of the usual temperature, in a search that has cases
_REPLAN_DEPTH = 100  # of the first local search after a pop-up
_WARM_START_CASES = 2  # the newest cases join the first population


def default_budget(board: Board) -> int:
    return min(max(4000 * len(board.assets), 30_000), 250_000)


class MemeticPlanner(Planner):
    """A tour holds the order of visits, may leave assets unused, and has a lane for each leg.

    `style` must be the one whose skips the board leaves out. The other arguments are as for `PaperPlanner`.
    """

    def __init__(
        self,
        board: Board,
        rng: Generator,
        *,
        evaluations: int | None = None,
        style: Style | None = None,
        cases: CaseBase | None = None,
        injection: Injection[Any] | None = None,
        record: CaseBase | None = None,
        workers: int = 1,
    ) -> None:
        super().__init__()
        self._board, self._scratch, self._workers = board, board.scratch(), workers
        self._style = style or Style()
        lanes = (*LANES, AFTER_SUPPRESSION) if (board.forces.target_threat != NONE).any() else LANES
        self._table = shared_table(board, lanes, self._style.gates(board.mission), NEIGHBOURS)
        self._open = 0
        self._draft = Draft(
            tour=board.idle_tour(),
            target_at=np.array([target.at for target in board.targets], float).reshape(-1, 3),
            standing=np.zeros(len(board.targets)),
            loose=np.zeros(len(board.assets), bool),
            random=rng.integers(0, 2**64, 1, np.uint64),
        )
        gains = board.gains[board.forces.asset_weapon]
        self._temperature = _TEMPERATURE * float(gains[gains > 0].mean()) if gains.any() else 0.0
        self._temperature /= max(len(board.assets) / _MAX_ASSETS_UNCOOLED, 1)
        budget = (evaluations or default_budget(board)) if gains.any() else 1
        self._lane_choices = self._style.lane_choices()[: budget - 1]
        self._budget = budget - len(self._lane_choices)
        known = cases.encode(self)[::-1] if cases else []
        self._lane_every = min(self._budget // 16 + 1, _LANE_EVERY)
        self._first_lanes = len(lanes) if known else 1  # a case may use any
        self._max_depth = min(_DEPTH_PER_PAIR * max(len(board.assets), 3) ** 2, _MAX_DEPTH)
        self._temperature *= _WARM_START_COOLING if known else 1
        self._first_depth, start = _FIRST_DEPTH, known[:_WARM_START_CASES]
        if known and board.situation.positions:  # in flight, the newest cases are this very plan
            self._first_depth, start = _REPLAN_DEPTH, (start * POPULATION)[:POPULATION]
        self.search = Search(
            TourGenome(board),
            Settings(population=POPULATION, children=1, evaluations=self._budget),
            rng,
            start=start,
            injection=replace(injection or Injection(()), cases=known[_WARM_START_CASES:]),
            on_best=None if record is None else record.recorder(self),
        )

    def step(self, progress: Progress = silent) -> None:
        tours, used = self.search.ask().copy(), self.search.evaluations
        self._open_lanes(self._first_lanes + used // self._lane_every, progress)
        depth = min(max(int(used * _DEPTH_SHARE), self._first_depth), self._max_depth)
        depth = min(depth, (self._budget - used) // len(tours))
        self.search.tell([self._improve(tour, depth) for tour in tours], tours, depth * len(tours))

    def best(self) -> Planned:
        board, tour = self._board, self.search.best.member
        if self.search.best.fitness < 0 and not board.situation.positions:
            tour = board.idle_tour()
        plan = self._table.plan(tour)
        plan, score, tried = self._styled(tour, plan, score_on(board, plan))
        return Planned(
            self._without_duds(plan), score, self._style.rc, self.search.evaluations + tried, self.seconds
        )

    def describe(self, member: np.ndarray) -> Any:
        return describe(self._board, member, self._style.rc, lanes=True)

    def encode(self, meaning: Any) -> np.ndarray:
        tour = adapt(self._board, meaning, self._table.reachable)[0]
        tour[tour[:, LANE] >= len(self._table.lanes), LANE] = 0
        return tour

    def _open_lanes(self, count: int, progress: Progress) -> None:
        """Lanes are routed one by one as the search goes on, so that a good plan comes early."""
        count = min(count, len(self._table.lanes))
        if count > self._open:
            ways = np.arange(len(self._table.arrays[0].row_start))
            self._table.route((ways % len(self._table.lanes) < count)[:, None], progress, self._workers)
            self._open = count

    def _improve(self, tour: np.ndarray, evaluations: int) -> float:
        """Local search in place. A tour that needs a leg which the table lacks starts anew."""
        self._draft.loose[tour[(tour[:, TARGET] == NONE) & (tour[:, ASSET] != NONE), ASSET]] = True
        network, legs = self._table.arrays
        arrays = (self._board.forces, network._replace(lanes=self._open), legs, self._scratch, self._draft)
        fitness = anneal(*arrays, tour.copy(), tour, np.zeros((0, 0), bool), evaluations, self._temperature)
        if fitness > -np.inf:
            return fitness
        tour[:, TARGET] = NONE
        return self._improve(tour, evaluations)

    def _styled(self, tour: np.ndarray, plan: Plan, score: Score) -> tuple[Plan, Score, int]:
        """The tour with the most room and side that the style's allowance pays for, and the scorings used."""
        least = score.fitness - self._style.allowance * abs(score.fitness)
        for tried, lanes in enumerate(self._lane_choices, 1):
            styled = route_tour(
                self._board, in_turns(self._board, tour, len(lanes)), lanes, self._table.gates
            )
            if (its := score_on(self._board, styled)).fitness >= least and self._same_gaps(plan, styled):
                return styled, its, tried
        return plan, score, len(self._lane_choices)

    def _same_gaps(self, plan: Plan, styled: Plan) -> bool:
        """Whether each leg still passes its narrowest gap, if the style asks for that."""
        if not self._style.through:
            return True
        gaps = find_gaps(self._board, WIDEST_CONFINED)
        return all(
            gaps.narrowest(gaps.passed(leg) & gaps.passed(new)) == gaps.narrowest(gaps.passed(leg))
            for leg, new in zip(plan.legs(), styled.legs(), strict=True)
        )

    def _without_duds(self, plan: Plan) -> Plan:
        """The search may aim an asset that can do no harm, to escort a wingman. The flight stays."""
        board, sorties = self._board, []
        for platform, sortie in zip(board.platforms, plan.platforms, strict=True):
            strikes = tuple(
                strike
                for strike in sortie.strikes
                if board.mission.chance(
                    platform.assets[strike.asset], board.targets[board.target_number[strike.target]].kind
                )
            )
            sorties.append(sortie.model_copy(update={"strikes": strikes}))
        return Plan(platforms=tuple(sorties))


def in_turns(board: Board, tour: np.ndarray, lanes: int) -> np.ndarray:
    """The tour with the platforms that fly taking turns among so many lanes."""
    first, tour = board.forces.first_slot, tour.copy()
    flies = np.logical_or.reduceat(tour[:, TARGET] != NONE, first[:-1])
    tour[:, LANE] = np.repeat((np.cumsum(flies) - 1) % lanes, np.diff(first))
    return tour


class TourGenome:
    """A batch is an array of tours. Variation only removes strikes; the local search fills them in again."""

    def __init__(self, board: Board) -> None:
        self._idle = board.idle_tour()
        self._platform = np.repeat(np.arange(len(board.platforms)), np.diff(board.forces.first_slot))

    def random(self, count: int, rng: Generator) -> np.ndarray:
        return self._idle[None].repeat(count, axis=0)

    def vary(self, population: np.ndarray, select: Select, count: int, rng: Generator) -> np.ndarray:
        children = population[select(count)]
        for child, mate in zip(children, population[select(count)], strict=True):
            if rng.random() < _CROSSOVER_RATE:
                whole_sorties = (rng.random(self._platform[-1] + 1) < 0.5)[self._platform]
                child[whole_sorties] = mate[whole_sorties]
            dropped = 1.0 if rng.random() < _RESTART_RATE else 2 / len(child)
            child[rng.random(len(child)) < dropped, TARGET] = NONE
        return children

    def distance(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The number of assets whose targets differ."""
        one, other = (np.take_along_axis(b[..., TARGET], b[..., ASSET].argsort(), 1) for b in (rows, columns))
        return np.asarray((one[:, None] != other).sum(axis=2), float)

    def take(self, batch: np.ndarray, places: np.ndarray) -> np.ndarray:
        return batch.take(places, axis=0)

    def join(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.concatenate((first, second))

    def pack(self, members: Sequence[np.ndarray]) -> np.ndarray:
        return np.array(members, np.int32).reshape(-1, *self._idle.shape)

    def member(self, batch: np.ndarray, place: int) -> np.ndarray:
        return np.array(batch[place])
