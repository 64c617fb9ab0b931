import json
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx
from strike_cases import STRAIGHT, mission, plan, platform, sortie, target, threat

from sparmate.api.strike import advise_plan, learn_strike_style, score_plan, train_red
from sparmate.api.strike_plan import fly_mission, plan_mission
from sparmate.base.errors import InputError
from sparmate.papers.gap_experiments import TEACHER
from sparmate.strike.board import Board
from sparmate.strike.mission import load_mission
from sparmate.strike.routing.gaps import is_green
from sparmate.strike.style.model import Style, load_style

HOME, DEPOT = (8, 8, 0), (100, 100, 0)
ROUND = [HOME, (7, 62, 0), (44, 106, 0), (70, 110, 0), DEPOT]


def wobbly_raid(way):
    """Out and back along the way with an unsteady hand, and every asset wasted on one target."""
    rng, route = np.random.default_rng(0), [HOME]
    for start, end in pairwise([*way, *way[-2::-1]]):
        route += [
            *(np.linspace(start, end, 14)[1:-1] + rng.uniform(-1.5, 1.5, (12, 3)) * (1, 1, 0)).tolist(),
            end,
        ]
    return plan(sortie(route, *((asset, "depot-1", route.index(DEPOT)) for asset in range(8)), name="blue-1"))


@pytest.fixture(scope="module")
def careful():
    return learn_strike_style([("corridor", wobbly_raid(ROUND))])


@pytest.mark.parametrize("budget", [1, 500, 50_000])
def test_going_round_carries_over_to_other_missions(careful, budget):
    for other in (load_mission("alternate"), load_mission("corridor"), flanked(38, 58)):
        assert is_green(Board(other), plan_mission(other, style=careful, evaluations=budget).plan)
        assert not is_green(Board(other), plan_mission(other, evaluations=500).plan)


def test_a_poor_allocation_is_not_copied(careful):
    taught, untaught = (plan_mission("corridor", style=style) for style in (careful, None))
    assert careful.skips == ()
    assert taught.score.damage_red == approx(untaught.score.damage_red, rel=0.005)
    assert "confined places" in careful.words[0]


def test_flying_the_corridor_teaches_no_detour():
    style = learn_strike_style([("corridor", wobbly_raid([HOME, DEPOT]))])
    assert (style.confined, style.room, style.sides, style.skips) == (None, 1, (), ())


def flanked(*flanks, ceiling=1, **keys):
    """Threats at these heights stand between a base in the west and a target in the east."""
    sites = {"platforms": [platform(at=(2, 48, 0))], "targets": [target(at=(62, 48, 0), value=400)]}
    threats = [threat(f"flak-{y}", (32, y, 0), radius=8) for y in flanks]
    return mission(size=(64, 96, ceiling), threats=threats, **sites | keys)


def passing_at(y):
    way = [(2, 48, 0), (22, y, 0), (42, y, 0), (62, 48, 0)]
    return plan(sortie([*way, *way[-2::-1]], (0, "depot", 3)))


def passes(loaded, style):
    """The heights at which the planned route passes the threats, out and back."""
    route = np.array(plan_mission(loaded, style=style, evaluations=100).plan.platforms[0].route)
    turn = route[:, 0].argmax()
    return [np.interp(32, way[:, 0], way[:, 1]) for way in (route[: turn + 1], route[turn:][::-1])]


RIDGE = [{"low": (22, 26, 0), "high": (42, 44, 0)}]
CORRIDORS = {
    "narrow": (flanked(39, 57), 39, 57),
    "wide": (flanked(30, 66), 30, 66),
    "beside a ridge": (flanked(57, terrain=RIDGE), 44, 57),
    "under a high ceiling": (flanked(38, 58, ceiling=12), 38, 58),
    "whose wall covers a target": (
        flanked(
            22,
            38,
            58,
            75,
            91,
            targets=[target(at=(62, 54, 0), value=400), target("covered", (38, 58, 0), value=1)],
        ),
        22,
        91,
    ),
    "with a gap on each way round": (flanked(10, 38, 58, 86), 38, 58),
}
LESSONS = {
    "a corridor": (flanked(38, 58), passing_at(70)),
    "threats that overlap": (flanked(42, 54), passing_at(68)),
    "a threat and a ridge": (flanked(57, terrain=RIDGE), passing_at(70)),
    "one gap by way of another": (flanked(38, 58, 92), passing_at(70)),
}


@pytest.mark.parametrize("lesson", LESSONS)
def test_going_round_one_confined_place_teaches_to_go_round_others(lesson):
    style = learn_strike_style([LESSONS[lesson]])
    for name, (loaded, low, high) in CORRIDORS.items():
        assert all(low < y < high for y in passes(loaded, None)), name
        assert not any(low < y < high for y in passes(loaded, style)), name


def test_a_gap_that_the_player_flies_elsewhere_stays_open():
    style = learn_strike_style([(flanked(39, 57), passing_at(70)), (flanked(32, 64), passing_at(48))])
    assert passes(flanked(33, 63), style) == approx([48, 48])
    assert not any(38 < y < 58 for y in passes(flanked(38, 58), style))


def test_room_and_side_never_lead_a_player_of_corridors_round_one():
    style = learn_strike_style([(flanked(25, 59), passing_at(42))])
    assert style.through and style.room > 1.7
    assert all(38 < y < 58 for y in passes(flanked(38, 58), style.model_copy(update={"allowance": 0.25})))


def test_the_match_tells_what_the_wobble_cost():
    (steady,), (wobbly,) = (
        learn_strike_style([("corridor", drawn)]).matches for drawn in (TEACHER, wobbly_raid(ROUND))
    )
    assert steady.steadied_fitness is None and "wobble" not in steady.words
    assert (
        abs(wobbly.steadied_fitness - wobbly.learned_fitness)
        < abs(wobbly.recorded_fitness - wobbly.learned_fitness) / 2
    )


def test_the_taught_planner_escapes_the_ambush(careful):
    taught, untaught = (fly_mission("ambush", style=style, evaluations=2000) for style in (careful, None))
    assert not taught.replans
    assert taught.score.damage_blue < untaught.score.damage_blue / 2


def test_the_closest_case_has_the_players_strikes_and_about_their_fitness():
    style = learn_strike_style([("corridor", TEACHER)])
    recorded = json.loads(TEACHER.read_text())["platforms"][0]["strikes"]
    assert [(s[0], s[2]) for s in style.cases[0].platforms[0].strikes] == [
        (s["asset"], s["target"]) for s in recorded
    ]
    assert style.cases[0].rc > 1.4
    assert style.matches[0].fitness_gap < 0.02
    injected = plan_mission("corridor", style=style, method="paper", evaluations=26)
    assert injected.fitness == approx(style.matches[0].learned_fitness, rel=0.01)


def open_field(threat_y, **keys):
    sites = {"platforms": [platform(at=(2, 32, 0))], "targets": [target(at=(62, 32, 0), value=400)]}
    return mission(size=(64, 64, 1), threats=[threat(at=(32, threat_y, 0), radius=8)], **sites | keys)


def by_way_of(y, name="blue"):
    way = [(2, 32, 0), (26, y, 0), (38, y, 0), (62, 32, 0)]
    return sortie([*way, *way[-2::-1]], (0, "depot", 3), name=name)


def heights(planned, number=0):
    return np.array(planned.plan.platforms[number].route)[:, 1]


def test_the_side_of_approach_is_learned_and_kept():
    style = learn_strike_style([(open_field(36), plan(by_way_of(45)))])
    assert "north" in style.sides[0]
    assert heights(plan_mission(open_field(35))).max() <= 32
    assert heights(plan_mission(open_field(35), style=style)).max() > 42


def test_a_pincer_is_learned_as_two_sides():
    pair = {"platforms": [platform(name, at=(2, 32, 0)) for name in "ab"]}
    style = learn_strike_style([(open_field(32, **pair), plan(by_way_of(52, "a"), by_way_of(12, "b")))])
    planned = plan_mission(open_field(30, **pair), style=style)
    assert sorted(np.sign(heights(planned, number).mean() - 32) for number in range(2)) == [-1, 1]


def test_room_from_threats_is_learned_and_kept():
    style = learn_strike_style([(open_field(36), plan(by_way_of(22)))])
    assert style.room == approx(1.7, abs=0.1)
    assert heights(plan_mission(open_field(28), style=style)).max() > 28 + 1.5 * 8


def test_a_kind_that_is_always_skipped_is_learned():
    sites = [target(f"t{n}", (5 * n + 5, 10, 0), kind) for n, kind in enumerate(["depot", "battery"] * 4)]
    loaded = mission(platforms=[platform(assets=["rocket"] * 8)], targets=sites)
    route = [(0, 10, 0), *(site["at"] for site in sites[::2]), (0, 10, 0)]
    style = learn_strike_style([(loaded, plan(sortie(route, *((n, f"t{2 * n}", n + 1) for n in range(4)))))])
    assert style.words == ["Skips targets of the kind battery."]
    for taught, struck in ((style, 4), (None, 8)):
        assert len({s.target for s in plan_mission(loaded, style=taught).plan.platforms[0].strikes}) == struck


def test_a_style_survives_its_file(careful, tmp_path):
    careful.save(file := tmp_path / "style.json")
    assert load_style(file) == careful
    file.write_text(file.read_text().replace('"room"', '"rooom"'))
    with pytest.raises(InputError, match='rooom: unknown key; did you mean "room"'):
        load_style(file)


def test_advice_measures_its_gains_and_stays_green():
    drawn = wobbly_raid(ROUND)
    advice, before = advise_plan("corridor", drawn), score_plan("corridor", drawn).fitness
    assert len(advice.tips) == 3
    for tip in advice.tips:
        after = score_plan("corridor", tip.plan).fitness
        assert tip.gain == approx(after - before)
        assert tip.gain > 30
        assert is_green(Board(load_mission("corridor")), tip.plan)
        before = after


def test_advice_swaps_two_weapons_and_leaves_the_route_as_drawn():
    drawn = json.loads(TEACHER.read_text())
    strikes = drawn["platforms"][0]["strikes"]
    strikes[1]["asset"], strikes[2]["asset"] = 2, 1
    (tip,) = advise_plan("corridor", drawn, changes=1).tips
    assert tip.text.startswith("Swap")
    assert tip.plan.to_json() == json.loads(TEACHER.read_text())


def test_advice_keeps_a_player_of_corridors_in_them():
    loaded = flanked(38, 58, targets=[target(at=(62, 48, 0)), target("prize", at=(62, 50, 0), value=900)])
    (tip,) = advise_plan(loaded, passing_at(48), style=Style(through=True, room=2), changes=1).tips
    assert "prize" in tip.text and not is_green(Board(loaded), tip.plan)


def test_the_best_plan_gets_no_advice():
    assert advise_plan(mission(), STRAIGHT).tips == ()


def test_red_learns_where_blue_flies_and_remembers(tmp_path):
    field = open_field(60)
    options = {"plan": plan(by_way_of(20)), "evaluations": 50, "workers": 1}
    series = train_red(field, profile=tmp_path / "red.json", **options)
    learnt = train_red(field, profile=tmp_path / "red.json", frozen=True, **options)
    at_random = train_red(field, frozen=True, missions=40, **options)
    damage = [np.mean([each.flight.score.damage_blue for each in run.rounds]) for run in (learnt, at_random)]
    assert damage[0] > 2 * damage[1]
    assert learnt.red.profile.games == 20
    assert learnt.red.favourites() == series.red.favourites()


def test_red_resumes_as_if_never_stopped(tmp_path):
    options = {"visible": 1, "evaluations": 50, "workers": 1}
    train_red(open_field(60), missions=6, profile=tmp_path / "whole.json", **options)
    for _ in range(2):
        train_red(open_field(60), missions=3, profile=tmp_path / "parts.json", **options)
    assert (tmp_path / "whole.json").read_text() == (tmp_path / "parts.json").read_text()


@pytest.mark.parametrize("command", ["score", "advise"])
def test_seed_and_workers_change_nothing_where_nothing_is_drawn(cli, command):
    arguments = ["strike", command, "corridor", TEACHER, "--json"]
    assert cli(*arguments, "--seed", 3, "--workers", 1).json == cli(*arguments).json


def test_red_meets_a_blue_of_either_method(cli):
    arguments = ["strike", "red", "corridor", "--missions", 1, "--evaluations", 50, "--json"]
    (ours,), (papers,) = (cli(*arguments, "--method", m).json["missions"] for m in ("default", "paper"))
    assert ours["posts"] == papers["posts"] and ours["distance"] != papers["distance"]
