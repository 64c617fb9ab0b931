"""Bos Wars: what a match costs, whether ending it early changes the winner, and how a trained opponent does.

python benchmarks/boswars.py                       # cost and early ends, on random scripts
python benchmarks/boswars.py --parts train left-out [--budget N]
"""

import argparse
from pathlib import Path
from random import Random

from engine_tables import compare, cpu_seconds, report_training

from sparmate.api.training import train
from sparmate.games.external.boswars import BosWars
from sparmate.games.external.boswars.rules import DUEL, INFO, RULES, TEST_BOTS, TEST_MAPS, TRAINING_BOTS
from sparmate.games.protocol import Bot, Match
from sparmate.scripts.drawing import random_script


def cost(options):
    rng, bots = Random(options.seed), TRAINING_BOTS + TEST_BOTS
    matches = [
        Match(
            random_script(RULES, rng), Bot(rng.choice(bots)), options.map, n % 2, rng.randrange(2**31), True
        )
        for n in range(options.games or 40)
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


def training(options):
    settings = {"budget": options.budget, "seed": options.seed, "workers": options.workers}
    report_training(train(game="boswars", out=options.out, **settings))


def left_out(options):
    players = [options.out if name == "trained" else name for name in options.players]
    game = BosWars(play_out=options.play_out)
    compare(game, players, TEST_BOTS, TEST_MAPS, options.games or 20, options.workers)


if __name__ == "__main__":
    parts = {"cost": cost, "train": training, "left-out": left_out}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=["cost"])
    parser.add_argument("--budget", type=int)
    parser.add_argument("--map", default=DUEL, help="of the cost")
    parser.add_argument("--players", nargs="+", default=["trained", *INFO.scripts])
    parser.add_argument("--games", type=int, help="in each cell; an even number")
    parser.add_argument("--play-out", action="store_true", help="plays the test to the last unit")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path("runs/boswars"))
    arguments = parser.parse_args()
    for part in arguments.parts:
        parts[part](arguments)
