"""The default planner: a small population of tours, each child improved by local search."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from sparmate.base.progress import Progress, silent
from sparmate.evolution import CaseBase, Injection, Search, Select, Settings
from sparmate.strike.board import Board
from sparmate.strike.cases import adapt, describe
from sparmate.strike.gaps import WIDEST_CONFINED, find_gaps
from sparmate.strike.kernel.moves import Draft
from sparmate.strike.kernel.score import ASSET, LANE, NONE, TARGET
from sparmate.strike.kernel.search import anneal
from sparmate.strike.legs import route_tour, shared_table
from sparmate.strike.plan import Plan
from sparmate.strike.player import Planned, Player
from sparmate.strike.router import Lane
from sparmate.strike.scoring import Score, score_on
from sparmate.strike.style import Style

# A platform has most to lose while it is armed, less on the way home, and least among wingmen.
LANES = tuple(Lane(caution=caution, tight=True) for caution in (0.8, 0.25, 0.0))
AFTER_SUPPRESSION = Lane(caution=0.5, survivors=0.1, tight=True)
NEIGHBOURS = 48  # targets that a target has legs to, so that legs grow no faster than targets
POPULATION = 5
_FIRST_BURST, _LONGEST_BURST = 16, 12_000  # evaluations of one local search
_BURST_PER_PAIR = 15  # of assets, at most: a small mission gains more from many short searches
_BURST_SHARE = 0.25  # of the evaluations so far: any moment is a good one to stop
_HEAT = 0.1  # of a typical strike's gain
_HOT_ASSETS = 60  # with more, one local search has no time to mend what that heat breaks
_FRESH, _CROSSED = 0.15, 0.5  # chances that a child starts anew, or has two parents
_LANE_EVERY = 20_000  # evaluations, at most, until the next lane opens
_WARM_HEAT = 0.5  # of the usual heat, in a search that has cases
_MENDING_BURST = 100  # the first burst after a pop-up
_WARM = 2  # the newest cases join the first population


def default_budget(board: Board) -> int:
    return min(max(4000 * len(board.assets), 30_000), 250_000)


class Planner(Player):
    """A tour holds the order of visits, may leave assets unused, and has a lane for each leg.

    `style` must be the one whose skips the board leaves out. The other arguments are as for `PaperPlayer`.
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
        self._board, self._tally, self._workers = board, board.tally(), workers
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
        self._heat = _HEAT * float(gains[gains > 0].mean()) if gains.any() else 0.0
        self._heat /= max(len(board.assets) / _HOT_ASSETS, 1)
        budget = (evaluations or default_budget(board)) if gains.any() else 1
        self._manners = self._style.manners()[: budget - 1]
        self._budget = budget - len(self._manners)
        known = cases.encode(self)[::-1] if cases else []
        self._lane_every = min(self._budget // 16 + 1, _LANE_EVERY)
        self._first_lanes = len(lanes) if known else 1  # a case may use any
        self._longest_burst = min(_BURST_PER_PAIR * max(len(board.assets), 3) ** 2, _LONGEST_BURST)
        self._heat *= _WARM_HEAT if known else 1
        self._first_burst, start = _FIRST_BURST, known[:_WARM]
        if known and board.situation.positions:  # in flight, the newest cases are this very plan
            self._first_burst, start = _MENDING_BURST, (start * POPULATION)[:POPULATION]
        self.search = Search(
            TourGenome(board),
            Settings(population=POPULATION, children=1, evaluations=self._budget),
            rng,
            start=start,
            injection=replace(injection or Injection(()), cases=known[_WARM:]),
            on_best=None if record is None else record.recorder(self),
        )

    def step(self, progress: Progress = silent) -> None:
        tours, used = self.search.ask().copy(), self.search.evaluations
        self._open_lanes(self._first_lanes + used // self._lane_every, progress)
        burst = min(max(int(used * _BURST_SHARE), self._first_burst), self._longest_burst)
        burst = min(burst, (self._budget - used) // len(tours))
        self.search.tell([self._improve(tour, burst) for tour in tours], tours, burst * len(tours))

    def best(self) -> Planned:
        board, tour = self._board, self.search.best.member
        if self.search.best.fitness < 0 and not board.situation.positions:
            tour = board.idle_tour()
        plan = self._table.plan(tour)
        plan, score, tried = self._in_manner(tour, plan, score_on(board, plan))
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
        arrays = (self._board.forces, network._replace(lanes=self._open), legs, self._tally, self._draft)
        fitness = anneal(*arrays, tour.copy(), tour, np.zeros((0, 0), bool), evaluations, self._heat)
        if fitness > -np.inf:
            return fitness
        tour[:, TARGET] = NONE
        return self._improve(tour, evaluations)

    def _in_manner(self, tour: np.ndarray, plan: Plan, score: Score) -> tuple[Plan, Score, int]:
        """The tour with the most room and side that the style's allowance pays for, and the scorings used."""
        least = score.fitness - self._style.allowance * abs(score.fitness)
        for tried, lanes in enumerate(self._manners, 1):
            mannered = route_tour(
                self._board, in_turns(self._board, tour, len(lanes)), lanes, self._table.gates
            )
            if (its := score_on(self._board, mannered)).fitness >= least and self._same_gaps(plan, mannered):
                return mannered, its, tried
        return plan, score, len(self._manners)

    def _same_gaps(self, plan: Plan, mannered: Plan) -> bool:
        """Whether each leg still passes its narrowest gap, if the style asks for that."""
        if not self._style.through:
            return True
        gaps = find_gaps(self._board, WIDEST_CONFINED)
        return all(
            gaps.narrowest(gaps.passed(leg) & gaps.passed(new)) == gaps.narrowest(gaps.passed(leg))
            for leg, new in zip(plan.legs(), mannered.legs(), strict=True)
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
            if rng.random() < _CROSSED:
                whole_sorties = (rng.random(self._platform[-1] + 1) < 0.5)[self._platform]
                child[whole_sorties] = mate[whole_sorties]
            dropped = 1.0 if rng.random() < _FRESH else 2 / len(child)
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
