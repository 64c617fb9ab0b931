"""matches.csv: a row for every match of a run."""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import count

from sparmate.adapt.fitness import score
from sparmate.base.files import StrPath, replacing
from sparmate.games.protocol import Match, Result, Side
from sparmate.scripts.genes import Script
from sparmate.training.matches.arena import Arena, gene_text, side_id
from sparmate.training.matches.outcomes import outcome_of
from sparmate.training.rivals import Rival

COLUMNS = "match stage seed seat map a b outcome score_a score_b cycles timed_out script_a script_b"


@contextmanager
def logging_matches(arena: Arena, path: StrPath, rivals: Sequence[Rival]) -> Iterator[None]:
    """Writes the arena's matches as they come. The file takes its place when the block succeeds."""
    names = {side_id(rival.side): rival.name.removesuffix(f"@{rival.map}") for rival in rivals}
    numbers = count(1)

    def name(side: Side) -> str:
        return _as_text(names.get(key := side_id(side), key))

    def write(match: Match, result: Result) -> None:
        where = next(numbers), arena.task.lower(), match.seed, match.seat, _as_text(match.map)
        scores = round(score(*result.a.points), 2), round(score(*result.b.points), 2)
        end = outcome_of(result), *scores, result.cycles, int(result.timed_out)
        scripts = (_line(side) if isinstance(side, tuple) else "" for side in (match.a, match.b))
        writer.writerow((*where, name(match.a), name(match.b), *end, *scripts))

    with replacing(path) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", newline="")
        writer = csv.writer(text)
        writer.writerow(COLUMNS.split())
        arena.watch = write
        try:
            yield
        finally:
            arena.watch = None
            text.detach()


@lru_cache(maxsize=512)
def _line(script: Script) -> str:
    return "; ".join(map(gene_text, script))


def _as_text(name: str) -> str:
    """A spreadsheet would run a name that starts like a formula."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name
