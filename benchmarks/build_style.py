"""Whether counters keep to a learnt build style, and what a warm start saves after a change of balance.

The recorded scripts are model-written. `--runs 10` gives a quick look.
"""

import argparse
import random
import re
import tempfile
from pathlib import Path
from statistics import fmean

import sparmate
from sparmate.games.skirmish.game import Skirmish, packaged
from sparmate.papers.akads import written_field
from sparmate.scripts.text import parse_script
from sparmate.training.matches.outcomes import army_of, shares_of

RECORDED = {
    "archer": [
        "workers 12; build mill; defend soldier 2; attack archer 6; research arrows; attack archer 9, soldier 2",
        "workers 16; defend soldier 3; build mill; build barracks; attack archer 10",
    ],
    "knight": [
        "workers 18; defend soldier 4; build smithy; build keep; build stables; attack knight 7",
        "workers 20; defend soldier 3; build keep; build smithy; build stables; attack knight 8, soldier 2",
    ],
}


def styles(runs: int, budget: int, workers: int | None) -> None:
    game = Skirmish()
    field = written_field(game)
    print(
        f"`evolve --style`, {runs} runs of at most {budget:,} matches, against {len(field)} rivals in turn.\n"
    )
    print(
        "| Style | Runs with an army mostly of that kind | Games won | Runs that win 70% |\n|---|---|---|---|"
    )
    for unit, texts in RECORDED.items():
        style = sparmate.learn([parse_script(text.replace(";", "\n"), game.info.rules) for text in texts])
        found = [
            sparmate.evolve([field[run % len(field)]], style=style, seed=run, budget=budget, workers=workers)
            for run in range(runs)
        ]
        kept = fmean(shares_of(army_of(one.made, game.info.rules)).get(unit, 0) > 0.5 for one in found)
        won, winners = fmean(one.win_rate for one in found), fmean(one.win_rate >= 0.7 for one in found)
        print(f"| {unit} | {kept:.0%} | {won:.0%} | {winners:.0%} |", flush=True)


def rebalanced(seed: int) -> Skirmish:
    """Each unit costs 10% more gold, or 10% less."""
    rng = random.Random(seed)
    head, units, tail = re.split(r"(?s)(\[units\..*?)(?=\n\[buildings\.)", packaged("rules.toml"), maxsplit=1)
    units = re.sub(r"(?m)^gold = (\d+)", lambda m: f"gold = {int(m[1]) * rng.choice((9, 11)) // 10}", units)
    return Skirmish(head + units + tail)


def warm_starts(runs: int, budget: int, workers: int | None) -> None:
    shares: dict[str, list[float]] = {"cold": [], "cold, half": [], "warm, half": []}
    with tempfile.TemporaryDirectory() as scratch:
        past = sparmate.train(out=Path(scratch, "past"), budget=5 * budget, seed=1000, workers=workers).folder
        for run in range(runs):
            game = rebalanced(run)
            field = written_field(game)
            rivals = [field[(run + step) % len(field)] for step in range(0, 8, 2)]
            for name, results in shares.items():
                options = {"game": game, "seed": run, "workers": workers}
                trained = sparmate.train(
                    out=Path(scratch, f"{name} {run}"),
                    budget=budget // 2 if "half" in name else budget,
                    cases=past if "warm" in name else None,
                    **options,
                )
                results.append(sparmate.spar(trained.opponent, rivals, runs=1, **options).win_rate)
    print(
        f"\n`train` after each unit's cost moved by 10%, {runs} runs. The cases are a run's of {5 * budget:,} matches"
    )
    print(
        "under the old costs. Each opponent plays 100 games against a player who changes script every 25.\n"
    )
    print("| Start | Matches | Games won |\n|---|---|---|")
    for name, results in shares.items():
        print(
            f"| {name.partition(',')[0]} | {budget // 2 if 'half' in name else budget:,} | {fmean(results):.1%} |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=50)
    parser.add_argument("--budget", type=int, default=1500)
    parser.add_argument("--workers", type=int)
    for part in (styles, warm_starts):
        part(**vars(parser.parse_args()))
