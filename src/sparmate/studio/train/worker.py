"""Long work on a thread of its own, one piece at a time."""

import logging
import threading
from collections.abc import Callable

from sparmate.base.errors import InputError, SparmateError, quote
from sparmate.runs.executors import cores
from sparmate.studio.workspace import StaleError

log = logging.getLogger("sparmate")


class _StoppedError(Exception):
    pass


class Worker:
    def __init__(self, workers: int | None = None) -> None:
        self.workers = workers or max(cores() - 1, 1)  # a core stays free for the page
        self.busy_with: tuple[str, str] | None = None  # a kind of work, and its name
        self.lock = threading.RLock()  # held from `check_free` to `start`, and while work ends
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None

    def check_free(self) -> None:
        if self.busy_with:
            raise InputError(f"{quote(self.busy_with[1])} is under way; stop it first")

    def start(self, job: tuple[str, str], work: Callable[[], str], end: Callable[[str, str], None]) -> None:
        """`work` gives a closing message. `end` hears of that, after `finished`, `stopped` or `failed`."""
        self.busy_with = job
        self._stop.clear()
        self._thread = threading.Thread(target=self._run, args=(work, end))
        self._thread.start()

    def pause_point(self) -> None:
        """Called by the work wherever it may be stopped."""
        if self._stop.is_set():
            raise _StoppedError

    def stop(self, job: tuple[str, str] | None = None) -> None:
        """Returns once the work has stopped. What it had reached stays in its folder."""
        with self.lock:
            if job and job != self.busy_with:
                raise StaleError(f"{quote(job[1])} is no longer under way")
            self._stop.set()
            thread = self._thread
        if thread:
            thread.join()

    def _run(self, work: Callable[[], str], end: Callable[[str, str], None]) -> None:
        try:
            ending = "finished", work()
        except _StoppedError:
            ending = "stopped", ""
        except Exception as error:  # the page must not wait for ever, whatever went wrong
            if not isinstance(error, SparmateError | OSError):
                log.exception("the work failed")
            ending = "failed", str(error)
        with self.lock:
            try:
                end(*ending)
            finally:
                self.busy_with = None
