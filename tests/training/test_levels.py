"""The weak plans and the personas that training makes."""

import json
from pathlib import Path
from random import Random

import pytest
from manual import Page
from toys import PHASES, TREE, Hands

from sparmate import Match, Skirmish, check, parse_script, runtime, spar, train
from sparmate.games.protocol import Bot, GameInfo
from sparmate.scripts.declare import Phase, phases
from sparmate.scripts.drawing import random_script
from sparmate.scripts.genes import opening_of, reactions_of
from sparmate.scripts.tidying import finished, is_answer
from sparmate.training.levels.armies import smaller
from sparmate.training.levels.knobs import poor_points, worse
from sparmate.training.matches.outcomes import army_ordered, shares_of
from sparmate.training.tuning.space import Space

SIZES = (0, 0.1, 0.3, 0.6, 0.9, 1)


def legal(script, rules):
    return not script or parse_script("\n".join(map(str, script)), rules) == script


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return train(out=tmp_path_factory.mktemp("levels") / "runs" / "skirmish", budget=600, workers=1)


@pytest.mark.parametrize("tempo", ["early", "usual", "late"])
def test_any_plan_at_any_size_is_legal_attacks_and_keeps_its_answer(tempo):
    for rules in (Skirmish().info.rules, TREE):
        for seed in range(25):
            script = finished(rules, random_script(rules, Random(seed)), sees=True)
            army = shares_of(army_ordered(script, rules))
            for size in SIZES:
                weak = smaller(rules, script, army, size, tempo)
                forces = [sum(n for _, n in gene.items) for gene in opening_of(weak) if gene.verb == "attack"]
                assert legal(weak, rules) and opening_of(weak)[-1].verb == "attack"
                assert size > 0 or set(forces) == {1}
                assert sum(is_answer(rules, one) for one in reactions_of(weak)) == len(rules.hit_by)


def test_knobs_move_from_the_plan_to_the_poor_settings():
    knobs = Phase(
        name="all", numbers={"a": (0, 20), "b": (0.01, 9.0)}, log=["b"], choices={"c": [True, False]}
    )
    for rules in (PHASES, phases([knobs])):
        space, rng = Space(rules), Random(0)
        for poor in poor_points(space, 10, rng):
            good = space.script(space.draw(rng))
            versions = [worse(space, good, poor, size) for size in SIZES]
            assert (versions[0], versions[-1]) == (space.script(poor), good)
            assert all(legal(version, rules) for version in versions)


class Sprint:
    """Each of six knobs adds to a side's score, and so does luck. The bot has them all half-way."""

    processes = False
    rules = phases(
        [Phase(name="all", numbers=dict.fromkeys("abcdef", (0, 10)), defaults=dict.fromkeys("abcdef", 5))]
    )

    def __init__(self, players):
        self.info = GameInfo(name="sprint", rules=self.rules, bots=("plain",), players=players, batch=500)

    def play(self, matches):
        return [
            match.result(scores=[self._score(match, seat) for seat in range(len(match.sides))])
            for match in matches
        ]

    def _score(self, match, seat):
        side = match.sides[seat]
        worth = sum(self.rules.settings(() if isinstance(side, Bot) else side).values())
        return 100 + worth + Random(f"{match.seed} {seat} {worth}").gauss(0, 8)


@pytest.mark.parametrize("players", [2, 4])
def test_levels_rise_in_a_game_of_knobs(players, tmp_path, monkeypatch):
    monkeypatch.setattr("sparmate.api.training._write_report", lambda findings, path: path.write_text("none"))
    game = Sprint(players)
    opponent = train(game=game, out=tmp_path, budget=2500, workers=1).opponent
    won = [
        spar(opponent, "plain", game=game, level=n, games=100, runs=1, workers=1).win_rate
        for n in (1, 4, 7, 10)
    ]
    assert won == sorted(won) and won[0] <= 0.1 and won[-1] >= 0.9
    assert 0.1 < won[1] < 0.9 or 0.1 < won[2] < 0.9


def test_level_1_attacks_but_leaves_an_idle_player_standing(run):
    game, opponent = Skirmish(), runtime.read_opponent(run.opponent)
    idle = parse_script("defend soldier 3\nbuild mill\nbuild tower", game.info.rules)
    gentlest = {weak.script for plan in opponent.plans.values() for weak in plan.weak if weak.level <= 1.5}
    results = game.play(
        [Match(parse_script("\n".join(one), game.info.rules), idle, "small") for one in gentlest]
    )
    assert results and all(result.timed_out and result.a.first_attack for result in results)


def test_a_trained_opponent_loses_by_fighting_and_shows_its_personas(run):
    (series,) = spar(run.opponent, "balanced", level="easy", games=30, runs=1, workers=1).runs
    assert 7 <= sum(series.won) <= 11 and None not in series.first_attack
    personas = runtime.read_opponent(run.opponent).personas
    plans = [plan for persona in personas.values() for plan in persona.plans]
    assert len(personas) >= 2 and len(plans) == len(set(plans))
    assert all(persona.about in run.report.read_text(encoding="utf-8") for persona in personas.values())


def test_a_designers_personas_and_weak_plans_outlast_training(tmp_path, monkeypatch):
    monkeypatch.setattr("sparmate.api.training._write_report", lambda findings, path: path.write_text("none"))
    path = train(game=Hands(), out=tmp_path, budget=150, workers=1).opponent
    before = runtime.read_opponent(path)
    plan, data = list(before.chains)[-1], json.loads(path.read_text(encoding="utf-8"))
    data["personas"]["Mine"] = {"about": "My own.", "plans": [plan]}
    data["plans"][plan]["weak"] = [{"level": 2, "script": ["hand paper", "phase finish", "effort 1"]}]
    path.write_text(json.dumps(data), encoding="utf-8")
    for budget in (400, 600):
        after = runtime.read_opponent(train(game=Hands(), out=tmp_path, budget=budget, workers=1).opponent)
        assert after.personas["Mine"].plans == (plan,) and len(after.personas) > 1
        assert after.script(plan) == before.script(plan)
        assert (
            str(runtime.load(after).begin(level=2, persona="mine").choose("opening").genes[0]) == "hand paper"
        )


def test_the_manual(run, monkeypatch):
    monkeypatch.chdir(run.folder.parents[1])
    persona = next(iter(runtime.load(run.opponent).personas))
    page = Page("levels.md", swap={"--persona soldiers": f"--persona {persona}"})
    page.run_commands(train=None, spar="--games 2 --runs 1 --workers 1")
    assert "level 3" in page.run_python()["game"].reason()
    page.save("own.json", "json")
    assert not check(Path("own.json")).warnings
    game = runtime.load("own.json").begin(level=1, persona="brute")
    assert list(map(str, game.choose("1").genes)) == ["build farm", "attack soldier 1"]
