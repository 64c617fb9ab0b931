"""Skirmish's speed beside Bos Wars's, and on one thread and on two.

Bos Wars is run by `../shared/engines/boswars/run_match.py`, or by the script given as `--boswars`.
"""

import argparse
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from sparmate.games.protocol import Match
from sparmate.games.skirmish.game import Skirmish
from sparmate.scripts.drawing import random_script
from sparmate.scripts.genes import reactions_of
from sparmate.scripts.text import parse_script

PROBE = Path(__file__).parents[2] / "shared" / "engines" / "boswars" / "run_match.py"
PEER_GAMES = [
    ("ai-rush", "ai-default"),
    ("ai-blitz", "ai-tankrush"),
    ("ai-default", "tanks"),
    ("soldiers", "tanks"),
]
CROWD = "workers 60\nbuild hall\ndefend soldier 20\n" + "build barracks\n" * 5 + "attack soldier {}"
BUSY = 40  # mean live units


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def head(method, *titles):
    print(f"\n{method}\n")
    row(*titles)
    print("|" + "---|" * len(titles))


def seconds(work, clock=time.process_time, repeats=3):
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def boswars_rate(probe):
    """Cycles a CPU second, pooled over four games on a 64×64 map."""
    cycles = cpu = 0
    for pair in PEER_GAMES:
        done = subprocess.run([sys.executable, probe, "duel64", *pair], capture_output=True, check=True)
        *_, end, summary = map(json.loads, done.stdout.splitlines())
        cycles, cpu = cycles + end["cycle"], cpu + summary["cpu"]
    return cycles / cpu


def fought_out(game, map, count, reacting=False):
    """Matches between random scripts that end before the cap, with 40 or more live units on average."""
    rng = Random(0)
    scripts = [[random_script(game.info.rules, rng) for _ in "ab"] for _ in range(count)]
    if reacting:
        rivals = [
            parse_script(game.info.scripts[name], game.info.rules) for name in game.info.reactive_rivals
        ]
        scripts = [[opening + reactions_of(rng.choice(rivals)) for opening in pair] for pair in scripts]
    matches = [Match(a, b, map, n % 2, n) for n, (a, b) in enumerate(scripts)]
    results = game.play(matches)
    return [m for m, r in zip(matches, results, strict=True) if not r.timed_out and r.mean_units >= BUSY]


def simulation(game, busy, peer):
    a, b = (parse_script(CROWD.format(size), game.info.rules) for size in (60, 40))
    loads = {
        "Skirmish, `small`": busy,
        "Skirmish, `small`, reactions": fought_out(game, "small", 1000, reacting=True),
        "Skirmish, `large`, reactions": fought_out(game, "large", 600, reacting=True),
        "Skirmish, `small`, big armies": [Match(a, b, "small", n % 2, n) for n in range(60)],
    }
    method = (
        "One thread, in CPU time, through `Skirmish.play`. The first three rows are games between random scripts "
        f"that end before the cap with {BUSY} or more live units on average. With reactions, each side also has "
        "those of a built-in reactive script. Bos Wars plays four 64×64 games."
    )
    head(method, "Game", "Mean units", "ms a match", "M cycles/s", "M unit-cycles/s", "Times Bos Wars")
    for title, matches in loads.items():
        results, cpu = game.play(matches), seconds(lambda matches=matches: game.play(matches))
        cycles, work = sum(r.cycles for r in results), sum(r.cycles * r.mean_units for r in results)
        rates = f"{cycles / cpu / 1e6:.1f}", f"{work / cpu / 1e6:,.0f}"
        ratio = f"{cycles / cpu / peer:,.0f}" if peer else "not run"
        row(title, f"{work / cycles:.0f}", f"{1000 * cpu / len(matches):.2f}", *rates, ratio)
    if peer:
        row("Bos Wars", "", "", f"{peer / 1e6:.3f}", "", 1)


def thread_gain(game, busy):
    size = game.info.batch
    chunks = [busy[first : first + size] for first in range(0, len(busy), size)] * 2
    times = []
    for threads in (1, 2):
        with ThreadPoolExecutor(threads) as pool:
            times.append(seconds(lambda pool=pool: list(pool.map(game.play, chunks)), time.perf_counter))
    return times[0] / times[1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boswars", type=Path, default=PROBE)
    probe, game = parser.parse_args().boswars, Skirmish()
    if not probe.is_file():
        print(f"{probe} is not here, so Bos Wars is left out", file=sys.stderr)
    busy = fought_out(game, "small", 2000)
    simulation(game, busy, boswars_rate(probe) if probe.is_file() else None)
    print(f"\nIn wall time, two threads play {thread_gain(game, busy):.2f} times as fast as one.")


if __name__ == "__main__":
    main()
