"""The card duel: a trained opponent against the best of 100 random scripts.

"Best" is read in two ways: the winner of a round robin, and the script that does best against this opponent.
"""

import argparse
from itertools import combinations
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from sparmate.api.sparring import spar
from sparmate.api.training import train
from sparmate.games.load import open_game
from sparmate.games.protocol import Match
from sparmate.scripts.drawing import random_script

DUEL = Path(__file__).parents[1] / "examples" / "duel" / "game.toml"
SCRIPTS = 100


def champion(game, scripts, rng):
    wins = dict.fromkeys(scripts, 0)
    pairs = [(a, b, seat) for a, b in combinations(scripts, 2) for seat in (0, 1)]
    matches = [Match(a, b, seat=seat, seed=rng.randrange(2**31)) for a, b, seat in pairs]
    for match, result in zip(matches, game.play(matches), strict=True):
        if result.winner:
            wins[getattr(match, result.winner)] += 1
    return max(scripts, key=wins.get)


def row(game, seed, workers, folder):
    rng = Random(seed)
    scripts = [random_script(game.info.rules, rng) for _ in range(SCRIPTS)]
    opponent = train(game=game, out=folder, seed=seed, workers=workers).opponent

    def won(script, runs, seed, frozen=False):
        return spar(opponent, [script], game=game, runs=runs, seed=seed, frozen=frozen, workers=1).win_rate

    # Choosing and measuring use different seeds.
    best = champion(game, scripts, rng), min(scripts, key=lambda script: won(script, 1, 1, frozen=True))
    return [won(script, 10, 2, frozen) for script in best for frozen in (False, True)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    print("| Seed | Round-robin winner | Frozen | Best against it | Frozen |\n|---|---|---|---|---|")
    for seed in range(options.seeds):
        with open_game(DUEL) as game, TemporaryDirectory() as folder:
            shares = " | ".join(f"{share:.0%}" for share in row(game, seed, options.workers, folder))
        print(f"| {seed} | {shares} |", flush=True)
