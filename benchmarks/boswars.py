"""Bos Wars: what a match costs, whether ending it early changes the winner, and how a trained opponent does.

python benchmarks/boswars.py                       # cost and early ends, on random scripts
python benchmarks/boswars.py --train [--budget N] [--map NAME]
"""

import argparse
import os
import time
from random import Random
from tempfile import TemporaryDirectory

from sparmate.api.sparring import spar
from sparmate.api.training import train
from sparmate.games.external.boswars import BosWars
from sparmate.games.external.boswars.rules import DUEL, RULES, TEST_BOTS, TRAINING_BOTS
from sparmate.games.protocol import Bot, Match
from sparmate.scripts.drawing import random_script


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
    print("| Ending | Engine CPU s a match | Python's share | Won by one side | Same winner |")
    print("|---|---|---|---|---|")
    early = None
    for ending, play_out in (("at a rout", False), ("at the last unit", True)):
        before = cpu_seconds()
        winners = [result.winner for result in BosWars(play_out=play_out).play(matches)]
        ours, engine = (after - start for after, start in zip(cpu_seconds(), before, strict=True))
        early = early or winners
        decided = [(first, now) for first, now in zip(early, winners, strict=True) if now]
        agree = sum(first == now for first, now in decided)
        print(
            f"| {ending} | {engine / len(matches):.2f} | {ours / (ours + engine):.1%} "
            f"| {len(decided)} of {len(matches)} | {agree} of {len(decided)} |"
        )


def strength(options):
    with TemporaryDirectory() as scratch:
        common = {"map": options.map, "seed": options.seed, "workers": options.workers}
        run = train(game="boswars", budget=options.budget, out=options.out or scratch, **common)
        ours, engine = cpu_seconds()
        print(f"Trained on {options.map}: {run.matches:,} matches, {run.seconds / 60:.1f} minutes, ", end="")
        print(f"{(ours + engine) / 60:.1f} CPU minutes, {ours / (ours + engine):.1%} of them in Python.\n")
        print("| Bot left out of training | Won, seat 0 | Won, seat 1 | Won |\n|---|---|---|---|")
        game, pooled = BosWars(play_out=True), []
        for bot in TEST_BOTS:
            won = spar(run.opponent, bot, game=game, games=options.games, runs=1, **common).runs[0].won
            pooled += won
            print(f"| {bot} | {sum(won[::2])} | {sum(won[1::2])} | {sum(won)} of {len(won)} |", flush=True)
        print(f"| all | {sum(pooled[::2])} | {sum(pooled[1::2])} | {sum(pooled) / len(pooled):.1%} |")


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
