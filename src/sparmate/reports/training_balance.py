"""The balance section of the training report: any dominance, the run's mix, and who beats whom."""

from typing import NamedTuple

import numpy as np

from sparmate.base.words import clock
from sparmate.games.protocol import GameInfo
from sparmate.reports import page as html
from sparmate.scripts.rules import ATTACK, Rules
from sparmate.scripts.text import format_script
from sparmate.training.analysis.findings import Findings
from sparmate.training.balance.one_run import describe_dominant, too_young
from sparmate.training.league.standings import Standings
from sparmate.training.matches.habits import Habits
from sparmate.training.matches.outcomes import against_one

_SHOWN = 14  # rows of the heat map, and its columns of the league's own
_GIVEN_SHOWN = 6
_DOUBT = 2  # even games that are added to a cell's colour, so that one game never looks decisive
_IN_THE_MIX = 0.02  # a smaller share is noise
_ARMY = 3  # kinds of unit named for a script


class _Cell(NamedTuple):
    text: str
    lead: float  # from -1, the column always wins, to 1
    hint: str


def dominance_warning(findings: Findings) -> str:
    standings, dominant = findings.standings, findings.dominant
    if not (standings and dominant):
        return ""
    script = format_script(standings.scripts[dominant.script], findings.info.rules)
    return html.warning(describe_dominant(dominant, standings), html.code(script))


def balance_section(findings: Findings) -> html.Section:
    if (standings := findings.standings) is None:
        cause = "Balance is judged from a league, and the paper's method holds none."
        return html.section("Balance", html.text(f"{cause} Run sparmate balance to see it."))
    if findings.styled:
        return html.section(
            "Balance", html.text("Keeping to a style skews a league. Run sparmate balance to see it.")
        )
    verdict = "One strategy dominates: see the warning above."
    if too_young(standings):
        verdict = "The budget was too small to tell whether one strategy dominates."
    elif not findings.dominant:
        verdict = f"None of the league's {html.count(len(standings.names), 'script')} was found to dominate."
    return html.section(
        "Balance",
        html.text(
            html.strong(verdict),
            " One league can say no more than that, since another seed ends with other shares and leaves other "
            "things unused. The command sparmate balance measures those in several leagues.",
        ),
        html.heading("This run's mix"),
        html.text("How often to pick each script, so that this league's best answer gains the least."),
        _mix(standings, findings.info),
        html.heading("Who beats whom"),
        _heat_map(standings),
    )


def _mix(standings: Standings, info: GameInfo) -> html.Html:
    order = [row for row in np.argsort(-standings.mix, kind="stable") if standings.mix[row] >= _IN_THE_MIX]
    rows = [
        [
            html.details(standings.names[row], html.code(format_script(standings.scripts[row], info.rules))),
            _army(standings.habits[row], info.rules),
            _moment(standings.habits[row].first_attack, info),
            html.meter(standings.mix[row]),
        ]
        for row in order
    ]
    rest = 1 - standings.mix[order].sum()
    caption = f"Rarely picked scripts make up the other {rest:.0%}." if rest >= 0.005 else ""
    head = ["Script", "Units trained in a game", "First attack", "Share"]
    kept = [n for n in range(len(head)) if any(row[n] for row in rows)]  # not every game has armies
    rows = [[row[n] for n in kept] for row in rows]
    return html.table([head[n] for n in kept], rows, left=len(kept) - 1, caption=caption)


def _moment(cycle: float | None, info: GameInfo) -> str | None:
    if cycle is None:
        return None
    return clock(cycle / info.cycles_per_second) if info.cycles_per_second else f"cycle {cycle:,.0f}"


def _army(habits: Habits, rules: Rules) -> str | None:
    units = rules.verbs[ATTACK].names if rules.armies else ()
    made = sorted(((round(habits.made.get(unit, 0)), unit) for unit in units), reverse=True)
    return ", ".join(f"{unit} {number}" for number, unit in made[:_ARMY] if number) or None


def _heat_map(standings: Standings) -> html.Html:
    points, games = standings.wins + standings.draws * standings.even_share, standings.games
    draw = "half" if standings.even_share == 0.5 else f"{standings.even_share:.0%}, which is what equals win"
    rows = _leaders(standings.mix, points.sum(axis=1), games.sum(axis=1))
    names = [rival.name for rival in standings.rivals]
    own = {name: column for column, name in enumerate(names) if column >= standings.given}
    if all(standings.names[row] in own for row in rows):  # one faction: the same order on both axes
        columns = [own[standings.names[row]] for row in rows]
    else:
        columns = _leaders(standings.rival_mix, (games - points).sum(axis=0), games.sum(axis=0))
    columns = list(dict.fromkeys([*columns, *range(min(standings.given, _GIVEN_SHOWN))]))
    table = [(standings.names[row], [_cell(standings, row, column) for column in columns]) for row in rows]
    caption = (
        f"The percentage of games that the row's script won against the column's, with a draw as {draw}. Blue "
        "favours the row and orange the column; fewer games give a paler cell, and none an empty one. "
        f"Shown: {len(rows)} of {html.count(len(standings.names), 'script')}, by share of the mix, then wins."
    )
    return html.figure(html.render("heat.html", head=[names[c] for c in columns], rows=table), caption)


def _leaders(mix: np.ndarray, points: np.ndarray, games: np.ndarray) -> list[int]:
    return [int(place) for place in np.lexsort((-(points + 1) / (games + 2), -mix))[:_SHOWN]]


def _cell(standings: Standings, row: int, column: int) -> _Cell | None:
    games, wins, draws = (int(t[row, column]) for t in (standings.games, standings.wins, standings.draws))
    name, rival = standings.names[row], standings.rivals[column].name
    if not games or (name == rival and column >= standings.given):
        return None
    lost = games - wins - draws
    hint = f"{name} against {rival}: won {wins}, drew {draws}, lost {lost}"
    share = (wins + draws * standings.even_share) / games
    lead = 2 * against_one(share, standings.even_share) - 1
    return _Cell(f"{100 * share:.0f}", lead * games / (games + _DOUBT), hint)
