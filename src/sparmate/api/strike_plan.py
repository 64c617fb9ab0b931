"""Planning a Strike mission, and flying it through its pop-ups."""

from pathlib import Path
from typing import Any, Literal

from sparmate.base.errors import InputError, in_range, quote, suggest
from sparmate.base.files import StrPath
from sparmate.base.progress import Progress, silent
from sparmate.evolution import CaseBase, Injection
from sparmate.runs.executors import MAX_WORKERS, cores
from sparmate.runs.seeds import generator_at
from sparmate.strike.board import Board, Situation
from sparmate.strike.mission import Mission, load_mission
from sparmate.strike.plan import PlanSource, load_plan
from sparmate.strike.planning.flight import Flight, fly
from sparmate.strike.planning.memetic import MemeticPlanner
from sparmate.strike.planning.paper import PaperPlanner
from sparmate.strike.planning.planner import Planned, Planner
from sparmate.strike.scoring import known_board, score_plan
from sparmate.strike.style.cases import DOMAIN, add_to_file, describe, load_cases
from sparmate.strike.style.model import Style, load_style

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
    planner = start_planning(
        mission,
        style=style,
        method=method,
        evaluations=evaluations,
        cases=base,
        injection=injection,
        seed=seed,
        workers=workers,
    )
    planned = planner.run(seconds, progress)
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
) -> Planner:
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
        return MemeticPlanner(board, rng, style=taught, cases=cases, workers=threads, **options)
    injected = taught.case_base()
    for case in cases or ():
        injected.add(case.meaning)
    return PaperPlanner(Board(mission, situation), rng, cases=injected, **options)


def open_cases(cases: CaseBase | StrPath) -> CaseBase:
    return load_cases(cases) if isinstance(cases, CaseBase) or Path(cases).exists() else CaseBase(DOMAIN)


def keep_cases(base: CaseBase | None, source: CaseBase | StrPath | None) -> None:
    """Adds the cases to their file, if they have one."""
    if base is not None and source is not None and not isinstance(source, CaseBase):
        add_to_file(base, source)


def fly_mission(
    mission: Mission | StrPath,
    *,
    plan: PlanSource | None = None,
    style: Style | StrPath | None = None,
    method: Method = "default",
    evaluations: int | None = None,
    cases: CaseBase | StrPath | None = None,
    injection: Injection[Any] | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress = silent,
) -> Flight:
    """Plays the mission through, and plans again at each pop-up, from the cases of the searches before.

    Blue sets out on `plan`, or else plans first. The options are those of `plan_mission`, for each search.
    """
    mission, taught = load_mission(mission), load_style(style or Style())
    base = CaseBase(DOMAIN) if cases is None else open_cases(cases)

    def search(situation: Situation | None) -> Planned:
        return start_planning(
            mission,
            style=taught,
            method=method,
            evaluations=evaluations,
            cases=base,
            injection=injection,
            seed=seed,
            workers=workers,
            situation=situation,
        ).run(progress=progress)

    if plan is None:
        first = search(None).plan
    else:
        first = load_plan(plan, mission)
        board = known_board(mission, first)
        base.add(describe(board, board.tour_of(board.stops_of(first)), 1.0), source="plan flown")
    flight = fly(mission, first, score_plan(mission, first).fitness, search)
    keep_cases(base, cases)
    return flight
