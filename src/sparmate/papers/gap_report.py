"""The page that `paper gap` writes."""

import numpy as np
from matplotlib.axes import Axes

from sparmate.api.strike import record
from sparmate.papers.gap_experiments import (
    BUDGETS,
    INFLATION,
    INJECTED,
    MISSIONS,
    PLAIN,
    POPULATIONS,
    STRATEGIES,
    STYLED,
    TEACHER,
    VARIANTS,
    Trial,
)
from sparmate.papers.gap_results import NEAR, PUBLISHED, Gap
from sparmate.reports import charts
from sparmate.reports import page as html
from sparmate.reports.strike_map import draw_mission, draw_routes
from sparmate.strike.mission import load_mission
from sparmate.strike.planning.paper import EVALUATIONS, POPULATION
from sparmate.strike.routing.router import MAX_RC, Lane, rc_of, step_of

_COLOURS = dict(
    zip(VARIANTS, (charts.GREY, charts.BLUE, charts.SKY, charts.PURPLE, charts.GREEN), strict=True)
)
_CLIFF = 0b10000000
_CLOSED = 1.42  # just past the rc at which the corridor closes


def gap_page(gap: Gap) -> str:
    runs = len(gap.runs[Trial(PLAIN)])
    tiles = [
        html.Tile(f"{gap.green(trial).value:.0%}", f"green: {trial.variant}", f"the paper: {share:.0%}")
        for trial, share in PUBLISHED.items()
    ]
    tiles.append(html.Tile(f"{gap.green(Trial(STYLED)).value:.0%}", f"green: {STYLED}", "at the same budget"))
    return html.page(
        "Learning to play like a human",
        html.tiles(*tiles),
        *(section(gap) for section in (_shares, _routes, _search, _histograms, _fading)),
        lead="The experiments of Miles, Louis, Cole and McDonnell (2004), run again on Strike. "
        "A green route goes round the threats; a yellow one takes the corridor between them, and scores more.",
        footer=f"{runs} runs of each setting, seed {gap.seed}. Intervals are exact, at 95%.",
    )


def _green(gap: Gap, trial: Trial) -> html.Html:
    return html.with_interval(*gap.green(trial))


def _shares(gap: Gap) -> html.Section:
    rows = [
        [variant, f"{PUBLISHED[Trial(variant)]:.0%}" if Trial(variant) in PUBLISHED else None]
        + [
            cell
            for m in MISSIONS
            for t in [Trial(variant, m)]
            for cell in (_green(gap, t), f"{gap.fitness(t):.0f}")
        ]
        for variant in VARIANTS
    ]
    return html.section(
        "Green routes",
        html.table(["Search", "The paper", "On corridor", "Fitness", "On alternate", "Fitness"], rows),
        html.text(*(_verdict(gap, trial, share) for trial, share in PUBLISHED.items())),
        html.text(_why(gap)),
        html.note(
            f"The paper gives neither its budget, nor its injection settings, nor its mission's numbers. Ours: "
            f"{EVALUATIONS:,} evaluations; a tenth of the population every five generations, for the first half "
            "of the run; and missions that were fixed before any of this was measured. The one case comes from a "
            "model-written plan on corridor, and alternate uses no other. Fitness inflation is only proposed in "
            f"the paper, so the formula is ours: a member gains up to {INFLATION:.0%} of its fitness, by how "
            "like a case it is. The fitness shown is always the game's."
        ),
    )


def _verdict(gap: Gap, trial: Trial, published: float) -> str:
    ours = gap.green(trial)
    relation = "is above" if ours.low > published else "is below" if ours.high < published else "agrees with"
    return f"With {trial.variant}, our share {relation} the paper's {published:.0%}. "


def _why(gap: Gap) -> str:
    """Names a cause only where these runs bear it out."""
    greens = [run.rc for trial in PUBLISHED for run in gap.runs[trial] if run.green]
    on_cliff = sum(step_of(rc) == _CLIFF for rc in greens)
    text = (
        f"Of the {len(greens)} green runs in these three rows, {on_cliff} end with the bits {_CLIFF:08b}, which is "
        f"rc = {rc_of(_CLIFF):.2f}. "
    )
    if 2 * on_cliff > len(greens):
        text += (
            "The values that take the corridor safely, 1 to 1.4, are at least three flipped bits away, and flipping "
            "the first bit alone flies straight through the threats. So a population that has settled on green "
            "stays there, taught or not, and a larger budget hardly fades the style. "
        )
    small, large = (gap.green(Trial(PLAIN, population=size)).value for size in (POPULATION, POPULATIONS[-1]))
    text += (
        f"Without injection, {small:.0%} of runs are green with {POPULATION} members and {large:.0%} with "
    )
    text += (
        f"{POPULATIONS[-1]}, since a larger population settles later. "
        if large < small
        else f"{POPULATIONS[-1]}. "
    )
    return text + "The paper doesn't say how it coded rc."


def _routes(gap: Gap) -> html.Section:
    taught, case, match = record(MISSIONS[0], TEACHER), gap.style.cases[0], gap.style.matches[0]
    mission = taught.board.mission
    figure, (closed, learned, alternate) = charts.new_figure(3, columns=3, height=3.9)
    draw_mission(closed, mission, rc=_CLOSED, names=False)
    draw_routes(closed, taught.routed([Lane()]), label="rc = 1", color=charts.ORANGE)
    draw_routes(closed, taught.routed([Lane(rc=_CLOSED)]), label=f"rc = {_CLOSED}", color=charts.GREEN)
    draw_mission(learned, mission, names=False)
    draw_routes(learned, taught.plan, label="recorded", color=charts.INK, dashed=True)
    lane = Lane(rc=case.rc, side=case.platforms[0].side, pull=gap.style.pull)
    draw_routes(learned, taught.routed([lane]), label="learned", color=charts.BLUE)
    draw_mission(alternate, load_mission(MISSIONS[1]), names=False)
    titles = ("Figure 5: rc closes the corridor", "Figure 8: the closest case", "Figure 11: alternate")
    for axes, title in zip(figure.axes, titles, strict=True):
        charts.label(axes, title=title)
    charts.legend(figure)
    return html.section(
        "Routes",
        html.figure(figure, "Dotted rings are the threats as the router sees them."),
        html.text(
            f"The case learned from the recorded plan has rc = {case.rc:.2f}, and lies {match.route_gap:.1f} voxels "
            f"from it on average. Their fitness differs by {match.fitness_gap:.1%}; the paper's case, which a person "
            "built, differed by under 2%. The style that was learned with it reads: "
        ),
        html.code("\n".join(gap.style.words)),
    )


def _search(gap: Gap) -> html.Section:
    history = np.mean([run.history for run in gap.runs[Trial(PLAIN)]], axis=0)
    figure, (axes,) = charts.new_figure()
    for name, values in zip(("best", "mean", "worst"), history.T, strict=True):
        charts.curve(axes, range(len(values)), values, name=name)
    charts.curve(
        axes, [0, len(history) - 1], [gap.best_string] * 2, name="best known", colour=charts.GREY, dashed=True
    )
    charts.label(
        axes, title="Figure 7: fitness without injection", x="generation", y="fitness, mean of the runs"
    )
    charts.legend(figure)
    near = [html.with_interval(*gap.near_best(Trial(PLAIN, budget=budget))) for budget in BUDGETS]
    return html.section(
        "The search",
        html.figure(figure),
        html.table(["Evaluations", *(f"{b:,}" for b in BUDGETS)], [[f"Runs within {NEAR:.0%}", *near]]),
        html.text(
            f"The paper ends within {NEAR:.0%} of the optimum in 95% of its runs. Here the mark is the best bit "
            f"string that any run found, worth {gap.best_string:.0f}. Runs that miss it have lost their variety "
            "early, as best and worst meet in the figure. A string has no visiting order, so a better plan then "
            "needs several assets to change at once."
        ),
    )


def _histograms(gap: Gap) -> html.Section:
    figure, panels = charts.new_figure(4, columns=2, height=2.4, share=True)
    shown = [Trial(variant, mission) for mission in MISSIONS for variant in (PLAIN, INJECTED)]
    for axes, trial, number in zip(panels, shown, (9, 10, 12, 13), strict=True):
        for green, name, colour in ((False, "yellow", charts.ORANGE), (True, "green", charts.GREEN)):
            values = [run.rc for run in gap.runs[trial] if run.green == green]
            charts.histogram(axes, values, np.linspace(0, MAX_RC, 31).tolist(), name=name, colour=colour)
        charts.label(axes, title=f"Figure {number}: {trial.mission}, {trial.variant}", x="rc", y="runs")
    charts.legend(figure)
    return html.section("The values of rc", html.figure(figure, "The rc of each run's best plan."))


def _fading(gap: Gap) -> html.Section:
    by_budget = {variant: [Trial(variant, budget=budget) for budget in BUDGETS] for variant in VARIANTS}
    by_size = {variant: [Trial(variant, population=n) for n in POPULATIONS] for variant in (PLAIN, INJECTED)}
    figure, (left, right) = charts.new_figure(2, columns=2, height=3.8, share=True)
    _sweep(left, gap, BUDGETS, by_budget)
    _sweep(right, gap, POPULATIONS, by_size)
    charts.label(left, title="Figure 14: by budget", x="evaluations", y="green routes", percent=True)
    charts.label(right, title=f"By population, at {EVALUATIONS:,} evaluations", x="population", percent=True)
    charts.legend(figure)
    mixed = [Trial(INJECTED, MISSIONS[1], strategy=strategy) for strategy in STRATEGIES]
    return html.section(
        "How the style fades",
        html.figure(figure),
        _table(gap, "Evaluations", BUDGETS, by_budget),
        _table(gap, "Population", POPULATIONS, by_size),
        html.table(
            ["Which cases are injected", "Green on alternate", "Fitness"],
            [[trial.strategy, _green(gap, trial), f"{gap.fitness(trial):.0f}"] for trial in mixed],
            caption="The teacher's case among those of an earlier, untaught search on corridor.",
        ),
        html.note(
            f"The paper's population is {POPULATION}. The whole population is replaced once, at the start."
        ),
    )


def _sweep(axes: Axes, gap: Gap, steps: tuple[int, ...], rows: dict[str, list[Trial]]) -> None:
    for variant, row in rows.items():
        value, low, high = np.transpose([gap.green(trial) for trial in row])
        charts.curve(axes, steps, value, (low, high), name=variant, colour=_COLOURS[variant], dots=True)
    axes.set_xscale("log")
    axes.set_xticks(steps, [f"{step:,}" for step in steps])
    axes.minorticks_off()


def _table(gap: Gap, name: str, steps: tuple[int, ...], rows: dict[str, list[Trial]]) -> html.Html:
    cells = [[f"{step:,}", *(_green(gap, row[n]) for row in rows.values())] for n, step in enumerate(steps)]
    return html.table([name, *rows], cells)
