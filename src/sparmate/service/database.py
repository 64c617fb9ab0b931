"""The service's SQLite file. No request is answered before its change is committed."""

import asyncio
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from sparmate.base.errors import InputError, quote
from sparmate.base.files import StrPath, check_stamp, stamp

VERSION = 2

_CACHE_KILOBYTES = 32_000  # room for the indexes of several hundred thousand players

T = TypeVar("T")

_TABLES = (
    "CREATE TABLE about (format TEXT, version INTEGER, game TEXT)",
    # Only a player whose row version 1 wrote has a layout.
    "CREATE TABLE layouts (id INTEGER PRIMARY KEY, layout TEXT NOT NULL UNIQUE)",
    "CREATE TABLE players (player TEXT PRIMARY KEY, layout INTEGER NOT NULL, profile BLOB NOT NULL)",
    # Games in progress. `step` and `answer` are those of the latest numbered call.
    "CREATE TABLE games (id TEXT PRIMARY KEY, player TEXT NOT NULL, state BLOB NOT NULL, step INTEGER, answer TEXT)",
    "CREATE INDEX games_of_player ON games (player)",
    # Finished games, by which a result that is sent again is known.
    "CREATE TABLE results (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, sent TEXT, answer TEXT)",
)


class _Job(NamedTuple):
    work: Callable[[], Any]
    durable: bool
    answer: "asyncio.Future[Any]"


class Database:
    """Runs the requests that arrive together in one transaction, so that they share one wait for the disk."""

    def __init__(self, path: StrPath, game: str) -> None:
        """Opens or makes the file of the opponent of `game`."""
        self._waiting: list[_Job] = []
        try:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            # Used from the event loop alone, which need not be the thread that opens it.
            self._connection = sqlite3.connect(
                Path(path).resolve(), isolation_level=None, check_same_thread=False
            )
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"cannot open this file for profiles: {error}", path) from None
        self.execute = self._connection.execute
        try:
            self._prepare(path, game)
        except BaseException as error:
            self.close()
            if isinstance(error, sqlite3.Error):
                raise InputError(f"cannot keep profiles here: {error}; it is left as it is", path) from None
            raise

    def close(self) -> None:
        self._connection.close()

    async def run(self, work: Callable[[], T], durable: bool = False) -> T:
        """Does `work` wholly or not at all. It outlasts a killed server, and if `durable` a power cut too."""
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._commit_waiting)
        answer: asyncio.Future[T] = loop.create_future()
        self._waiting.append(_Job(work, durable, answer))
        return await answer

    def _commit_waiting(self) -> None:
        jobs, self._waiting = self._waiting, []
        try:
            self.execute(f"PRAGMA synchronous = {'FULL' if any(job.durable for job in jobs) else 'NORMAL'}")
            with self._connection:
                self.execute("BEGIN IMMEDIATE")
                outcomes = [self._attempt(job.work) for job in jobs]
        except sqlite3.Error as error:
            outcomes = [error] * len(jobs)
        for job, outcome in zip(jobs, outcomes, strict=True):
            if not job.answer.cancelled():
                (job.answer.set_exception if isinstance(outcome, Exception) else job.answer.set_result)(
                    outcome
                )

    def _attempt(self, work: Callable[[], Any]) -> Any:
        """The work's result, or else its exception, which undoes that work alone."""
        self.execute("SAVEPOINT job")
        try:
            outcome = work()
        except sqlite3.Error:  # SQLite may have undone the whole transaction
            raise
        except Exception as error:
            outcome = error
            self.execute("ROLLBACK TO job")
        self.execute("RELEASE job")
        return outcome

    def _prepare(self, path: StrPath, game: str) -> None:
        with self._connection:
            self.execute("BEGIN IMMEDIATE")
            tables = {name for (name,) in self.execute("SELECT name FROM sqlite_master")}
            if tables:
                self._check(path, game, "about" in tables)
                self.execute("UPDATE about SET version = ?", (VERSION,))
            else:
                for statement in _TABLES:
                    self.execute(statement)
                about = stamp("profiles", VERSION) | {"game": game}
                self.execute("INSERT INTO about VALUES (:format, :version, :game)", about)
        self.execute("PRAGMA journal_mode = WAL")
        self.execute("PRAGMA fullfsync = ON")  # on macOS, a plain fsync leaves the data in the drive's cache
        self.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")

    def _check(self, path: StrPath, game: str, stamped: bool) -> None:
        row = self.execute("SELECT format, version, game FROM about").fetchone() if stamped else None
        about = dict(zip(("format", "version", "game"), row or (), strict=False))
        check_stamp(about, "profiles", VERSION, path)
        if about["game"] != game:
            cause = f"these profiles are for the game {quote(about['game'])}, not {quote(game)}"
            raise InputError(f"{cause}; give another file with --profiles", path)
