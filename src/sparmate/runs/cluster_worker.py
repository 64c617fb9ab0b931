"""What a command puts on a Dask cluster's workers and scheduler."""

import asyncio
import pickle
import threading
from importlib.metadata import version
from typing import Any

import cloudpickle
from distributed import SchedulerPlugin, WorkerPlugin, get_worker

from sparmate.base.errors import SparmateError

_loading = threading.Lock()


class Station(WorkerPlugin):
    """Keeps one command's game on a worker from task to task, with its engines running."""

    def __init__(self, data: bytes, release: str) -> None:
        self._data, self._release = data, release
        self._shared: list[Any] = []

    def shared(self, worker: str) -> Any:
        with _loading:
            if not self._shared:
                if version("sparmate") != self._release:  # it joined after the command had looked
                    raise SparmateError(
                        f"{worker} has another release; install Sparmate {self._release} there"
                    )
                try:
                    self._shared.append(pickle.loads(self._data))
                except (ImportError, OSError) as error:
                    cure = "each worker needs the game's files and packages, at the same paths"
                    raise SparmateError(f"{worker} cannot load the game: {error}; {cure}") from None
            return self._shared[0]

    def teardown(self, worker: Any) -> None:
        for game in self._shared:
            if close := getattr(game, "close", None):
                close()


class Janitor(SchedulerPlugin):
    """Takes a command's stations down when its connection ends, so that a killed one leaves no engine behind."""

    name, idempotent = "sparmate", True

    def remove_client(self, scheduler: Any, client: str) -> None:
        for name in [name for name in scheduler.worker_plugins if name.startswith(f"{client}/")]:
            self._last = asyncio.ensure_future(scheduler.unregister_worker_plugin(None, name))


def run(task: bytes, station: str) -> bytes:
    """The result and the error, pickled. An error goes as data, or Dask would log it on the worker too."""
    worker = get_worker()
    try:
        function, item = pickle.loads(task)
        shared = worker.plugins[station].shared(worker.address)
        return bytes(cloudpickle.dumps((function(shared, item), None)))
    except Exception as error:
        try:
            pickle.loads(data := bytes(cloudpickle.dumps((None, error))))
        except Exception:  # many error classes do not survive pickling
            data = pickle.dumps((None, SparmateError(f"a worker failed: {error!r}")))
        return data
