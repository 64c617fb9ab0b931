"""The balance section of the training report: the equilibrium mix, who beats whom, and what nobody uses."""

from typing import NamedTuple

import numpy as np

from sparmate.reports import page as html
from sparmate.scripts.rules import ATTACK, Rules
from sparmate.scripts.text import format_script
from sparmate.training.analysis.balance import Balance, describe_dominant, too_young
from sparmate.training.analysis.findings import Findings
from sparmate.training.league.standings import Standings
from sparmate.training.matches.habits import Habits
from sparmate.training.matches.outcomes import against_one

_SHOWN = 14  # rows of the heat map, and its columns of the league's own
_GIVEN_SHOWN = 6
_DOUBT = 2  # even games that are added to a cell's colour, so that one game never looks decisive
_ARMY = 3  # kinds of unit named for a script


class _Cell(NamedTuple):
    text: str
    lead: float  # from -1, the column always wins, to 1
    hint: str


def dominance_warning(findings: Findings) -> str:
    standings, dominant = findings.standings, findings.balance and findings.balance.dominant
    if not (standings and dominant):
        return ""
    script = format_script(standings.scripts[dominant.script], findings.info.rules)
    return html.warning(describe_dominant(dominant, standings), html.code(script))


def balance_section(findings: Findings) -> html.Section:
    standings, balance = findings.standings, findings.balance
    if standings and not balance:
        return html.section(
            "Balance", html.text("Keeping to a style skews a league. Train without one to see it.")
        )
    if not (standings and balance):
        cause = "Balance is judged from a league, and the paper's method holds none."
        return html.section("Balance", html.text(f"{cause} Train with the default method to see it."))
    verdict = "One strategy dominates: see the warning above."
    if too_young(standings):
        verdict = "The budget was too small to tell whether one strategy dominates."
    elif not balance.dominant:
        verdict = f"None of the league's {html.count(len(standings.names), 'script')} was found to dominate."
    kinds = html.count(len(balance.kinds), "kind")
    return html.section(
        "Balance",
        html.text(html.strong(verdict), f" The best mix holds {kinds} of strategy."),
        *_unused(balance),
        html.heading("The equilibrium mix"),
        html.text("How often to pick each script, so that the league's best answer gains the least."),
        _mix(standings, balance, findings.info.rules),
        html.heading("Who beats whom"),
        _heat_map(standings),
    )


def _unused(balance: Balance) -> list[html.Html]:
    if not balance.unused:
        return []
    hint = ". They may cost too much, come too late or do too little; or the search has missed their use."
    return [html.text("No winning script uses ", html.strong(", ".join(balance.unused)), hint)]


def _mix(standings: Standings, balance: Balance, rules: Rules) -> html.Html:
    rows: list[list[object]] = []
    for number, kind in enumerate(balance.kinds, 1):
        for place, row in enumerate(sorted(kind, key=lambda row: -standings.mix[row])):
            habits = standings.habits[row]
            title = html.strong(f"{number}. {habits.main_unit}")
            rows.append(
                [
                    ""
                    if place or not habits.main_unit
                    else title + html.faint(f" {standings.mix[kind].sum():.0%}"),
                    html.details(
                        standings.names[row], html.code(format_script(standings.scripts[row], rules))
                    ),
                    _army(habits, rules),
                    None if habits.first_attack is None else f"cycle {habits.first_attack:,.0f}",
                    html.meter(standings.mix[row]),
                ]
            )
    rest = 1 - sum(standings.mix[kind].sum() for kind in balance.kinds)
    caption = "Scripts of one kind have the same main unit, and attack first within a factor of two in time."
    caption *= any(habits.main_unit for habits in standings.habits)
    caption += f" Rarely picked scripts make up the other {rest:.0%}." if rest >= 0.005 else ""
    head = ["Kind", "Script", "Units trained in a game", "First attack", "Share"]
    kept = [n for n in range(len(head)) if any(row[n] for row in rows)]  # not every game has armies
    rows = [[row[n] for n in kept] for row in rows]
    return html.table([head[n] for n in kept], rows, left=len(kept) - 1, caption=caption)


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
