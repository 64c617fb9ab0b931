import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from strike_cases import (
    EFFECTIVENESS,
    STRAIGHT,
    THERE_AND_BACK,
    mission,
    plan,
    platform,
    sortie,
    target,
    threat,
)

from sparmate.api.strike import score_plan


def test_a_flight_through_a_threat_by_hand():
    score = score_plan(mission(threats=[threat()]), STRAIGHT)  # 10 units, so 2 shots, each way
    assert score.damage_red == approx(100 * 0.81 * 0.8)
    assert score.damage_blue == approx(300 * (1 - 0.9**4))
    assert score.distance == approx(80)
    assert score.fitness == approx(64.8 - 103.17 - 20)


def test_a_chord_off_the_centre_is_exact():
    score = score_plan(mission(threats=[threat(at=(20, 13, 0))]), STRAIGHT)  # a 3-4-5 triangle
    assert score.alive["blue"] == approx(0.9 ** (16 / 5))


def test_two_assets_multiply_and_a_missing_pair_does_nothing():
    loaded = mission(platforms=[platform(assets=["rocket", "rocket", "flak"])])
    score = score_plan(loaded, plan(sortie(THERE_AND_BACK, *((asset, "depot", 1) for asset in range(3)))))
    assert score.damage_red == approx(96)


def test_wingmen_share_shots_only_while_inside_together():
    pair = mission(platforms=[platform(), platform("wing", at=(4, 10, 0))], threats=[threat()])
    late, early = sortie(THERE_AND_BACK), sortie([(4, 10, 0), (40, 10, 0), (4, 10, 0)], name="wing")
    alive = score_plan(pair, plan(late, early)).alive  # each pass: 4 units alone and 6 shared
    assert [alive["blue"], alive["wing"]] == approx([0.9 ** (2 * 7 / 5)] * 2)
    assert score_plan(pair, plan(late)).alive["blue"] == approx(0.9**4)


def test_a_struck_threat_fires_less_from_then_on():
    loaded = mission(threats=[threat(kind="battery", value=40)])
    score = score_plan(loaded, plan(sortie([(0, 10, 0), (20, 10, 0), (0, 10, 0)], (0, "flak", 1))))
    assert score.damage_red == approx(40 * 0.45)
    assert score.alive["blue"] == approx(0.9 * (1 - 0.55 * 0.1))


def test_a_sure_shot_kills_and_gives_no_nan():
    deadly = mission(threats=[threat()], effectiveness=EFFECTIVENESS | {"flak": {"glider": 1}})
    score = score_plan(deadly, STRAIGHT)
    assert (score.damage_red, score.damage_blue) == (0, 300)


def test_staying_home_is_worth_nothing_even_inside_a_threat():
    assert score_plan(mission(threats=[threat(at=(0, 10, 0))]), plan()).fitness == 0


@pytest.mark.parametrize(("keys", "shots"), [({}, 4), ({"trigger": 2}, 3.4), ({"appears": 60}, 1)])
def test_a_popup_counts_apart_and_from_when_it_shows(keys, shots):
    score = score_plan(mission(threats=[threat(popup=True, **keys)]), STRAIGHT)
    assert score.damage_blue == 0
    assert score.with_popups.alive["blue"] == approx(0.9**shots)


@given(st.lists(st.floats(0, 40), max_size=6))
def test_waypoints_on_a_straight_line_change_nothing(places):
    loaded = mission(threats=[threat(), threat("other", at=(24, 12, 1), radius=7)])
    route = [(0, 10, 0), *((x, 10, 0) for x in sorted(places)), (40, 10, 0), (0, 10, 0)]
    with_more = score_plan(loaded, plan(sortie(route, (0, "depot", len(route) - 2))))
    assert with_more.fitness == approx(score_plan(loaded, STRAIGHT).fitness)


def random_raid(rng, platforms, struck_threats):
    def spot():
        return [*rng.integers(0, 32, 2).tolist(), int(rng.integers(2))]

    keys = {"kind": "battery", "value": 50} if struck_threats else {}
    loaded = mission(
        platforms=[platform(f"p{n}", spot(), ["rocket"] * 3) for n in range(platforms)],
        targets=[target(f"t{n}", spot()) for n in range(3 * platforms)],
        threats=[threat(f"h{n}", spot(), float(rng.uniform(4, 10)), **keys) for n in range(4)],
    )
    sites = iter(rng.permutation(len(loaded.strikeable)))
    sorties = []
    for own in loaded.platforms:
        goals = [loaded.strikeable[next(sites)] for _ in range(3)]
        route = [own.at, *(at for goal in goals for at in (spot(), goal.at)), own.at]
        sorties.append(
            sortie(route, *((n, goal.name, 2 * n + 2) for n, goal in enumerate(goals)), name=own.name)
        )
    return loaded, plan(*sorties)


def play_out(loaded, flown, step, hit, copies):
    """Small steps of time, with no geometry but a distance. `hit` turns a chance into a loss of health."""
    sites = {site.name: site for site in loaded.platforms + loaded.targets + loaded.threats}
    alive, routes, strikes = {name: np.ones(copies) for name in sites}, {}, []
    for own in flown["platforms"]:
        times = np.append(0, np.linalg.norm(np.diff(own["route"], axis=0), axis=1).cumsum())
        middles = np.arange(step / 2, times[-1], step)
        routes[own["name"]] = np.transpose([np.interp(middles, times, x) for x in np.transpose(own["route"])])
        strikes += [(times[strike["waypoint"]], own["name"], strike["target"]) for strike in own["strikes"]]
    strikes.sort()
    for tick in range(max(map(len, routes.values())) + 1):
        while strikes and strikes[0][0] <= (tick + 0.5) * step:
            _, who, whom = strikes.pop(0)
            alive[whom] *= 1 - hit(alive[who] * loaded.chance("rocket", sites[whom].kind))
        for gun in loaded.threats:
            inside = [
                n for n, at in routes.items() if tick < len(at) and math.dist(at[tick], gun.at) < gun.radius
            ]
            for name in inside:
                alive[name] *= 1 - hit(1 - (1 - alive[gun.name] * 0.1) ** (step / gun.reload / len(inside)))
    return {name: health.mean() for name, health in alive.items()}


@pytest.mark.parametrize("seed", range(3))
def test_monte_carlo_agrees_where_the_model_is_exact(seed):
    """One strike a target, none on a threat, and no wingman whose loss would matter: all are independent."""
    rng = np.random.default_rng(seed)
    loaded, flown = random_raid(rng, 1, struck_threats=False)
    played = play_out(loaded, flown, 0.1, lambda chance: rng.random(chance.shape) < chance, 20_000)
    for name, chance in score_plan(loaded, flown).alive.items():
        assert played[name] == approx(chance, abs=0.012)


@pytest.mark.parametrize("seed", range(3))
def test_small_steps_agree_with_wingmen_and_struck_threats(seed):
    loaded, flown = random_raid(np.random.default_rng(seed), 5, struck_threats=True)
    stepped = play_out(loaded, flown, 0.02, lambda chance: chance, 1)
    for name, chance in score_plan(loaded, flown).alive.items():
        assert stepped[name] == approx(chance, abs=0.002)
