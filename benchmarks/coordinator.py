"""What training costs beside its matches, in CPU time and on disk, and what a second core gives a game in Python."""

import argparse
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

import sparmate
from sparmate.api import training
from sparmate.training.keeping.writer import OpponentWriter
from sparmate.training.matches.arena import Arena

PARTS = {
    "The arena, with the journal and the match log": (Arena, "play"),
    "Writing the opponent after each round": (OpponentWriter, "write"),
    "The report": (training, "_write_report"),
}


class Dice:
    """A game in pure Python, whose match takes a few milliseconds."""

    rules = sparmate.phases([sparmate.Phase(name="throw", numbers={"sides": (2, 20)})])
    info = sparmate.GameInfo(name="dice", rules=rules, bots=("six",))

    def play(self, matches):
        return [self.one(match, Random(match.seed)) for match in matches]

    def one(self, match, luck):
        sides = [
            side[0].items[0].number if isinstance(side, tuple) and side else 6 for side in (match.a, match.b)
        ]
        a, b = (sum(luck.randrange(count) == 1 for _ in range(4000)) for count in sides)
        return sparmate.Result("a" if a > b else "b")


def measured(function, name, seconds, calls):
    def call(*arguments):
        start = time.thread_time()
        try:
            return function(*arguments)
        finally:
            seconds[name] += time.thread_time() - start
            calls[name] += 1

    return call


def coordinator(budget, folder):
    """Matches are played on other threads, so this thread's CPU time is the coordinator's."""
    seconds, calls = Counter(), Counter()
    sparmate.train(budget=20, out=folder / "warm")
    with ExitStack() as stack:
        for name, (owner, method) in PARTS.items():
            stack.enter_context(
                patch.object(owner, method, measured(getattr(owner, method), name, seconds, calls))
            )
        whole, own = time.process_time(), time.thread_time()
        run = sparmate.train(budget=budget, out=folder / "run")
        whole, own = time.process_time() - whole, time.thread_time() - own
    seconds["The search, the league and the learner"] = own - seconds.total()
    batch = run.matches / calls[next(iter(PARTS))]
    print(
        f"`train --budget {budget}` takes {whole:.0f} s of CPU time, and hands out {batch:,.0f} matches at once.\n"
    )
    print("| The coordinator's part | µs a match | Share of CPU time |\n|---|---|---|")
    for name, spent in [*seconds.items(), ("All", own)]:
        print(f"| {name} | {spent / run.matches * 1e6:.0f} | {spent / whole:.1%} |")
    sizes = {path.name: path.stat().st_size / 1e6 for path in run.folder.rglob("*") if path.is_file()}
    largest = ", ".join(f"`{name}` {sizes[name]:.1f}" for name in ("journal.sqlite", "matches.csv.zst"))
    print(f"\nIts folder takes {sum(sizes.values()):.1f} MB ({largest}).\n")


def python_game(matches, folder):
    print("A game that is a Python class, in wall-clock time, with the start of its processes:\n")
    print("| Call | One worker | Two | Gain |\n|---|---|---|---|")
    jobs = {
        "match": lambda workers: sparmate.match("six", "six", game=Dice(), games=matches, workers=workers),
        "train": lambda workers: sparmate.train(
            game=Dice(), budget=matches, workers=workers, out=folder / str(workers)
        ),
    }
    for name, job in jobs.items():
        times = []
        for workers in (1, 2):
            start = time.perf_counter()
            job(workers)
            times.append(time.perf_counter() - start)
        print(
            f"| `{name}`, {matches:,} matches | {times[0]:.1f} s | {times[1]:.1f} s | {times[0] / times[1]:.2f} times |"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--budget", type=int, default=100_000, help="of Skirmish; 0 leaves it out")
    parser.add_argument("--matches", type=int, default=10_000, help="of the game in Python; 0 leaves it out")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if options.budget:
            coordinator(options.budget, Path(scratch))
        if options.matches:
            python_game(options.matches, Path(scratch))


if __name__ == "__main__":
    main()
