import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from strike_cases import EFFECTIVENESS, STRAIGHT, mission, platform, target, threat

from sparmate.api.strike import advise_plan, learn_strike_style, score_plan
from sparmate.api.strike_plan import fly_mission, plan_mission, start_planning
from sparmate.base.errors import InputError
from sparmate.evolution import CaseBase
from sparmate.strike.board import Board
from sparmate.strike.generate import scattered_mission
from sparmate.strike.mission import load_mission
from sparmate.strike.planning import memetic
from sparmate.strike.planning.paper import PaperPlanner
from sparmate.strike.routing.legs import forget_legs


def optimum_without_threats(loaded):
    (own,), best = loaded.platforms, 0.0
    for aims in itertools.product([None, *loaded.targets], repeat=len(own.assets)):
        left = {}
        for weapon, aim in zip(own.assets, aims, strict=True):
            if aim:
                left[aim] = left.get(aim, 1) * (1 - loaded.chance(weapon, aim.kind))
        routes = ([own.at, *(aim.at for aim in order), own.at] for order in itertools.permutations(left))
        shortest = min(sum(itertools.starmap(math.dist, itertools.pairwise(route))) for route in routes)
        best = max(
            best, sum(aim.value * (1 - s) for aim, s in left.items()) - loaded.distance_cost * shortest
        )
    return best


@pytest.mark.parametrize("seed", range(8))
def test_the_default_planner_finds_the_optimum(seed):
    loaded = scattered_mission(seed, assets=4, targets=5, threats=0).changed(distance_cost=0.2 * seed)
    assert plan_mission(loaded, seed=seed).fitness == approx(optimum_without_threats(loaded))


def test_an_asset_stays_unused_and_a_platform_at_home_where_that_pays():
    dear = target("far", at=(47, 31, 0), value=2)
    two = mission(
        platforms=[platform(assets=["rocket", "flak"]), platform("b", assets=["flak"])],
        targets=[target(), dear],
    )
    first, second = plan_mission(two).plan.platforms
    assert [(strike.asset, strike.target) for strike in first.strikes] == [(0, "depot")]
    assert len(second.route) == 1
    assert plan_mission(mission(targets=[dear])).fitness == 0


def test_a_threat_is_struck_first_to_open_the_way():
    guard = threat(at=(36, 10, 0), radius=11, kind="battery", value=0, reload=10)
    loaded = mission(
        effectiveness=EFFECTIVENESS | {"dart": {"battery": 1}},
        platforms=[platform(assets=["rocket", "dart"])],
        targets=[target(at=(37, 10, 0), value=500)],
        threats=[guard],
    )
    assert [strike.target for strike in plan_mission(loaded).plan.platforms[0].strikes] == ["flak", "depot"]


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("budget", [1, 7, 300])
def test_the_budget_holds_and_the_fitness_is_the_scorers(method, budget):
    loaded = scattered_mission(1, platforms=2, assets=3, targets=5, width=32)
    planned = plan_mission(loaded, method=method, evaluations=budget)
    assert planned.evaluations == budget
    assert score_plan(loaded, planned.to_json()).fitness == approx(planned.fitness)


@pytest.mark.parametrize("method", ["default", "paper"])
def test_the_plan_depends_on_the_seed_alone(method):
    loaded = scattered_mission(2, platforms=3, assets=3, targets=14, width=32)
    plan_mission(loaded, method=method, evaluations=100, seed=9)
    warm = plan_mission(loaded, method=method, evaluations=200, workers=1)
    forget_legs()
    assert plan_mission(loaded, method=method, evaluations=200, workers=3).plan == warm.plan


def test_there_is_a_best_plan_at_every_step_and_it_never_gets_worse():
    player, found = start_planning(scattered_mission(3, platforms=2, width=32), evaluations=500), []
    while not player.done:
        player.step()
        found.append(player.best().fitness)
    assert np.diff(found).min() > -1e-9
    assert plan_mission("corridor", seconds=0).evaluations < 100


def test_few_neighbours_still_give_a_good_plan(monkeypatch):
    loaded = scattered_mission(4, platforms=2, assets=5, targets=30, threats=0)
    full = plan_mission(loaded, evaluations=5000).fitness
    monkeypatch.setattr(memetic, "NEIGHBOURS", 5)
    assert plan_mission(loaded, evaluations=5000).fitness > 0.95 * full


def test_planning_does_not_see_popups():
    assert plan_mission("ambush", evaluations=300).plan == plan_mission("corridor", evaluations=300).plan


def test_the_papers_string_is_three_bits_an_asset_and_eight_of_rc():
    player = PaperPlanner(Board(load_mission("corridor")), np.random.default_rng(0))
    bits = np.array(list("111" + "010" * 7 + "01010101"), np.uint8)
    case = player.describe(bits)
    assert case["rc"] == 1
    assert [strike[2] for strike in case["platforms"][0]["strikes"]] == ["bunker-3"] + ["mast-1"] * 7
    assert player.encode(case).tolist() == bits.tolist()


@pytest.mark.parametrize("method", ["default", "paper"])
def test_cases_are_saved_and_start_the_next_search(tmp_path, method):
    file, loaded = tmp_path / "new" / "cases.json", scattered_mission(5, platforms=2, assets=4, width=32)
    first = plan_mission(loaded, method=method, evaluations=3000, cases=file)
    count = len(CaseBase.load(file))
    again = plan_mission(loaded, method=method, evaluations=300, cases=file, seed=1)
    assert again.fitness >= 0.95 * first.fitness
    assert plan_mission("alternate", evaluations=50, cases=file).fitness > 0
    assert len(CaseBase.load(file)) > count > 0


def test_a_case_gives_back_its_plan_with_the_lane_of_each_leg():
    loaded, cases = scattered_mission(6, platforms=3, assets=3, width=32), CaseBase("strike")
    first = plan_mission(loaded, evaluations=3000, cases=cases)
    assert any(any(sortie["lanes"]) for sortie in list(cases)[-1].meaning["platforms"])
    assert plan_mission(loaded, evaluations=1, cases=cases).fitness == approx(first.fitness)


def test_replanning_starts_from_the_plan_that_blue_set_out_on():
    sites = [target(), target("spare", at=(10, 10, 0), value=900)]
    loaded = mission(targets=sites, threats=[threat(at=(20, 28, 0), popup=True, appears=5)])
    flight = fly_mission(loaded, plan=STRAIGHT, evaluations=1)
    assert [strike.target for strike in flight.plan.platforms[0].strikes] == ["depot"]


def test_cases_of_another_game_are_refused():
    with pytest.raises(InputError, match="mean nothing in Strike"):
        plan_mission("corridor", cases=CaseBase("skirmish"))


def test_blue_turns_away_from_a_popup():
    flight = fly_mission(mission(threats=[threat(popup=True)]))
    (replan,) = flight.replans
    assert (replan.time, replan.popups) == (approx(15), ("flak",))
    assert flight.score.damage_blue == approx(0, abs=1e-6)
    assert flight.score.damage_red == approx(80)


def test_a_sprung_trap_costs_the_way_out_and_spent_assets_stay_spent():
    trap = threat(popup=True, appears=57)  # on the way home, 2 units inside
    flight = fly_mission(mission(threats=[trap]), plan=STRAIGHT)
    assert len(flight.plan.platforms[0].strikes) == 1
    assert flight.score.alive["blue"] == approx(0.9 ** (2 / 5), abs=0.005)
    assert flight.planned_fitness == approx(60)


def test_a_popup_target_is_struck_once_it_is_seen():
    loaded = mission(targets=[target(), target("prize", at=(20, 20, 0), value=900, popup=True)])
    flight = fly_mission(loaded)
    assert [strike.target for strike in flight.plan.platforms[0].strikes] == ["prize"]
    assert score_plan(loaded, flight.to_json()).fitness == approx(flight.score.fitness)


@st.composite
def odd_missions(draw):
    size = draw(st.tuples(st.integers(1, 12), st.integers(1, 12), st.integers(1, 3)))
    spot = st.tuples(*(st.integers(0, n - 1) | st.floats(-0.5, n - 0.51) for n in size))
    amount, chance = st.sampled_from([0, 1e-300, 0.25, 100, 1e12]), st.sampled_from([0, 1e-300, 0.3, 1])
    hidden = st.sampled_from(
        [{}, {}, {"popup": True}, {"popup": True, "appears": 0}, {"popup": True, "trigger": 1}]
    )

    def some(low, high):
        return range(draw(st.integers(low, high)))

    corner = draw(st.tuples(*(st.integers(0, n - 1) for n in size)))
    return {
        "size": size,
        "distance_cost": draw(amount),
        "effectiveness": {"rocket": {"depot": draw(chance)}, "flak": {"glider": draw(chance)}},
        "platforms": [
            platform(f"p{n}", draw(spot), ["rocket"] * len(some(0, 3)), value=draw(amount))
            | draw(st.sampled_from([{}, {"approach": "north"}]))
            for n in some(1, 3)
        ],
        "targets": [target(f"t{n}", draw(spot), value=draw(amount), **draw(hidden)) for n in some(0, 3)],
        "threats": [
            threat(f"h{n}", draw(spot), draw(st.sampled_from([1e-300, 2, 5, 1e6])), **draw(hidden))
            | draw(st.sampled_from([{}, {"reload": 0.001}, {"kind": "depot", "value": 10}]))
            for n in some(0, 3)
        ],
        "terrain": [{"low": (corner[0], 0, 0), "high": corner} for _ in some(0, 1)],
    }


@given(odd_missions(), st.sampled_from(["default", "paper"]))
@settings(max_examples=80)
def test_any_legal_mission_is_flown_advised_on_and_learned_from(keys, method):
    try:
        loaded = mission(**keys)
    except InputError as error:
        assert "cannot be reached" in str(error)
        return
    flight = fly_mission(loaded, method=method, evaluations=30, workers=1)
    score = score_plan(loaded, flight.to_json())
    assert math.isfinite(flight.score.fitness)
    assert score.distance == approx(flight.score.distance)
    assert advise_plan(loaded, flight.plan, changes=1).score.fitness >= score.fitness
    if score.distance:
        style = learn_strike_style([(loaded, flight.plan)])
        assert math.isfinite(plan_mission(loaded, style=style, method=method, evaluations=30).fitness)
