"""Work on a Dask cluster: the side of the command that hands it out."""

import hashlib
import pickle
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import contextmanager, suppress
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

from sparmate.base.errors import InputError, SparmateError, quote
from sparmate.runs import cluster_worker
from sparmate.runs.executors import R, S, T, Threads

try:
    import cloudpickle
    import distributed
except ImportError:
    raise InputError('a cluster needs Dask; install Sparmate with its extra, "sparmate[cluster]"') from None

TASK_SECONDS = 0.2  # Dask spends some milliseconds on each task
CONNECT_SECONDS = 5.0
FIRST_WORKER_SECONDS = 10.0
NO_WORKER_SECONDS = 60.0  # during a run: long enough for a worker to restart

_LOOK_SECONDS = 1.0  # between counts of the workers
_RESUME = "run the command again, which goes on from here"


class ClusterExecutor:
    """Runs items on the workers of the scheduler at `address`. Workers may come and go meanwhile."""

    split = Threads.split

    def __init__(self, address: str) -> None:
        self._address = _checked(address)
        self._run = uuid.uuid4().hex
        self._published: set[str] = set()
        self._pace: dict[str, float] = {}  # by function: the seconds that a unit of work last took
        self._counted = self._staffed = time.monotonic()
        self._client = _connect(self._address)
        try:
            with self._errors():
                self.workers = self._first_workers()
                self._check_versions()
        except BaseException:
            self._client.close()
            raise
        self._pool = self._client.get_executor(pure=False)

    def map(self, function: Callable[[S, T], R], shared: S, items: Sequence[T]) -> Iterator[R]:
        name = getattr(function, "__qualname__", "")
        running: dict[Future[tuple[bytes, float]], range] = {}
        ready: dict[int, list[R]] = {}  # by the place of their first item
        sent = given = 0
        key = self._publish(shared) if items else ""
        try:
            while given < len(items):
                with self._errors():
                    while sent < len(items) and len(running) <= self.workers:
                        for span in _next_wave(items, sent, self.workers, self._pace.get(name)):
                            work = _dumps((function, [items[place] for place in span]))
                            running[self._pool.submit(cluster_worker.run, key, work)] = span
                            sent = span.stop
                    finished = self._wait(list(running))
                for future in finished:
                    span = running.pop(future)
                    results, seconds = self._result(future)
                    self._pace[name] = seconds / sum(_units(items[place]) for place in span)
                    ready[span.start] = pickle.loads(results)
                while given in ready:
                    yield from (batch := ready.pop(given))
                    given += len(batch)
        finally:
            for future in running:
                future.cancel()

    def close(self) -> None:
        """Leaves the cluster running, with none of this command's games or engines on it."""
        with suppress(OSError, TimeoutError):
            if self._client.status == "running":
                for key in self._published:
                    self._client.unpublish_dataset(key)
                self._client.run(cluster_worker.forget, list(self._published), on_error="ignore")
        self._published.clear()
        self._client.close()

    def _publish(self, shared: object) -> str:
        """Leaves `shared` with the scheduler, where each worker fetches it once. It may change between calls."""
        data = _dumps(shared)
        key = f"sparmate-{self._run}-{hashlib.blake2b(data, digest_size=8).hexdigest()}"
        if key not in self._published:
            with self._errors():
                self._client.publish_dataset((version("sparmate"), data), name=key)
            self._published.add(key)
        return key

    def _wait(self, futures: list[Future[Any]]) -> set[Future[Any]]:
        """Those that have finished, perhaps none. Dask itself would wait for ever on an empty cluster."""
        finished, _ = wait(futures, _LOOK_SECONDS, FIRST_COMPLETED)
        now = time.monotonic()
        if finished:
            self._staffed = now
        if now - self._counted >= _LOOK_SECONDS:
            self._counted = now
            if threads := self._threads():
                self.workers, self._staffed = threads, now
            elif now - self._staffed > NO_WORKER_SECONDS:
                raise SparmateError(f"{self._address}: every worker has gone; start some and {_RESUME}")
        return finished

    def _result(self, future: Future[tuple[bytes, float]]) -> tuple[bytes, float]:
        """An error of the function itself is raised as it is, as on threads."""
        try:
            return future.result()
        except CancelledError:
            raise self._lost() from None
        except distributed.KilledWorker:
            cause = "one task has ended every worker that tried it; see the workers' logs"
            raise SparmateError(f"{self._address}: {cause}") from None

    def _threads(self) -> int:
        if self._client.status != "running":
            raise self._lost()
        return sum(self._client.nthreads().values())

    def _first_workers(self) -> int:
        try:
            self._client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            cure = f"start one with: dask worker {self._address}"
            raise SparmateError(f"{self._address}: the scheduler has no workers; {cure}") from None
        return max(1, self._threads())

    def _check_versions(self) -> None:
        """A machine without Sparmate could not even unpickle a task, so it would never say what is wrong."""
        found = self._client.run(version, "sparmate", on_error="return")
        try:
            found["the scheduler"] = self._client.run_on_scheduler(version, "sparmate")
        except ImportError as error:
            found["the scheduler"] = error
        for machine, theirs in found.items():
            if not isinstance(theirs, OSError):  # a worker that has just died is Dask's to handle
                cluster_worker.check_version(version("sparmate"), theirs, machine)

    def _lost(self) -> SparmateError:
        return SparmateError(f"{self._address}: the scheduler has gone; start it and {_RESUME}")

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except SparmateError:
            raise
        except Exception as error:  # a client that has lost its scheduler raises many kinds
            if isinstance(error, OSError) or self._client.status != "running":
                raise self._lost() from error
            raise


def _checked(address: str) -> str:
    full = address.strip() if "://" in address else f"tcp://{address.strip()}"
    with suppress(ValueError):
        parts = urlsplit(full)
        if parts.scheme in ("tcp", "tls") and parts.hostname and parts.port and parts.path in ("", "/"):
            return f"{parts.scheme}://{parts.netloc}"
    raise InputError(f"{quote(address)} is no scheduler's address; write tcp://HOST:PORT or tls://HOST:PORT")


def _connect(address: str) -> Any:
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False, name="sparmate")
    except (OSError, RuntimeError, TypeError) as error:  # the last two are Dask's for faults in TLS settings
        cure = "check that `dask scheduler` runs there, on that port"
        cure += ", and Dask's TLS settings" * address.startswith("tls")
        cause = error.__cause__ or error
        raise SparmateError(f"{address}: cannot reach a Dask scheduler; {cure} ({cause})") from None


def _dumps(value: object) -> bytes:
    """Dask passes bytes on untouched, where it would walk through every object of a list."""
    try:
        return bytes(cloudpickle.dumps(value))
    except (TypeError, pickle.PicklingError) as error:
        cure = "give its class a __reduce__ method"
        raise InputError(f"the game or a policy cannot be sent to a cluster ({error}); {cure}") from None


def _units(item: object) -> int:
    """A list, such as one of matches, is as much work as it is long."""
    return max(1, len(item)) if isinstance(item, list) else 1


def _next_wave(items: Sequence[object], first: int, workers: int, pace: float | None) -> list[range]:
    """A task for each worker, of equal size. Each lasts `TASK_SECONDS` or more, if so much work is left."""
    left = len(items) - first
    waves = left if pace is None else int(left * _units(items[first]) * pace / (workers * TASK_SECONDS))
    count = min(left, workers * -(-left // (workers * max(1, waves))))
    tasks = min(workers, count)
    return [range(first + count * n // tasks, first + count * (n + 1) // tasks) for n in range(tasks)]
