"""The sections of the balance report on a change: one that was made, and one that is proposed."""

import re
from pathlib import Path

from markupsafe import Markup

from sparmate.base.words import interval_text
from sparmate.games.protocol import Game
from sparmate.games.skirmish.game import Skirmish
from sparmate.reports import charts
from sparmate.reports import page as html
from sparmate.reports.balance_figures import cell, row_height, share_rows
from sparmate.reports.replay import record_replay, write_replay
from sparmate.scripts.text import format_script
from sparmate.training.balance.comparison import Comparison, Difference, Exhibit
from sparmate.training.balance.mending import Mending, Trial
from sparmate.training.balance.study import OTHER
from sparmate.training.balance.subjects import Subject
from sparmate.training.balance.words import edit_words, flaw_words, measure_words, numbers_words, value_words
from sparmate.training.matches.outcomes import rules_of

REPLAYS = "replays"


def changes_section(comparison: Comparison, game: Game, folder: Path) -> html.Section:
    info, before, after = comparison.after.info, comparison.before, comparison.after
    gone = [flaw for flaw in before.flaws if flaw not in after.flaws and flaw.kind != "useless"]
    blocks = [html.text(line) for line in edit_words(comparison)]
    blocks += [html.text(html.strong("New: "), flaw_words(flaw, after)) for flaw in comparison.new_flaws]
    blocks += [html.text(html.strong("No longer found: "), flaw_words(flaw, before)) for flaw in gone]
    if not comparison.differences:
        return html.section("What changed", *blocks, html.text("The change made no difference beyond noise."))
    rows = [
        [
            measure_words(one.measure, info),
            value_words(one.measure, one.before, info),
            value_words(one.measure, one.after, info),
            _change(one),
        ]
        for one in comparison.differences
    ]
    caption = (
        "Only differences beyond noise, allowing for how many figures were compared. Strategies with something "
        "are measured against all those without it, with the same scripts under both rules."
    )
    shifts = [one for one in comparison.differences if one.measure.kind == "strength"]
    blocks += [_arrows(shifts, comparison)] if shifts else []
    blocks.append(html.table(["", "Before", "After", "Change, 95% interval"], rows, caption=caption))
    for shift in shifts:
        if (subject := shift.measure.subject) in comparison.exhibits:
            way = "rose" if shift.change.value > 0 else "fell"
            blocks += [html.heading(f"Strategies with {subject.words(info)} {way}")]
            blocks += _exhibit(subject, comparison.exhibits[subject], game, folder)
    return html.section("What changed", *blocks)


def mending_section(mending: Mending) -> html.Section:
    assert mending.flaw
    measure, before = mending.flaw.measure, mending.before
    what, use = measure_words(measure, before.info), measure._replace(kind="usage")
    what = what[0].upper() + what[1:]
    keys = [key for key in mending.tunable if any(key in trial.numbers for trial in mending.trials)]
    blocks = []
    if keys:
        chart, panels = charts.new_figure(len(keys), columns=min(len(keys), 2), share=True)
        for axes, key in zip(panels, keys, strict=True):
            own = mending.tunable[key].value
            trials = {own: Trial({}, before.figures[measure], before.figures.get(use), mends=False)}
            trials |= {trial.numbers[key]: trial for trial in mending.trials if key in trial.numbers}
            values = sorted(trials)
            figures = [trials[one].figure for one in values]
            lows, highs = zip(*(figure.interval() for figure in figures), strict=True)
            charts.curve(axes, values, [one.value for one in figures], (lows, highs), name=what, dots=True)
            if used := {one: usage.value for one in values if (usage := trials[one].usage)}:
                charts.curve(
                    axes, list(used), list(used.values()), name="Use by winners", colour=charts.PURPLE
                )
            if mended := [one for one in values if trials[one].mends]:
                heights = [trials[one].figure.value for one in mended]
                axes.plot(mended, heights, "o", color=charts.GREEN, label="Mended, with a margin")
            axes.axhline(0.5, color=charts.GREY, linewidth=0.8, linestyle="--")
            axes.axvline(own, color=charts.ORANGE, linewidth=1.2, label="Now")
            if key in mending.proposal:
                axes.axvline(mending.proposal[key], color=charts.GREEN, linewidth=1.2, label="Proposal")
            if min(values) > 0 and max(values) > 12 * min(values):
                axes.set_xscale("log")
            charts.label(axes, x=key, percent=True)
        charts.legend(chart)
        caption = "Strategies adapted to each value before it was measured. The band is the 95% interval."
        blocks.append(html.figure(chart, caption + (" The numbers moved together." if keys[1:] else "")))
    rows = [
        [
            numbers_words(numbers) if numbers else "The rules as they are",
            " ".join(flaw_words(flaw, judgement) for flaw in judgement.flaws if flaw.kind != "useless")
            or "None",
            cell(judgement, use),
            cell(judgement, measure),
        ]
        for numbers, judgement in [({}, before), *mending.confirmations]
    ]
    caption = "Each row is from leagues of its own, with other seeds than the trials."
    table = html.table(["", "Grave flaws", "Use by winners", what], rows, caption=caption, left=2)
    return html.section("The search for a number", *blocks, table)


def _change(difference: Difference) -> str:
    low, high = difference.change.interval()
    if difference.measure.kind == "length":
        return interval_text(low / difference.before, high / difference.before)
    return interval_text(low, high).replace("%", "") + " points"


def _arrows(shifts: list[Difference], comparison: Comparison) -> html.Html:
    chart, (axes,) = charts.new_figure(height=row_height(len(shifts)))
    for row, one in enumerate(shifts):
        colour = charts.BLUE if one.after > one.before else charts.RED
        arrow = {"arrowstyle": "-|>", "color": colour, "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", (one.after, row), (one.before, row), arrowprops=arrow)
    axes.axvline(0.5, color=charts.GREY, linewidth=0.8, linestyle="--")
    share_rows(
        axes, [one.measure.subject.words(comparison.after.info) for one in shifts if one.measure.subject]
    )
    charts.label(axes, title="Games won by the strategies with each, from before the change to after it")
    return html.figure(chart)


def _exhibit(subject: Subject, exhibit: Exhibit, game: Game, folder: Path) -> list[html.Html]:
    """Only Skirmish has a viewer. For another game the page gives all that is needed to play the match again."""
    match, names = exhibit.match, [f"with {subject.label}", "rival"]
    if isinstance(game, Skirmish):
        file = f"{REPLAYS}/{subject.faction}-{re.sub(r'[^a-z0-9]+', '-', subject.label)}.html"
        write_replay(
            record_replay(game, match, names if subject.faction == "a" else names[::-1]), folder / file
        )
        shown = html.text(Markup('<a href="{}">Watch a replay</a>').format(file), " under the new rules.")
    else:
        where = f" on the map {match.map}" if match.map else ""
        shown = html.text(
            f"A match that shows it has the seed {match.seed}, with side A in seat {match.seat}{where}."
        )
    scripts = [
        html.details(title, html.code(format_script(script, rules_of(game.info, faction))))
        for title, script, faction in (
            ("Its script", exhibit.script, subject.faction),
            ("Its rival's script", exhibit.rival, OTHER[subject.faction]),
        )
    ]
    return [shown, html.columns(*scripts)]
