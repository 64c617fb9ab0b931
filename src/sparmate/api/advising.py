"""Advice on a script."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sparmate.base.errors import InputError, in_range
from sparmate.base.files import StrPath, listed, read_text, write_file
from sparmate.base.progress import Progress, silent
from sparmate.games.load import DEFAULT_GAME, GameRef, open_game, use_maps
from sparmate.scripts.genes import Script
from sparmate.scripts.reactions import is_reaction
from sparmate.scripts.text import format_script, gene_lines
from sparmate.training.analysis.advice import Adviser, Edit
from sparmate.training.matches.arena import check_budget, open_arena
from sparmate.training.matches.stored import side_id
from sparmate.training.rivals import RivalRef, check_output, load_rivals, load_script
from sparmate.training.search.breeding import StyleRef
from sparmate.training.search.style import fit_style, learn_style

MAX_CHANGES = 20
SMALLEST_BUDGET = 20


@dataclass(frozen=True)
class Change:
    """One edit, measured on top of those before it."""

    text: str
    line: int  # of the script as it was given
    win_rate: float
    gain: float  # in win rate
    fitness: float
    fitness_gain: float


@dataclass(frozen=True)
class Advice:
    """The outcome of `advise`."""

    before: float  # the win rate of the script as it is
    fitness: float
    games: int  # behind each figure, on fresh seeds
    matches: int
    changes: list[Change]
    text: str  # the script with all the changes

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def advise(
    script: RivalRef,
    against: Sequence[RivalRef] | StrPath,
    *,
    changes: int = 3,
    style: StyleRef | None = None,
    reactions: bool = True,
    out: StrPath | None = None,
    budget: int | None = None,
    game: GameRef = DEFAULT_GAME,
    rival_game: StrPath | None = None,
    map: Sequence[StrPath] | StrPath | None = None,
    seed: int = 0,
    workers: int | None = None,
    cluster: str | None = None,
    resumable: bool = True,
    progress: Progress = silent,
) -> Advice:
    """The few one-line changes that help a script most against the rivals, each with its measured gain.

    They keep to `style`, by default the script's own, and may be `reactions`.
    `budget` counts matches; the default is a tenth of the
    game's for training. The changed script is written to `out`. Unless it is `resumable`, it keeps no journal.
    """
    in_range("changes", changes, 1, MAX_CHANGES)
    check_budget(budget, SMALLEST_BUDGET)
    check_output(out, *listed(against), script, style, game, rival_game, *listed(map))
    with open_game(game, rival_game) as played:
        info, maps = played.info, use_maps(played, map)
        name, genes = load_script(played, script)
        if not (rivals := load_rivals(played, against)):
            raise InputError("name at least one script to advise against")
        manner = fit_style(learn_style(info, [(name, genes)]) if style is None else style, info)
        job = ["advise", side_id(genes), [side_id(rival.side) for rival in rivals], seed, reactions]
        with open_arena(played, job if resumable else None, workers, cluster, progress) as arena:
            arena.task = "Trying changes"
            arena.limit = arena.total = budget or max(SMALLEST_BUDGET, info.budget // 10)
            adviser = Adviser(arena, rivals, maps, manner, seed, reactions)
            first = last = adviser.measure(genes)
            lines, found = _lines_of(script, genes), []
            for edit, after in adviser.improve(genes, first, changes):
                text, line = _told(edit, genes, lines)
                gains = after.win_rate - last.win_rate, after.fitness, after.fitness - last.fitness
                found.append(Change(text, line, after.win_rate, *gains))
                lines[edit.at : edit.at + bool(edit.old)] = [line] * bool(edit.new)
                genes, last = edit.applied(genes), after
    text = format_script(genes, info.rules)
    if out is not None:
        write_file(out, text)
    return Advice(first.win_rate, first.fitness, first.games, arena.matches, found, text)


def _lines_of(source: RivalRef, genes: Script) -> list[int]:
    if isinstance(source, str | os.PathLike) and os.path.isfile(source):  # noqa: PTH113
        numbered = sorted(gene_lines(read_text(source)), key=lambda pair: is_reaction(pair[1]))
        return [number for number, _ in numbered]
    return list(range(1, len(genes) + 1))


def _told(edit: Edit, genes: Script, lines: Sequence[int]) -> tuple[str, int]:
    if edit.old:
        return f'change "{edit.old}" to "{edit.new}"' if edit.new else f'remove "{edit.old}"', lines[edit.at]
    if edit.at == len(genes):
        return f'add "{edit.new}" at the end', max(lines, default=1)
    return f'add "{edit.new}" before "{genes[edit.at]}"', lines[edit.at]
