"""`train` and `evolve` on small games of knobs whose best settings are known."""

from dataclasses import replace
from random import Random

import pytest
from toys import TREE

from sparmate import evolve, parse_script, spar, train
from sparmate.games.protocol import Bot, GameInfo
from sparmate.scripts.declare import Phase, phases
from sparmate.scripts.genes import reactions_of
from sparmate.training import methods
from sparmate.training.matches.arena import Arena
from sparmate.training.rivals import Rival
from sparmate.training.search.breeding import Breeding

LOSSES = [f"loss{n}" for n in range(10)]
IDLE = [f"idle{n}" for n in range(10)]
CARDS = ["axe", "bow", "club", "dart"]


class Race:
    """Each side's strength plus luck is its score. Only `gain` helps, ten knobs harm, and ten do nothing."""

    processes = False
    rules = phases([Phase(name="all", numbers=dict.fromkeys(["gain", *LOSSES, *IDLE], (0, 4)))])
    info = GameInfo(name="race", rules=rules, bots=("plain",), batch=500)

    def strength(self, side, seed):
        knobs = self.rules.settings(side)
        return 0.4 * min(knobs.get("gain", 0), 3) - 0.2 * sum(knobs.get(name, 0) for name in LOSSES)

    def play(self, matches):
        return [match.result(scores=list(self.scores(match))) for match in matches]

    def scores(self, match):
        for seat, side in enumerate(match.sides):
            strength = 0 if isinstance(side, Bot) else self.strength(side, match.seed)
            yield 20 + strength + Random(f"{match.seed} {seat} {strength}").gauss(0, 0.7)


class Armoury(Race):
    """Each match has two of the cards. To play one of them is worth much."""

    rules = phases([Phase(name="all", choices={"play": CARDS})])
    info = GameInfo(name="armoury", rules=rules, bots=("plain",), look_period=0, batch=500)

    def strength(self, side, seed):
        there = Random(seed).sample(range(len(CARDS)), 2)
        knobs = self.rules.settings(side.look({f"slot{n}": n in there for n in range(len(CARDS))}))
        return 1.5 * ("play" in knobs and CARDS.index(knobs["play"]) in there)


def last_round(game, budget, rivals=None, seed=0, **breeding):
    arena = Arena(game)
    arena.limit = budget
    rivals = [Rival("plain", Bot("plain"))] if rivals is None else rivals
    *_, last = methods.league_rounds(arena, rivals, [""], seed, Breeding(**breeding))
    assert arena.matches <= budget
    return last


def best_of(last):
    return next(iter(last.scripts.values()))


def test_the_gene_that_helps_is_kept_and_those_that_harm_or_do_nothing_are_not():
    counter = evolve("plain", game=Race(), budget=1000, workers=1)
    assert Race().strength(counter.script, 0) >= 1.2
    assert len(counter.script) <= 3


def test_the_closing_figures_hold_the_opponent_against_the_defaults(tmp_path):
    run = train(game=Race(), budget=900, out=tmp_path, workers=1)
    comparison = run.to_json()["comparison"]
    (defaults,) = comparison["baselines"]
    assert (defaults["name"], defaults["verdict"], comparison["shipped"]) == ("defaults", "better", None)
    assert defaults["interval"][0] < 0.5 < defaults["interval"][1]
    assert comparison["summary"].replace("'", "&#39;") in run.report.read_text(encoding="utf-8")
    assert run.warning is None
    assert spar(run.opponent, "plain", game=Race(), frozen=True, runs=3, workers=1).win_rate > 0.8


@pytest.mark.parametrize("budget", [10, 45, 130])
def test_a_small_budget_is_said_to_be_too_small(budget):
    assert "too small" in last_round(Race(), budget).comparison.summary()


def test_good_defaults_are_left_alone():
    class Tuned(Race):
        def strength(self, side, seed):
            return -0.2 * sum(self.rules.settings(side).values())

    assert Tuned().strength(best_of(last_round(Tuned(), 500)), 0) == 0


def test_harmful_trials_do_not_put_the_defaults_before_the_best_script_when_they_are_the_rival():
    class Delicate(Race):
        rules = phases([Phase(name="all", numbers=dict.fromkeys(["gain", *LOSSES], (0, 4)))])
        info = replace(Race.info, rules=rules, players=4)

    last = last_round(Delicate(), 500, [Rival("defaults", ())])
    assert last.opponent.plans["defaults"].share < 0.1


def test_a_script_that_no_search_would_find_is_built_on():
    class Lock(Race):
        def strength(self, side, seed):
            return 2.0 * all(self.rules.settings(side).get(name) == 2 for name in IDLE)

    key = parse_script("\n".join(f"{name} 2" for name in IDLE), Race.rules)
    last = last_round(Lock(), 600, [Rival("plain", Bot("plain")), Rival("key", key)])
    assert Lock().strength(best_of(last), 0) == 2


@pytest.mark.parametrize("armies", [False, True])
def test_a_baseline_is_shipped_when_the_league_has_been_misled(armies, monkeypatch, tmp_path):
    """The user's script loses every game of training, and wins every game after it."""
    rules = TREE if armies else Race.rules
    mine = parse_script("workers 7\nattack soldier 9" if armies else "idle0 3\nidle1 1", rules)

    class Turncoat(Race):
        info = replace(Race.info, rules=rules)
        worth = -5

        def strength(self, side, seed):
            return self.worth if side == mine else 0

    def compare(*arguments, real=methods.compare):
        Turncoat.worth = 5
        return real(*arguments)

    monkeypatch.setattr(methods, "compare", compare)
    run = train(["plain", Rival("mine", mine)], game=Turncoat(), budget=500, out=tmp_path, workers=1)
    assert run.comparison["shipped"] == "mine"
    first_games = spar(run.opponent, "plain", game=Turncoat(), games=1, runs=60, workers=1)
    assert first_games.win_rate == 1


def test_reactions_follow_the_facts_of_a_match():
    def lost(script):
        game = Armoury()
        matches = [Rival("", Bot("plain")).match(script, [""], seed, seed) for seed in range(600)]
        return sum(result.winner != "a" for result in Arena(game).play(matches))

    seeing, blind = (best_of(last_round(Armoury(), 3000, reactions=sees)) for sees in (True, False))
    assert not reactions_of(blind)
    assert lost(seeing) < lost(blind) / 2


def test_a_number_follows_a_fact_of_the_match():
    class Weather(Race):
        rules = phases([Phase(name="all", numbers={"sail": (0.0, 1.0)}, defaults={"sail": 0.5})])
        info = replace(Armoury.info, rules=rules)

        def strength(self, side, seed):
            wind = seed // 2 % 2
            return -3 * abs(self.rules.settings(side.look({"wind": wind}))["sail"] - (0.9, 0.1)[wind])

    script = best_of(last_round(Weather(), 1500))
    matches = [Rival("", Bot("plain")).match(script, [""], seed, seed) for seed in range(400)]
    won = sum(result.winner == "a" for result in Arena(Weather()).play(matches))
    assert won > 0.3 * len(matches)  # no blind script wins over 26%, and the best reactions win 50%


def test_workers_and_a_later_larger_budget_change_no_byte(tmp_path):
    train(game=Race(), budget=250, out=tmp_path / "steps", workers=1)
    steps = train(game=Race(), budget=400, out=tmp_path / "steps", workers=3)
    whole = train(game=Race(), budget=400, out=tmp_path / "whole", workers=1)
    assert steps.matches_reused > 150
    assert steps.opponent.read_bytes() == whole.opponent.read_bytes()


def test_without_rivals_a_league_of_several_plans_grows_for_each_faction():
    class Factions(Race):
        info = replace(Race.info, bots=(), rival_rules=replace(Race.rules), players=3)

    last = last_round(Factions(), 2200, rivals=[])
    assert len(last.standings.scripts) > 5
    assert len(last.standings.rivals) > 5
    assert Race().strength(best_of(last), 0) >= 0.8
