"""Times each command as a user runs it, on a small input and on one ten times as large.

    python benchmarks/commands.py [RUN]

RUN is the folder of a default `train`; without one, it trains first. Memory is sampled 50 times a second.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

SMALL_AND_LARGE = [
    ("match balanced knight-rush --games {}", 500),
    ("train --out run{0} --budget {0}", 2000),
    ("spar trained --against soldier-rush --runs {}", 5),
    ("evolve --against trained --budget {}", 600),
    ("advise balanced --against soldier-rush --budget {}", 600),
    ("strike plan campaign --evaluations {}", 20_000),
]
ONCE = [
    "--help",
    "match balanced soldier-rush",
    "match balanced soldier-rush --replay replay.html",
    "check trained",
    "learn balanced knight-rush --out style.json",
    "export trained --to lua --out lua",
    "strike plan corridor --out plan.json",
    "strike score corridor plan.json",
    "strike fly ambush",
    "strike learn corridor plan.json --out route-style.json",
    "strike advise corridor plan.json",
]
PAPERS = ["paper akads --out akads", "paper gap --out gap"]


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    out: str


def run(line: str, folder: Path, **settings: str) -> Timing:
    """Python keeps its bytecode, as it does for an installed package."""
    print(f"sparmate {line}", file=sys.stderr)
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", **settings}
    with tempfile.TemporaryFile("w+") as out:
        started, peak = time.perf_counter(), 0
        arguments = [sys.executable, "-m", "sparmate", *line.split()]
        child = psutil.Popen(arguments, cwd=folder, env=environment, stdout=out, stderr=subprocess.DEVNULL)
        while child.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, child.memory_info().rss)
            time.sleep(0.02)
        seconds = time.perf_counter() - started
        if child.returncode:
            raise SystemExit(f"sparmate {line} failed with status {child.returncode}")
        out.seek(0)
        return Timing(seconds, peak / 2**20, out.read())


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def first_use(folder: Path) -> None:
    timing = run("strike plan corridor", folder, SPARMATE_CACHE=str(folder / "cache"))
    print(f"With nothing compiled yet, `strike plan corridor` takes {timing.seconds:.1f} s.")
    for line in ("match balanced balanced", "strike plan corridor"):  # the usual cache may be empty too
        run(line, folder)


def scaling(folder: Path) -> None:
    print("\nWith N and with ten times N. `trained` is a default `train`.\n")
    print("| Command | N | Seconds | At 10 N | Ratio | Peak MB | At 10 N |\n|---|---|---|---|---|---|---|")
    for line, size in SMALL_AND_LARGE:
        small, large = (run(line.format(n), folder) for n in (size, 10 * size))
        seconds = f"{small.seconds:.1f}", f"{large.seconds:.1f}", f"{large.seconds / small.seconds:.1f}"
        row(
            f"`{line.format('N')}`", f"{size:,}", *seconds, f"{small.megabytes:.0f}", f"{large.megabytes:.0f}"
        )


def warm(folder: Path) -> None:
    print("\nOnce compiled, the best of three runs; the papers' experiments run once.\n")
    print("| Command | Seconds |\n|---|---|")
    for line in ONCE:
        row(f"`{line}`", f"{min(run(line, folder).seconds for _ in range(3)):.2f}")
    for line in PAPERS:
        row(f"`{line}`", f"{run(line, folder).seconds:.0f}")
    one, two = (
        json.loads(run(f"match balanced knight-rush --games 4000 --json --workers {n}", folder).out)[
            "seconds"
        ]
        for n in (1, 2)
    )
    print(f"\n`match --games 4000` plays {one / two:.2f} times as fast on two workers as on one.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if sys.argv[1:]:
            shutil.copytree(sys.argv[1], Path(scratch, "trained"))
        else:
            run("train --out trained", Path(scratch))
        for part in (first_use, scaling, warm):
            part(Path(scratch))
