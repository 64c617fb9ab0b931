"""Reading a map: a grid of letters that a person can edit."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sparmate.base.errors import InputError, quote
from sparmate.games.skirmish.kernel.layout import LONGEST_SIDE, MAX_MINES

SHORTEST_SIDE = 32
GRASS, FOREST, ROCK, WATER, MINE, HALL, BARRACKS, FARM, WORKER = LETTERS = ".TX~MHBFW"
SIZES = {HALL: 4, MINE: 3, BARRACKS: 3, FARM: 2, WORKER: 1}
_NAMES = {HALL: "hall", MINE: "mine", BARRACKS: "barracks", FARM: "farm"}
_LEGEND = ". grass, T forest, X rock, ~ water, M mine, H hall, B barracks, F farm, W worker"


class Square(NamedTuple):
    """Something drawn on a map, by its top left tile."""

    letter: str
    x: int
    y: int

    @property
    def size(self) -> int:
        return SIZES[self.letter]


@dataclass(frozen=True)
class Map:
    rows: tuple[str, ...]
    squares: tuple[Square, ...]  # in reading order, so the first hall is seat 0's
    lines: tuple[int, ...]  # each row's line in the file
    place: object

    def fault(self, cause: str, at: Square) -> InputError:
        return InputError(
            f"the {_NAMES[at.letter]} in column {at.x + 1} {cause}", self.place, self.lines[at.y]
        )

    @property
    def symmetric(self) -> bool:
        return self.rows == tuple(row[::-1] for row in reversed(self.rows))

    def letters(self) -> np.ndarray:
        return np.array([list(row) for row in self.rows])

    def all(self, letter: str) -> list[Square]:
        return [square for square in self.squares if square.letter == letter]


def parse_map(text: str, place: object = None) -> Map:
    """A map whose drawing is sound. Whether it can be played on shows when a board is made of it."""
    numbered = {number: line.strip().upper() for number, line in enumerate(text.splitlines(), 1)}
    # A row of "#" is more likely a wall than a comment, and must not vanish silently.
    rows = {n: row for n, row in numbered.items() if row and not (row[0] == "#" and _is_comment(row))}
    _check_grid(rows, place)
    drawn = Map(tuple(rows.values()), (), tuple(rows), place)
    found = Map(drawn.rows, _find_squares(drawn), drawn.lines, place)
    halls, mines = found.all(HALL), found.all(MINE)
    if len(halls) > 2:
        raise found.fault("is a third one; a map has one for each of the two sides", halls[2])
    if len(halls) < 2:
        raise InputError(
            f"a map needs two halls (4 by 4 squares of H), not {len(halls)}", place, found.lines[-1]
        )
    if len(mines) > MAX_MINES:
        raise found.fault(f"is over the limit of {MAX_MINES} mines", mines[MAX_MINES])
    return found


def _is_comment(row: str) -> bool:
    return len(row) < SHORTEST_SIDE or not set(row) <= {"#", *LETTERS}


def _check_grid(rows: dict[int, str], place: object) -> None:
    widths = [len(row) for row in rows.values()]
    width = int(np.bincount(widths).argmax()) if widths else 0
    for line, row in rows.items():
        if unknown := set(row) - set(LETTERS):
            column = min(map(row.index, unknown))
            raise InputError(
                f"unknown tile {quote(row[column])} in column {column + 1}; use {_LEGEND}", place, line
            )
        if len(row) != width:
            raise InputError(
                f"the map is ragged: this row has {len(row)} tiles, the others {width}", place, line
            )
    if not SHORTEST_SIDE <= min(width, len(rows)) <= max(width, len(rows)) <= LONGEST_SIDE:
        cause = (
            f"the map is {width} by {len(rows)} tiles; each side must be {SHORTEST_SIDE} to {LONGEST_SIDE}"
        )
        raise InputError(cause, place, max(rows, default=1))


def _find_squares(drawn: Map) -> tuple[Square, ...]:
    letters, squares = drawn.letters(), []
    for y, x in np.argwhere(np.isin(letters, list(SIZES))).tolist():
        if letters[y, x] != GRASS:
            square = Square(str(letters[y, x]), x, y)
            area = letters[y : y + square.size, x : x + square.size]
            if (area == square.letter).sum() < square.size**2:
                raise drawn.fault(
                    f"must be a full {square.size} by {square.size} square of {square.letter}", square
                )
            area[:] = GRASS
            squares.append(square)
    return tuple(squares)
