"""Scoring a Strike plan, and checking Strike's files."""

from sparmate.base.files import StrPath
from sparmate.strike import scoring
from sparmate.strike.cases import load_cases
from sparmate.strike.mission import Mission, load_mission
from sparmate.strike.plan import PlanSource, load_plan, read_plan
from sparmate.strike.scoring import Score
from sparmate.strike.style import load_style


def score_plan(mission: Mission | StrPath, plan: PlanSource) -> Score:
    """Scores any plan, given as a file, as JSON data or as a `Plan`. A mission is a file or a built-in name."""
    mission = load_mission(mission)
    return scoring.score_plan(mission, load_plan(plan, mission))


def check_mission(path: StrPath) -> str:
    """Says what a sound file holds, as do the other checks. Faults raise `InputError`."""
    mission = load_mission(path)
    counts = f"platforms: {len(mission.platforms)}, targets: {len(mission.targets)}"
    return f"a Strike mission ({counts}, threats: {len(mission.threats)}, pop-ups: {len(mission.popups)})"


def check_plan(path: StrPath) -> str:
    """Checks the form alone; `score_plan` checks a plan against its mission."""
    sorties = read_plan(path).platforms
    return f"a Strike plan (platforms: {len(sorties)}, strikes: {sum(len(s.strikes) for s in sorties)})"


def check_strike_style(path: StrPath) -> str:
    return "a Strike style. " + " ".join(load_style(path).words)


def check_strike_cases(path: StrPath) -> str:
    return f"a Strike case base (cases: {len(load_cases(path))})"
