"""The report of `paper akads`."""

from collections.abc import Sequence
from statistics import fmean

from sparmate.papers.akads_results import EVOLVED, OURS, PRINTED, PUBLISHED, SINGLE, UNSEEN, Akads, Row
from sparmate.reports import charts
from sparmate.reports import page as html
from sparmate.training.sparring.records import record_of
from sparmate.training.sparring.series import Series

_COLOURS = {SINGLE: charts.ORANGE, EVOLVED: charts.BLUE, PRINTED: charts.GREY, OURS: charts.GREEN}
_POINTS = 10  # on a curve
_ABOUT = {
    SINGLE: "Each tactic is one action, from a list that a model wrote. The opponent takes actions until one changes "
    "the state. The paper's figures are those of its manually improved knowledge bases.",
    EVOLVED: "The paper's whole method: evolution, knowledge transfer and dynamic scripting. State fitness is the "
    "share of the score gained in the state, which mends Eq. 2.",
    PRINTED: "After the first state, Eq. 2 as printed is a difference near 0, which Eq. 4 compares with 0.5. Later "
    "tactics therefore lose weight even in games that they win.",
    OURS: "The same tactics under the default learner, which keeps each evolved script whole. It is not in the paper.",
}


def akads_page(outcome: Akads) -> str:
    pooled = {v: record_of([run for runs in rows for run in runs]) for v, rows in outcome.series.items()}
    published = fmean(row.won for row in PUBLISHED[EVOLVED])
    sizes = f"{outcome.tactics[EVOLVED]} evolved tactics (the paper had 164)"
    return html.page(
        "AKADS on Skirmish",
        html.tiles(
            *(html.Tile(f"{record.won:.0%}", "of games won", variant) for variant, record in pooled.items())
        ),
        html.text(
            html.strong("The games differ. "),
            f"The paper played Wargus, where its evolved tactics won {published:.0f}% of games. These figures come "
            "from Skirmish, with other rival scripts, so compare the patterns and not the numbers.",
        ),
        html.section("Learning curves", _curves(outcome)),
        html.section(
            "Table 2",
            html.note(
                "The turning point is the first game at which a one-sided sign-flip test on the last ten games "
                "favours the opponent at 90%; the mean is over the series that have one. The test is repeated after "
                "every game, so it often fires between equal players. Games won is the better measure."
            ),
            *(block for variant in outcome.series for block in _table(outcome, variant)),
        ),
        html.section("The unseen rivals", *_tournament(outcome)),
        lead='Table 2 of Ponsen, Muñoz-Avila, Spronck and Aha, "Automatically Acquiring Domain Knowledge for Adaptive '
        'Game AI" (2005), run again.',
        footer=f"Seed {outcome.seed}, {outcome.matches:,} matches, {sizes}.",
    )


def _curves(outcome: Akads) -> html.Html:
    figure, panels = charts.new_figure(len(outcome.rivals), columns=4, height=2.5, share=True)
    for place, (axes, rival) in enumerate(zip(panels, outcome.rivals, strict=True)):
        for variant, series in outcome.series.items():
            games = len(series[place][0].won)
            width = -(-games // _POINTS)
            firsts = range(1, games + 1, width)
            won, low, high, _ = zip(
                *(record_of(series[place], n, n + width - 1) for n in firsts), strict=True
            )
            middles = [(n + min(n + width - 1, games)) / 2 for n in firsts]
            style = {"name": variant, "colour": _COLOURS[variant]}
            charts.curve(axes, middles, won, (low, high), dashed=variant == PRINTED, dots=False, **style)
        charts.label(axes, title=rival, x="game", percent=True)
    charts.legend(figure)
    return html.figure(
        figure, "Games won, with 95% intervals. Evolution saw the upper four rivals, and not the lower."
    )


def _table(outcome: Akads, variant: str) -> list[html.Html]:
    head = ["Rival", "Won of 100", "Tests", "Turning point", "None"]
    if compared := variant in PUBLISHED:
        head += ["Paper: won", "tests", "turning point", "none"]
    lines = zip(
        outcome.rivals,
        outcome.series[variant],
        outcome.rows(variant),
        outcome.published(variant),
        strict=True,
    )
    rows = [
        [rival, _won(runs), *_cells(row)[1:], *(_cells(paper) if compared else ())]
        for rival, runs, row, paper in lines
    ]
    return [
        html.heading(variant[0].upper() + variant[1:]),
        html.text(_ABOUT[variant]),
        html.table(head, rows),
    ]


def _won(runs: Sequence[Series]) -> html.Html:
    record = record_of(runs)
    return html.with_interval(100 * record.won, 100 * record.low, 100 * record.high, ".0f")


def _cells(row: Row | None) -> list[int | None]:
    if row is None:
        return [None] * len(Row._fields)
    return [
        round(row.won),
        row.tests,
        None if row.turning_point is None else round(row.turning_point),
        row.without,
    ]


def _tournament(outcome: Akads) -> list[html.Html]:
    rows = [
        [html.strong(name) if place < UNSEEN else name, html.meter(won)]
        for place, (name, won) in enumerate(outcome.tournament.items())
    ]
    return [
        html.text(
            f"The paper's were the top four of a tournament of students' scripts. Ours are the top four of {len(rows)} "
            "scripts that a model wrote to beat the static rivals. Each played every other on both seats."
        ),
        html.table(["Script", "Games won"], rows),
    ]
