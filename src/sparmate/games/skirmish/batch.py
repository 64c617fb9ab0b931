"""Matches set up for the kernel, and their results read back."""

import threading
from collections.abc import Sequence
from typing import Literal

import numpy as np

from sparmate.base.errors import InputError
from sparmate.games.protocol import Match, Points, Result, Step, Tally
from sparmate.games.skirmish.board import Board
from sparmate.games.skirmish.faction import Faction
from sparmate.games.skirmish.kernel import layout
from sparmate.games.skirmish.kernel.match import run
from sparmate.scripts.genes import Genes

MAX_SEED = 2**31 - 1
_TOTALS = ["military", "building", "activated", "first_attack"]
_scratch = threading.local()


def score(points: Points) -> float:
    """The score that decides a match at the end cycle."""
    return (7 * points.military + 3 * points.building) / 10


class Batch:
    """Matches on one board, which the kernel plays in turn without the GIL. A table of one can pause."""

    def __init__(
        self,
        factions: tuple[Faction, Faction],
        board: Board,
        matches: Sequence[Match],
        scripts: Sequence[tuple[Genes, Genes]],
    ) -> None:
        self.factions, self.board = factions, board
        self.fresh = np.frombuffer(bytearray(factions[0].side.data) + factions[1].side.data, layout.SIDE)
        orders, jobs, first = bytearray(), [], 0
        for match, (a, b) in zip(matches, scripts, strict=True):
            if match.seat not in (0, 1) or not 0 <= match.seed <= MAX_SEED:
                raise InputError(
                    f"a seat is 0 or 1 and a seed 0 to {MAX_SEED}, not {match.seat} and {match.seed}"
                )
            orders += factions[0].encode(a, factions[0].rules.start)[0]
            orders += factions[1].encode(b, factions[1].rules.start)[0]
            jobs.append((match.seed, match.seat, first, len(a), len(b), 0, 0, 0, 0, 0))
            first += len(a) + len(b)
        self.orders, self.jobs = np.frombuffer(orders, layout.ORDER), np.array(jobs, layout.JOB)
        self.tallies = np.empty(2 * len(jobs), layout.TALLY)

    def run(self, world: np.ndarray, until: int) -> None:
        run(world, self.board.record, self.fresh, self.orders, self.jobs, self.tallies, until)

    def steps(self, row: int) -> tuple[Step, ...]:
        """The states entered in a row of the tallies, where each match has a row for A and then one for B."""
        faction, other, tally = self.factions[row % 2], self.factions[1 - row % 2], self.tallies[row]
        state, steps = faction.rules.start, []
        for kind, cycle, points, seen in tally["steps"][: tally["step_count"]].tolist():
            state, scored = faction.after_building(state, kind), points.tolist()
            steps.append(Step(state, cycle, Points(*scored[:2]), Points(*scored[2:]), other.named(seen)))
        return tuple(steps)

    def results(self, detail: Sequence[bool]) -> list[Result]:
        made, tallies = self.tallies["made"], []
        for row, (military, building, activated, attack) in enumerate(self.tallies[_TOTALS].tolist()):
            counts, steps = (
                self.factions[row % 2].named(made[row]),
                self.steps(row) if detail[row // 2] else (),
            )
            tallies.append(
                Tally(Points(military, building), activated, None if attack < 0 else attack, counts, steps)
            )
        ends = self.jobs[["cycles", "unit_cycles", "buildings_a", "buildings_b"]].tolist()
        return [_result(a, b, *end) for a, b, end in zip(tallies[::2], tallies[1::2], ends, strict=True)]


def _result(a: Tally, b: Tally, cycles: int, unit_cycles: int, buildings_a: int, buildings_b: int) -> Result:
    timed_out = buildings_a > 0 and buildings_b > 0
    lead = score(a.points) - score(b.points) if timed_out else buildings_a - buildings_b
    winner: Literal["a", "b"] | None = "a" if lead > 0 else "b" if lead < 0 else None
    return Result(winner, a, b, cycles, timed_out, unit_cycles / max(cycles, 1))


def new_world() -> np.ndarray:
    return np.zeros(1, layout.WORLD)


def thread_world() -> np.ndarray:
    """A world that this thread uses again and again, which keeps it in the processor's cache."""
    if not hasattr(_scratch, "world"):
        _scratch.world = new_world()
    world: np.ndarray = _scratch.world
    return world
