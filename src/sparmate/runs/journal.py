"""The append-only journal: results by key, so that a stopped command goes on where it was.

It is an SQLite file that only ever gains rows. That makes a kill or a full disk harmless, and shuts a second
command out. A few large values go into `entries`, as JSON. Many small ones go into `packed`.
"""

import hashlib
import json
import logging
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from sparmate.base.errors import InputError, SparmateError
from sparmate.base.files import cache_folder, json_value
from sparmate.runs.executors import Executor
from sparmate.runs.packed import PackedTable

VERSION = 2  # version 1 had `entries` alone

S = TypeVar("S")
T = TypeVar("T")

_encode = json.JSONEncoder(separators=(",", ":"), default=json_value, check_circular=False).encode

log = logging.getLogger("sparmate")


class JournalBusy(SparmateError):
    """Another command has this journal open."""


class Journal:
    """Without a path, it lasts until it is closed."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self._damaged = False
        with self._errors():
            self._db = sqlite3.connect(path or "", timeout=0.2, check_same_thread=False)
            try:
                self._prepare()
                self._packed = PackedTable(self._db, self._report_damage)
            except BaseException:
                self._db.close()
                raise

    def get(self, keys: Sequence[str]) -> dict[str, Any]:
        """The values of those keys that the journal has."""
        return self._select("key IN (SELECT value FROM json_each(?))", _encode(keys))

    def starting_with(self, start: str) -> dict[str, Any]:
        """The entries whose keys start so."""
        return self._select("key >= ?1 AND key < ?1 || char(1114111)", start)

    def add(self, entries: Iterable[tuple[str, Any]]) -> None:
        """Stores JSON values, all or none. A key keeps its first value."""
        rows = [(key, _encode(value)) for key, value in entries]
        with self._errors(), self._db:
            self._db.executemany("INSERT OR IGNORE INTO entries VALUES (?, ?)", rows)

    def get_packed(self, keys: Sequence[bytes]) -> dict[bytes, Any]:
        """The values that `add_packed` stored under those keys."""
        with self._errors():
            return self._packed.get(keys)

    def count_earlier(self, keys: Sequence[bytes]) -> int:
        """How many of those keys an earlier command stored."""
        return self._packed.count_earlier(keys)

    def add_packed(self, keys: Sequence[bytes], values: bytes) -> None:
        """Stores a list that `pack` has made, under keys that `packed_key` has made, all or none."""
        with self._errors():
            self._packed.add(keys, values)

    def clear(self) -> None:
        with self._errors():
            self._db.executescript("BEGIN; DELETE FROM entries; DELETE FROM packed; COMMIT")
            self._packed = PackedTable(self._db, self._report_damage)

    def map(
        self, executor: Executor, function: Callable[[S, T], Any], shared: S, items: Mapping[str, T]
    ) -> Iterator[Any]:
        """`executor.map` over the items whose keys are new. Yields every item's result in order, as JSON data."""
        known = self.get(list(items))
        fresh = executor.map(function, shared, [item for key, item in items.items() if key not in known])
        for key in items:
            if key not in known:
                known[key] = json.loads(_encode(next(fresh)))
                self.add([(key, known[key])])
            yield known.pop(key)

    def close(self) -> None:
        self._db.close()

    def _select(self, condition: str, argument: str) -> dict[str, Any]:
        query = f"SELECT key, CAST(entries.value AS BLOB) FROM entries WHERE {condition}"
        found = {}
        with self._errors(), self._db:
            for key, value in self._db.execute(query, (argument,)).fetchall():
                try:
                    found[key] = json.loads(value)
                except ValueError:
                    self._db.execute("DELETE FROM entries WHERE key = ?", (key,))
                    self._report_damage()
        return found

    def _report_damage(self) -> None:
        if not self._damaged:
            log.warning("%s has damaged rows. What they held is worked out again.", self.path)
        self._damaged = True

    def _prepare(self) -> None:
        self._db.execute("PRAGMA page_size = 1024")  # rows of about 2 kB leave larger pages a third empty
        self._db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        (found,) = self._db.execute("PRAGMA user_version").fetchone()
        if found > VERSION:
            cause = f"this journal has format version {found}, and this release reads up to {VERSION}"
            raise InputError(f"{cause}; upgrade Sparmate", self.path)
        self._db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "PRAGMA fullfsync = ON;"  # on macOS, a plain fsync leaves the data in the drive's cache
            "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value TEXT NOT NULL);"
            f"PRAGMA user_version = {VERSION}"
        )

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith("SQLITE_BUSY"):
                raise JournalBusy(f"{self.path}: another command is using this run; wait for it") from None
            if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                cure = "move it away, and its matches are played again"
                raise InputError(f"the journal is damaged ({error}); {cure}", self.path) from None
            cure = "mend that and run the command again, which goes on from here"
            raise SparmateError(f"{self.path or 'journal'}: {error}; {cure}") from None


def digest(data: Any) -> str:
    """A short name for JSON data."""
    return hashlib.blake2b(_encode(data).encode(), digest_size=8).hexdigest()


@contextmanager
def scratch_journal(settings: Any) -> Iterator[Journal]:
    """A journal for a command that has no run folder. It stays in the cache folder until the command succeeds.

    `settings` is JSON data that tells this job from any other whose keys might be the same.
    """
    path = cache_folder() / "unfinished" / f"{digest([version('sparmate'), settings])}.sqlite"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        journal = Journal(path)
    except (OSError, SparmateError):  # no writable cache, or the same job is running: this one cannot resume
        journal = Journal()
    with closing(journal):
        yield journal
    if journal.path:
        journal.path.unlink(missing_ok=True)
