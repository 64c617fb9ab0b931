"""The sections of the balance report that describe one version of the rules."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from sparmate.reports import charts
from sparmate.reports import page as html
from sparmate.scripts.text import format_script
from sparmate.training.balance.estimates import Estimate
from sparmate.training.balance.judgement import Judgement
from sparmate.training.balance.measuring import Kind, Measure
from sparmate.training.balance.standards import WITNESSES
from sparmate.training.balance.subjects import Subject, subjects_of
from sparmate.training.balance.words import interval_words, value_words
from sparmate.training.matches.outcomes import rules_of

_CHARTED = 24  # rows
_LABEL = 28  # characters


def subjects_section(judgement: Judgement) -> html.Section:
    info, figures = judgement.info, judgement.shown
    subjects = [one for one in subjects_of(info) if Measure("usage", one) in figures]
    title = "Units and upgrades" if info.rules.armies else "Choices"
    if not subjects:
        return html.section(title)

    def share(subject: Subject) -> Measure:
        return Measure("spend" if Measure("spend", subject) in figures else "usage", subject)

    def name(subject: Subject) -> str:
        return f"{subject.faction.upper()}: {subject.label}" if info.rival_rules else subject.label

    subjects.sort(key=lambda one: (one.faction, one.kind != "unit", one.kind, -figures[share(one)].value))
    shown = subjects[:_CHARTED]
    columns = {
        "Share among winners": [share(one) for one in subjects],
        "Won without it": [Measure("without", one) for one in subjects],
        "Won by the best strategy with it": [Measure("with", one) for one in subjects],
        "From an even game, it leads to": [Measure("gain", one) for one in subjects],
    }
    columns = {heading: own for heading, own in columns.items() if figures.keys() & own}
    chart, panels = charts.new_figure(
        len(columns), columns=len(columns), height=row_height(len(shown)), share=True
    )
    for axes, (heading, measures) in zip(panels, columns.items(), strict=True):
        own = [figures.get(one) for one in measures[:_CHARTED]]
        dots(axes, list(map(name, shown)), own, even=axes is not panels[0])
        charts.label(axes, title=heading)
    rows = []
    for subject, *measures in zip(subjects, *columns.values(), strict=True):
        label: str = name(subject)
        if subject in judgement.examples:
            script = format_script(judgement.examples[subject], rules_of(info, subject.faction))
            label = html.details(label, html.code(script))
        rows.append([label, *(cell(judgement, one) for one in measures)])
    priced = "what winners spend on their armies" if info.rules.prices else "the winners' armies"
    shares = (
        f"A unit's share is of {priced}, and an upgrade's is of their games."
        if info.rules.armies
        else "A choice's share is of the winners' games, and a number's is of the most that is allowed."
    )
    caption = (
        f"{shares} A player who does without something meets a rival who knows that, and would otherwise win 50%. "
        "That is asked of what winners use; for what they seldom use, a strategy with it is searched for. "
        "With an upgrade, that strategy also plays the same games without it. "
        "A dash means that too few leagues asked, or found a script. Open a name to see its best script."
    )
    table = html.table(["", *columns], rows, caption=caption)
    return html.section(title, html.figure(chart, "Dots are means, and lines are 95% intervals."), table)


def edges_section(judgement: Judgement) -> html.Section:
    measures = [one for kind in ("faction", "seat") for one in _of_kind(judgement, kind)]
    title = "Factions, seats and maps" if judgement.info.rival_rules else "Seats and maps"
    if not measures:
        return html.section(title)
    names = [
        ("Faction A" if one.kind == "faction" else f"Seat {one.seat}")
        + (f", on {one.map}" if one.map else "")
        for one in measures
    ]
    chart, (axes,) = charts.new_figure(height=row_height(len(names[:_CHARTED])))
    dots(axes, names[:_CHARTED], [judgement.figures[one] for one in measures[:_CHARTED]], even=True)
    charts.label(axes, title="Games won")
    rows = [[name, cell(judgement, one)] for name, one in zip(names, measures, strict=True)]
    caption = "In games between winners, with a draw as half. Seats count from 0."
    if {bool(one.map) for one in measures} == {True, False}:
        caption += " A row without a map is for the maps that strategies were searched on."
    return html.section(title, html.figure(chart), html.table(["", "Games won"], rows, caption=caption))


def lengths_section(judgement: Judgement) -> html.Section:
    blocks, pace = [], judgement.info.cycles_per_second
    if judgement.lengths:
        chart, (axes,) = charts.new_figure(height=2.6)
        charts.histogram(axes, [one / (60 * pace) if pace else one for one in judgement.lengths], 30)
        charts.label(axes, title="Games between winners", x="Minutes" if pace else "Cycles", y="Games")
        blocks.append(html.figure(chart))
    rows = [
        [one.map or "As searched on", cell(judgement, one._replace(kind="length")), cell(judgement, one)]
        for one in _of_kind(judgement, "timeouts")
    ]
    if rows:
        blocks.append(html.table(["Map", "Mean length", "Timed out"], rows))
    return html.section("Lengths of games", *blocks)


def cell(judgement: Judgement, measure: Measure) -> html.Html | None:
    if (figure := judgement.figures.get(measure)) is None or figure.leagues < WITNESSES:
        return None
    interval = html.faint(f" ({interval_words(measure, figure, judgement.info)})")
    return value_words(measure, figure.value, judgement.info) + interval


def row_height(rows: int) -> float:
    return 0.8 + 0.27 * rows


def dots(axes: Axes, names: Sequence[str], figures: Sequence[Estimate | None], *, even: bool) -> None:
    """A row for each name, with its share and that share's interval. `even` draws a line at a half."""
    for row, figure in enumerate(figures):
        if figure:
            axes.plot(figure.interval(), [row, row], color=charts.BLUE, alpha=0.4, linewidth=3)
            axes.plot([figure.value], [row], "o", color=charts.BLUE, markersize=5)
    if even:
        axes.axvline(0.5, color=charts.GREY, linewidth=0.8, linestyle="--")
    share_rows(axes, names)


def share_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), [charts.plain(html.shorten(name, _LABEL)) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.set_xlim(-0.03, 1.03)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _of_kind(judgement: Judgement, kind: Kind) -> list[Measure]:
    return [one for one in judgement.shown if one.kind == kind]
