"""A first default `train`, with what it costs beside its matches, and what a second core gives a game in Python."""

import argparse
import os
import shutil
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from pkgutil import resolve_name
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import psutil

import sparmate

WIDE = 1000  # matches at once
PARTS = {
    "The arena, with the journal and the match log": "training.matches.arena.Arena.play",
    "The learner, in the report's curves": "training.sparring.series._begin training.sparring.series._finish",
    "Writing the opponent after each round": "training.methods.league_opponent "
    "training.league.payoffs.PayoffTable.standings training.keeping.writer.OpponentWriter.write",
    "The report": "api.training._write_report",
}
KERNEL = "games.skirmish.batch.run"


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


def watched(place, note):
    """Patches a function, so that `note` hears of each call's arguments and its thread's CPU time."""
    function = resolve_name(f"sparmate.{place}")

    def call(*arguments):
        start = time.thread_time()
        try:
            return function(*arguments)
        finally:
            note(arguments, time.thread_time() - start)

    return patch(f"sparmate.{place}", call)


def first_train(budget, seed, folder):
    """Matches are played on other threads, so this thread's CPU time is the coordinator's."""
    process, seconds, kernel, batches, rounds = psutil.Process(), Counter(), [], [], []
    sparmate.match("balanced", "balanced")
    compiled, peak = time.time() - process.create_time(), [0]

    def after_round(_):
        rounds.append(len(batches))
        peak.append(process.memory_info().rss)

    whole, own, wall = time.process_time(), time.thread_time(), time.perf_counter()
    with ExitStack() as stack:
        for name, places in PARTS.items():
            for place in places.split():
                stack.enter_context(watched(place, lambda _, spent, name=name: seconds.update({name: spent})))
        stack.enter_context(watched(KERNEL, lambda _, spent: kernel.append(spent)))
        arena = "training.matches.arena.Arena._play"
        stack.enter_context(watched(arena, lambda arguments, _: batches.append(len(arguments[1]))))
        run = sparmate.train(budget=budget, seed=seed, out=folder, on_round=after_round)
    whole, own, wall = time.process_time() - whole, time.thread_time() - own, time.perf_counter() - wall
    sizes = {path.name: path.stat().st_size / 1e6 for path in folder.rglob("*") if path.is_file()}
    largest = ", ".join(f"`{name}` {sizes[name]:.1f}" for name in ("journal.sqlite", "matches.csv.zst"))
    print(
        f"A first `train` of {run.matches:,} matches takes {compiled + wall:.0f} s, of which {compiled:.0f} s go to "
        f"starting and compiling, and {max(peak) / 2**20:.0f} MB of memory. Its folder takes "
        f"{sum(sizes.values()):.1f} MB ({largest}). The rest is {whole:.0f} s of CPU time:\n"
    )
    seconds["The searches and the league"] = own - seconds.total()
    rows = [*seconds.most_common(), ("**All of the coordinator**", own)]
    rows += [
        ("Python round the kernel, on the workers", whole - own - sum(kernel)),
        ("The kernel", sum(kernel)),
    ]
    print("| Part | µs a match | Share of CPU time |\n|---|---|---|")
    for name, spent in rows:
        print(f"| {name} | {spent / run.matches * 1e6:,.0f} | {spent / whole:.1%} |")
    print(
        "\nOn threads, only the kernel runs on many cores at once. On a cluster, all but the coordinator does.\n"
    )
    print_batches(batches, rounds)


def print_batches(batches, rounds):
    """A match waits for the others of its batch, so a run can keep at most so many workers busy."""
    print(f"| Matches handed out at once | Matches | Mean batch | Matches in batches of {WIDE:,} or more |")
    print("|---|---|---|---|")
    stretches = {"The whole run": batches}
    if (
        len(rounds) > 4
    ):  # the last three are cut short by the budget, trim the scripts, and measure the levels
        stretches["The league's last whole round"] = batches[rounds[-5] : rounds[-4]]
    for name, stretch in stretches.items():
        sizes = np.array(stretch)
        print(
            f"| {name} | {sizes.sum():,} | {sizes.mean():,.0f} | {sizes[sizes >= WIDE].sum() / sizes.sum():.0%} |"
        )
    print()


def python_game(matches, folder):
    print("A game that is a Python class, in wall-clock time, with the start of its processes:\n")
    print("| Call | One worker | Two | Gain |\n|---|---|---|---|")
    jobs = {
        "match": lambda workers: sparmate.match("six", "six", game=Dice(), games=matches, workers=workers),
        "train": lambda workers: sparmate.train(
            game=Dice(), budget=matches, workers=workers, out=folder / str(workers)
        ),
    }
    sparmate.train(game=Dice(), budget=100, workers=1, out=folder / "imports")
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
    parser.add_argument("--budget", type=int, help="of Skirmish, by default its own; 0 leaves it out")
    parser.add_argument("--matches", type=int, default=10_000, help="of the game in Python; 0 leaves it out")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, help="a folder that gets a copy of the Skirmish run")
    parser.add_argument("--compiled", action="store_true", help="uses the compiled code that is there")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if not options.compiled:
            os.environ["SPARMATE_CACHE"] = str(Path(scratch, "cache"))
        if options.budget != 0:
            first_train(options.budget, options.seed, Path(scratch, "run"))
            if options.out:
                shutil.copytree(Path(scratch, "run"), options.out, dirs_exist_ok=True)
        if options.matches:
            python_game(options.matches, Path(scratch))


if __name__ == "__main__":
    main()
