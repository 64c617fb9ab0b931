"""The default planner's quality. Times are CPU seconds on one core.

python benchmarks/strike_planner.py [optimum] [campaign] [replan]
"""

import itertools
import sys
import time
from functools import partial

import numpy as np

from sparmate.api.strike_plan import fly_mission, plan_mission, start_planning
from sparmate.evolution import CaseBase
from sparmate.strike.board import Board
from sparmate.strike.generate import scattered_mission
from sparmate.strike.kernel.score import LANE, TARGET
from sparmate.strike.mission import load_mission
from sparmate.strike.planning.flight import situation_at
from sparmate.strike.planning.memetic import LANES
from sparmate.strike.planning.paper import RC_LANES
from sparmate.strike.routing.legs import LegTable, forget_legs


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
    tours, scratch, best = every_tour(board), board.scratch(), -np.inf
    lanes = LANES + RC_LANES if board.threats else LANES[:1]
    legs = LegTable(board, lanes)
    for lane in range(len(lanes)):
        tours[:, :, LANE] = lane
        best = max(best, legs.score(tours, scratch).max())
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
    legs, scratch = LegTable(board, LANES[:1]), board.scratch()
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
                fitness = legs.score(tours, scratch)
                if fitness.max() > best:
                    best, choice = fitness.max(), (own, place, (asset, int(fitness.argmax())))
        if choice is None:
            return best
        choice[0].insert(*choice[1:])


def campaign(runs=3):
    mission = load_mission("campaign")

    def course(method, seed, **options):
        """The best fitness after each step, by the time of that step's end."""
        began, player, steps = (
            time.process_time(),
            start_planning(mission, method=method, seed=seed, **options),
            [],
        )
        while not player.done:
            player.step()
            steps.append((time.process_time() - began, player.search.best.fitness))
        return steps

    def row(label, steps):
        by = (
            [f"{fitness:,.0f}" for when, fitness in steps if when <= limit] or ["none yet"]
            for limit in limits
        )
        return label, *(found[-1] for found in by), f"{steps[-1][1]:,.0f} after {steps[-1][0]:.1f} s"

    courses = {"Greedy": [timed(greedy, Board(mission))[::-1]]}
    for seed in range(runs):
        forget_legs()
        courses[f"Default planner, seed {seed}"] = course("default", seed, workers=1)
    limits = courses["Greedy"][0][0], courses["Default planner, seed 0"][-1][0]
    courses["Paper's player"] = course("paper", 0)
    courses["Paper's player, those legs cached"] = course("paper", 0, evaluations=100_000)
    columns = ["Fitness on campaign", *(f"By {limit:.1f} s" for limit in limits), "At its end"]
    table(columns, itertools.starmap(row, courses.items()))


def sprung_trap(seed, platforms):
    """A mission, the cases of its first search, and the situation when a threat pops up on a route."""
    sizes = {"platforms": platforms, "assets": 6 if platforms > 1 else 8, "targets": max(5 * platforms, 8)}
    mission, cases = scattered_mission(seed, width=96, threats=8, **sizes), CaseBase("strike")
    plan = plan_mission(mission, cases=cases, workers=1).plan
    ahead = max((sortie.route for sortie in plan.platforms), key=len)[2]
    trap = {"name": "trap", "at": ahead, "radius": 10, "weapon": "flak", "reload": 5}
    mission = mission.changed(threats=[*mission.threats, {**trap, "popup": True, "appears": 15}])
    return mission, cases, situation_at(mission, plan, 15.0, {"trap": 15.0})[1]


def replan(missions=25, runs=2):
    def row(platforms, budget):
        found = []
        for mission, cases, situation in (sprung_trap(3000 + seed, platforms) for seed in range(missions)):
            search = partial(start_planning, mission, situation=situation, workers=1)
            for run in range(runs):
                known = CaseBase.from_data(cases.to_data())
                tried = (budget, None, run), (budget // 2, known, run), (budget, None, runs + run)
                found.append([search(evaluations=e, cases=c, seed=s).run().fitness for e, c, s in tried])
        fresh, warm, again = np.transpose(found)
        shares = (warm >= fresh - 1e-6, warm >= 0.99 * fresh, again >= fresh - 1e-6)
        mean = f"{warm.mean() / fresh.mean():.1%}"
        return platforms, f"{budget:,}", len(found), mean, *(f"{share.mean():.0%}" for share in shares)

    columns = ["Platforms", "Fresh search's evaluations", "Runs", "From cases at half: mean fitness"]
    columns += ["At least as good", "Within 1%", "A second fresh search is at least as good"]
    sizes = [(1, 2000), (1, 32_000), (2, 2000), (2, 48_000), (6, 2000), (6, 20_000)]
    table(columns, itertools.starmap(row, sizes))


if __name__ == "__main__":
    fly_mission("ambush", method="paper", evaluations=25)  # compiling is not timed
    plan_mission("corridor")
    parts = {part.__name__: part for part in (optimum, campaign, replan)}
    for name in sys.argv[1:] or parts:
        parts[name]()
