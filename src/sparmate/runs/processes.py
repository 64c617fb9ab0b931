"""The executor for work in pure Python, which threads cannot share out: a process for each worker.

Work starts on threads, and moves to the processes once they are worth starting and have proved to give the same
results. loky starts each as a fresh interpreter on every system, and does not run the main script again.
"""

import logging
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from multiprocessing.util import Finalize
from typing import Any, TypeVar

import cloudpickle
import psutil

from sparmate.base.errors import SparmateError

_START_AFTER = 0.15  # seconds of work on threads; a shorter job is over before a process has started
_LEAST_PACE = 1e-4  # seconds for a unit of work; a quicker one takes longer to send than to do
_TRIAL_UNITS = 60  # that are done in a process too, and compared
_MAX_ON_WINDOWS = 60  # it waits for no more handles at once

S = TypeVar("S")
T = TypeVar("T")
R = TypeVar("R")

log = logging.getLogger("sparmate")

_shared: Any = None  # in a worker


class Processes:
    """An item is a list of units of work. Unless work `repeats`, results are not compared."""

    task_seconds = 0.025

    def __init__(self, workers: int, *, repeats: bool) -> None:
        self.workers, self._repeats = workers, repeats
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix="sparmate")
        self._first: tuple[object, bytes] | None = None  # what is shared, as it was before any work
        self._trial: list[tuple[bytes, Any]] = []
        self._units, self._seconds = 0, 0.0
        self._pool: Any = None
        self._proof: Future[list[Any]] | None = None
        self._undecided, self._moved, self._busy = True, False, False

    def map(self, function: Callable[[S, T], R], shared: S, items: Sequence[T]) -> Iterator[R]:
        if self._first is None:
            self._first = shared, self._dumps(shared)
        waiting = deque(items)
        running: deque[tuple[Future[R], bytes, T]] = deque()
        self._busy = True
        while waiting or running:
            # Until the choice is made, no more is handed out than the threads can start on.
            while waiting and not (self._undecided and len(running) >= self.workers):
                running.append(self._submit(function, shared, waiting.popleft()))
            future, sent, item = running.popleft()
            started = time.perf_counter()
            try:
                result = future.result()
            except BrokenExecutor:
                cure = "with --workers 1 it runs in this process, which may show why"
                raise SparmateError(f"a process that played the game has died; {cure}") from None
            if self._undecided:
                self._trial += [(sent, result)] if sent and self._repeats and not self._pool else []
                self._units += len(item) if isinstance(item, list) else 1
                self._seconds += time.perf_counter() - started
                self._decide()
            self._busy = bool(waiting or running)
            yield result

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._pool:
            self._pool.shutdown(kill_workers=self._busy or not self._moved)

    def _submit(self, function: Callable[[S, T], R], shared: S, item: T) -> tuple[Future[R], bytes, T]:
        assert self._first
        for_trial = self._undecided and not self._pool and self._units < _TRIAL_UNITS
        sent = (
            self._dumps((function, item)) if shared is self._first[0] and (self._moved or for_trial) else b""
        )
        if self._moved and sent:
            return self._pool.submit(_run, sent), sent, item
        return self._threads.submit(function, shared, item), sent, item

    def _decide(self) -> None:
        assert self._first
        if self._proof is None:
            if self._seconds < _START_AFTER:
                return
            if self._seconds / self._units < _LEAST_PACE:
                self._undecided = False
                return
            self._pool = _start(self.workers, self._first[1])
            self._proof = self._pool.submit(_try, [sent for sent, _ in self._trial])
        elif self._proof.done():
            if error := self._proof.exception():
                self._stay(f"fails in a process of its own ({error})")
            elif self._proof.result() != [result for _, result in self._trial]:
                self._stay("plays differently in a process of its own (`sparmate check` says more)")
            else:
                self._undecided, self._moved = False, True

    def _dumps(self, value: object) -> bytes:
        try:
            return bytes(cloudpickle.dumps(value))
        except Exception as error:  # a user's object may raise anything
            self._stay(f"cannot be sent to other processes ({error})")
            return b""

    def _stay(self, cause: str) -> None:
        if self._undecided or self._moved:
            log.info("The game %s, so it plays on threads, which share one core in pure Python.", cause)
        self._undecided = self._moved = False


def in_another_process(function: Callable[[S, T], R], shared: S, item: T) -> R:
    """`function(shared, item)`, as a worker would do it."""
    pool = _start(1, cloudpickle.dumps(shared))
    try:
        result: R = pool.submit(_run, cloudpickle.dumps((function, item))).result()
        return result
    finally:
        pool.shutdown(kill_workers=True)


def _start(workers: int, shared: bytes) -> Any:
    from loky import ProcessPoolExecutor

    workers = min(workers, _MAX_ON_WINDOWS) if sys.platform == "win32" else workers
    pool = ProcessPoolExecutor(workers, initializer=_begin, initargs=(os.getpid(), shared))
    # The first task starts the processes. They inherit this, or Ctrl-C would show a traceback from their imports.
    main = threading.current_thread() is threading.main_thread()
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN) if main else None
    try:
        pool.submit(int)
    finally:
        if handler is not None:
            signal.signal(signal.SIGINT, handler)
    return pool


def _begin(command: int, data: bytes) -> None:
    """Ctrl-C is for the command, and so is standard output. A fault in loading is raised by each task."""
    global _shared
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr
    threading.Thread(target=_end_with, args=(command,), daemon=True).start()
    try:
        _shared = cloudpickle.loads(data)
    except Exception as error:
        _shared = SparmateError(f"it cannot be loaded there: {error!r}")
    if close := getattr(_shared, "close", None):
        Finalize(None, close, exitpriority=0)


def _end_with(command: int) -> None:
    """A command that is killed cannot end its workers."""
    try:
        process = psutil.Process(command)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    finally:
        os._exit(1)


def _run(sent: bytes) -> Any:
    return _try([sent])[0]


def _try(tasks: list[bytes]) -> list[Any]:
    if isinstance(_shared, SparmateError):
        raise _shared
    return [function(_shared, item) for function, item in map(cloudpickle.loads, tasks)]
