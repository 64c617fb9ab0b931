"""Learning a routing style from recorded plans."""

from collections.abc import Iterable

from sparmate.base.errors import InputError, in_range
from sparmate.base.files import StrPath
from sparmate.base.progress import Progress, silent
from sparmate.strike.learning import learn_style
from sparmate.strike.mission import Mission, load_mission
from sparmate.strike.plan import PlanSource, load_plan
from sparmate.strike.recording import Recording
from sparmate.strike.style import Style

MAX_RECORDINGS = 1000


def learn_strike_style(
    recordings: Iterable[tuple[Mission | StrPath, PlanSource]], *, progress: Progress = silent
) -> Style:
    """The style of a player, from pairs of a mission and the plan that they made for it."""
    pairs = list(recordings)
    in_range("the number of recorded plans", len(pairs), 1, MAX_RECORDINGS)
    loaded = [record(mission, plan) for mission, plan in pairs]
    if not any(recording.flown.any() for recording in loaded):
        raise InputError("no platform leaves the ground in these plans, so they show no style")
    return learn_style(loaded, progress)


def record(mission: Mission | StrPath, plan: PlanSource) -> Recording:
    mission = load_mission(mission)
    return Recording(mission, load_plan(plan, mission))
