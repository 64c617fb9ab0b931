"""The trials of `paper gap`, and running them."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from sparmate.evolution import CaseBase, Injection, Strategy
from sparmate.runs.seeds import generator_at
from sparmate.strike.board import Board
from sparmate.strike.mission import load_mission
from sparmate.strike.planning.memetic import MemeticPlanner
from sparmate.strike.planning.paper import EVALUATIONS, POPULATION, PaperPlanner
from sparmate.strike.planning.planner import Planner
from sparmate.strike.routing.gaps import is_green
from sparmate.strike.style.model import Style

TEACHER = Path(__file__).with_name("gap_teacher.json")  # a model-written plan that goes round on `corridor`

PLAIN, INJECTED, WHOLE = "no injection", "case injection", "whole population replaced"
INFLATED, STYLED = "injection with fitness inflation", "Sparmate's planner with the style"
VARIANTS = (PLAIN, INJECTED, WHOLE, INFLATED, STYLED)
MISSIONS = ("corridor", "alternate")
BUDGETS = (250, 500, 1000, EVALUATIONS, 5000, 10_000)
POPULATIONS = (10, POPULATION, 50, 100, 200)
STRATEGIES: tuple[Strategy, ...] = ("probabilistic-closest", "closest", "furthest", "random")
INFLATION = 0.1

_INJECTIONS: dict[str, dict[str, Any]] = {
    INJECTED: {},
    WHOLE: {"share": 1.0, "until": 0.0},
    INFLATED: {"inflation": INFLATION},
}


class Trial(NamedTuple):
    """One setting, which is run many times. With a `strategy`, an earlier search's cases join the teacher's."""

    variant: str
    mission: str = MISSIONS[0]
    budget: int = EVALUATIONS
    population: int = POPULATION
    strategy: Strategy | None = None


class Run(NamedTuple):
    green: bool
    rc: float
    fitness: float
    history: list[list[float]]  # best, mean and worst in each generation; kept for Figure 7 alone


class Share(NamedTuple):
    """With the ends of its exact 95% interval."""

    value: float
    low: float
    high: float


class Lesson(NamedTuple):
    """What every run may draw on. All of it comes from `corridor`."""

    style: Style
    earlier: CaseBase
    seed: int


def trials() -> Iterator[Trial]:
    yield from (Trial(variant, budget=budget) for variant in VARIANTS for budget in BUDGETS)
    yield from (Trial(variant, MISSIONS[1]) for variant in VARIANTS)
    sizes = [size for size in POPULATIONS if size != POPULATION]
    yield from (Trial(variant, population=size) for variant in (PLAIN, INJECTED) for size in sizes)
    yield from (Trial(INJECTED, MISSIONS[1], strategy=strategy) for strategy in STRATEGIES)


def prepare(style: Style, seed: int) -> Lesson:
    earlier = style.case_base()
    PaperPlanner(Board(load_mission(MISSIONS[0])), generator_at(seed, "earlier"), record=earlier).run()
    return Lesson(style, earlier, seed)


def run_trial(lesson: Lesson, job: tuple[Trial, range]) -> list[Run]:
    """Some runs of a trial. Run n has the same seed in every trial."""
    trial, numbers = job
    board, runs = Board(load_mission(trial.mission)), []
    for number in numbers:
        planner = _planner(lesson, trial, board, number)
        planned = planner.run()
        history = [list(entry[1:]) for entry in planner.search.history] if trial == Trial(PLAIN) else []
        runs.append(Run(is_green(board, planned.plan), planned.rc, planned.fitness, history))
    return runs


def _planner(lesson: Lesson, trial: Trial, board: Board, number: int) -> Planner:
    rng = generator_at(lesson.seed, "gap", number)
    if trial.variant == STYLED:
        return MemeticPlanner(board, rng, evaluations=trial.budget, style=lesson.style)
    cases = lesson.earlier if trial.strategy else lesson.style.case_base()
    return PaperPlanner(
        board,
        rng,
        evaluations=trial.budget,
        population=trial.population,
        cases=None if trial.variant == PLAIN else cases,
        injection=Injection(
            (), strategy=trial.strategy or STRATEGIES[0], **_INJECTIONS.get(trial.variant, {})
        ),
    )


def share_of(flags: list[bool]) -> Share:
    from scipy.special import betaincinv  # Clopper and Pearson's interval, without the slow scipy.stats

    hits, misses = sum(flags), len(flags) - sum(flags)
    low = float(betaincinv(hits, misses + 1, 0.025)) if hits else 0.0
    return Share(fmean(flags), low, float(betaincinv(hits + 1, misses, 0.975)) if misses else 1.0)
