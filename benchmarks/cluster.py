"""Two Dask worker processes on loopback against two threads and against plain Dask calls."""

import argparse
import json
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import psutil
from distributed import Client

from sparmate.api.matches import match
from sparmate.api.training import train
from sparmate.runs.cluster import ClusterExecutor

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster(NamedTuple):
    address: str
    scheduler: psutil.Process
    workers: list[psutil.Process]


class Timing(NamedTuple):
    outcome: object
    matches: int
    seconds: float
    coordinator: float  # CPU seconds of this process and the scheduler
    workers: float  # and of the workers


class PlainDask:
    """The least that Dask's manual would have one write. It cannot close an engine, or say what went wrong."""

    task_seconds = ClusterExecutor.task_seconds

    def __init__(self, address):
        self.client, self.games = Client(address, set_as_default=False), {}
        self.workers, self.close = sum(self.client.nthreads().values()), self.client.close

    def map(self, function, shared, items):
        if id(shared) not in self.games:
            (self.games[id(shared)],) = self.client.scatter([shared], broadcast=True, hash=False)
        futures = self.client.map(function, [self.games[id(shared)]] * len(items), items, pure=False)
        return (future.result() for future in futures)


@contextmanager
def dask(*arguments):
    command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield psutil.Process(process.pid)
        finally:
            process.kill()


@contextmanager
def two_workers(folder):
    file = Path(folder, "scheduler.json")
    with ExitStack() as stack:
        scheduler = stack.enter_context(dask("scheduler", "--port", "0", "--scheduler-file", file))
        worker = ("worker", "--scheduler-file", file, "--nthreads", "1", "--no-nanny")
        workers = [stack.enter_context(dask(*worker)) for _ in range(2)]
        with Client(scheduler_file=str(file), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield Cluster(json.loads(file.read_text())["address"], scheduler, workers)


def play(size, **where):
    return match("balanced", "soldier-rush", games=size, **where).games, size


def training(size, **where):
    with TemporaryDirectory() as folder:
        trained = train(out=folder, budget=size, **where)
        return trained.opponent.read_bytes(), trained.matches


def cpu(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def timed(job, size, dask, **where):
    def clocks():
        return time.perf_counter(), time.process_time() + cpu([dask.scheduler]), cpu(dask.workers)

    print(f"{job.__name__}, {size:,} matches, {where}", file=sys.stderr)
    before = clocks()
    outcome, matches = job(size, **where)
    return Timing(outcome, matches, *(end - start for start, end in zip(before, clocks(), strict=True)))


def compare(job, size, dask):
    for where in ({"workers": 2}, {"cluster": dask.address}):
        job(200, **where)  # loads the compiled game in every process
    timings = {
        "threads": timed(job, size, dask, workers=2),
        "cluster": timed(job, size, dask, cluster=dask.address),
    }
    with patch("sparmate.runs.cluster.ClusterExecutor", PlainDask):
        return timings | {"plain Dask calls": timed(job, size, dask, cluster=dask.address)}


def killed_halfway(size, dask):
    victims = dask.workers[:1]

    def kill_one(task, done, total):
        if victims and done > total / 2:
            victims.pop().kill()

    return training(size, cluster=dask.address, progress=kill_one)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=20_000, help="of `match`")
    parser.add_argument("--budget", type=int, default=6000, help="of `train`")
    options = parser.parse_args()
    with TemporaryDirectory() as folder, two_workers(folder) as dask:
        rows = {
            "match": compare(play, options.matches, dask),
            "train": compare(training, options.budget, dask),
        }
        survived = killed_halfway(options.budget, dask) == rows["train"]["threads"].outcome
    print("Skirmish on two threads, and on two Dask worker processes on loopback. Wall-clock time, warm. The")
    print("coordinator is the command with the scheduler; a run can keep busy at most as many workers as a")
    print("match's time is a multiple of the coordinator's.\n")
    head = "Command | Matches | On | Seconds | Coordinator, ms a match | Worker, ms a match | Same result"
    print(f"| {head} |\n" + "|---" * 7 + "|")
    for name, timings in rows.items():
        for where, one in timings.items():
            costs = [f"{1e3 * spent / one.matches:.2f}" for spent in (one.coordinator, one.workers)]
            cells = (
                ["", "", ""]
                if where == "threads"
                else [*costs, yes(one.outcome == timings["threads"].outcome)]
            )
            print(f"| `{name}` | {one.matches:,} | {where} | {one.seconds:.1f} | {' | '.join(cells)} |")
    print(f"\nThe same opponent.json, byte for byte, with one worker killed halfway: {yes(survived)}.")


def yes(truth):
    return "yes" if truth else "NO"


if __name__ == "__main__":
    main()
