"""A Strike mission from above, with its threats and routes."""

from collections import Counter
from itertools import cycle
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle

from sparmate.base.errors import InputError
from sparmate.base.files import StrPath
from sparmate.reports.charts import COLOURS, GREY, INK, RED
from sparmate.strike.mission import Mission
from sparmate.strike.plan import Plan

_FORMATS = ("png", "svg", "pdf")
_THREAT, _POPUP, _TERRAIN = RED, "#7b3fa0", "#b8b2a7"
_ROUTES = tuple(colour for colour in COLOURS if colour != _THREAT)
_MAX_NAMES = 16  # more would cover the map


def picture_format(path: StrPath) -> str:
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in _FORMATS:
        raise InputError("a picture's name must end in .png, .svg or .pdf", path)
    return kind


def map_figure(mission: Mission, plan: Plan | None = None, before: Plan | None = None) -> Figure:
    figure = Figure(figsize=(7, 7.3), layout="constrained")
    axes = figure.subplots()
    draw_mission(axes, mission, plan)
    if before is not None:
        draw_routes(axes, before, label="earlier plan", color=GREY, dashed=True)
    if plan is not None:
        draw_routes(axes, plan, label="route")
    labelled = dict(zip(*axes.get_legend_handles_labels()[::-1], strict=True))
    figure.legend(labelled.values(), labelled, loc="outside lower center", ncols=4, frameon=False)
    return figure


def draw_mission(
    axes: Axes, mission: Mission, plan: Plan | None = None, *, rc: float = 1.0, names: bool = True
) -> None:
    """Targets that the plan leaves alone are hollow. With `rc`, a ring shows each threat as the router sees it."""
    axes.set(xlim=(-1, mission.size[0]), ylim=(-1, mission.size[1]), aspect="equal")
    axes.grid(visible=False)
    for block in mission.terrain:
        (x, y, _), (right, top, _) = block.low, block.high
        axes.add_patch(
            Rectangle((x - 0.5, y - 0.5), right - x + 1, top - y + 1, color=_TERRAIN, label="terrain")
        )
    for threat in mission.threats:
        color, label = (_POPUP, "pop-up") if threat.popup else (_THREAT, "threat")
        axes.add_patch(Circle(threat.at[:2], threat.radius, fc=(color, 0.16), ec=color, lw=0.8, label=label))
        if rc != 1:
            axes.add_patch(Circle(threat.at[:2], threat.radius * rc, fill=False, ec=color, lw=0.7, ls=":"))
    struck = Counter(
        strike.target for sortie in (plan.platforms if plan else ()) for strike in sortie.strikes
    )
    for target in mission.strikeable:
        color, left = _POPUP if target.popup else INK, plan is not None and not struck[target.name]
        label = "target left alone" if left else "target"
        axes.plot(*target.at[:2], "s", ms=5, mec=color, mfc="white" if left else color, zorder=4, label=label)
        if names and len(mission.strikeable) <= _MAX_NAMES:
            text = target.name + (f" ×{struck[target.name]}" if struck[target.name] > 1 else "")
            axes.annotate(
                text, target.at[:2], (0, 5), textcoords="offset points", ha="center", size=8, parse_math=False
            )
    for platform in mission.platforms:
        axes.plot(*platform.at[:2], "^", ms=9, color=_ROUTES[0], zorder=4, label="base")


def draw_routes(
    axes: Axes, plan: Plan, *, label: str, color: str | None = None, dashed: bool = False
) -> None:
    """Without a colour, each platform has its own. An arrow on the longest stretch shows the direction."""
    for sortie, shade in zip(plan.platforms, cycle([color] if color else _ROUTES), strict=False):
        if len(sortie.route) > 1:
            route = np.array(sortie.route)[:, :2]
            axes.plot(*route.T, "--" if dashed else "-", color=shade, lw=1.2 if dashed else 1.6, label=label)
            steps = np.diff(route, axis=0)
            longest = np.linalg.norm(steps, axis=1).argmax()
            tail, head = (tuple(route[longest] + share * steps[longest]) for share in (0.49, 0.5))
            axes.annotate(
                "", head, tail, arrowprops={"arrowstyle": "-|>", "color": shade, "shrinkA": 0, "shrinkB": 0}
            )
