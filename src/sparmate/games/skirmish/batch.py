"""Matches set up for the kernel, and their results read back."""

import threading
from collections.abc import Sequence
from typing import Literal

import numpy as np

from sparmate.base.errors import InputError
from sparmate.games.protocol import Match, Observation, Points, Result, Step, Tally
from sparmate.games.skirmish.board import Board
from sparmate.games.skirmish.kernel import layout
from sparmate.games.skirmish.kernel.match import run
from sparmate.games.skirmish.player import Player
from sparmate.scripts.genes import Script

MAX_SEED = 2**31 - 1
_TOTALS = ["military", "building", "activated", "first_attack"]
_scratch = threading.local()


def score(points: Points) -> float:
    """The score that decides a match at the end cycle."""
    return (layout.KILL_TENTHS * points.military + layout.MAKE_TENTHS * points.building) / 10


class Batch:
    """Matches on one board, which the kernel plays in turn without the GIL. A table of one can pause."""

    def __init__(
        self,
        players: tuple[Player, Player],
        board: Board,
        matches: Sequence[Match],
        scripts: Sequence[tuple[Script, Script]],
    ) -> None:
        self.players, self.board, self._matches = players, board, matches
        self.factions = players[0].faction, players[1].faction
        self.fresh = np.frombuffer(bytearray(players[0].side.data) + players[1].side.data, layout.SIDE)
        for match in matches:
            if match.seat not in (0, 1) or not 0 <= match.seed <= MAX_SEED:
                raise InputError(
                    f"a seat is 0 or 1 and a seed 0 to {MAX_SEED}, not {match.seat} and {match.seed}"
                )
        self.jobs = jobs = np.zeros(len(matches), layout.JOB)
        jobs["seed"], jobs["seat"] = [match.seed for match in matches], [match.seat for match in matches]
        encoded = [
            player.encode(script) for pair in scripts for player, script in zip(players, pair, strict=True)
        ]
        self.orders, jobs["orders"] = _joined([script.orders for script in encoded], layout.ORDER)
        self.reactions, jobs["reactions"] = _joined([script.reactions for script in encoded], layout.REACTION)
        observed = [number for number, match in enumerate(matches) if match.observe]
        self.samples = np.zeros(len(observed), layout.SAMPLE)
        self.samples["step"] = layout.LOOK_PERIOD
        jobs["sample"] = layout.NONE
        jobs["sample"][observed] = range(len(observed))
        self.tallies = np.empty(2 * len(jobs), layout.TALLY)

    def run(self, world: np.ndarray, until: int) -> None:
        scripts = self.fresh, self.orders, self.reactions
        run(world, self.board.record, *scripts, self.jobs, self.tallies, self.samples, until)

    def looks(self, row: int) -> tuple[Observation, ...]:
        job = self.jobs[row // 2]
        sample, player, seat = self.samples[job["sample"]], self.players[row % 2], job["seat"] ^ row % 2
        return tuple(player.observations(sample["looks"]["views"][: sample["count"]], seat))

    def steps(self, row: int) -> tuple[Step, ...]:
        """The states entered in a row of the tallies, where each match has a row for A and then one for B."""
        faction, other, tally = self.factions[row % 2], self.factions[1 - row % 2], self.tallies[row]
        state, steps = faction.rules.start, []
        for kind, cycle, points, seen in tally["steps"][: tally["step_count"]].tolist():
            state, scored = faction.after_building(state, kind), points.tolist()
            steps.append(Step(state, cycle, Points(*scored[:2]), Points(*scored[2:]), other.named(seen)))
        return tuple(steps)

    def results(self, *, whole: bool = False) -> list[Result]:
        """With what each match asks for. If `whole`, both sides have their steps, whatever it asks."""
        made, tallies = self.tallies["made"], []
        fired: list[list[tuple[int, int]]] = [[] for _ in range(len(made))]
        where = np.nonzero(self.tallies["fired"] != layout.NONE)
        for row, index, cycle in np.transpose([*where, self.tallies["fired"][where]]).tolist():
            fired[row].append((index, cycle))
        for row, (military, building, activated, attack) in enumerate(self.tallies[_TOTALS].tolist()):
            match, faction, points = (
                self._matches[row // 2],
                self.factions[row % 2],
                Points(military, building),
            )
            if match.focus == "ba"[row % 2] and not whole:
                tally = Tally(points, made=faction.named(made[row]) if match.detail else {})
            else:
                tally = Tally(
                    points,
                    activated,
                    None if attack == layout.NONE else attack,
                    faction.named(made[row]),
                    self.steps(row) if match.detail or whole else (),
                    tuple(fired[row]),
                    self.looks(row) if match.observe else (),
                )
            tallies.append(tally)
        ends = self.jobs[["cycles", "unit_cycles", "timed_out", "lead"]].tolist()
        return [_result(a, b, *end) for a, b, end in zip(tallies[::2], tallies[1::2], ends, strict=True)]


def _joined(parts: Sequence[bytes], record: np.dtype) -> tuple[np.ndarray, np.ndarray]:
    """All sides' records in one array, and for each match where A's begin, B's begin and B's end."""
    ends = np.cumsum([0, *map(len, parts)]) // record.itemsize
    return np.frombuffer(bytearray().join(parts), record), np.transpose([ends[:-1:2], ends[1::2], ends[2::2]])


def _result(a: Tally, b: Tally, cycles: int, unit_cycles: int, timed_out: int, lead: int) -> Result:
    winner: Literal["a", "b"] | None = "a" if lead > 0 else "b" if lead < 0 else None
    return Result(winner, a, b, cycles, bool(timed_out), unit_cycles / max(cycles, 1))


def new_world() -> np.ndarray:
    return np.zeros(1, layout.WORLD)


def thread_world() -> np.ndarray:
    """A world that this thread uses again and again, which keeps it in the processor's cache."""
    if not hasattr(_scratch, "world"):
        _scratch.world = new_world()
    world: np.ndarray = _scratch.world
    return world
