"""Kills `train` at random moments, resumes it each time, and compares its opponent with an unbroken run's."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def train(folder: Path, budget: int, seconds: float | None = None) -> dict[str, int] | None:
    """The command's JSON, or None if it was killed after so many seconds."""
    arguments = [
        sys.executable,
        "-m",
        "sparmate",
        "train",
        "--json",
        "--budget",
        str(budget),
        "--out",
        folder,
    ]
    try:
        return json.loads(subprocess.run(arguments, capture_output=True, timeout=seconds, check=True).stdout)
    except subprocess.TimeoutExpired:
        return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--budget", type=int, default=2000)
    options, rng = parser.parse_args(), random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        train(Path(scratch, "warm"), 10)
        started = time.monotonic()
        train(Path(scratch, "whole"), options.budget)
        seconds, whole = time.monotonic() - started, Path(scratch, "whole", "opponent.json").read_bytes()
        kills = runs = same = 0
        while kills < options.kills:
            folder, runs = Path(scratch, str(runs)), runs + 1
            for _ in range(min(3, options.kills - kills)):
                if train(folder, options.budget, rng.uniform(0.1, 1) * seconds):
                    break
                kills += 1
            train(folder, options.budget)
            same += (folder / "opponent.json").read_bytes() == whole
    print(
        f"`train --budget {options.budget}` was killed at {kills} random moments, up to three times a run. "
        f"{same} of the {runs} resumed runs ended in the unbroken run's `opponent.json`, byte for byte."
    )


if __name__ == "__main__":
    main()
