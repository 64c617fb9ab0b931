"""Work on a Dask cluster: the worker's side."""

import asyncio
import pickle
import threading
import time
import weakref
from typing import Any, NamedTuple

import cloudpickle  # type: ignore[import-untyped]
from distributed import get_worker

from sparmate.base.errors import SparmateError


class Answer(NamedTuple):
    results: list[Any]
    seconds: float
    error: Exception | None = None  # as data, so that it is never taken for a lost worker


class Station:
    """One command's actor on one worker. It keeps that command's game from task to task.

    Dask drops the actor when the command's connection ends, so even a killed command leaves no engine behind.
    """

    def __init__(self) -> None:
        self._worker = get_worker()
        self._shared: dict[str, Any] = {}
        self._loading = threading.Lock()
        self._close = weakref.finalize(self, _close_all, self._shared)

    async def run(self, key: str, shared: bytes | None, work: bytes) -> bytes:
        """A pickled `Answer`. It runs on the worker's own threads, which every user of the cluster shares."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._worker.executor, self._answer, key, shared, work)

    def close(self) -> None:
        self._close()

    def _answer(self, key: str, data: bytes | None, work: bytes) -> bytes:
        try:
            shared = self._load(key, data)
            function, items = pickle.loads(work)
            started = time.perf_counter()
            results = [function(shared, item) for item in items]
            return bytes(cloudpickle.dumps(Answer(results, time.perf_counter() - started)))
        except Exception as error:
            return _failure(error)

    def _load(self, key: str, data: bytes | None) -> Any:
        with self._loading:
            if data is not None and key not in self._shared:
                try:
                    self._shared[key] = pickle.loads(data)
                except (ImportError, OSError) as error:
                    cure = "each worker needs the game's files and packages, at the same paths"
                    raise SparmateError(
                        f"{self._worker.address} cannot load the game: {error}; {cure}"
                    ) from None
            return self._shared[key]


def _failure(error: Exception) -> bytes:
    try:
        data = bytes(cloudpickle.dumps(Answer([], 0.0, error)))
        pickle.loads(data)
    except Exception:  # many error classes do not survive pickling
        data = pickle.dumps(Answer([], 0.0, SparmateError(f"a worker failed: {error!r}")))
    return data


def _close_all(shared: dict[str, Any]) -> None:
    for game in list(shared.values()):
        if close := getattr(game, "close", None):
            close()
