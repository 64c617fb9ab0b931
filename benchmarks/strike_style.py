"""Whether a style learned from one plan holds on missions that it has not seen, and whether Red learns.

python benchmarks/strike_style.py [holds] [ambush] [red] [strangers]
"""

import sys
from itertools import pairwise

import numpy as np
from strike_planner import table

from sparmate.api.strike_fly import fly_mission
from sparmate.api.strike_learn import learn_strike_style
from sparmate.api.strike_plan import plan_mission
from sparmate.api.strike_red import train_red
from sparmate.evolution import CaseBase
from sparmate.papers.gap_experiments import TEACHER
from sparmate.strike.board import Board
from sparmate.strike.gaps import is_green
from sparmate.strike.generate import corridor_mission, scattered_mission
from sparmate.strike.mission import load_mission
from sparmate.strike.plan import read_plan

RUNS = 50
FIRST_MISSION = 5000


def wobbly(route, strikes, seed):
    """A plan along the route as an unsteady hand draws it. `strikes` are (asset, target, waypoint)."""
    rng, drawn, places = np.random.default_rng(seed), [route[0]], [0]
    for start, end in pairwise(route):
        between = np.linspace(start, end, int(np.linalg.norm(np.subtract(end, start)) / 4) + 2)[1:-1]
        drawn += [*(between + rng.normal(0, 0.8, between.shape) * (1, 1, 0)).clip(0, 127).tolist(), end]
        places.append(len(drawn) - 1)
    strikes = [{"asset": asset, "target": target, "waypoint": places[at]} for asset, target, at in strikes]
    return {"platforms": [{"name": "blue-1", "route": drawn, "strikes": strikes}]}


def styles():
    """Each from one wobbly plan on `corridor` whose allocation is poor: all eight assets on two targets."""
    way, base, goals = (
        list(read_plan(TEACHER).platforms[0].route[1:6]),
        (8, 8, 0),
        [(100, 100, 0), (92, 112, 0)],
    )

    def learned(route, first):
        strikes = [(asset, ("depot-1", "bunker-1")[asset % 2], first + asset % 2) for asset in range(8)]
        return learn_strike_style([("corridor", wobbly(route, strikes, 0))])

    return {
        "round": learned([base, *way, *goals, *way[::-1], base], 6),
        "corridor": learned([base, *goals, (80, 80, 0), base], 1),
    }


def between(plan, one, other):
    """Whether the route crosses the line from one point to the other. Written apart from the product's test."""
    route = (np.array(plan.platforms[0].route) - one) @ (1, 1j, 0) / (np.subtract(other, one) @ (1, 1j, 0))
    a, b = route[:-1], route[1:]
    a, b = (end[(a.imag > 0) != (b.imag > 0)] for end in (a, b))
    where = a.real + (b.real - a.real) * a.imag / (a.imag - b.imag)
    return bool(((where > 0) & (where < 1)).any())


def best_green(mission):
    """The untaught planner's best, at ten times its budget, with the corridor walled up."""
    one, other = (np.array(threat.at) for threat in mission.threats[:2])
    wall = np.unique(np.linspace(one, other, 80).round().astype(int), axis=0)[:, :2].tolist()
    terrain = [{"low": [x, y, 0], "high": [x, y, 5]} for x, y in wall]
    return plan_mission(mission.changed(terrain=terrain), evaluations=320_000, workers=1).fitness


def holds():
    taught, budgets, results, shares = styles() | {"none": None}, (500, 5000, 50_000), {}, []
    for seed in range(RUNS):
        mission = corridor_mission(FIRST_MISSION + seed)
        gap = [threat.at for threat in mission.threats[:2]]
        for name, style in taught.items():
            for budget in budgets:
                plan = plan_mission(mission, style=style, evaluations=budget, seed=seed, workers=1).plan
                green = not between(plan, *gap) and bool(plan.platforms[0].strikes)
                results.setdefault(name, []).append(green)
        shares.append(
            plan_mission(mission, style=taught["round"], seed=seed, workers=1).fitness / best_green(mission)
        )
    greens = {name: np.reshape(found, (RUNS, -1)).mean(axis=0) for name, found in results.items()}
    rows = [(name, *(f"{share:.0%}" for share in row)) for name, row in greens.items()]
    table(["Green routes, by recorded plan", *(f"{budget:,} evaluations" for budget in budgets)], rows)
    row = f"{np.mean(shares):.2%}", f"{min(shares):.2%}", f"{np.mean(np.array(shares) >= 0.99):.0%}"
    table(["Fitness, of the best green plan's: mean", "Worst", "Runs within 1%"], [row])


def ambush():
    board = Board(load_mission("ambush"))

    def row(name, style):
        flights = [fly_mission("ambush", style=style, seed=seed, workers=1) for seed in range(RUNS)]
        green = np.mean([is_green(board, flight.first_plan) for flight in flights])
        means = np.mean([(f.score.damage_blue, f.planned_fitness, f.score.fitness) for f in flights], axis=0)
        return name, f"{green:.0%}", *(f"{mean:.1f}" for mean in means)

    columns = ["Flown into ambush", "Set out green", "Blue's loss", "Fitness planned", "Fitness flown"]
    table(columns, [row("Untaught", None), row("Taught", styles()["round"])])


def red(learning=20, measured=5):
    def row(name, style, visible, runs):
        damage = np.zeros((2, runs))
        for seed in range(runs):
            mission = corridor_mission(FIRST_MISSION + seed)
            options = {"style": style, "visible": visible, "evaluations": 1000, "seed": seed, "workers": 1}
            for side, (missions, frozen) in enumerate(((learning + measured, False), (2 * measured, True))):
                rounds = train_red(mission, missions=missions, frozen=frozen, **options).rounds
                damage[side, seed] = np.mean(
                    [r.flight.score.damage_blue for r in rounds[0 if frozen else learning :]]
                )
        learnt, at_random = damage.mean(axis=1)
        return name, visible, runs, f"{at_random:.1f}", f"{learnt:.1f}", f"{learnt / at_random:.1f}"

    round_ = styles()["round"].model_copy(update={"room": 1.0, "sides": ()})
    rows = [
        ("flies the corridor", None, 0, RUNS),
        ("goes round", round_, 0, RUNS),
        ("flies the corridor", None, 1, 15),
    ]
    columns = ["Blue", "Visible threats moved", "Runs", "Damage at random", "After 20 missions", "Ratio"]
    table(columns, (row(*each) for each in rows))


def strangers(missions=10, runs=10, budget=2000):
    """What cases from an unrelated mission cost: fitness with them, beside fitness with a tenth less budget."""
    cases = CaseBase("strike")
    plan_mission("pincer", cases=cases, workers=1)
    found = np.zeros((3, missions, runs))
    for number in range(missions):
        mission = scattered_mission(FIRST_MISSION + number, platforms=3, assets=5, targets=14, width=64)
        for seed in range(runs):
            tried = ((budget, None), (int(budget / 1.1), None), (budget, CaseBase.from_data(cases.to_data())))
            found[:, number, seed] = [
                plan_mission(mission, evaluations=e, cases=c, seed=seed).fitness for e, c in tried
            ]
    errors = found.std(axis=2, ddof=1).mean(axis=1) / np.sqrt(missions * runs)
    row = [
        f"{mean:.1f} ± {2 * error:.1f}" for mean, error in zip(found.mean(axis=(1, 2)), errors, strict=True)
    ]
    table([f"No cases, {budget:,} evaluations", "No cases, a tenth fewer", "Unrelated cases"], [row])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (holds, ambush, red, strangers)}
    for name in sys.argv[1:] or parts:
        parts[name]()
