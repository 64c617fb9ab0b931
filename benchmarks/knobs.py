"""Tuning published games: `train` beside Optuna's TPE and CMA-ES, random search and the engine's defaults.

The peers get the same knobs, the score and the defaults as their first trial. They spend four fifths of their matches
on trials, and the rest on a knock-out among their best eight. `train` gets half as many matches, its own closing
tests included, and is judged by the opponent that it ships, frozen. Every result plays the same fresh games.
Each finished run is added to the file `--store`, so the benchmark goes on where it stopped.
"""

import argparse
import json
import math
from itertools import count, product
from pathlib import Path
from statistics import fmean, stdev
from tempfile import TemporaryDirectory

import optuna

from sparmate import spar, train
from sparmate.games.load import open_game
from sparmate.runs.seeds import seeds_at
from sparmate.scripts.genes import setting
from sparmate.scripts.text import parse_script
from sparmate.training.matches.arena import open_arena
from sparmate.training.rivals import load_rivals
from sparmate.training.search.counters import try_out_all
from sparmate.training.tuning.rewards import readings_of, rewards_of

ROOT = Path(__file__).parents[1]
GAMES = {  # the game file, the rivals (None for its bots), and the games of a test
    "dominion": (ROOT / "examples/dominion/game.toml", None, 1000),
    "catan": (
        ROOT / "examples/catan/game.toml",
        ["defaults"],
        2000,
    ),  # the defaults nearly always beat its bots
    "othello": (ROOT / "benchmarks/othello.py", None, 600),
}
PEERS = ("tpe", "cma-es", "random")
FINALISTS = 8
TEST_SEED = 999


def suggested(trial, rules):
    """A script that sets every knob. A list is sorted by a decimal for each of its names."""
    genes = []
    for word, verb in rules.verbs.items():
        if verb.knob == "order":
            value = tuple(sorted(verb.names, key=lambda name: trial.suggest_float(f"{word}:{name}", 0, 1)))
        elif verb.knob == "flag":
            value = bool(trial.suggest_int(word, 0, 1))  # as a number, so that CMA-ES tunes it too
        elif verb.knob == "whole":
            value = trial.suggest_int(word, *verb.legal, log=verb.log)
        elif verb.knob == "decimal":
            value = trial.suggest_float(word, *verb.legal, log=verb.log)
        else:
            value = trial.suggest_categorical(word, verb.values or verb.names)
        genes.append(setting(word, value))
    return tuple(genes)


def default_parameters(rules):
    found = {}
    for word, value in rules.settings(()).items():
        if isinstance(value, tuple):
            found |= {f"{word}:{name}": (place + 0.5) / len(value) for place, name in enumerate(value)}
        else:
            found[word] = int(value) if isinstance(value, bool) else value
    return found


def peer_script(arena, rivals, peer, budget, seed):
    rules, maps, places = arena.game.info.rules, arena.game.info.maps[:1], count()
    start = default_parameters(rules)
    samplers = {
        "tpe": lambda: optuna.samplers.TPESampler(seed=seed, multivariate=True),
        "cma-es": lambda: optuna.samplers.CmaEsSampler(x0=start, seed=seed, warn_independent_sampling=False),
        "random": lambda: optuna.samplers.RandomSampler(seed=seed),
    }

    def play(scripts, games):
        return try_out_all(arena, scripts, rivals, maps, seeds_at(seed, "peer", next(places), count=games))

    study = optuna.create_study(direction="maximize", sampler=samplers[peer]())
    study.enqueue_trial(start)
    games, tried = 10 if budget < 3000 else 20, {}
    for _ in range(budget * 4 // 5 // games):
        trial = study.ask()
        script = suggested(trial, rules)
        outcomes, leads, _ = readings_of(*play([script], games)).T
        tried[script] = leads.mean() if leads.any() else outcomes.mean()
        study.tell(trial, tried[script])
    totals = dict.fromkeys(sorted(tried, key=tried.get)[-FINALISTS:], 0.0)
    while len(totals) > 1:
        rows = play(list(totals), budget // 5 // int(math.log2(FINALISTS)) // len(totals))
        rewards = rewards_of(readings_of([result for row in rows for result in row])).reshape(len(rows), -1)
        totals = {one: totals[one] + row.sum() for one, row in zip(totals, rewards, strict=True)}
        totals = {one: totals[one] for one in sorted(totals, key=totals.get)[len(totals) // 2 :]}
    return next(iter(totals))


def measure(name, method, budget, seed, map_name, workers):
    """The share of fresh games won, and the script."""
    path, against, games = GAMES[name]
    with open_game(path) as game, open_arena(game, None, workers) as arena, TemporaryDirectory() as folder:
        rivals, maps = load_rivals(game, against or game.info.bots), [map_name or game.info.maps[0]]
        tests = {"won": rivals}
        if name == "dominion" and method == "sparmate" and not map_name:
            tests["witch 2"] = load_rivals(game, [parse_script("witch 2", game.info.rules)])
        if method in ("sparmate", "blind"):
            rounds = []
            options = {"game": game, "map": map_name, "workers": workers}
            run = train(
                against or (),
                out=folder,
                budget=budget,
                seed=seed,
                reactions=method != "blind",
                on_round=rounds.append,
                **options,
            )
            script = next(iter(rounds[-1].scripts.values()))
            found = {
                key: fmean(
                    spar(
                        run.opponent,
                        [one],
                        runs=1,
                        games=games // len(others),
                        frozen=True,
                        seed=TEST_SEED + n,
                        **options,
                    ).win_rate
                    for n, one in enumerate(others)
                )
                for key, others in tests.items()
            }
        else:
            script = () if method == "defaults" else peer_script(arena, rivals, method, budget, seed)
            (results,) = try_out_all(arena, [script], rivals, maps, seeds_at(TEST_SEED, count=games))
            found = {"won": fmean(result.winner == "a" for result in results)}
    return found | {"script": "; ".join(map(str, script))}


def print_table(runs):
    print(
        "| Game | Method | Matches | Seeds | Won | Worst seed | Against `witch 2` |\n|---|---|---|---|---|---|---|"
    )
    cells = {}
    for run in runs:
        cells.setdefault(
            (f"{run['game']} {run['map'] or ''}".strip(), run["method"], run["budget"]), []
        ).append(run)
    for (game, method, budget), cell in sorted(cells.items()):
        won = [run["won"] for run in cell]
        spread = f" ± {100 * stdev(won) / len(won) ** 0.5:.1f}" if won[1:] else ""
        witch = f"{fmean(run['witch 2'] for run in cell):.1%}" if "witch 2" in cell[0] else ""
        print(
            f"| {game} | {method} | {budget:,} | {len(won)} | {fmean(won):.1%}{spread} | {min(won):.1%} | {witch} |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs="*", choices=GAMES, default=list(GAMES))
    methods = ["defaults", *PEERS, "sparmate"]
    parser.add_argument("--methods", nargs="*", choices=[*methods, "blind"], default=methods)
    parser.add_argument("--budgets", nargs="*", type=int, default=[1000, 5000], help="of the peers")
    parser.add_argument("--seeds", nargs="*", type=int, default=range(130, 135))
    parser.add_argument("--map")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--store", type=Path, default=Path("runs/knobs.jsonl"))
    options = parser.parse_args()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    options.store.parent.mkdir(parents=True, exist_ok=True)
    options.store.touch()
    runs = [json.loads(line) for line in options.store.read_text().splitlines()]
    for name, asked, seed, method in product(options.games, options.budgets, options.seeds, options.methods):
        budget = asked if method in PEERS else asked // 2
        cell = {"game": name, "map": options.map, "method": method, "budget": budget, "seed": seed}
        cell |= {"budget": 0, "seed": 0} if method == "defaults" else {}
        if not any(cell.items() <= run.items() for run in runs):
            runs.append(cell | measure(name, method, cell["budget"], seed, options.map, options.workers))
            with options.store.open("a") as file:
                print(json.dumps(runs[-1]), file=file)
    print_table(runs)
