"""Whether a style learned from one plan holds on missions that it has not seen, and whether Red learns.

python benchmarks/strike_style.py [holds] [ambush] [red] [strangers]
"""

import itertools
import sys
from functools import partial

import numpy as np
from strike_corridors import LAYOUTS, OPEN_LAYOUTS, cluttered, corridor, drawn, is_yellow, shaken, walled_up
from strike_planner import table

from sparmate.api.strike import learn_strike_style, train_red
from sparmate.api.strike_plan import fly_mission, plan_mission
from sparmate.evolution import CaseBase
from sparmate.papers.gap_experiments import TEACHER
from sparmate.strike.board import Board
from sparmate.strike.generate import scattered_mission
from sparmate.strike.mission import load_mission
from sparmate.strike.plan import read_plan
from sparmate.strike.routing.gaps import is_green

RUNS = 50
BUDGETS = (500, 5000, 50_000)
FIRST_MISSION = 5000


def goes_round():
    """The style of a wobbly plan on `corridor` whose allocation is poor: all eight assets on one target."""
    way = read_plan(TEACHER).platforms[0].route[:7]
    route, places = shaken(np.random.default_rng(0), [*way, *way[-2::-1]], 0.8, (128, 128, 6))
    strikes = [{"asset": asset, "target": "depot-1", "waypoint": places[6]} for asset in range(8)]
    plan = {"platforms": [{"name": "blue-1", "route": route, "strikes": strikes}]}
    return learn_strike_style([("corridor", plan)])


def fields(layouts, first, strays):
    """Missions on which the untaught planner takes the corridor."""
    for seed in itertools.count(first):
        field = corridor(seed, layouts[seed % len(layouts)])
        field = cluttered(seed, field) if strays else field
        if is_yellow(field, plan_mission(field.mission, evaluations=8000, workers=1).plan):
            yield field


def lessons(layouts, strays, round_):
    """Styles, each from one plan on a mission of its own."""
    for seed in itertools.count(2 * FIRST_MISSION):
        field = corridor(seed, layouts[seed // 3 % len(layouts)])
        field = cluttered(seed, field) if strays else field
        if plan := drawn(seed, field, round_=round_):
            yield learn_strike_style([(field.mission, plan)])


def holds():
    def row(strays, round_):
        kept, shares, matches = [], [], []
        taught = lessons(LAYOUTS if round_ else OPEN_LAYOUTS, strays, round_)
        for seed, field, style in zip(
            range(RUNS), fields(OPEN_LAYOUTS, FIRST_MISSION, strays), taught, strict=False
        ):
            planned = partial(plan_mission, style=style, seed=seed, workers=1)
            kept.append(
                [is_yellow(field, planned(field.mission, evaluations=e).plan) != round_ for e in BUDGETS]
            )
            matches.append(style.matches[0].route_gap)
            if round_:
                best = plan_mission(walled_up(field), evaluations=100_000, workers=1)
                shares.append(planned(field.mission).fitness / best.fitness)
        fitness = (f"{np.mean(np.array(shares) >= 0.99):.0%}", f"{min(shares):.1%}") if round_ else ("", "")
        name = "goes round" if round_ else "flies the corridor"
        shown = (f"{share:.0%}" for share in np.mean(kept, axis=0))
        return name, "yes" if strays else "no", *shown, *fitness, f"{np.mean(matches):.1f}"

    columns = ["Recorded plan", "Stray threats", *(f"Kept at {budget:,}" for budget in BUDGETS)]
    columns += ["Within 1% of the best green plan", "Worst", "Voxels from the learned case"]
    table(columns, itertools.starmap(row, itertools.product((False, True), (True, False))))


def ambush():
    board = Board(load_mission("ambush"))

    def row(name, style):
        flights = [fly_mission("ambush", style=style, seed=seed, workers=1) for seed in range(RUNS)]
        green = np.mean([is_green(board, flight.first_plan) for flight in flights])
        means = np.mean([(f.score.damage_blue, f.planned_fitness, f.score.fitness) for f in flights], axis=0)
        return name, f"{green:.0%}", *(f"{mean:.1f}" for mean in means)

    columns = ["Flown into ambush", "Set out green", "Blue's loss", "Fitness planned", "Fitness flown"]
    table(columns, [row("Untaught", None), row("Taught", goes_round())])


def red(learning=20, measured=5):
    def row(name, style, visible, runs):
        damage = np.zeros((2, runs))
        for seed, (mission, *_) in zip(range(runs), fields(OPEN_LAYOUTS, FIRST_MISSION, False), strict=False):
            options = {"style": style, "visible": visible, "evaluations": 1000, "seed": seed, "workers": 1}
            for side, (missions, frozen) in enumerate(((learning + measured, False), (2 * measured, True))):
                rounds = train_red(mission, missions=missions, frozen=frozen, **options).rounds
                damage[side, seed] = np.mean(
                    [r.flight.score.damage_blue for r in rounds[0 if frozen else learning :]]
                )
        learnt, at_random = damage.mean(axis=1)
        return name, visible, runs, f"{at_random:.1f}", f"{learnt:.1f}", f"{learnt / at_random:.1f}"

    round_ = goes_round().model_copy(update={"room": 1.0, "sides": ()})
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
