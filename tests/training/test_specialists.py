from dataclasses import replace
from random import Random

import numpy as np
import pytest
from toys import TREE

from sparmate.adapt.opponent import Plan
from sparmate.adapt.tables import Entry, priors_data
from sparmate.games.protocol import Bot, GameInfo, Result
from sparmate.training.league.appraisal import appraise
from sparmate.training.league.rounds import League
from sparmate.training.matches.arena import Arena
from sparmate.training.rivals import Rival
from sparmate.training.search.breeding import Breeding

NEEDED = {"plain": "soldier", "wood": "archer", "fort": "catapult"}


class Terrain:
    """The bot loses only to a last attack of just the map's unit. Between scripts, soldiers always have the edge."""

    info = GameInfo(name="terrain", rules=TREE, maps=tuple(NEEDED), bots=("keeper",), batch=64)

    def play(self, matches):
        return [Result("a" if self._wins(match) else "b") for match in matches]

    def _wins(self, match):
        if isinstance(match.b, Bot):
            return army(match.a) == {NEEDED[match.map]}
        edge = ("soldier" in army(match.a)) - ("soldier" in army(match.b))
        return Random(match.seed).random() < 0.5 + 0.4 * edge


def army(script):
    return next(({item.name for item in gene.items} for gene in script[::-1] if gene.verb == "attack"), set())


def standings_of(maps, given, budget=4000, game=Terrain):
    arena = Arena(game())
    arena.limit = budget
    *_, table = League(arena, maps, given, 0, Breeding()).rounds()
    assert arena.matches <= budget
    return table.standings()


def test_each_map_gets_the_plan_that_beats_the_rival_there():
    standings = standings_of(list(NEEDED), [Rival("keeper", Bot("keeper"))])
    plans = appraise(standings, list(NEEDED)).plans
    for name, unit in NEEDED.items():
        assert army(standings.scripts[max(plans, key=lambda row: plans[row].on_map[name])]) == {unit}
        assert np.nanmax(standings.on_map[name]) > 0.95


def test_a_map_search_prefers_some_wins_to_sure_draws():
    class Drawn(Terrain):
        def play(self, matches):
            return [
                Result(None) if isinstance(match.b, Bot) and "soldier" in army(match.a) else result
                for match, result in zip(matches, super().play(matches), strict=True)
            ]

        def _wins(self, match):
            return super()._wins(match) and Random(match.seed).random() < 0.4

    standings = standings_of(["wood", "fort"], [Rival("keeper", Bot("keeper"))], 3000, Drawn)
    assert army(standings.scripts[np.nanargmax(standings.on_map["fort"])]) == {"catapult"}


def test_the_result_does_not_depend_on_where_the_maps_lie():
    class Moved(Terrain):
        def _wins(self, match):
            return super()._wins(match._replace(map=match.map.rpartition("/")[2]))

    given = [Rival("keeper", Bot("keeper"))]
    here, there = (standings_of([f"{at}/wood", f"{at}/fort"], given, 1500, Moved) for at in "ab")
    assert here.on_map and here.scripts == there.scripts


def test_where_many_scripts_beat_the_rival_the_strongest_keeps_the_map():
    class Easy(Terrain):
        def _wins(self, match):
            return isinstance(match.b, Bot) or super()._wins(match)

    standings = standings_of(list(NEEDED), [Rival("keeper", Bot("keeper"))], 3000, Easy)
    plans = appraise(standings, list(NEEDED)).plans.values()
    for name in NEEDED:
        best = max(plans, key=lambda plan: plan.on_map[name])
        assert best.strength > max(plan.strength for plan in plans) - 0.05


@pytest.mark.parametrize(
    ("maps", "given"), [(["wood"], [Rival("keeper", Bot("keeper"))]), (list(NEEDED), [])]
)
def test_one_map_or_no_rival_keeps_no_record(maps, given):
    assert not standings_of(maps, given, 1200).on_map


@pytest.mark.parametrize("budget", [9, 111, 700, 950])
def test_any_budget_is_kept(budget):
    standings = standings_of(list(NEEDED), [Rival("keeper", Bot("keeper"))], budget)
    assert all(
        0 <= chance <= 1
        for plan in appraise(standings, list(NEEDED)).plans.values()
        for chance in plan.on_map.values()
    )


@pytest.mark.parametrize(("bots", "starts"), [(("keeper",), True), ((), False)])
def test_a_league_starts_from_the_games_scripts_unless_they_are_its_test(bots, starts):
    class Sampled(Terrain):
        info = replace(Terrain.info, bots=bots, scripts={"odd": "workers 17\nattack soldier 23"})

    scripts = standings_of(["plain"], [], 60, Sampled).scripts
    assert any("attack soldier 23" in map(str, script) for script in scripts) == starts


def test_a_first_game_on_a_known_map_goes_to_the_best_plan_there_and_not_the_most_improved():
    best, improved = (
        Plan(strength=0.9, share=0.9, on_map={"wood": 0.95}),
        Plan(strength=0.3, share=0.1, on_map={"wood": 0.7}),
    )
    rivals = [{"share": 1.0, "results": [900, 300]}]
    priors = priors_data(
        [Entry("best", best, ()), Entry("improved", improved, ())], rivals, "wood", blind=False
    )
    merits = np.add(priors["chances"], priors["offsets"])
    assert merits[0] - merits[1] == pytest.approx(
        0.1, abs=0.001
    )  # the whole band within which plans are drawn
