"""Work on a Dask cluster: the worker's side. It keeps each command's game from task to task."""

import pickle
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib.metadata import version
from typing import Any

from sparmate.base.errors import SparmateError

IDLE_SECONDS = 600.0  # a killed command cannot say that it has done with its game


class _Kept:
    """What one command shares with all its tasks."""

    def __init__(self, key: str) -> None:
        self.users = 0
        self.used = time.monotonic()
        self._key = key
        self._loading = threading.Lock()

    def get(self) -> Any:
        with self._loading:
            return self._shared

    def close(self) -> None:
        if close := getattr(vars(self).get("_shared"), "close", None):
            close()

    @cached_property
    def _shared(self) -> Any:
        from distributed import get_client, get_worker

        wanted, data = get_client().get_dataset(self._key)
        check_version(wanted, version("sparmate"), get_worker().address)
        try:
            return pickle.loads(data)
        except (ImportError, OSError) as error:
            cure = "each worker needs the game's files and packages, at the same paths"
            raise SparmateError(f"{get_worker().address} cannot load the game: {error}; {cure}") from None


_kept: dict[str, _Kept] = {}
_lock = threading.Lock()


def run(key: str, work: bytes) -> tuple[bytes, float]:
    """One task: the pickled results of a function on some items, and the seconds that they took."""
    import cloudpickle

    with _using(key) as shared:
        function, items = pickle.loads(work)
        started = time.perf_counter()
        results = [function(shared, item) for item in items]
        seconds = time.perf_counter() - started
    return cloudpickle.dumps(results), seconds


def forget(keys: Iterable[str]) -> None:
    """Drops these games, and stops their engines."""
    with _lock:
        dropped = [_kept.pop(key) for key in keys if key in _kept]
    for kept in dropped:
        kept.close()


def check_version(wanted: str, found: object, machine: str) -> None:
    """Another release may play a match differently, and the results would mix unseen."""
    if found != wanted:
        has = f"has Sparmate {found}" if isinstance(found, str) else "has no Sparmate"
        raise SparmateError(f"{machine} {has}; install Sparmate {wanted} on every machine of the cluster")


@contextmanager
def _using(key: str) -> Iterator[Any]:
    with _lock:
        kept = _kept[key] = _kept.get(key) or _Kept(key)
        kept.users += 1
        stale = time.monotonic() - IDLE_SECONDS
        idle = [_kept.pop(old) for old, one in list(_kept.items()) if not one.users and one.used < stale]
    try:
        for one in idle:
            one.close()
        yield kept.get()
    finally:
        with _lock:
            kept.users -= 1
            kept.used = time.monotonic()
