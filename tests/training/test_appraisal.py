"""From a league's table to plans."""

from dataclasses import replace

import numpy as np
import pytest
from toys import TREE, Hands

from sparmate import runtime
from sparmate.games.protocol import GameInfo
from sparmate.scripts.text import parse_script
from sparmate.training.league.appraisal import appraise, first_shares, trust_of
from sparmate.training.league.mining import league_opponent
from sparmate.training.league.standings import Standings
from sparmate.training.matches.habits import Habits
from sparmate.training.rivals import Rival


def standings(wins, first_attacks=None, games=4, maps=None):
    wins = np.array(wins)
    rows, columns = wins.shape
    cycles = first_attacks or [1000 * 2**row for row in range(rows)]
    return Standings(
        scripts=tuple(parse_script(f"attack soldier {row + 1}\nbuild mill", TREE) for row in range(rows)),
        names=tuple(f"s{row}" for row in range(rows)),
        habits=tuple(Habits({}, cycle, float(cycle is not None), "soldier") for cycle in cycles),
        rivals=tuple(Rival(f"r{n}", (), map) for n, map in enumerate(maps or [None] * columns)),
        rival_habits=(),
        given=0,
        games=np.full(wins.shape, games),
        wins=wins,
        draws=np.zeros_like(wins),
        fitness=0.25 + wins / max(games, 1) / 2,
        mix=np.eye(rows)[0],
        rival_mix=np.full(columns, 1 / columns),
    )


TABLE = [[4, 4, 4, 0], [4, 4, 0, 0], [0, 0, 4, 4], [0, 0, 0, 0]]


def test_strength_results_and_rushes():
    plans, rivals = appraise(standings(TABLE), ["small"])
    assert next(iter(plans)) == 0 and plans[3].strength == pytest.approx(0.25, abs=0.02)
    assert [plans[row].results for row in range(4)] == ["9990", "9900", "0099", "0000"]
    assert [rival.name for rival in rivals] == ["r0", "r1", "r2", "r3"]
    assert [row for row, plan in plans.items() if plan.rush] == [0]


def test_scripts_alike_merge_and_idle_ones_go():
    table = [TABLE[0], TABLE[0], TABLE[0], TABLE[1], TABLE[3]]
    assert set(appraise(standings(table, [1000, 1050, 3000, 1000, None]), [""]).plans) == {0, 2, 3}


def test_a_rival_on_its_own_map_counts_there():
    plans = appraise(standings([[4, 0], [0, 4]], maps=["small", "large"]), ["small"]).plans
    assert plans[0].on_map["small"] > 0.8 > 0.4 > plans[0].on_map["large"]


def test_first_games_are_near_the_equilibrium():
    """Rock, paper and scissors, and a fourth plan that is strong on average but has a hard counter."""
    chances = np.array([[0.5, 0, 1], [1, 0.5, 0], [0, 1, 0.5], [0.7, 0.7, 0]])
    assert (first_shares(chances, np.array([0.6, 0.2, 0.2])) @ chances).min() > 0.45


def test_trust_grows_with_luck():
    assert trust_of(standings(TABLE)) == 0.3
    assert trust_of(standings([[2, 1, 3], [2, 2, 1]])) == 20


@pytest.mark.parametrize("games", [0, 4])
def test_the_opponent_plays_each_script_whole_and_its_file_opens(games, tmp_path):
    game = Hands()
    game.info = GameInfo(name="tree", rules=TREE)
    table = standings(TABLE)
    opponent = league_opponent(
        game, [""], replace(table, games=table.games * 0 + games, wins=table.wins * games // 4)
    )
    chain = [gene for tactic in opponent.chains["s1"] for gene in tactic.genes]
    assert chain == ["attack soldier 2", "build mill", "attack soldier 2"]
    runtime.write_opponent(opponent, tmp_path / "opponent.json")
    assert runtime.read_opponent(tmp_path) == opponent
