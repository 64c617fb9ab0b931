"""Advice on a Strike plan."""

from sparmate.api.strike_learn import record
from sparmate.base.errors import in_range
from sparmate.base.files import StrPath
from sparmate.base.progress import Progress, silent
from sparmate.strike.advice import Advice, advise
from sparmate.strike.learning import learn_habits
from sparmate.strike.mission import Mission
from sparmate.strike.plan import PlanSource
from sparmate.strike.style import Style, load_style


def advise_plan(
    mission: Mission | StrPath,
    plan: PlanSource,
    *,
    style: Style | StrPath | None = None,
    changes: int = 3,
    progress: Progress = silent,
) -> Advice:
    """The few small changes that help a plan most. They keep to `style`, or else to the plan's own."""
    in_range("changes", changes, 1, 100)
    recording = record(mission, plan)
    kept = learn_habits([recording])[0] if style is None else load_style(style)
    return advise(recording, kept, changes, progress)
