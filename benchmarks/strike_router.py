"""The voxel router beside published ones, on random weighted grids: CPU time a query, and exactness.

Needs scikit-image, tcod and dijkstra3d. Each router's set-up for a grid is left out of its time.
"""

import itertools
import time

import dijkstra3d
import numpy as np
import tcod.path
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from skimage.graph import MCP_Geometric

from sparmate.strike.routing.grid import VoxelGrid

QUERIES = 30
STEPS = [step for step in itertools.product((-1, 0, 1), repeat=3) if any(step)]


def grid_graph(cost):
    """SciPy's graph of the grid: a step costs its length times the mean of its two voxels."""
    number, edges = np.arange(cost.size).reshape(cost.shape), []
    for step in STEPS:
        here = tuple(slice(max(-s, 0), n - max(s, 0)) for s, n in zip(step, cost.shape, strict=True))
        there = tuple(slice(max(s, 0), n - max(-s, 0)) for s, n in zip(step, cost.shape, strict=True))
        weight = np.linalg.norm(step) * (cost[here] + cost[there]) / 2
        edges.append((weight.ravel(), number[here].ravel(), number[there].ravel()))
    weight, origin, goal = map(np.concatenate, zip(*edges, strict=True))
    return csr_array((weight, (origin.astype(np.int32), goal.astype(np.int32))), shape=(cost.size, cost.size))


def walk_back(before, goal, shape):
    path = [np.ravel_multi_index(goal, shape)]
    while before[path[-1]] >= 0:
        path.append(before[path[-1]])
    return np.transpose(np.unravel_index(path[::-1], shape))


def ours(cost):
    grid = VoxelGrid(cost)
    return lambda start, goal: grid.paths(start, [goal])[0][1]


def with_scipy(cost):
    graph = grid_graph(cost)

    def route(start, goal):
        before = dijkstra(graph, indices=np.ravel_multi_index(start, cost.shape), return_predecessors=True)[1]
        return walk_back(before, goal, cost.shape)

    return route


def with_skimage(cost):
    search = MCP_Geometric(cost)

    def route(start, goal):
        search.find_costs([start], [goal])
        return search.traceback(goal)

    return route


def with_tcod(cost):
    graph, whole = tcod.path.CustomGraph(cost.shape), np.round(cost * 10).astype(np.int32)
    for step in STEPS:
        graph.add_edge(step, round(100 * np.linalg.norm(step)), cost=whole)
    least = int(whole.min())
    graph.set_heuristic(cardinal=100 * least, diagonal=141 * least)

    def route(start, goal):
        finder = tcod.path.Pathfinder(graph)
        finder.add_root(start)
        return finder.path_to(goal)

    return route


def with_dijkstra3d(cost):
    field = np.asfortranarray(cost, np.float32)
    least = float(field.min())
    return lambda a, b: dijkstra3d.dijkstra(
        field, a, b, compass=True, compass_norm=least, anisotropy=(1, 1, 1)
    )


def path_cost(cost, path):
    path = np.asarray(path, int)
    along = cost[tuple(path.T)]
    return np.linalg.norm(np.diff(path, axis=0), axis=1) @ (along[:-1] + along[1:]) / 2


def grids(rng, shape):
    yield "costs 1 to 10", rng.uniform(1, 10, shape)
    cost, voxels = np.ones(shape), np.moveaxis(np.indices(shape), 0, -1)
    for centre in rng.integers(0, shape, (12, 3)):
        cost[np.linalg.norm(voxels - centre, axis=-1) < 14] += 20
    yield "12 spheres of danger", cost


def main():
    routers = {
        "Sparmate": ours,
        "dijkstra3d": with_dijkstra3d,
        "tcod": with_tcod,
        "scikit-image": with_skimage,
        "SciPy": with_scipy,
    }
    rng, shape = np.random.default_rng(0), (128, 128, 8)
    print(
        f"CPU time, as the mean of {QUERIES} random queries, without set-up. Costs are checked against SciPy's.\n"
    )
    print("| Grid, 128×128×8 | Router | ms a query | Times ours | Worst excess cost |\n|---|---|---|---|---|")
    for title, cost in grids(rng, shape):
        queries = [tuple(map(tuple, pair)) for pair in rng.integers(0, shape, (QUERIES, 2, 3)).tolist()]
        seconds, costs = {}, {}
        for name, make in routers.items():
            route = make(cost)
            route(*queries[0])
            began = time.process_time()
            paths = [route(*query) for query in queries]
            seconds[name] = (time.process_time() - began) / QUERIES
            costs[name] = np.array([path_cost(cost, path) for path in paths])
        for name, taken in seconds.items():
            excess = abs(costs[name] / costs["SciPy"] - 1).max()
            print(
                f"| {title} | {name} | {taken * 1000:.2f} | {taken / seconds['Sparmate']:.1f} | {excess:.2%} |"
            )


if __name__ == "__main__":
    main()
