"""Flying a Strike mission through its pop-ups."""

from typing import Any

from sparmate.api.strike_plan import Method, keep_cases, open_cases, start_planning
from sparmate.base.files import StrPath
from sparmate.base.progress import Progress, silent
from sparmate.evolution import CaseBase, Injection
from sparmate.strike.board import Situation
from sparmate.strike.cases import DOMAIN, describe
from sparmate.strike.flight import Flight, fly
from sparmate.strike.mission import Mission, load_mission
from sparmate.strike.plan import PlanSource, load_plan
from sparmate.strike.player import Planned
from sparmate.strike.scoring import known_board, score_plan
from sparmate.strike.style import Style, load_style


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
