"""A routing style: what a player prefers beyond the score, its file, and what it means on a board."""

import json
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from sparmate.base.errors import InputError
from sparmate.base.files import StrPath, check_stamp, parse_json, read_text, stamp, write_file
from sparmate.base.models import Model, validate
from sparmate.evolution import CaseBase
from sparmate.strike.board import Board
from sparmate.strike.mission import Chance, Mission, Number, Side, Word
from sparmate.strike.routing.gaps import find_gaps
from sparmate.strike.routing.legs import LegTable
from sparmate.strike.routing.router import MAX_RC, NO_GATES, Lane
from sparmate.strike.style.cases import DOMAIN, PlanCase

KIND, VERSION = "strike-style", 1
DETOUR = 3.0  # map diagonals that the planner flies rather than pass one narrow gap
_CORRIDOR_DETOUR = 9.0  # more, since the way round may have gaps of its own
_BUSY = 0.6  # of the traffic in the busiest gap
ALIKE = 1.3  # a gap up to so many times as wide as another is no more open

Width = Annotated[Number, Field(ge=1, le=MAX_RC)]


class Confined(Model):
    """Gaps between threats up to the width `avoided` are shunned, and a mission's corridor up to `accepted`.

    The corridor is the gap that most of the score's ways from a base to the targets pass.
    """

    avoided: Width
    accepted: Width

    def gates(self, mission: Mission) -> np.ndarray:
        """The gaps that the router pays to cross. Pop-ups make none, so they stay the same during a flight."""
        board = Board(mission)
        gaps = find_gaps(board, self.accepted)
        shunned, corridors = gaps.plain & (gaps.widths <= self.avoided), np.zeros(len(gaps.gates), bool)
        for routes in LegTable(board, [Lane()]).approaches() if len(gaps.gates) else ():
            traffic = sum((gaps.passed(route) for route in routes), np.zeros(len(gaps.gates)))
            busy = traffic > _BUSY * traffic.max()
            if busy.any():
                corridors |= busy & (gaps.plain | (gaps.widths < gaps.narrowest(busy & gaps.plain)))
                shunned |= gaps.plain & (gaps.widths <= ALIKE * gaps.narrowest(busy))
        return gaps.closed(mission.diagonal * np.where(corridors, _CORRIDOR_DETOUR, DETOUR * shunned))


class Fit(Model):
    """How close a learned case comes to the plan that it was learned from."""

    recorded_fitness: Number
    learned_fitness: Number
    route_gap: Number  # the mean distance between the routes, in voxels
    steadied_fitness: Number | None = None  # of the recording with its wobble smoothed out, if that is higher

    @property
    def fitness_gap(self) -> float:
        return self._gap_to(self.recorded_fitness)

    @property
    def words(self) -> str:
        """How close the fitness is."""
        text = f"fitness {self.learned_fitness:,.1f} against {self.recorded_fitness:,.1f} ({self.fitness_gap:.1%})"
        if self.steadied_fitness is None:
            return text
        return f"{text}, or {self.steadied_fitness:,.1f} without the wobble ({self._gap_to(self.steadied_fitness):.1%})"

    def _gap_to(self, fitness: float) -> float:
        """As a share of the larger fitness."""
        scale = max(abs(fitness), abs(self.learned_fitness))
        return abs(fitness - self.learned_fitness) / scale if scale else 0.0


class Style(Model):
    """`confined` and `skips` always hold. `room` and `sides` hold as far as `allowance`, a share of fitness, pays.

    With `through`, they never lead a platform round a gap that the score takes. The platforms take turns among
    the `sides`. `cases` and `matches` have an entry for each recorded plan.
    """

    confined: Confined | None = None
    through: bool = False
    room: Width = 1.0
    sides: Annotated[tuple[Side, ...], Field(max_length=8)] = ()
    pull: Chance = 1.0
    allowance: Chance = 0.0
    skips: tuple[Word, ...] = ()
    matches: tuple[Fit, ...] = ()
    cases: tuple[PlanCase, ...] = ()

    @property
    def words(self) -> list[str]:
        """The style in sentences."""
        price = f"where that costs at most {self.allowance:.1%} of the score"
        words = []
        if self.confined:
            words.append(
                f"Avoids confined places: goes round, not between, threats that are up to "
                f"{self.confined.avoided:.2f} times their radii apart, or up to {self.confined.accepted:.2f} "
                "where they flank the short way."
            )
        elif self.through:
            words.append("Takes the short way through confined places.")
        if self.room > 1:
            words.append(f"Keeps room from threats, {self.room:.2f} times their radius, {price}.")
        if self.sides:
            words.append(f"Approaches from the {' and the '.join(self.sides)}, {price}.")
        words += [f"Skips targets of the kind {kind}." for kind in self.skips]
        return words or ["Flies for the score: takes the short way, through confined places too."]

    @property
    def rc(self) -> float:
        """The factor on threats' radii that comes closest to the style."""
        return max(self.room, self.confined.avoided if self.confined else 1.0)

    def gates(self, mission: Mission) -> np.ndarray:
        return self.confined.gates(mission) if self.confined else NO_GATES

    def lane_choices(self) -> list[list[Lane]]:
        """Ways to keep room and side, from the fullest to the least. Each has a lane per side."""
        rooms = [self.room, (1 + self.room) / 2, (3 + self.room) / 4, 1.0]
        pulls = [self.pull, self.pull / 3, 0.0]
        steps = [(0, 0), (1, 1), (3, 1), (0, 2), (1, 2), (2, 2)] if self.sides else [(0, 2), (1, 2), (2, 2)]
        ways = dict.fromkeys((rooms[room], pulls[pull]) for room, pull in steps)
        return [
            styled_lanes(room, self.sides if pull else (), pull) for room, pull in ways if room > 1 or pull
        ]

    def case_base(self) -> CaseBase:
        cases = CaseBase(DOMAIN)
        for case in self.cases:
            cases.add(case.model_dump(mode="json"), source="recorded plan")
        return cases

    def to_json(self) -> dict[str, Any]:
        return {**stamp(KIND, VERSION), "words": self.words, **self.model_dump(mode="json")}

    def save(self, path: StrPath) -> None:
        lines = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in self.to_json().items()]
        write_file(path, "{\n" + ",\n".join(lines) + "\n}\n")


def styled_lanes(room: float = 1.0, sides: tuple[str, ...] = (), pull: float = 1.0) -> list[Lane]:
    return [Lane(room=room, side=side, pull=pull, tight=True) for side in sides or (None,)]


def load_style(source: Style | StrPath) -> Style:
    """A style from its file. The `words` in it are for people, and are not read."""
    if isinstance(source, Style):
        return source
    data = check_stamp(parse_json(read_text(source), source), KIND, VERSION, source)
    style = validate(
        Style, {k: v for k, v in data.items() if k not in ("format", "version", "words")}, source
    )
    if style.confined and style.confined.accepted < style.confined.avoided:
        raise InputError("confined.accepted: this may not be below confined.avoided", source)
    return style
