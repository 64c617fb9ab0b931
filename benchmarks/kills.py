"""Kills `train` at random moments, resumes it each time, and compares its files with an unbroken run's."""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

LANES = 2  # runs at a time
KILLS_A_RUN = 5  # at most
COMPARED = ("opponent.json", "cases.json", "matches.csv.zst", "report.html", "scripts/*")


def train(folder: Path, budget: int, seconds: float | None = None) -> bool:
    """Whether the command ended by itself, and was not killed after so many seconds."""
    command = [sys.executable, "-m", "sparmate", "train", "--budget", str(budget), "--out", folder]
    try:
        subprocess.run(command, capture_output=True, timeout=seconds, check=True)
    except subprocess.TimeoutExpired:
        return False
    return True


def files_of(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for name in COMPARED for path in folder.glob(name)}


def lane(scratch: Path, budget: int, kills: int) -> list[bool]:
    """For each run that was killed, whether it ended as the unbroken one did."""
    rng, started, same = random.Random(scratch.name), time.monotonic(), []
    train(scratch / "whole", budget)
    seconds, whole = time.monotonic() - started, files_of(scratch / "whole")
    while kills:
        folder, before = Path(tempfile.mkdtemp(dir=scratch)), kills
        for _ in range(min(kills, KILLS_A_RUN)):
            if train(folder, budget, rng.uniform(0.1, 1) * seconds):
                break
            kills -= 1
        else:
            train(folder, budget)
        if kills < before:
            same.append(files_of(folder) == whole)
    return same


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--budget", type=int, default=1000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(LANES) as pool:
        train(Path(scratch, "warm"), 10)
        lanes = [
            pool.submit(lane, Path(scratch, str(n)), options.budget, len(range(n, options.kills, LANES)))
            for n in range(LANES)
        ]
        same = [one for future in lanes for one in future.result()]
    print(
        f"`train --budget {options.budget}` was killed at {options.kills} random moments, up to {KILLS_A_RUN} times a "
        f"run. {sum(same)} of the {len(same)} resumed runs ended in the unbroken run's opponent, scripts, cases, "
        "match log and report, byte for byte."
    )


if __name__ == "__main__":
    main()
