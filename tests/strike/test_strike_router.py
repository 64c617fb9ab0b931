import itertools

import numpy as np
import pytest
from pytest import approx
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from strike_cases import mission, plan, platform, sortie, target, threat

from sparmate.api.strike import score_plan
from sparmate.base.errors import InputError
from sparmate.strike.board import Board
from sparmate.strike.mission import load_mission
from sparmate.strike.routing.gaps import is_green
from sparmate.strike.routing.grid import VoxelGrid
from sparmate.strike.routing.legs import LegTable, route_tour
from sparmate.strike.routing.router import Lane


def scipy_costs(cost, start):
    weights, origins, goals = [], [], []
    for here, step in itertools.product(np.ndindex(cost.shape), itertools.product((-1, 0, 1), repeat=3)):
        there = tuple(a + b for a, b in zip(here, step, strict=True))
        if any(step) and all(0 <= a < n for a, n in zip(there, cost.shape, strict=True)):
            box = tuple(slice(min(pair), max(pair) + 1) for pair in zip(here, there, strict=True))
            if cost[box].max() < np.inf:
                weights.append(sum(map(abs, step)) ** 0.5 * (cost[here] + cost[there]) / 2)
                origins.append(here)
                goals.append(there)
    ends = tuple(np.ravel_multi_index(np.transpose(voxels), cost.shape) for voxels in (origins, goals))
    graph = csr_array((weights, ends), shape=(cost.size, cost.size))
    return dijkstra(graph, indices=np.ravel_multi_index(start, cost.shape)).reshape(cost.shape)


@pytest.mark.parametrize(("shape", "blocked"), [((14, 12, 4), 0), ((25, 20, 1), 0.25), ((9, 9, 7), 0.3)])
@pytest.mark.parametrize("spread", [1, 10, 1e8])
def test_equals_scipy_on_random_weighted_grids(shape, blocked, spread):
    rng = np.random.default_rng(int(spread) + sum(shape))
    cost = np.where(rng.random(shape) < blocked, np.inf, 0.3 * spread ** rng.random(shape))
    start, *goals = map(tuple, rng.permutation(np.argwhere(cost < np.inf))[:40].tolist())
    expected, grid = scipy_costs(cost, start), VoxelGrid(cost)
    one_by_one = [grid.paths(start, [goal])[0] for goal in goals]
    for goal, (total, path) in zip(goals * 2, grid.paths(start, goals) + one_by_one, strict=True):
        assert total == approx(expected[goal], rel=1e-12)
        if total < np.inf:
            along = cost[tuple(path.astype(int).T)]
            assert (tuple(path[0]), tuple(path[-1])) == (start, goal)
            assert np.linalg.norm(np.diff(path, axis=0), axis=1) @ (along[1:] + along[:-1]) / 2 == approx(
                total
            )


@pytest.mark.parametrize("name", ["arena", "den312d", "ht_chantry", "lak303d"])
def test_moving_ai_lengths_in_2d(shared, name):
    file = shared / "data" / "movingai" / f"{name}.map"
    free = np.array([list(row) for row in file.read_text().split()[7:]]).T == "."
    grid = VoxelGrid(np.where(free, 1.0, np.inf)[:, :, None])
    rows = [
        line.split()[4:]
        for line in file.with_suffix(".map.scen").read_text().splitlines()[1:]
        if line.strip()
    ]
    assert len(rows) > 100
    for x, y, goal_x, goal_y, length in rows:
        ((total, _),) = grid.paths((int(x), int(y), 0), [(int(goal_x), int(goal_y), 0)])
        assert total == approx(float(length), abs=0.0051)


def test_moving_ai_lengths_in_3d(shared):
    file, cost = shared / "data" / "movingai" / "Simple.3dmap", np.ones((105, 132, 105))
    cost[tuple(np.loadtxt(file, int, skiprows=1).T)] = np.inf
    grid, rows = VoxelGrid(cost), np.loadtxt(f"{file}.3dscen", skiprows=2)[::20]
    found = [grid.paths(row[:3], [row[3:6]])[0][0] for row in rows.astype(int)]
    assert found == approx(rows[:, 6], abs=1e-6)


@pytest.mark.parametrize("cost", [0.0, -1.0, np.nan, 1e300])
def test_costs_that_would_break_the_search_are_refused(cost):
    with pytest.raises(InputError):
        VoxelGrid(np.array([[[1.0, cost]]]))


def test_a_voxel_outside_is_refused_and_a_blocked_start_leads_nowhere():
    grid = VoxelGrid(np.array([[[np.inf, 1.0]]]))
    assert grid.paths((0, 0, 0), [(0, 0, 1)])[0][0] == np.inf
    with pytest.raises(InputError, match="outside"):
        grid.paths((0, 0, 1), [(0, 0, 2)])


def routed(loaded, **lane):
    board = Board(loaded)
    return route_tour(board, board.tour_of([[(0, 0)]]), [Lane(**lane)])


@pytest.mark.parametrize("tight", [False, True])
def test_the_band_leaves_few_waypoints_and_no_risk(tight):
    loaded = mission(size=(48, 32, 1), threats=[threat()])
    found = routed(loaded, tight=tight)
    score, round_it = score_plan(loaded, found), 2 * (375**0.5 + 5 * np.arcsin(0.25))
    assert score.damage_blue == 0
    assert len(found.platforms[0].route) <= 9
    assert 2 * round_it <= score.distance <= 2 * round_it * (1.005 if tight else 1.02)


def test_a_target_inside_a_threat_is_approached_along_the_radius():
    loaded = mission(threats=[threat(at=(40, 14, 0), radius=8)])
    assert score_plan(loaded, routed(loaded, tight=True)).alive["blue"] == approx(0.9 ** (8 / 5), abs=0.004)


@pytest.mark.parametrize(("rc", "green"), [(0, False), (1, False), (1.39, False), (1.42, True), (3, True)])
def test_rc_closes_the_corridor(rc, green):
    corridor = load_mission("corridor")
    assert is_green(Board(corridor), routed(corridor, rc=rc)) == green


@pytest.mark.parametrize(("side", "sign"), [("north", 1), ("south", -1)])
def test_a_compass_bias_picks_the_side(side, sign):
    loaded = mission(platforms=[platform(approach=side)], threats=[threat()])
    assert (sign * (np.array(routed(loaded).platforms[0].route)[:, 1] - 10)).max() >= 5


def test_terrain_is_flown_round_or_over():
    wall = mission(terrain=[{"low": (20, 0, 0), "high": (21, 25, 1)}])
    shortest = 2 * (np.hypot(19.5, 15.5) + 2 + np.hypot(18.5, 15.5))
    ridge = mission(terrain=[{"low": (20, 0, 0), "high": (21, 31, 0)}])
    assert 1 <= score_plan(wall, routed(wall, tight=True)).distance / shortest <= 1.01
    assert score_plan(ridge, routed(ridge, tight=True)).distance == approx(80, abs=0.2)
    with pytest.raises(InputError, match=r"route\[1\]: .* through terrain\[0\]"):
        score_plan(ridge, plan(sortie([(0, 10, 0), (40, 10, 0), (0, 10, 0)])))


def test_a_route_that_grazes_a_corner_is_pulled_tight():
    sites = {"platforms": [platform(at=(3, 16, 0))], "targets": [target(at=(21, 4, 0))]}
    loaded = mission(terrain=[{"low": (6, 14, 0), "high": (8, 23, 1)}], **sites)
    shortest = 2 * (np.hypot(2.5, 2.5) + np.hypot(15.5, 9.5))
    assert score_plan(loaded, routed(loaded, tight=True)).distance == approx(shortest, rel=0.002)


def test_of_equal_paths_the_straightest_is_taken():
    ((_, path),) = VoxelGrid(np.ones((31, 11, 1))).paths((0, 0, 0), [(30, 10, 0)])
    assert abs(path[:, 1] - path[:, 0] / 3).max() < 0.5


def test_a_row_that_two_threads_route_at_once_is_stored_once():
    board = Board(mission(threats=[threat()]))
    table = LegTable(board, [Lane()])
    table.route()
    taken = table.arrays
    table._route_row(table._router(0), 0, 0)
    assert table.arrays is taken


def test_a_leg_does_not_depend_on_what_was_routed_before():
    board = Board(load_mission("corridor"))
    tour, lazy, eager = board.tour_of([[(0, 7), (1, 2)]]), *(LegTable(board, [Lane(rc=2)]) for _ in range(2))
    eager.route(workers=2)
    assert lazy.plan(tour) == eager.plan(tour)
