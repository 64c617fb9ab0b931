"""matches.csv.zst: a row for every match of a run."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import count

import zstandard

from sparmate.adapt.fitness import score
from sparmate.base.files import StrPath, replacing
from sparmate.games.protocol import Match, Result, Side
from sparmate.training.matches.arena import Arena
from sparmate.training.matches.failures import reseeded
from sparmate.training.matches.outcomes import outcome_of
from sparmate.training.matches.stored import side_id, spelt
from sparmate.training.rivals import Rival

COLUMNS = "match,stage,seed,seat,map,a,b,outcome,score_a,score_b,cycles,timed_out,script_a,script_b"
SEAT_COLUMNS = ",players,rank"  # of a game for more than two

_LEVEL = 9  # a quarter fewer bytes than the usual 3; a thread of its own does the work
_NEEDS_QUOTES = re.compile(r'[",\r\n]')


@contextmanager
def logging_matches(arena: Arena, path: StrPath, rivals: Sequence[Rival]) -> Iterator[None]:
    """Writes the arena's matches as they come. The file takes its place when the block succeeds.

    The csv module looks at each letter of each script again in every row, which takes four times as long.
    """
    names = {side_id(rival.side): _cell(rival.name.removesuffix(f"@{rival.map}")) for rival in rivals}
    numbers, several = count(1), arena.game.info.seats[-1] > 2

    def cells(side: Side) -> tuple[str, str]:
        """Its name, and its script."""
        if isinstance(side, tuple):
            _, key, text = spelt(side)
            return names.get(key, key), _script_cell(text)
        return names.get(key := side_id(side)) or _cell(key), ""

    def write(matches: Sequence[Match], results: Sequence[Result]) -> None:
        stage, rows = arena.task.lower(), []
        for match, result in zip(matches, results, strict=True):
            (a, script_a), (b, script_b) = cells(match.a), cells(match.b)
            seats = f",{len(match.sides)},{result.ranks[0] if result.ranks else ''}" if several else ""
            outcome = outcome_of(result) if result.played else "set aside"
            seed = reseeded(match, result.failures).seed if result.failures and result.played else match.seed
            rows.append(
                f"{next(numbers)},{stage},{seed},{match.seat},{_cell(match.map)},{a},{b},"
                f"{outcome},{score(*result.a.points):.2f},{score(*result.b.points):.2f},"
                f"{result.cycles},{int(result.timed_out)},{script_a},{script_b}{seats}\n"
            )
        packed.write("".join(rows).encode(errors="replace"))

    packer = zstandard.ZstdCompressor(_LEVEL, write_checksum=True, threads=1)
    with replacing(path) as file, packer.stream_writer(file, closefd=False) as packed:
        packed.write(f"{COLUMNS}{SEAT_COLUMNS if several else ''}\n".encode())
        arena.watch = write
        try:
            yield
        finally:
            arena.watch = None


@lru_cache(maxsize=4096)
def _script_cell(text: str) -> str:
    """A reaction has semicolons of its own, so reactions are set apart by bars."""
    return _quoted(text.replace("\nwhen ", " | when ").replace("\n", "; "))


@lru_cache(maxsize=256)
def _cell(name: str) -> str:
    """A spreadsheet would run a name that starts like a formula."""
    return _quoted(f"'{name}" if name.startswith(("=", "+", "-", "@")) else name)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
