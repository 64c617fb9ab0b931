"""Where work runs: on threads, in processes, or on a Dask cluster."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from typing import Protocol, TypeVar

from sparmate.base.errors import in_range
from sparmate.base.garbage import seldom_collected

MAX_WORKERS = 1024

S = TypeVar("S")
T = TypeVar("T")
R = TypeVar("R")


class Executor(Protocol):
    task_seconds: float  # a task this long dwarfs the cost of handing it out

    @property
    def workers(self) -> int:
        """How many tasks run at once."""

    def map(self, function: Callable[[S, T], R], shared: S, items: Sequence[T]) -> Iterator[R]:
        """`function(shared, item)` for each item, in order. A cluster sends `shared` to each worker once."""

    def close(self) -> None:
        """Drops the work that has not started, and does not wait for the rest."""


class Threads:
    """Threads run side by side because kernels release the GIL, and engines are other processes."""

    task_seconds = 0.005

    def __init__(self, workers: int | None = None) -> None:
        self.workers = cores() if workers is None else workers
        in_range("workers", self.workers, 1, MAX_WORKERS)
        self._pool = ThreadPoolExecutor(self.workers, thread_name_prefix="sparmate")

    def map(self, function: Callable[[S, T], R], shared: S, items: Sequence[T]) -> Iterator[R]:
        return self._pool.map(partial(function, shared), items)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


def cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def open_executor(
    workers: int | None = None, cluster: str | None = None, *, processes: bool = False, repeats: bool = True
) -> Iterator[Executor]:
    executor: Executor
    if cluster is None:
        executor = Threads(workers)
        if processes and executor.workers > 1:
            from sparmate.runs.processes import Processes

            executor = Processes(executor.workers, repeats=repeats)
    else:
        from sparmate.runs.cluster import ClusterExecutor

        executor = ClusterExecutor(cluster)
    with closing(executor), seldom_collected():
        yield executor
