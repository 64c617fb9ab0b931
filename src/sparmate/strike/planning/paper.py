"""The genetic algorithm player of Miles, Louis, Cole and McDonnell, with its published settings."""

from dataclasses import replace
from typing import Any

import numpy as np

from sparmate.base.progress import Progress, silent
from sparmate.evolution import BitGenome, CaseBase, Elitist, Injection, Roulette, Search, Settings
from sparmate.strike.board import Board
from sparmate.strike.kernel.score import ASSET, LANE, NONE, TARGET
from sparmate.strike.planning.planner import Planned, Planner
from sparmate.strike.routing.legs import shared_table
from sparmate.strike.routing.router import RC_STEPS, Lane, rc_of, step_of
from sparmate.strike.scoring import score_on
from sparmate.strike.style.cases import adapt, describe

POPULATION = 25
EVALUATIONS = 2500  # the paper gives no budget; this is 100 generations
RC_BITS = 8
RC_LANES = tuple(Lane(rc=rc_of(step)) for step in range(RC_STEPS))


class PaperPlanner(Planner):
    """A bit string holds a target for each asset, then rc. Targets are visited in the order of their assets.

    `injection` says how `cases` are injected; its own list of cases is ignored. A case goes into `record`
    whenever the best improves.
    """

    def __init__(
        self,
        board: Board,
        rng: np.random.Generator,
        *,
        evaluations: int | None = None,
        population: int = POPULATION,
        cases: CaseBase | None = None,
        injection: Injection[Any] | None = None,
        record: CaseBase | None = None,
    ) -> None:
        super().__init__()
        self._board, self._scratch = board, board.scratch()
        self._table = shared_table(board, RC_LANES)
        self._idle, self._slots = board.idle_tour(), board.asset_slots
        self._bits = max(len(board.targets) - 1, 1).bit_length()
        self._weights = 1 << np.arange(max(self._bits, RC_BITS))[::-1]
        self._choices = self._number_targets()
        self._assets = np.arange(len(board.assets))
        self.search = Search(
            BitGenome(len(board.assets) * self._bits + RC_BITS, crossover=0.95, mutation=0.01),
            Settings(
                population=population,
                selection=Roulette(),
                survival=Elitist(),
                evaluations=evaluations or EVALUATIONS,
            ),
            rng,
            injection=replace(injection or Injection(()), cases=cases.encode(self)) if cases else None,
            on_best=None if record is None else record.recorder(self),
        )

    def step(self, progress: Progress = silent) -> None:
        self.search.tell(self._table.score(self.decode(self.search.ask()), self._scratch, progress))

    def best(self) -> Planned:
        tour = self.decode(self.search.best.member[None])[0]
        plan = self._table.plan(tour)
        rc = rc_of(int(tour[0, LANE]))
        return Planned(plan, score_on(self._board, plan), rc, self.search.evaluations, self.seconds)

    def decode(self, batch: np.ndarray) -> np.ndarray:
        """The tours of a batch of bit strings. Every string is a legal plan."""
        numbers = batch[:, :-RC_BITS].reshape(len(batch), -1, self._bits) @ self._weights[-self._bits :]
        tours = self._idle[None].repeat(len(batch), axis=0)
        tours[:, self._slots, TARGET] = self._choices[self._assets, numbers]
        tours[:, :, LANE] = (batch[:, -RC_BITS:] @ self._weights[-RC_BITS:])[:, None]
        return tours

    def describe(self, member: np.ndarray) -> Any:
        tour = self.decode(member[None])[0]
        return describe(self._board, tour, rc_of(int(tour[0, LANE])))

    def encode(self, meaning: Any) -> np.ndarray:
        """The string has no order and no unused asset, so an asset without a target gets its most rewarding."""
        tour, rc = adapt(self._board, meaning, self._table.reachable)
        forces, numbers = self._board.forces, np.zeros(len(self._assets), np.int64)
        for asset, target in tour[tour[:, ASSET] != NONE][:, [ASSET, TARGET]].tolist():
            choices = self._choices[asset]
            gains = np.append(self._board.gains[forces.asset_weapon[asset]], 0)
            numbers[asset] = np.argmax(gains[choices] if target == NONE else choices == target)
        allocation = (numbers[:, None] & self._weights[-self._bits :]).ravel()
        return (np.append(allocation, step_of(rc) & self._weights[-RC_BITS:]) > 0).astype(np.uint8)

    def _number_targets(self) -> np.ndarray:
        """[asset, number] -> target. Numbers past the last target in reach begin again at the first."""
        rows = [np.flatnonzero(row) if row.any() else np.array([NONE]) for row in self._table.reachable]
        return np.array([np.resize(row, 1 << self._bits) for row in rows])[self._board.asset_platform]
