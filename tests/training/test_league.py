from dataclasses import replace

import numpy as np
import pytest
from toys import HANDS, Hands

from sparmate.games.protocol import Bot
from sparmate.scripts.declare import Phase, phases
from sparmate.scripts.genes import Item, split_gene
from sparmate.training.balance.one_run import dominant_in
from sparmate.training.league.rounds import League
from sparmate.training.matches.arena import Arena
from sparmate.training.rivals import Rival
from sparmate.training.search.breeding import Breeding
from sparmate.training.search.counters import find_counter

ROCKY = Rival("rocky", Bot("rocky"))


def league(game, budget, given=(), watch=None):
    arena = Arena(game)
    arena.limit, arena.watch = budget, watch
    *_, table = League(arena, [""], given, 0, Breeding()).rounds()
    assert arena.matches <= budget
    return table.standings()


def said(script, verb):
    """A search cuts `hand rock`, which is the game's default."""
    return next((gene.items[0] for gene in reversed(script) if gene.verb == verb), Item("rock"))


def test_with_no_scripts_it_finds_rock_paper_and_scissors():
    standings = league(Hands(), 4000)
    for hand in HANDS:
        share = standings.mix[[said(script, "hand").name == hand for script in standings.scripts]].sum()
        assert share == pytest.approx(1 / 3, abs=0.17)
    assert dominant_in(standings, Hands.info) is None


def test_every_pair_plays_and_the_table_is_the_same_from_both_sides():
    standings = league(Hands(), 1500, [ROCKY])
    games, wins = standings.games[:, 1:], standings.wins[:, 1:]
    assert standings.rivals[0] == ROCKY and standings.given == 1
    assert (games + 2 * np.eye(len(games)) >= 2).all()
    assert (wins + wins.T == games).all()


def test_a_larger_budget_goes_on_from_a_smaller_one():
    small, large = set(), set()
    league(Hands(), 1000, watch=lambda matches, _: small.update(matches))
    league(Hands(), 2000, watch=lambda matches, _: large.update(matches))
    assert len(small & large) > 0.85 * len(small) > 750


@pytest.mark.parametrize("budget", [1, 9, 40, 111])
def test_any_budget_gives_standings(budget):
    assert league(Hands(), budget, [ROCKY]).mix.sum() == pytest.approx(1)


def test_factions_each_keep_to_their_own_rules():
    class Uneven(Hands):
        info = replace(Hands.info, rival_rules=phases([Phase(name="only", choices={"hand": ["rock"]})]))

    standings = league(Uneven(), 1000)
    assert {rival.side for rival in standings.rivals} <= {(split_gene("hand rock"),), ()}
    assert standings.wins.max() > 0


def test_a_counter_is_confirmed_and_not_just_lucky():
    arena = Arena(Hands())
    arena.limit = 3000
    script = find_counter(arena, [ROCKY], [""], 0, Breeding())
    assert said(script, "hand").name == "paper"
    assert abs(said(script, "effort").number - 13) <= 3
