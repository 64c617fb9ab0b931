"""The default planner's quality and speed, in CPU time on one core.

    python benchmarks/strike_planner.py [optimum] [campaign] [speed] [replan] [scale]

`speed` needs DEAP, and the peers of strike_router.py.
"""

import itertools
import random
import sys
import time

import numpy as np

from sparmate.api.strike_fly import fly_mission
from sparmate.api.strike_plan import plan_mission, start_planning
from sparmate.evolution import CaseBase
from sparmate.strike.board import Board, measure
from sparmate.strike.flight import situation_at
from sparmate.strike.generate import scattered_mission
from sparmate.strike.kernel import band, geometry, grid
from sparmate.strike.kernel.score import LANE, TARGET
from sparmate.strike.legs import LegTable, danger, forget_legs
from sparmate.strike.mission import load_mission
from sparmate.strike.paper_player import RC_LANES
from sparmate.strike.planner import LANES
from sparmate.strike.router import rc_of


def table(columns, rows):
    print("| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()


def timed(function, *arguments, **options):
    began = time.process_time()
    return function(*arguments, **options), time.process_time() - began


def until(player, finished):
    """Steps a search until `finished(search)`, or to its end."""
    player.step()
    while not (player.done or finished(player.search)):
        player.step()
    return player.search


def every_tour(board):
    """Every allocation, with unused assets too, in every order."""

    def sorties(platform):
        assets = np.flatnonzero(board.asset_platform == platform).tolist()
        for count in range(len(assets) + 1):
            for order in itertools.permutations(assets, count):
                for targets in itertools.product(range(len(board.targets)), repeat=count):
                    yield list(zip(order, targets, strict=True))

    return np.array([board.tour_of(s) for s in itertools.product(*map(sorties, range(len(board.platforms))))])


def exact_optimum(board):
    """The best of every tour at each of the 256 values of rc, and in each of the planner's own lanes."""
    tours, tally, best = every_tour(board), board.tally(), -np.inf
    lanes = LANES + RC_LANES if board.threats else LANES[:1]
    legs = LegTable(board, lanes)
    for lane in range(len(lanes)):
        tours[:, :, LANE] = lane
        best = max(best, legs.score(tours, tally).max())
    return best


def optimum(missions=10, runs=10):
    def row(platforms, assets, targets, threats):
        shares = {"default": [], "paper": []}
        for seed in range(missions):
            sizes = {"platforms": platforms, "assets": assets, "targets": targets, "threats": threats}
            mission = scattered_mission(1000 + seed, width=48, **sizes)
            best = exact_optimum(Board(mission))
            for method, run in itertools.product(shares, range(runs)):
                found = plan_mission(mission, method=method, seed=run, workers=1).fitness
                shares[method].append(1 + (found - best) / max(abs(best), 1e-9))
        ours, paper = (np.array(shares[method]) for method in shares)
        figures = (ours >= 0.99).mean(), ours.min(), (paper >= 0.99).mean(), (paper >= 0.95).mean()
        return f"{platforms} × {assets}", targets, threats, len(ours), *(f"{x:.1%}" for x in figures)

    columns = ["Platforms × assets", "Targets", "Threats", "Runs", "Within 1%", "Worst run"]
    sizes = [(1, 4, 5, 0), (2, 2, 6, 0), (1, 4, 4, 6), (2, 2, 5, 6)]
    table([*columns, "Paper's player within 1%", "within 5%"], itertools.starmap(row, sizes))


def greedy(board):
    """Adds the one strike, at the place in a route, that raises the fitness most, until none does."""
    legs, tally = LegTable(board, LANES[:1]), board.tally()
    stops, best = [[] for _ in board.platforms], 0.0
    while True:
        used, choice = {asset for strikes in stops for asset, _ in strikes}, None
        for asset in sorted(set(range(len(board.assets))) - used):
            platform = board.asset_platform[asset]
            own = stops[platform]
            for place in range(len(own) + 1):
                trial = [*stops[:platform], [*own[:place], (asset, 0), *own[place:]], *stops[platform + 1 :]]
                tours = board.tour_of(trial)[None].repeat(len(board.targets), axis=0)
                tours[:, board.slots(platform)[place], TARGET] = range(len(board.targets))
                fitness = legs.score(tours, tally)
                if fitness.max() > best:
                    best, choice = fitness.max(), (own, place, (asset, int(fitness.argmax())))
        if choice is None:
            return best
        choice[0].insert(*choice[1:])


def campaign(runs=3):
    mission = load_mission("campaign")

    def within(method, seconds, seed):
        deadline = time.process_time() + seconds
        player = start_planning(mission, method=method, evaluations=10**9, seed=seed, workers=1)
        return until(player, lambda _: time.process_time() > deadline).best.fitness

    def rows():
        fitness, seconds = timed(greedy, Board(mission))
        yield "Greedy, with its routing", f"{seconds:.1f}", f"{fitness:,.0f}"
        for method, label in (("default", "Default planner"), ("paper", "Paper's player")):
            forget_legs()
            fitness, taken = timed(within, method, seconds, 0)
            yield f"{label}, stopped at the first step past that time", f"{taken:.1f}", f"{fitness:,.0f}"
        fitness, taken = timed(plan_mission, mission, method="paper")
        yield "Paper's player, 2,500 evaluations more", f"{taken:.1f}", f"{fitness.fitness:,.0f}"
        forget_legs()
        first, taken = timed(plan_mission, mission, workers=1)
        found = [first.fitness, *(plan_mission(mission, seed=seed).fitness for seed in range(1, runs))]
        yield "Default planner, default budget", f"{taken:.1f}", f"{min(found):,.0f} to {max(found):,.0f}"

    table(["On campaign", "Seconds", "Fitness"], rows())


class DeapPlayer:
    """The paper's search on DEAP, with SciPy's Dijkstra. It caches legs as ours does, and has our rubber band."""

    def __init__(self, board):
        self.board, self.legs = board, {}
        self.sites = [tuple(map(int, site.at)) for site in (*board.platforms, *board.targets)]
        self.chance = board.forces.strike_chance[board.forces.asset_weapon].tolist()
        self.graphs = {}

    def route_from(self, step, origin):
        from scipy.sparse.csgraph import dijkstra
        from strike_router import grid_graph, walk_back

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
        from deap import base, tools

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


def speed():
    def row(name, mission):
        forget_legs()
        planned, whole = timed(plan_mission, mission, workers=1)
        peer = DeapPlayer(Board(mission))
        (goal, cold), (_, warm) = timed(peer.run, 0), timed(peer.run, 0)

        def match_it():
            return until(start_planning(mission, workers=1), lambda search: search.best.fitness >= goal)

        forget_legs()
        (_, ours_cold), (_, ours_warm) = timed(match_it), timed(match_it)
        ratios = (f"{a:.3f} : {b:.4f} = {a / b:.0f}×" for a, b in ((cold, ours_cold), (warm, ours_warm)))
        return name, f"{whole:.2f}", f"{planned.fitness:.0f}", f"{goal:.0f}", *ratios

    missions = {"corridor": load_mission("corridor"), "random": scattered_mission(7)}
    columns = ["Mission", "Whole plan, s", "Its fitness", "DEAP's fitness"]
    columns += ["DEAP : ours to that fitness, s, no legs cached", "All legs cached"]
    table(columns, itertools.starmap(row, missions.items()))


def replan(missions=4, runs=5):
    def row(platforms, budget):
        needed = []
        for seed in range(missions):
            sizes = {"platforms": platforms, "assets": 6, "targets": 5 * platforms, "threats": 8}
            mission, cases = scattered_mission(2000 + seed, width=96, **sizes), CaseBase("strike")
            plan = plan_mission(mission, cases=cases, workers=1).plan
            ahead = max((sortie.route for sortie in plan.platforms), key=len)[2]
            trap = {"name": "trap", "at": ahead, "radius": 10, "weapon": "flak", "reload": 5}
            mission = mission.changed(threats=[*mission.threats, {**trap, "popup": True, "appears": 15}])
            options = {
                "situation": situation_at(mission, plan, 15.0, {"trap": 15.0})[1],
                "evaluations": budget,
            }
            for run in range(runs):
                fresh = until(start_planning(mission, seed=run, **options), lambda _: False).best.fitness
                known = CaseBase.from_data(cases.to_data())
                player = start_planning(mission, seed=run, cases=known, **options)
                warm = until(player, lambda search, goal=fresh - 1e-9: search.best.fitness >= goal)
                needed.append(warm.evaluations / budget if warm.best.fitness >= fresh - 1e-9 else np.inf)
        half = np.mean(np.array(needed) <= 0.5)
        return f"{platforms} × 6", f"{budget:,}", len(needed), f"{np.median(needed):.1%}", f"{half:.0%}"

    columns = ["Platforms × assets", "Fresh search's evaluations", "Runs", "Median share needed from cases"]
    table(
        [*columns, "Runs that need half or less"], itertools.starmap(row, [(2, 2000), (6, 2000), (6, 20_000)])
    )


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
            f"{search:.2f}",
            f"{planned.evaluations:,}",
        )

    sizes = [(2, 8, 6, 128), (2, 80, 6, 128), (12, 40, 30, 128), (12, 400, 30, 128), (120, 400, 300, 128)]
    columns = ["Platforms", "Targets", "Threats", "Map width", "Routing, s", "Search, s", "Evaluations"]
    table(columns, itertools.starmap(row, sizes))


if __name__ == "__main__":
    fly_mission("ambush", method="paper", evaluations=25)  # compiling is not timed
    plan_mission("corridor")
    parts = {part.__name__: part for part in (optimum, campaign, speed, replan, scale)}
    for name in sys.argv[1:] or parts:
        parts[name]()
