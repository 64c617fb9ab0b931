"""The training report says what the findings hold."""

import re
from dataclasses import replace

import numpy as np
import pytest
from toys import TREE, Hands

from sparmate.api.training import train
from sparmate.games.protocol import GameInfo
from sparmate.reports.graph import Edge, Node, draw_graph
from sparmate.reports.training import training_report
from sparmate.runtime import load
from sparmate.scripts.text import parse_script
from sparmate.training.analysis.findings import Curve, Findings
from sparmate.training.balance.one_run import dominant_in, lasting_dominant
from sparmate.training.league.equilibrium import solve
from sparmate.training.league.mining import paper_opponent
from sparmate.training.league.standings import Standings
from sparmate.training.matches.habits import Habits
from sparmate.training.rivals import Rival
from sparmate.training.sparring.series import Series

SCRIPTS = {"rush": "attack soldier 3", "<i>bows</i>": "build mill\nattack archer 5"}


class Tree:
    info = GameInfo(name="<i>tree</i>", rules=TREE)


@pytest.fixture(scope="module")
def findings():
    scripts = tuple(parse_script(text, TREE) for text in SCRIPTS.values())
    opponent = paper_opponent(Tree(), [""], scripts)

    def series(wins):
        won = [False] * (10 - wins) + [True] * wins
        return Series(load(opponent).profile(), won, list(map(float, won)), [("1",)] * 6 + [("1", "2")] * 4)

    habits = (Habits({"soldier": 9}, 900, 1, "soldier"), Habits({"archer": 7}, 4000, 1, "archer"))
    standings = Standings(
        scripts=scripts,
        names=tuple(SCRIPTS),
        habits=habits,
        rivals=tuple(Rival(name=name, side=side) for name, side in zip(SCRIPTS, scripts, strict=True)),
        rival_habits=habits,
        given=0,
        games=np.array([[0, 20], [20, 0]]),
        wins=np.array([[0, 17], [1, 0]]),
        draws=np.array([[0, 2], [2, 0]]),
        fitness=np.full((2, 2), 0.5),
        mix=np.array([1.0, 0]),
        rival_mix=np.array([1.0, 0]),
    )
    return Findings(
        info=Tree.info,
        seed=7,
        matches=1234,
        opponent=opponent,
        curves=[Curve("<i>$boss", False, [series(9), series(7)], [series(2), series(4)])],
        standings=standings,
        dominant=dominant_in(standings, Tree.info),
    )


@pytest.fixture(scope="module")
def report(findings):
    return training_report(findings)


def words(text):
    return " ".join(re.sub(r"<[^>]*>", " ", text).split())


def test_headline_figures(report):
    assert "80% of games won against 1 rival new to it 30% won when frozen" in words(report)
    assert re.search(r"\$boss static no 80% \(.*?\) 100% \(.*?\) 30% \(", words(report))


def test_a_dominant_strategy_is_named_with_its_script(report):
    assert re.search(r"One strategy dominates: an army of mostly soldier.*? attack soldier 3", words(report))
    assert "catapult" not in words(report).partition("One league can say")[2].partition("Who beats")[0]


def test_the_heat_map_is_from_the_rows_side(report):
    cells = re.findall(r'<td title="(.*?) against .*?: (.*?)".*?>(\d+)<', report)
    assert cells[0] == ("rush", "won 17, drew 2, lost 1", "90")
    assert [cell[2] for cell in cells] == ["90", "10"]


def test_states_show_their_tactics_and_how_often_games_reach_them(report):
    assert "State 2 1 tactic 40% mill" in words(report)
    assert "build mill 2 100" in words(report)
    assert set(re.findall(r'href="#(state-\d+)"', report)) == set(re.findall(r'id="(state-\d+)"', report))


def test_names_stay_text(report):
    assert "<i>tree" not in report and "<i>bows" not in report and "<i>$boss" not in report
    assert "&lt;i&gt;bows&lt;/i&gt;" in report


def test_a_run_with_no_curves_and_no_league_says_why(findings):
    text = words(training_report(replace(findings, curves=[], standings=None, dominant=None)))
    assert "No matches were left" in text
    assert "the paper&#39;s method holds none" in text


def test_a_graph_with_a_cycle_and_an_island_shows_every_node_in_its_own_place():
    nodes = {name: Node(name, "", "", 0, "") for name in "abcde"}
    svg = draw_graph(nodes, [Edge(*pair, "", 0) for pair in ("ab", "ac", "bc", "ca", "de")])
    assert len(set(re.findall(r"translate\(.*?\)", svg))) == 5


@pytest.mark.parametrize("method", ["default", "paper"])
def test_train_writes_the_report_of_a_game_without_buildings(tmp_path, method):
    trained = train(["rocky"], game=Hands(), out=tmp_path, method=method, budget=600, workers=1)
    text = words(trained.report.read_text(encoding="utf-8"))
    assert f"{trained.tactics} tactics" in text
    assert "hand paper" in text


def league_of(findings, units, wins):
    habits = tuple(Habits({unit: 9}, 900, 1, unit) for unit in units)
    games = 10 - 10 * np.eye(len(units), dtype=int)
    mix, rival_mix = solve(np.where(games, np.array(wins) / 10, 0.5))
    cells = {"games": games, "wins": np.array(wins), "draws": 0 * games, "mix": mix, "rival_mix": rival_mix}
    return replace(findings.standings, scripts=((),) * len(units), habits=habits, **cells)


def test_a_unit_dominates_even_if_an_outsider_does_well_against_its_mix(findings):
    # Three soldier scripts beat one another in a circle. The flyers beat one of them, and lose to another.
    wins = [[0, 10, 0, 10, 10], [0, 0, 10, 7, 10], [10, 0, 0, 0, 10], [0, 3, 10, 0, 5], [0, 0, 0, 5, 0]]
    league = league_of(findings, ["soldier"] * 3 + ["flyer", "archer"], wins)
    assert league.mix[:3] == pytest.approx(1 / 3)
    _, subject, share, held = dominant_in(league, Tree.info)
    assert (subject.name, share, held) == ("soldier", pytest.approx(1), pytest.approx(0))


def test_in_a_small_league_one_lucky_script_does_not_dominate(findings):
    wins = [[0, 10, 8, 8], [0, 0, 0, 0], [2, 10, 0, 5], [2, 10, 5, 0]]
    assert dominant_in(league_of(findings, ["soldier"] * 2 + ["archer"] * 2, wins), Tree.info) is None


def test_a_newcomer_or_a_strategy_that_an_outsider_beats_does_not_dominate(findings):
    now = findings.standings
    before = replace(now, habits=tuple(habits._replace(made={"archer": 9}) for habits in now.habits))
    soldiers, archers = (
        parse_script(text, TREE) for text in ("attack soldier 9", "build mill\nattack archer 9")
    )
    assert lasting_dominant(now, now, [soldiers], Tree.info).subject.name == "soldier"
    assert lasting_dominant(now, now, [archers], Tree.info) is None
    assert lasting_dominant(now, before, [], Tree.info) is None
