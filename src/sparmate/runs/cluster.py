"""The executor for a Dask cluster. Dask places the tasks, and runs them again if a worker is lost."""

import hashlib
import logging
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from typing import Any, TypeVar
from urllib.parse import urlsplit

import cloudpickle

from sparmate.base.errors import InputError, SparmateError, quote

try:
    import distributed

    from sparmate.runs.cluster_worker import Janitor, Station, run
except ImportError:
    raise InputError('a cluster needs Dask; install Sparmate with its extra, "sparmate[cluster]"') from None

CONNECT_SECONDS = 5.0
FIRST_WORKER_SECONDS = 10.0
NO_WORKER_SECONDS = 60.0  # during a run: long enough for a worker to restart
LOOK_SECONDS = 1.0  # between counts of the workers

_RESUME = "run the command again, which goes on from here"

S = TypeVar("S")
T = TypeVar("T")
R = TypeVar("R")


class ClusterExecutor:
    """Runs items on the workers of the scheduler at `address`. Workers may come and go meanwhile."""

    task_seconds = 0.2

    def __init__(self, address: str) -> None:
        self.address = _checked(address)
        self._client = _connect(self.address)
        self._stations: set[str] = set()
        self._threads, self._counted, self._staffed = 1, 0.0, time.monotonic()
        try:
            with self._errors():
                self._greet()
        except BaseException:
            self.close()
            raise

    @property
    def workers(self) -> int:
        if (now := time.monotonic()) - self._counted >= LOOK_SECONDS:
            with self._errors():
                threads = sum(self._client.nthreads().values())
            self._threads, self._counted, self._staffed = (
                max(1, threads),
                now,
                now if threads else self._staffed,
            )
        return self._threads

    def map(self, function: Callable[[S, T], R], shared: S, items: Sequence[T]) -> Iterator[R]:
        with self._errors():
            station = self._station(_dumps(shared))
            tasks = [_dumps((function, item)) for item in items]
            futures = self._client.map(run, tasks, station=station, pure=False)
        for future in futures:
            result, error = pickle.loads(self._answer(future))
            if error:
                raise error
            yield result

    def close(self) -> None:
        """Leaves the cluster running, with none of this command's games or engines on it.

        A client that has lost its scheduler closes itself too. What the two closings then log or raise is no
        news, and must not hide the command's own result or error.
        """
        logger = logging.getLogger("distributed.client")
        was, logger.disabled = logger.disabled, True
        with suppress(Exception):
            for name in self._stations if self._client.status == "running" else ():
                self._client.unregister_worker_plugin(name)
        with suppress(Exception):
            self._client.close()
        logger.disabled = was

    def _greet(self) -> None:
        try:
            found = self._client.run_on_scheduler(version, "sparmate")
        except ImportError:
            found = None
        _check_version(found, "the scheduler")
        try:
            self._client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            cure = f"start one with: dask worker {self.address}"
            raise SparmateError(f"{self.address}: the scheduler has no workers; {cure}") from None
        for worker, found in self._client.run(version, "sparmate", on_error="return").items():
            if not isinstance(found, OSError):  # else it has just died
                _check_version(found, worker)
        self._client.register_plugin(Janitor())

    def _station(self, shared: bytes) -> str:
        """The name under which each worker, also one that joins later, has what is shared."""
        name = f"{self._client.id}/{hashlib.blake2b(shared, digest_size=12).hexdigest()}"
        if name not in self._stations:
            station = Station(shared, version("sparmate"))
            try:
                self._client.register_plugin(station, name=name)
            except OSError:  # a worker was lost just then
                self._client.register_plugin(station, name=name)
            self._stations.add(name)
        return name

    def _answer(self, future: Any) -> bytes:
        while True:
            with self._errors(), suppress(TimeoutError):
                return bytes(future.result(LOOK_SECONDS))
            if self.workers and self._counted - self._staffed > NO_WORKER_SECONDS:
                raise SparmateError(f"{self.address}: every worker has gone; start some and {_RESUME}")

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            if self._client.status != "running":
                raise ConnectionError
            yield
        except SparmateError:
            raise
        except distributed.KilledWorker as error:
            cause = f"{error.allowed_failures + 1} workers were lost while they ran the same task"
            raise SparmateError(f"{self.address}: {cause}; see their logs") from None
        except (Exception, distributed.CancelledError) as error:  # a lost scheduler shows in many ways
            if isinstance(error, OSError | distributed.CancelledError) or self._client.status != "running":
                raise SparmateError(
                    f"{self.address}: the scheduler has gone; start it and {_RESUME}"
                ) from error
            raise


def _dumps(value: object) -> bytes:
    """Dask passes bytes on untouched, where it would walk through every object of a list."""
    try:
        return bytes(cloudpickle.dumps(value))
    except (TypeError, pickle.PicklingError) as error:
        cure = "give its class a __reduce__ method"
        raise InputError(f"the game or a policy cannot be sent to a cluster ({error}); {cure}") from None


def _checked(address: str) -> str:
    full = address.strip() if "://" in address else f"tcp://{address.strip()}"
    with suppress(ValueError):
        parts = urlsplit(full)
        if parts.scheme in ("tcp", "tls") and parts.hostname and parts.port and parts.path in ("", "/"):
            return f"{parts.scheme}://{parts.netloc}"
    raise InputError(f"{quote(address)} is no scheduler's address; write tcp://HOST:PORT or tls://HOST:PORT")


def _connect(address: str) -> Any:
    _check_security(address)
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False, name="sparmate")
    except OSError as error:
        cure = "check that `dask scheduler` runs there, on that port, with the same choice of TLS"
        cause = error.__cause__ or error
        raise SparmateError(f"{address}: cannot reach a Dask scheduler; {cure} ({cause})") from None


def _check_security(address: str) -> None:
    """A client that meets these faults itself is left half started, and holds up Python's exit."""
    try:
        settings = distributed.Security().get_connection_args("client")
    except OSError as error:
        raise InputError(f"cannot use the files in Dask's TLS settings: {error}", address) from None
    if address.startswith("tls") and settings["ssl_context"] is None:
        raise InputError("Dask has no TLS certificate; set distributed.comm.tls in its settings", address)
    if address.startswith("tcp") and settings["require_encryption"]:
        raise InputError("Dask's settings require encryption; write tls:// for tcp://", address)


def _check_version(found: object, machine: str) -> None:
    """Another release may play a match differently, and the results would mix unseen."""
    if found != (wanted := version("sparmate")):
        has = f"has Sparmate {found}" if isinstance(found, str) else "has no Sparmate"
        raise SparmateError(f"{machine} {has}; install Sparmate {wanted} on every machine of the cluster")
