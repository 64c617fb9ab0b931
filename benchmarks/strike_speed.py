"""The default planner's speed, beside the paper's search on DEAP and SciPy, and as missions grow.

    python benchmarks/strike_speed.py [peer] [scale]

Needs DEAP, and the peers of strike_router.py.
"""

import itertools
import random
import sys

import numpy as np
from deap import base, tools
from scipy.sparse.csgraph import dijkstra
from strike_planner import table, timed, until
from strike_router import grid_graph, walk_back

from sparmate.api.strike_plan import plan_mission, start_planning
from sparmate.strike.board import Board, measure
from sparmate.strike.generate import scattered_mission
from sparmate.strike.kernel import band, geometry, grid
from sparmate.strike.mission import load_mission
from sparmate.strike.routing.legs import danger, forget_legs
from sparmate.strike.routing.router import rc_of


class DeapPlayer:
    """The paper's search on DEAP, with SciPy's Dijkstra. It caches legs as ours does, and has our rubber band."""

    def __init__(self, board):
        self.board, self.legs = board, {}
        self.sites = [tuple(map(int, site.at)) for site in (*board.platforms, *board.targets)]
        self.chance = board.forces.strike_chance[board.forces.asset_weapon].tolist()
        self.graphs = {}

    def route_from(self, step, origin):

        board, size, gates = self.board, self.board.mission.size, np.zeros(0, geometry.GATE)
        spheres = board.spheres.copy()
        spheres["radius"] *= rc_of(step)
        spheres["weight"] = danger(board, np.ones(1, bool)) / board.mission.distance_cost
        if step not in self.graphs:
            cost = np.ones(size)
            grid.paint(cost, spheres, gates)
            self.graphs = {step: grid_graph(cost)}
        start = np.ravel_multi_index(self.sites[origin], size)
        before = dijkstra(self.graphs[step], indices=start, return_predecessors=True)[1]
        field = geometry.Field(spheres, gates, np.zeros((0, 2, 3)), (0.0, 0.0, 0.0), (0.0, 0.0, 0.0))
        for goal in range(origin + 1, len(self.sites)):
            pegs = np.ascontiguousarray(walk_back(before, self.sites[goal], size), float)
            length, _, crossings = measure(board.spheres, [pegs[: band.rubber_band(field, pegs)]])
            dose = (-crossings["change"] * crossings["time"]) @ board.forces.dose_rate[crossings["threat"], 0]
            self.legs[step, origin, goal] = float(length[0]), float(np.exp(-dose))

    def fitness(self, bits):
        text, mission = "".join(map(str, bits)), self.board.mission
        step, stops = int(text[-8:], 2), [int(text[at : at + 3], 2) + 1 for at in range(0, 24, 3)]
        alive, distance, left = 1.0, 0.0, [1.0] * 8
        for asset, (origin, goal) in enumerate(itertools.pairwise([0, *stops, 0])):
            if origin != goal:
                key = step, min(origin, goal), max(origin, goal)
                if key not in self.legs:
                    self.route_from(*key[:2])
                length, survives = self.legs[key]
                alive, distance = alive * survives, distance + length
            if goal:
                left[goal - 1] *= 1 - alive * self.chance[asset][goal - 1]
        red = sum(target.value * (1 - chance) for target, chance in zip(mission.targets, left, strict=True))
        return red - mission.platforms[0].value * (1 - alive) - mission.distance_cost * distance

    def run(self, seed):
        class Fitness(base.Fitness):
            weights = (1.0,)

        class Member(list):
            fitness = None

        def scored(bits):
            member = Member(bits)
            member.fitness = Fitness((self.fitness(bits),))
            return member

        random.seed(seed)
        population = [scored([random.randint(0, 1) for _ in range(32)]) for _ in range(25)]
        for _ in range(99):
            worst = min(member.fitness.values[0] for member in population)
            shifted = [member.fitness.values[0] - worst + 1e-9 for member in population]
            children = [list(parent) for parent in random.choices(population, shifted, k=25)]
            for one, other in zip(children[::2], children[1::2], strict=False):
                if random.random() < 0.95:
                    tools.cxTwoPoint(one, other)
            population = tools.selBest(
                population + [scored(tools.mutFlipBit(c, 0.01)[0]) for c in children], 25
            )
        return population[0].fitness.values[0]


def peer():
    def row(name, mission):
        forget_legs()
        planned, whole = timed(plan_mission, mission, workers=1)
        rival = DeapPlayer(Board(mission))
        (goal, cold), (_, warm) = timed(rival.run, 0), timed(rival.run, 0)

        def match_it():
            return until(start_planning(mission, workers=1), lambda search: search.best.fitness >= goal)

        forget_legs()
        (_, ours_cold), (_, ours_warm) = timed(match_it), timed(match_it)
        ratios = (f"{a:.3f} : {b:.4f} = {a / b:.0f}×" for a, b in ((cold, ours_cold), (warm, ours_warm)))
        return name, f"{whole:.2f}", f"{planned.fitness:.0f}", f"{goal:.0f}", *ratios

    print(
        "CPU seconds on one core. The peer is the paper's search on DEAP and SciPy, with 2,500 evaluations, our "
        "rubber band and the same leg cache. Ours is timed until it has a plan at least as good.\n"
    )
    missions = {"corridor": load_mission("corridor"), "random": scattered_mission(7)}
    columns = ["Mission", "Whole plan, s", "Its fitness", "DEAP's fitness"]
    columns += ["DEAP : ours to that fitness, s, no legs cached", "All legs cached"]
    table(columns, itertools.starmap(row, missions.items()))


def scale():
    def row(platforms, targets, threats, width):
        mission = scattered_mission(
            3, platforms=platforms, assets=5, targets=targets, threats=threats, width=width
        )
        forget_legs()
        player = start_planning(mission, workers=1)
        (_, routing), (planned, search) = timed(player.step), timed(player.run)
        return (
            platforms,
            targets,
            threats,
            width,
            f"{routing:.2f}",
            f"{routing + search:.2f}",
            f"{planned.evaluations:,}",
        )

    print("CPU seconds of a default plan on random missions, with five assets a platform.\n")
    sizes = [(2, 8, 6, 128), (2, 80, 6, 128), (12, 40, 30, 128), (12, 400, 30, 128), (120, 400, 300, 128)]
    columns = [
        "Platforms",
        "Targets",
        "Threats",
        "Map width",
        "First plan, s",
        "Whole plan, s",
        "Evaluations",
    ]
    table(columns, itertools.starmap(row, sizes))


if __name__ == "__main__":
    plan_mission("corridor")  # compiling is not timed
    parts = {part.__name__: part for part in (peer, scale)}
    for name in sys.argv[1:] or parts:
        parts[name]()
