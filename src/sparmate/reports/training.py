"""The report of `train`."""

from statistics import fmean

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from sparmate.base.files import StrPath, write_file
from sparmate.games.seats import describe_seats, seating_note
from sparmate.reports import charts
from sparmate.reports import page as html
from sparmate.reports.training_balance import balance_section, dominance_warning
from sparmate.reports.training_baselines import baselines_section
from sparmate.reports.training_tactics import personas_section, plans_section, states_section, tactics_section
from sparmate.training.analysis.findings import Curve, Findings
from sparmate.training.sparring.records import record_of
from sparmate.training.sparring.series import Series

_POINTS = 10  # of a learning curve
_ABOUT_COUNTER = (
    " The counter was evolved against the frozen opponent, so an equal's share is the most to hope for there."
    " Its search was brief, and sparmate evolve often finds a harder one."
)
_TITLE = 26  # characters that fit over a panel


def write_report(findings: Findings, path: StrPath) -> None:
    write_file(path, training_report(findings))


def training_report(findings: Findings) -> str:
    opponent = findings.opponent
    parts: list[html.Section | str] = [_tiles(findings), dominance_warning(findings), _results(findings)]
    if findings.comparison:
        parts.append(baselines_section(findings.comparison))
    parts.append(balance_section(findings))
    if opponent.method != "paper" and opponent.chains:
        parts.append(plans_section(findings))
    if opponent.personas:
        parts.append(personas_section(opponent))
    parts += [states_section(findings), tactics_section(findings)]
    method = "the paper's method, with its Eq. 2 mended" if opponent.method == "paper" else "a league"
    maps = ", ".join(filter(None, opponent.maps))
    if findings.info.seats[-1] > 2:
        method += f" · {describe_seats(findings.info)} players"
    return html.page(
        f"An opponent for {findings.info.name}",
        *parts,
        lead=f"Trained by {method}" + f" · map: {maps}" * bool(maps) + f" · seed {findings.seed}",
        footer="The opponent is in opponent.json, its scripts in scripts/, and every match in matches.csv.zst.",
    )


def _tiles(findings: Findings) -> html.Html:
    opponent, curves = findings.opponent, findings.curves
    tiles = []
    if curves:
        learning = fmean(record_of(curve.learning).won for curve in curves)
        frozen = fmean(record_of(curve.frozen).won for curve in curves)
        unseen = html.count(sum(not curve.trained_on for curve in curves), "rival")
        rivals = html.count(len(curves), "rival") + " from training"
        if not all(curve.trained_on for curve in curves):
            mixed = any(curve.trained_on for curve in curves)
            rivals = f"{len(curves)} rivals, {unseen} new to it" if mixed else f"{unseen} new to it"
        tiles.append(html.Tile(f"{learning:.0%}", "of games won", f"against {rivals}"))
        tiles.append(html.Tile(f"{frozen:.0%}", "won when frozen", "with no memory between games"))
    used = sum(map(bool, opponent.states.values()))
    states = f"in {used} of {html.count(len(opponent.states), 'state')}"
    tiles.append(html.Tile(f"{len(opponent.tactics):,}", "tactics", states))
    tiles.append(html.Tile(f"{findings.matches:,}", "matches played", "in training and sparring"))
    return html.tiles(*tiles)


def _results(findings: Findings) -> html.Section:
    if not (curves := findings.curves):
        cure = "Train again with a larger budget, or measure it with sparmate spar."
        return html.section("Results", html.text(f"No matches were left to test the opponent. {cure}"))
    runs, games = len(curves[0].learning), len(curves[0].learning[0].won)
    half = games // 2 + 1
    head = ["Rival", "Kind", "Met in training", "Won, learning", f"From game {half}", "Won, frozen"]
    rows = [
        [
            html.strong(curve.rival),
            curve.kind,
            "yes" if curve.trained_on else "no",
            _won(curve.learning),
            _won(curve.learning, half),
            _won(curve.frozen),
        ]
        for curve in curves
    ]
    return html.section(
        "Results",
        html.text(
            f"The opponent played {runs} series of {games} games against each rival, and began each series "
            "knowing nothing of that player. Frozen, it played the same seeds with no memory between games."
            + _ABOUT_COUNTER
            * any(curve.kind == "counter" for curve in curves)
        ),
        html.text(note) if (note := seating_note(findings.info)) else "",
        html.table(head, rows, left=3, caption="In brackets: the 95% interval. A draw is not a win."),
        html.figure(
            _learning_curves(curves, games),
            f"The share of games won; a point covers {html.count(_block(games), 'game')} of each series. "
            "Bands are 95% intervals.",
        ),
    )


def _won(series: list[Series], first: int = 1) -> html.Html:
    record = record_of(series, first)
    return html.with_interval(record.won, record.low, record.high)


def _block(games: int) -> int:
    """The games in each point of a curve: enough for a steady line."""
    return max(games // _POINTS, 5 if games >= 15 else 2 if games >= 10 else 1)


def _learning_curves(curves: list[Curve], games: int) -> Figure:
    columns = len(curves) if len(curves) <= 4 else 3 if len(curves) in (5, 6, 9) else 4
    figure, panels = charts.new_figure(len(curves), columns=columns, height=2.9, share=True)
    block = _block(games)
    spans = [(first, min(first + block - 1, games)) for first in range(1, games + 1, block)]
    middles = [(first + last) / 2 for first, last in spans]
    for axes, curve in zip(panels, curves, strict=True):
        for name, series in (("Frozen", curve.frozen), ("Learning", curve.learning)):
            won, low, high, _ = zip(*(record_of(series, *span) for span in spans), strict=True)
            colour = charts.GREY if name == "Frozen" else charts.BLUE
            charts.curve(
                axes, middles, won, (low, high), name=name, colour=colour, dashed=name == "Frozen", dots=True
            )
        charts.label(axes, title=html.shorten(curve.rival, _TITLE), x="Game", percent=True)
        axes.set_xlim(0.5, games + 0.5)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    charts.legend(figure)
    return figure
