"""An engine's process: lines in and out against a deadline, its last words, and a clean end."""

import itertools
import json
import logging
import os
import re
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, TypeVar

import psutil

from sparmate.base.errors import InputError, SparmateError, quote
from sparmate.base.files import MEGABYTE, StrPath, parse_json
from sparmate.games.protocol import MatchError

log = logging.getLogger("sparmate.engine")

TRIES = 3

# A printed Python dict or JavaScript object matches too, so that it is diagnosed and not skipped.
_MESSAGE = re.compile(r"""(["']sparmate["']|[{, ] sparmate)\s*:\s*["'](ready|result|choose|look|error)["']""")
_LONGEST_LINE = MEGABYTE
_MAX_UNREAD = 64  # messages; an engine that keeps to the protocol never has two waiting
_LAST_LINES = 15
_LAST_PRINTED = 5  # lines of standard output, if there are errors to show too
_LAST_WIDTH = 300
_GLANCE = 0.2  # seconds between looks at a silent engine
_GRACE = 1.0  # seconds that a silent engine gets to write what it held back
_PATIENCE = 5.0  # seconds for what normally takes none, such as a killed process going away
_WARNINGS = 10  # failures that are each reported; of later ones, every hundredth

T = TypeVar("T")


class Fault(Exception):
    """One failure of an engine. The text completes "the engine ...", and gives the cure if there is one."""

    def __init__(self, cause: str, *, lasting: bool = False) -> None:
        super().__init__(cause)
        self.lasting = lasting  # another try would only fail in the same way
        self.last_words = ""

    @property
    def epitaph(self) -> str:
        return f" Its last words:\n{self.last_words}" if self.last_words else ""


class Late(Fault):
    """The deadline passed."""


class EngineError(MatchError):
    """An engine failed at every try. The message ends with its last words."""


class Process:
    """A running engine. Threads serve its pipes, so that no call blocks past its deadline."""

    def __init__(self, command: Sequence[str], folder: StrPath | None, env: Mapping[str, str]) -> None:
        pipe = subprocess.PIPE
        try:
            self._child = psutil.Popen(
                list(command),
                cwd=folder,
                env={**os.environ, **env},
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                **apart(),
            )
        except OSError as error:
            raise Fault(f"could not be started: {error}", lasting=True) from None
        self._outbox: SimpleQueue[str | None] = SimpleQueue()
        self._inbox: SimpleQueue[str | None] = SimpleQueue()
        # Kept apart, since a buffered banner comes out at the exit and would push the error away.
        self._printed: deque[str] = deque(maxlen=_LAST_LINES)
        self._errors: deque[str] = deque(maxlen=_LAST_LINES)
        self._readers = [
            _spawn(self._read, self._child.stdout, self._printed, True),
            _spawn(self._read, self._child.stderr, self._errors, False),
        ]
        _spawn(self._write, self._child.stdin)

    @property
    def pid(self) -> int:
        return self._child.pid

    @property
    def running(self) -> bool:
        return self._child.poll() is None

    def send(self, line: str) -> None:
        self._outbox.put(line)

    def end_input(self) -> None:
        self._outbox.put(None)

    def receive(self, deadline: float) -> dict[str, Any]:
        """The next message, unless the engine is still silent after the `clock()` has passed the deadline."""
        while True:
            late = clock() > deadline  # read first, so that a delay of ours is not blamed on the engine
            try:
                line = self._inbox.get(timeout=_GLANCE)
            except Empty:
                if not self.running:  # a child of its own holds the pipe open
                    self.kill()
                    self._inbox.put(None)
                elif late:
                    raise Late("gave no answer in time") from None
                continue
            if line is None:
                raise Fault(self._how_it_ended())
            return _parse(line)

    def held_back_output(self) -> bool:
        """Ends the engine's input. A message that comes only now was waiting in a buffer."""
        self.end_input()
        try:
            return self._inbox.get(timeout=_GRACE) is not None
        except Empty:
            return False

    def kill(self) -> None:
        """Ends the engine and all that it started. It isn't asked first: a hung engine doesn't listen."""
        family: list[psutil.Process] = [self._child]
        with suppress(psutil.Error):
            family += self._child.children(recursive=True)
        if sys.platform != "win32":  # the group also holds the orphans of an engine that crashed
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        self.end_input()
        # A signal only begins the end. The readers finish once they have the last words.
        _wait_until(
            lambda: not (self.running or any(map(_lives, family)) or any(r.is_alive() for r in self._readers))
        )

    def last_words(self) -> str:
        """The last lines that it printed, messages aside."""
        errors = list(self._errors)
        said = list(self._printed)[-_LAST_PRINTED if errors else 0 :] + errors
        lines = ("".join(c if c.isprintable() else " " for c in line) for line in said)
        return "\n".join(f"  | {line}" for line in lines)

    def _how_it_ended(self) -> str:
        if not _wait_until(lambda: not self.running):
            return "closed its standard output"
        if (status := self._child.returncode) < 0:
            return f"was ended by signal {-status} ({signal.strsignal(-status)})"
        if status:
            return f"crashed with exit status {status}"
        return "exited without answering; it must keep reading lines until its input ends"

    def _read(self, pipe: IO[bytes], said: deque[str], has_messages: bool) -> None:
        with pipe:
            while data := pipe.readline(_LONGEST_LINE):
                line = data.decode(errors="replace").rstrip()
                if has_messages and _MESSAGE.search(line):
                    if self._inbox.qsize() < _MAX_UNREAD:
                        self._inbox.put(line)
                elif line:
                    if line[:_LAST_WIDTH] not in list(said)[-1:]:  # repeats would drown the cause
                        said.append(line[:_LAST_WIDTH])
                    log.debug("engine %d: %s", self.pid, line)
        if has_messages:
            self._inbox.put(None)

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:  # a broken pipe shows on the reading side, with its cause
            while (line := self._outbox.get()) is not None:
                pipe.write(f"{line}\n".encode())
                pipe.flush()


class Supervisor:
    """Owns the processes of one game: starts them, tries failed work again, and ends them all."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.closed = False
        self._live: set[Process] = set()
        self._lock = threading.Lock()
        self._failures = itertools.count(1)
        weakref.finalize(self, _kill_all, self._live)  # also runs when Python exits

    def start(self, command: Sequence[str], folder: StrPath | None, env: Mapping[str, str]) -> Process:
        with self._lock:  # held while starting, so that `close` misses no process
            self._check_open()
            process = Process(command, folder, env)
            self._live.add(process)
        return process

    def stop(self, process: Process) -> None:
        process.kill()
        self._live.discard(process)

    def watch(self, process: Process, work: Callable[[], T]) -> T:
        """Does work with a process. If that fails, the process is in an unknown state and is ended."""
        try:
            return work()
        except BaseException as error:
            self.stop(process)
            if isinstance(error, Fault):
                error.last_words = process.last_words()
            raise

    def persist(self, work: Callable[[], T]) -> T:
        """The work's result, from up to `TRIES` tries."""
        tries = 0
        while True:
            self._check_open()
            tries += 1
            try:
                return work()
            except Fault as fault:
                self._check_open()  # then the fault was our own kill
                if fault.lasting or tries == TRIES:
                    count = f" That was try {tries} of {TRIES}." if tries > 1 else ""
                    raise EngineError(
                        f"{self.name}: the engine {fault}.{count}{fault.epitaph}", fault.lasting
                    ) from None
                self._warn(fault)

    def close(self) -> None:
        """Ends every process, for good. Work under way on other threads raises `SparmateError`."""
        with self._lock:
            self.closed = True
        _kill_all(self._live)

    def _warn(self, fault: Fault) -> None:
        failures = next(self._failures)
        if failures <= _WARNINGS or failures % 100 == 0:
            count = f" It has now failed {failures} times." if failures >= _WARNINGS else ""
            log.warning("%s: the engine %s.%s Trying again.", self.name, fault, count, extra={"fault": fault})

    def _check_open(self) -> None:
        if self.closed:
            raise SparmateError(f"{self.name}: the game has been closed")


def apart() -> dict[str, Any]:
    """How to start an engine so that Ctrl-C cannot reach it, and be taken for a crash."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def clock() -> float:
    """The seconds by which engines' deadlines are set."""
    return time.monotonic()


def to_json(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


def _parse(line: str) -> dict[str, Any]:
    """The message on a line, which may follow a banner that lacked its line end."""
    try:
        message = parse_json(line[max(line.find("{"), 0) :])
    except InputError as error:
        cure = "write each message with a JSON library, on one line of its own, under 1 MB"
        raise Fault(f"sent {quote(line)} ({error.cause}); {cure}") from None
    if not isinstance(message, dict) or "sparmate" not in message:
        raise Fault(f'sent {quote(line)}; "sparmate" must be a key of the outermost object')
    if message["sparmate"] == "error":
        raise Fault(f"reported an error: {str(message.get('message'))[:_LAST_WIDTH]}")
    return message


def _spawn(target: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=target, args=arguments, daemon=True)
    thread.start()
    return thread


def _wait_until(condition: Callable[[], bool]) -> bool:
    deadline, pause = time.monotonic() + _PATIENCE, _GLANCE / 1000
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(pause)
        pause = min(2 * pause, _GLANCE)
    return met


def _lives(process: psutil.Process) -> bool:
    """An orphan stays a zombie where nothing reaps it, as in many containers."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _kill_all(processes: set[Process]) -> None:
    for process in list(processes):
        process.kill()
        processes.discard(process)
