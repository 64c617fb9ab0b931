"""microRTS: the speed of matches, and the strength of trained opponents.

`python benchmarks/microrts.py` measures speed in under a minute. `--parts` names more: `maps`, `left-out` and
`search` train opponents first. With `--out DIR` they are kept, and a second run only plays them again.
"""

import argparse
import tempfile
import time
from pathlib import Path
from random import Random

import psutil

from sparmate.api.sparring import spar
from sparmate.api.training import train
from sparmate.games.external.microrts import MicroRTS
from sparmate.games.external.microrts.game import INFO, RIVALS, SEARCH_BOTS
from sparmate.games.protocol import Bot, Match
from sparmate.scripts.drawing import random_script
from sparmate.scripts.text import parse_script

HOME = INFO.maps[0]
VARIANTS = [HOME + letter for letter in "ABCDEFGHIJKL"]
MAPS = [HOME, "basesWorkers8x8", "BWDistantResources32x32"]
LARGE = "(4)BloodBath.scmA"  # 64×64, the size of Skirmish's small map


class Counting(MicroRTS):
    """Counts distinct games: those that differ in map, seat, length or a tally."""

    def __init__(self):
        super().__init__()
        self.seen = set()

    def play(self, matches):
        results = super().play(matches)
        for match, result in zip(matches, results, strict=True):
            ends = result.cycles, result.mean_units, result.a.points, result.b.points
            self.seen.add((match.map, match.seat, match.b, ends))
        return results


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def head(*titles):
    print()
    row(*titles)
    print("|" + "---|" * len(titles))


def engine_seconds():
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())


def speed(_):
    script, rng = parse_script(INFO.scripts["combined"], INFO.rules), Random(0)
    rushes = [Bot(name) for name in RIVALS if name.endswith("Rush")]
    loads = [
        ("Two rush bots, 16×16", HOME, 640, lambda n: (rushes[n % 4], rushes[n // 4 % 4])),
        ("Two rush bots, 64×64", LARGE, 16, lambda n: (rushes[n % 4], rushes[n // 4 % 4])),
        ("A script against a rush bot, 16×16", HOME, 240, lambda n: (script, rushes[n // 2 % 4])),
        (
            "A script against coac or mayari",
            HOME,
            100,
            lambda n: (script, Bot(("coac", "mayari")[n // 2 % 2])),
        ),
        ("Two random scripts", HOME, 100, lambda n: [random_script(INFO.rules, rng) for _ in "ab"]),
    ]
    print(
        "microRTS in one warm JVM, in CPU time. The engine's time includes the bots, our unit control and the"
        " engine's checks of orders. Units are both sides' mobile ones."
    )
    head("Matches", "CPU ms a match", "Cycles/s", "Mean units", "Unit-cycles/s", "Python's share")
    with MicroRTS() as game:
        for title, map, count, sides in loads:
            matches = [Match(*sides(n), map, n % 2, n, detail=True) for n in range(2 * count)]
            game.play(matches[count:])  # lets the JVM compile
            engine, ours = engine_seconds(), time.process_time()
            results = game.play(matches[:count])
            ours, engine = time.process_time() - ours, engine_seconds() - engine
            cycles = sum(result.cycles for result in results)
            work = sum(result.cycles * result.mean_units for result in results)
            rates = f"{cycles / engine:,.0f}", f"{work / cycles:.1f}", f"{work / engine:,.0f}"
            row(title, f"{1000 * (engine + ours) / count:.1f}", *rates, f"{ours / (ours + engine):.1%}")


def trained(options, map=HOME, without=None):
    """The opponent's file, and the CPU seconds that training took, with Python's share of them."""
    folder = options.out / (f"without-{without}" if without else map)
    rivals = [name for name in RIVALS if name != without]
    with MicroRTS() as game:
        ours = time.process_time()
        settings = {"budget": options.budget, "seed": options.seed, "workers": options.workers}
        train(rivals, game=game, map=map, out=folder, **settings)
        ours, engine = time.process_time() - ours, engine_seconds()
    cost = f"{ours + engine:.0f} s, {ours / (ours + engine):.0%} in Python" if engine else "kept"
    return folder / "opponent.json", cost


def sparred(options, game, opponent, bot, maps, games):
    """The games won in one series, in which the opponent learns as it does by default."""
    settings = {"seed": options.seed, "workers": options.workers}
    return sum(spar(opponent, [bot], games=games, runs=1, game=game, map=maps, **settings).runs[0].won)


def maps(options):
    head("Trained on", "Training CPU", "Played on", *RIVALS, "All", "Distinct games")
    tests = [(map, [map]) for map in options.maps]
    if HOME in options.maps:
        tests.insert(options.maps.index(HOME) + 1, (HOME, VARIANTS))
    for home, played in tests:
        opponent, cost = trained(options, home)
        with Counting() as game:
            won = [sparred(options, game, opponent, bot, played, options.games) for bot in RIVALS]
        total = options.games * len(won)
        shares = [f"{count / options.games:.0%}" for count in won]
        place = "the same" if played == [home] else "variants A to L"
        row(home, cost, place, *shares, f"{sum(won) / total:.1%}", f"{len(game.seen)} of {total}")


def left_out(options):
    head("Left out of training", "Training CPU", "Won", "Distinct games")
    pooled = 0
    for bot in RIVALS:
        opponent, cost = trained(options, without=bot)
        with Counting() as game:
            won = sparred(options, game, opponent, bot, [HOME], options.games)
        row(bot, cost, f"{won} of {options.games}", len(game.seen))
        pooled += won
    row("Pooled", "", f"{pooled / options.games / len(RIVALS):.1%}", "")


def search(options):
    head("Search bot", "Won")
    opponent, _ = trained(options)
    for bot in SEARCH_BOTS:
        with MicroRTS() as game:
            won = sparred(options, game, opponent, bot, [HOME], options.search_games)
        row(bot, f"{won} of {options.search_games}")


def main():
    parts = {"speed": speed, "maps": maps, "left-out": left_out, "search": search}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=["speed"])
    parser.add_argument("--budget", type=int, default=INFO.budget, help="matches of each training run")
    parser.add_argument(
        "--games", type=int, default=96, help="against each bot; 24 cover A to L on both seats"
    )
    parser.add_argument("--maps", nargs="+", default=MAPS, help="to train and play on")
    parser.add_argument("--search-games", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--out", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.out = options.out or Path(scratch)
        for part in options.parts:
            parts[part](options)


if __name__ == "__main__":
    main()
