"""Drawing a Strike mission."""

import io

from sparmate.base.files import StrPath, write_file
from sparmate.reports.strike_map import map_figure, picture_format
from sparmate.strike.mission import Mission, load_mission
from sparmate.strike.plan import PlanSource, load_plan


def draw_map(
    mission: Mission | StrPath,
    path: StrPath,
    plan: PlanSource | None = None,
    *,
    before: PlanSource | None = None,
) -> None:
    """Draws the mission from above into a .png, .svg or .pdf file, with a plan, and an earlier one in dashes."""
    kind, mission, picture = picture_format(path), load_mission(mission), io.BytesIO()
    now, earlier = (None if source is None else load_plan(source, mission) for source in (plan, before))
    map_figure(mission, now, earlier).savefig(picture, format=kind, dpi=130)
    write_file(path, picture.getvalue())
