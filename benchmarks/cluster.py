"""Two Dask worker processes on loopback against two threads, and what a match costs the coordinator."""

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
SLOW_MATCH = 1.0  # seconds: an external engine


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
    """Both timings, and the mean number of matches that the job hands out at once."""
    for where in ({"workers": 2}, {"cluster": dask.address}):
        job(200, **where)  # loads the compiled game in every process
    threads = timed(job, size, dask, workers=2)
    with patch.object(ClusterExecutor, "map", autospec=True, side_effect=ClusterExecutor.map) as calls:
        cluster = timed(job, size, dask, cluster=dask.address)
    return threads, cluster, cluster.matches / calls.call_count


def killed_halfway(size, dask):
    victims = dask.workers[:1]

    def kill_one(task, done, total):
        if victims and done > total / 2:
            victims.pop().kill()

    return training(size, cluster=dask.address, progress=kill_one)[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=100_000, help="the default is the budget of `train`")
    size = parser.parse_args().matches
    with TemporaryDirectory() as folder, two_workers(folder) as dask:
        rows = {name: compare(job, size, dask) for name, job in (("match", play), ("train", training))}
        survived = killed_halfway(size, dask) == rows["train"][0].outcome
    print("Skirmish on two threads, and on two Dask worker processes on loopback. Wall-clock time, warm.\n")
    head = "Command | Matches | Threads | Cluster | Share of threads' speed | CPU time beside threads'"
    print(f"| {head} | Same result |\n" + "|---" * 7 + "|")
    for name, (threads, cluster, _) in rows.items():
        times = f"{threads.seconds:.1f} s | {cluster.seconds:.1f} s | {threads.seconds / cluster.seconds:.0%}"
        cost = (cluster.coordinator + cluster.workers) / threads.coordinator
        same = yes(threads.outcome == cluster.outcome)
        print(f"| `{name}` | {cluster.matches:,} | {times} | {cost:.2f} times | {same} |")
    print(f"\nThe same opponent.json, byte for byte, with one worker killed halfway: {yes(survived)}.\n")
    print_projection(rows)


def print_projection(rows):
    print("The coordinator is the command with the scheduler. The last two columns are a projection, not a")
    print("measurement: the workers that one run could keep busy, which is a match's CPU time over the")
    print("coordinator's cost, and at most the matches that the command hands out at once.\n")
    head = f"Worker, a match | Matches at once | Projected: Skirmish | Projected: {SLOW_MATCH:g} s a match"
    print(f"| Command | Coordinator, a match | {head} |\n" + "|---" * 6 + "|")
    for name, (_, cluster, batch) in rows.items():
        cost, work = cluster.coordinator / cluster.matches, cluster.workers / cluster.matches
        busy = " | ".join(f"{min(seconds / cost, batch):,.0f}" for seconds in (work, SLOW_MATCH))
        print(f"| `{name}` | {cost * 1e3:.2f} ms | {work * 1e3:.2f} ms | {batch:,.0f} | {busy} |")


def yes(truth):
    return "yes" if truth else "NO"


if __name__ == "__main__":
    main()
