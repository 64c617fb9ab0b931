"""microRTS: the speed of matches, and the strength of trained opponents.

`python benchmarks/microrts.py` measures speed in under a minute. `--parts` names more. `train` writes an opponent
into `--out`; `open`, `unseen` and `search` play it, and the untrained scripts. `thinking` times each side's cycles.
"""

import argparse
import logging
import re
import time
from pathlib import Path
from random import Random

from engine_tables import compare, cpu_seconds, head, report_training, row

from sparmate.api.training import train
from sparmate.games.external.microrts import MicroRTS
from sparmate.games.external.microrts.bots import RIVALS, SEARCH_BOTS
from sparmate.games.external.microrts.game import INFO
from sparmate.games.protocol import Bot, Match
from sparmate.scripts.drawing import random_script
from sparmate.scripts.text import parse_script

HOME = INFO.maps[0]
LARGE = "(4)BloodBath.scmA"  # 64×64, the size of Skirmish's small map
OPEN = [
    *("basesWorkers8x8A", "FourBasesWorkers8x8", "NoWhereToRun9x8", "basesWorkers16x16A"),
    *("TwoBasesBarracks16x16", "DoubleGame24x24", "BWDistantResources32x32", "(4)BloodBath.scmB"),
]
UNSEEN = [
    *("basesWorkers8x8Obstacle", "TwoBasesWorkers12x12", "EightBasesWorkers16x16", "basesWorkers16x16I"),
    *("melee16x16Mixed8", "itsNotSafe", "basesWorkers24x24C", "chambers32x32"),
]
RUSHES, CHAMPIONS = ["WorkerRush", "LightRush"], ["coac", "mayari"]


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
            engine, ours = cpu_seconds()[1], time.process_time()
            results = game.play(matches[:count])
            ours, engine = time.process_time() - ours, cpu_seconds()[1] - engine
            cycles = sum(result.cycles for result in results)
            work = sum(result.cycles * result.mean_units for result in results)
            rates = f"{cycles / engine:,.0f}", f"{work / cycles:.1f}", f"{work / engine:,.0f}"
            row(title, f"{1000 * (engine + ours) / count:.1f}", *rates, f"{ours / (ours + engine):.1%}")


def training(options):
    with MicroRTS() as game:
        settings = {"budget": options.budget, "seed": options.seed, "workers": options.workers}
        report_training(train(RUSHES + CHAMPIONS, game=game, map=OPEN, out=options.out, **settings))


def strength(options, bots, maps, games):
    players = [options.out if name == "trained" else name for name in options.players]
    with MicroRTS() as game:
        compare(
            game, players, options.bots or bots, options.maps or maps, options.games or games, options.workers
        )


class Thoughts(logging.Handler):
    """Hears the CPU time that the engine reports for each seat of a detailed match."""

    def __init__(self):
        super().__init__()
        self.heard = []

    def emit(self, record):
        if found := re.search(r"thought for (\d+) ns, at most (\d+)", record.getMessage()):
            self.heard.append([int(number) / 1e6 for number in found.groups()])


def thinking(options):
    script, thoughts = parse_script(INFO.scripts["combined"], INFO.rules), Thoughts()
    logging.getLogger("sparmate.engine").addHandler(thoughts)
    logging.getLogger("sparmate.engine").setLevel(logging.DEBUG)
    maps = options.maps or OPEN
    with MicroRTS() as game:
        results = game.play([Match(script, Bot("mayari"), map, detail=True) for map in maps])
        game.play([Match(script, script)])  # by its end, the last report has been read
    head("Map", "Cycles", "Our CPU ms", "Our slowest cycle", "mayari's CPU ms", "Its slowest cycle")
    for map, result, ours, theirs in zip(
        maps, results, thoughts.heard[::2], thoughts.heard[1::2], strict=True
    ):
        row(f"`{map}`", f"{result.cycles:,}", *(f"{number:,.1f}" for number in (*ours, *theirs)))


PARTS = {
    "speed": speed,
    "thinking": thinking,
    "train": training,
    "open": lambda options: strength(options, RUSHES + CHAMPIONS, OPEN, 20),
    "unseen": lambda options: strength(options, RUSHES + CHAMPIONS, UNSEEN, 20),
    "search": lambda options: strength(options, list(SEARCH_BOTS), OPEN[:5], 4),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=["speed"])
    parser.add_argument("--budget", type=int, default=INFO.budget, help="matches of the training run")
    parser.add_argument("--players", nargs="+", default=["trained", *INFO.scripts])
    parser.add_argument("--games", type=int, help="against each bot on each map; an even number")
    parser.add_argument("--bots", nargs="+", help="in place of a part's own")
    parser.add_argument("--maps", nargs="+", help="in place of a part's own")
    parser.add_argument("--seed", type=int, default=0, help="of the training run")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path("runs/microrts-open"))
    options = parser.parse_args()
    for part in options.parts:
        PARTS[part](options)


if __name__ == "__main__":
    main()
