from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import App, Parameter

from sparmate.base.errors import InputError
from sparmate.base.files import check_writable, write_file
from sparmate.cli import options
from sparmate.cli.output import print_json, progress_bar

if TYPE_CHECKING:
    from sparmate.evolution import Injection
    from sparmate.strike.mission import Mission
    from sparmate.strike.plan import Plan
    from sparmate.strike.scoring import Score

command = App(name="strike", help="Plan, score, fly and learn in Strike, the route-planning game.")

MissionName = Annotated[
    str, Parameter(help="A mission file, or corridor, alternate, ambush, pincer or campaign.")
]
PlanFile = Annotated[Path, Parameter(help="A plan file.")]
StyleFile = Annotated[Path | None, Parameter(help="Keep to this style, from `strike learn`.")]
Evaluations = Annotated[
    int | None, Parameter(help="Plans that a search may score. Default: by the mission's size.")
]
Cases = Annotated[Path | None, Parameter(help="A case base to start from and add to. It is made if missing.")]
Out = Annotated[Path | None, Parameter(help="Write the plan to this file.")]
Draw = Annotated[Path | None, Parameter(help="Draw the map to this .png, .svg or .pdf file.")]
Inject = Annotated[
    Literal["probabilistic-closest", "closest", "furthest", "random"],
    Parameter(help="Which cases to inject: like the best plan, unlike the worst, or any."),
]
Share = Annotated[float, Parameter(help="The share of the population that each injection replaces.")]
Every = Annotated[
    int | None, Parameter(help="Generations between injections. Default: log2 of the population.")
]
Until = Annotated[float, Parameter(help="The share of the search after which injection stops.")]


@command.command
def plan(
    mission: MissionName,
    /,
    *,
    style: StyleFile = None,
    evaluations: Evaluations = None,
    seconds: Annotated[
        float | None, Parameter(help="Stop after this long, with the best plan so far.")
    ] = None,
    method: options.Method = "default",
    cases: Cases = None,
    inject: Inject = "probabilistic-closest",
    inject_share: Share = 0.1,
    inject_every: Every = None,
    inject_until: Until = 0.5,
    out: Out = None,
    draw: Draw = None,
    work: options.Work = options.Work(),
    json: options.Json = False,
) -> None:
    """Plan Blue's mission."""
    from sparmate.api.strike_plan import plan_mission

    loaded = _prepare(mission, [style], out=out, draw=draw, cases=cases)
    with progress_bar() as progress:
        planned = plan_mission(
            loaded,
            style=style,
            method=method,
            evaluations=evaluations,
            seconds=seconds,
            cases=cases,
            injection=_injection(inject, inject_share, inject_every, inject_until),
            progress=progress,
            **vars(work),
        )
    effort = f"rc {planned.rc:.2f}; {planned.evaluations:,} evaluations in {planned.seconds:.2f} s"
    _deliver(planned.to_json(), [*_sorties(planned.plan), *_totals(planned.score), effort], out, json)
    _draw(draw, loaded, planned.plan)


@command.command
def score(
    mission: MissionName,
    plan: PlanFile,
    /,
    *,
    draw: Draw = None,
    work: options.NoWork = options.NoWork(),
    json: options.Json = False,
) -> None:
    """Score any plan, also one drawn by hand."""
    from sparmate.api.strike import score_plan

    loaded = _prepare(mission, [plan], draw=draw)
    result = score_plan(loaded, plan)
    _deliver(result.to_json(), _totals(result), None, json)
    _draw(draw, loaded, plan)


@command.command
def fly(
    mission: MissionName,
    /,
    *,
    plan: Annotated[Path | None, Parameter(help="Set out on this plan. Default: plan first.")] = None,
    style: StyleFile = None,
    evaluations: Evaluations = None,
    method: options.Method = "default",
    cases: Cases = None,
    out: Out = None,
    draw: Draw = None,
    work: options.Work = options.Work(),
    json: options.Json = False,
) -> None:
    """Play a mission through, and plan again at each pop-up."""
    from sparmate.api.strike_plan import fly_mission

    loaded = _prepare(mission, [plan, style], out=out, draw=draw, cases=cases)
    with progress_bar() as progress:
        flight = fly_mission(
            loaded,
            plan=plan,
            style=style,
            method=method,
            evaluations=evaluations,
            cases=cases,
            progress=progress,
            **vars(work),
        )
    story = [f"Set out on a plan worth {flight.planned_fitness:,.1f}."]
    story += [
        f"After {r.time:,.1f} units, {', '.join(r.popups)} popped up: planned again." for r in flight.replans
    ]
    _deliver(flight.to_json(), [*story, *_sorties(flight.plan), *_totals(flight.score)], out, json)
    _draw(draw, loaded, flight.plan, flight.first_plan if flight.replans else None)


@command.command
def learn(
    *files: Annotated[str, Parameter(help="A mission and the plan recorded on it, for each recording.")],
    out: Annotated[Path, Parameter(help="Write the style to this file.")],
    method: Annotated[
        options.Method, Parameter(show=False)
    ] = "default",  # one style file serves both methods
    work: options.NoWork = options.NoWork(),
    json: options.Json = False,
) -> None:
    """Learn a routing style from recorded plans: MISSION PLAN [MISSION PLAN]..."""
    from sparmate.api.strike import learn_strike_style

    if not files or len(files) % 2:
        raise InputError(f"give a mission and a plan for each recording, not {len(files)} files")
    _protect(files, out=out)
    with progress_bar() as progress:
        style = learn_strike_style(zip(files[::2], files[1::2], strict=True), progress=progress)
    style.save(out)
    matches = [
        f"{name}: the learned plan lies {match.route_gap:.1f} voxels away on average, with rc {case.rc:.2f}; "
        f"{match.words}."
        for name, case, match in zip(files[1::2], style.cases, style.matches, strict=True)
    ]
    _deliver(style.to_json(), [*style.words, *matches], None, json)


@command.command
def advise(
    mission: MissionName,
    plan: PlanFile,
    /,
    *,
    style: Annotated[Path | None, Parameter(help="Keep to this style. Default: the plan's own.")] = None,
    changes: Annotated[int, Parameter(help="The most changes to propose.")] = 3,
    out: Annotated[Path | None, Parameter(help="Write the changed plan to this file.")] = None,
    draw: Draw = None,
    work: options.NoWork = options.NoWork(),
    json: options.Json = False,
) -> None:
    """Propose the few small changes that help a plan most."""
    from sparmate.api.strike import advise_plan

    loaded = _prepare(mission, [plan, style], out=out, draw=draw)
    with progress_bar() as progress:
        advice = advise_plan(loaded, plan, style=style, changes=changes, progress=progress)
    tips = [f"{tip.gain:+8,.1f}  {tip.text}" for tip in advice.tips] or ["No small change helps this plan."]
    _deliver(advice.to_json(), [*tips, *_totals(advice.score)], out, json)
    _draw(draw, loaded, advice.plan, plan)


@command.command
def red(
    mission: MissionName,
    /,
    *,
    missions: Annotated[int, Parameter(help="Missions to fly.")] = 20,
    popups: Annotated[int, Parameter(help="Pop-ups that Red hides, if the mission has fewer.")] = 1,
    visible: Annotated[int, Parameter(help="Visible threats that Red moves too: the mission's last.")] = 0,
    plan: Annotated[Path | None, Parameter(help="Blue sets out on this plan. Default: it plans.")] = None,
    style: StyleFile = None,
    profile: Annotated[Path | None, Parameter(help="What Red has learnt. It is made if missing.")] = None,
    frozen: Annotated[bool, Parameter(help="Learn nothing. Without a profile, place at random.")] = False,
    evaluations: Evaluations = None,
    method: options.Method = "default",
    draw: Draw = None,
    work: options.Work = options.Work(),
    json: options.Json = False,
) -> None:
    """Let Red learn where to put its threats against one Blue."""
    from sparmate.api.strike import train_red

    loaded = _prepare(mission, [plan, style], profile=profile, draw=draw)
    with progress_bar() as progress:
        series = train_red(
            loaded,
            missions=missions,
            popups=popups,
            visible=visible,
            plan=plan,
            style=style,
            profile=profile,
            frozen=frozen,
            method=method,
            evaluations=evaluations,
            progress=progress,
            **vars(work),
        )
    lines = [
        _totals(each.flight.score, f"Mission {n}: fitness")[0] for n, each in enumerate(series.rounds, 1)
    ]
    for name, (at, chance) in series.red.favourites().items():
        lines.append(f"{name} now stands at [{at[0]:g}, {at[1]:g}] with a chance of {chance:.0%}.")
    _deliver(series.to_json(), lines, None, json)
    last = series.rounds[-1]
    _draw(draw, series.red.deploy(last.posts), last.flight.plan, last.flight.first_plan)


def _prepare(mission: str, inputs: list[Path | None], **outputs: Path | None) -> "Mission":
    """The mission, once it is clear that the work will not be lost or do harm."""
    from sparmate.strike.mission import load_mission

    _protect([mission, *inputs], **outputs)
    if (draw := outputs.get("draw")) is not None:
        from sparmate.reports.strike_map import picture_format

        picture_format(draw)
    return load_mission(mission)


def _protect(inputs: Sequence[object], **outputs: Path | None) -> None:
    written = [path for path in outputs.values() if path is not None]
    for number, path in enumerate(written):
        check_writable(path, [*inputs, *written[:number]])


def _injection(strategy: Any, share: float, every: int | None, until: float) -> "Injection[Any]":
    from sparmate.evolution import Injection

    return Injection((), strategy=strategy, share=share, every=every, until=until)


def _deliver(document: dict[str, Any], lines: list[str], out: Path | None, json: bool) -> None:
    if out is not None:
        from sparmate.strike.plan import plan_text

        write_file(out, plan_text(document))
    if json:
        print_json(document)
    else:
        print("\n".join(lines))


def _sorties(plan: "Plan") -> list[str]:
    return [
        f"{sortie.name}: "
        + (", ".join(f"{s.target} (asset {s.asset})" for s in sortie.strikes) or "no strikes")
        for sortie in plan.platforms
    ]


def _totals(score: "Score", label: str = "Fitness") -> list[str]:
    parts = f"damage to Red {score.damage_red:,.1f}, to Blue {score.damage_blue:,.1f}, distance {score.distance:,.1f}"
    hidden = _totals(score.with_popups, "If the pop-ups fire and Blue flies on,") if score.with_popups else []
    return [f"{label} {score.fitness:,.1f}: {parts}", *hidden]


def _draw(
    path: Path | None, mission: "Mission", plan: "Plan | Path", before: "Plan | Path | None" = None
) -> None:
    if path is not None:
        from sparmate.api.strike import draw_map

        draw_map(mission, path, plan, before=before)
