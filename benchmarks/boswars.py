"""Bos Wars: what a match costs, whether ending it early changes the winner, and how a trained opponent does.

python benchmarks/boswars.py                       # cost and early ends, on random scripts
python benchmarks/boswars.py --train [--budget N] [--map NAME]
"""

import argparse
import os
import time
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory

from sparmate.api.sparring import spar
from sparmate.api.training import train
from sparmate.games.external.boswars import BosWars
from sparmate.games.external.boswars.rules import DUEL, RULES, TEST_BOTS, TRAINING_BOTS
from sparmate.games.protocol import Bot, Match
from sparmate.scripts.drawing import random_script

GAMES_OWN_MAP = "battlefield"


def cpu_seconds():
    """This process's, and its ended children's."""
    times = os.times()
    return time.process_time(), times.children_user + times.children_system


def cost(options):
    rng, bots = Random(options.seed), TRAINING_BOTS + TEST_BOTS
    matches = [
        Match(
            random_script(RULES, rng), Bot(rng.choice(bots)), options.map, n % 2, rng.randrange(2**31), True
        )
        for n in range(options.games)
    ]
    print(f"Bos Wars: {len(matches)} random scripts against stock bots on {options.map}, in CPU time.\n")
    print("| Ending | Engine CPU s a match | Python's share | Draws | Same outcome as at a rout |")
    print("|---|---|---|---|---|")
    early = None
    for ending, play_out in (("at a rout", False), ("at the last unit", True)):
        before = cpu_seconds()
        winners = [result.winner for result in BosWars(play_out=play_out).play(matches)]
        ours, engine = (after - start for after, start in zip(cpu_seconds(), before, strict=True))
        early = early or winners
        agree = sum(first == now for first, now in zip(early, winners, strict=True))
        print(
            f"| {ending} | {engine / len(matches):.2f} | {ours / (ours + engine):.1%} "
            f"| {winners.count(None)} | {agree} of {len(matches)} |"
        )


def strength(options):
    with TemporaryDirectory() as scratch:
        common = {"seed": options.seed, "workers": options.workers}
        run = train(
            game="boswars", map=options.map, budget=options.budget, out=options.out or scratch, **common
        )
        ours, engine = cpu_seconds()
        print(f"Trained on {options.map}: {run.matches:,} matches, {run.seconds / 60:.1f} minutes, ", end="")
        print(f"{(ours + engine) / 60:.1f} CPU minutes, {ours / (ours + engine):.1%} of them in Python.\n")
        print(f"| Map | {' | '.join(TEST_BOTS)} | Seat 0 | Seat 1 | All |\n|{'---|' * 8}")
        common |= {"game": BosWars(play_out=True), "games": options.games, "runs": 1}
        for map in dict.fromkeys([options.map, GAMES_OWN_MAP]):
            series = [spar(run.opponent, bot, map=map, **common).runs[0].won for bot in TEST_BOTS]
            pooled = [won for one in series for won in one]
            cells = [f"{sum(one)} of {len(one)}" for one in series]
            cells += [f"{mean(part):.0%}" for part in (pooled[::2], pooled[1::2], pooled)]
            print(f"| {map} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", action="store_true")
    parser.add_argument("--budget", type=int)
    parser.add_argument("--map", default=DUEL)
    parser.add_argument("--games", type=int, default=40, help="in each row; an even number")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--out", help="keeps the run's folder")
    arguments = parser.parse_args()
    (strength if arguments.train else cost)(arguments)
