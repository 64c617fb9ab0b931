"""Planning a Strike mission."""

from pathlib import Path
from typing import Any, Literal

from sparmate.base.errors import InputError, in_range, quote, suggest
from sparmate.base.files import StrPath
from sparmate.base.progress import Progress, silent
from sparmate.evolution import CaseBase, Injection
from sparmate.runs.executors import MAX_WORKERS, cores
from sparmate.runs.seeds import generator_at
from sparmate.strike.board import Board, Situation
from sparmate.strike.cases import DOMAIN, add_to_file, load_cases
from sparmate.strike.mission import Mission, load_mission
from sparmate.strike.paper_player import PaperPlayer
from sparmate.strike.planner import Planner
from sparmate.strike.player import Planned, Player
from sparmate.strike.style import Style, load_style

Method = Literal["default", "paper"]

MAX_EVALUATIONS = 10**9


def plan_mission(
    mission: Mission | StrPath,
    *,
    style: Style | StrPath | None = None,
    method: Method = "default",
    evaluations: int | None = None,
    seconds: float | None = None,
    cases: CaseBase | StrPath | None = None,
    injection: Injection[Any] | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress = silent,
) -> Planned:
    """Plans Blue's mission, without seeing its pop-ups.

    The search starts from `cases` and adds its own to them; a file that is missing is made. `injection` says
    how cases are injected, as in `Injection((), strategy="closest", share=0.2)`. With `seconds`, the search
    may stop early, so the seed alone no longer decides the plan.
    """
    if seconds is not None:
        in_range("seconds", seconds, 0, 10**6)
    base = None if cases is None else open_cases(cases)
    player = start_planning(
        mission,
        style=style,
        method=method,
        evaluations=evaluations,
        cases=base,
        injection=injection,
        seed=seed,
        workers=workers,
    )
    planned = player.run(seconds, progress)
    keep_cases(base, cases)
    return planned


def start_planning(
    mission: Mission | StrPath,
    *,
    style: Style | StrPath | None = None,
    method: Method = "default",
    evaluations: int | None = None,
    cases: CaseBase | None = None,
    injection: Injection[Any] | None = None,
    seed: int = 0,
    workers: int | None = None,
    situation: Situation | None = None,
) -> Player:
    """A search to drive yourself: `step()` it, and take `best()` at any moment. It adds its cases to `cases`."""
    if method not in ("default", "paper"):
        raise InputError(f"unknown method {quote(method)}; {suggest(method, ('default', 'paper'))}")
    if evaluations is not None:
        in_range("evaluations", evaluations, 1, MAX_EVALUATIONS)
    threads = cores() if workers is None else workers
    in_range("workers", threads, 1, MAX_WORKERS)
    mission, taught = load_mission(mission), load_style(style or Style())
    options: dict[str, Any] = {"evaluations": evaluations, "injection": injection, "record": cases}
    rng = generator_at(seed, "strike")
    if method == "default":
        board = Board(mission, situation, taught.skips)
        return Planner(board, rng, style=taught, cases=cases, workers=threads, **options)
    injected = taught.case_base()
    for case in cases or ():
        injected.add(case.meaning)
    return PaperPlayer(Board(mission, situation), rng, cases=injected, **options)


def open_cases(cases: CaseBase | StrPath) -> CaseBase:
    return load_cases(cases) if isinstance(cases, CaseBase) or Path(cases).exists() else CaseBase(DOMAIN)


def keep_cases(base: CaseBase | None, source: CaseBase | StrPath | None) -> None:
    """Adds the cases to their file, if they have one."""
    if base is not None and source is not None and not isinstance(source, CaseBase):
        add_to_file(base, source)
