"""Work on a Dask cluster: the connection, and the workers that are there just now.

Work goes to an actor on each worker. Ordinary Dask tasks pass through the scheduler's queues, which takes
longer than a whole batch of a fast game.
"""

import asyncio
import logging
import socket
import time
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

import distributed

from sparmate.base.errors import InputError, SparmateError, quote
from sparmate.runs.cluster_worker import Station

CONNECT_SECONDS = 5.0
FIRST_WORKER_SECONDS = 10.0
NO_WORKER_SECONDS = 60.0  # during a run: long enough for a worker to restart
LOOK_SECONDS = 1.0  # between counts of the workers

_RESUME = "run the command again, which goes on from here"


@dataclass(eq=False)
class Hand:
    """One worker, as the command sees it."""

    threads: int
    lease: Any  # the Dask future that keeps its actor alive
    actor: Any = None  # until the worker has made it
    has: set[str] = field(default_factory=set)  # the keys of what it has loaded


class Crew:
    def __init__(self, address: str) -> None:
        self.address = _checked(address)
        self._hands: dict[str, Hand] = {}
        self._looked = self._staffed = time.monotonic()
        self._client = _connect(self.address)
        try:
            with self._errors():
                self._greet_scheduler()
                self._first_workers()
        except BaseException:
            _disconnect(self._client)
            raise

    @property
    def ready(self) -> list[Hand]:
        return [hand for hand in self._hands.values() if hand.actor is not None]

    def call(self, hand: Hand, method: str, *arguments: object) -> Future[Any]:
        """Calls the worker's `Station`. The future fails only if the worker is lost."""

        async def ask() -> Any:
            return await getattr(hand.actor, method)(*arguments)

        with self._errors():
            return asyncio.run_coroutine_threadsafe(ask(), self._client.loop.asyncio_loop)

    def drop(self, hand: Hand) -> None:
        """If its worker is there after all, the next look takes it on again."""
        self._hands = {address: one for address, one in self._hands.items() if one is not hand}

    def look(self) -> None:
        """Takes on new workers and drops those that have gone, at most once a second."""
        now = time.monotonic()
        if now - self._looked < LOOK_SECONDS:
            return
        self._looked = now
        with self._errors():
            self._count()
        if self._hands:
            self._staffed = now
        elif now - self._staffed > NO_WORKER_SECONDS:
            raise SparmateError(f"{self.address}: every worker has gone; start some and {_RESUME}")

    def close(self) -> None:
        """Leaves the cluster running, with none of this command's games or engines on it."""
        if self._client.status == "running":
            with suppress(SparmateError):  # the scheduler went just now
                wait([self.call(hand, "close") for hand in self.ready], CONNECT_SECONDS)
        self._hands = {}
        _disconnect(self._client)

    def _greet_scheduler(self) -> None:
        try:
            found = self._client.run_on_scheduler(version, "sparmate")
        except ImportError:
            found = None
        _check_version(found, "the scheduler")
        if self._client.run_on_scheduler(socket.gethostname) == socket.gethostname():
            self._client.direct_to_workers = True  # what a scheduler on this machine reaches, we reach

    def _first_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=FIRST_WORKER_SECONDS)
        except TimeoutError:
            cure = f"start one with: dask worker {self.address}"
            raise SparmateError(f"{self.address}: the scheduler has no workers; {cure}") from None
        self._count()
        with suppress(TimeoutError, distributed.CancelledError), self._client.as_current():
            distributed.wait([hand.lease for hand in self._hands.values()], FIRST_WORKER_SECONDS)
        self._count()  # a worker that is still busy with others' tasks joins later

    def _count(self) -> None:
        if self._client.status != "running":
            raise ConnectionError
        threads = self._client.nthreads()
        self._hands = {
            address: hand
            for address, hand in self._hands.items()
            if address in threads and hand.lease.status in ("pending", "finished")
        }
        if new := [address for address in threads if address not in self._hands]:
            for address, found in self._client.run(
                version, "sparmate", workers=new, on_error="return"
            ).items():
                if not isinstance(found, OSError):  # else it has just died
                    _check_version(found, address)
                    lease = self._client.submit(Station, actor=True, workers=[address], pure=False)
                    self._hands[address] = Hand(threads[address], lease)
        for hand in self._hands.values():
            if hand.actor is None and hand.lease.status == "finished":
                with (
                    suppress(TimeoutError),
                    self._client.as_current(),
                ):  # an actor binds to the current client
                    hand.actor = hand.lease.result(CONNECT_SECONDS)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except SparmateError:
            raise
        except Exception as error:  # a client that has lost its scheduler raises many kinds
            if isinstance(error, OSError) or self._client.status != "running":
                raise SparmateError(
                    f"{self.address}: the scheduler has gone; start it and {_RESUME}"
                ) from error
            raise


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


def _disconnect(client: Any) -> None:
    """A client that has lost its scheduler closes itself too, and the two closings can trip over each other.

    Whatever it then logs or raises is no news, and must not hide the command's own result or error.
    """
    logger = logging.getLogger("distributed.client")
    was, logger.disabled = logger.disabled, True
    try:
        with suppress(Exception):
            client.close()
    finally:
        logger.disabled = was


def _check_version(found: object, machine: str) -> None:
    """Another release may play a match differently, and the results would mix unseen."""
    if found != (wanted := version("sparmate")):
        has = f"has Sparmate {found}" if isinstance(found, str) else "has no Sparmate"
        raise SparmateError(f"{machine} {has}; install Sparmate {wanted} on every machine of the cluster")
