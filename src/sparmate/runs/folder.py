"""The run folder: it belongs to one set of settings, and a command never destroys what else is in it."""

import hashlib
import json
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from sparmate.base.errors import InputError, SparmateError
from sparmate.base.files import StrPath, move, write_file
from sparmate.runs.journal import Journal
from sparmate.runs.record import RUN_FILE, Record, read_record

OPPONENT, REPORT, MATCHES, CASES = "opponent.json", "report.html", "matches.csv.zst", "cases.json"
JOURNAL = "journal.sqlite"
FAILED = "failed"  # the folder of the matches that were set aside

_OUTPUTS = (OPPONENT, REPORT, MATCHES, "matches.csv")
_MOVED = (
    REPORT,
    MATCHES,
    "matches.csv",
    CASES,
    "scripts",
    FAILED,
    JOURNAL,
    f"{JOURNAL}-wal",
    f"{JOURNAL}-shm",
)
_MOVING = ".moving"  # the folder that a run is in while it is set aside
_LASTING = ("game", "method", "seed", "maps")  # settings that do not follow from the game's version

log = logging.getLogger("sparmate")


class RunFolder:
    """`spared` are files that stay as they are, while others are written again."""

    def __init__(self, path: Path, record: Record) -> None:
        self.path, self.record = path, record
        self.spared: set[str] = set()
        self._journal: Journal | None = None

    @property
    def journal(self) -> Journal:
        self._journal = self._journal or Journal(self.path / JOURNAL)
        return self._journal

    def close(self) -> None:
        if self._journal:
            self._journal.close()
        self._journal = None

    def note(self, **changes: Any) -> None:
        self.record = self.record.model_copy(update=changes)
        write_file(self.path / RUN_FILE, self.record.text())

    def is_ours(self, name: str) -> bool:
        """Whether a file is there, just as the run wrote it."""
        return self._digest(name) in self.record.files.get(name, ())

    def write(self, texts: Mapping[str, str], **changes: Any) -> None:
        """Writes files that people may edit, after noting `changes`. An edited one is kept under another name."""
        contents = {name: text.encode() for name, text in texts.items() if name not in self.spared}
        files = dict(self.record.files)
        for name, data in contents.items():
            present, new = self._digest(name), _digest(data)
            if present not in (None, new, *files.get(name, ())):
                kept = (path := self.path / name).with_stem(f"{path.stem}-edited-{str(present)[:8]}")
                write_file(kept, path.read_bytes())
                log.warning("%s had been changed. That version is kept as %s.", path, kept.name)
            files[name] = [present or new, new]
        self.note(files=files, **changes)
        for name, data in contents.items():
            if files[name][0] != files[name][1] or not (self.path / name).exists():
                write_file(self.path / name, data)

    def finish(self, texts: Mapping[str, str], **changes: Any) -> None:
        """Writes the last files. Scripts of a smaller budget go, unless they were edited."""
        self.write(texts)
        files = {name: digests[-1:] for name, digests in self.record.files.items()}
        for name in [name for name in files if name.startswith("scripts/") and name not in texts]:
            if self.is_ours(name):
                (self.path / name).unlink()
            del files[name]
        files |= {name: [str(self._digest(name))] for name in (REPORT, MATCHES)}
        self.note(files=dict(sorted(files.items())), **changes)

    def set_aside(self, successor: Record) -> Path:
        """Moves the run into a folder of its own, and puts another in its place. The opponent is in both."""
        self.close()
        present = self._digest(OPPONENT)
        successor = successor.model_copy(update={"files": {OPPONENT: [present]} if present else {}})
        write_file(self.path / _MOVING / "successor.json", successor.text())
        self.record = successor
        return _finish_moving(self.path)

    def _digest(self, name: str) -> str | None:
        path = self.path / name
        return _digest(path.read_bytes()) if path.is_file() else None


@contextmanager
def open_run(out: StrPath | None, name: str, wanted: Record) -> Iterator[RunFolder]:
    """The folder `out` or, without one, the first of runs/NAME, runs/NAME-2, ... that fits.

    Its run may be of another version of the game or of the search.
    """
    path = _fitting(name, wanted) if out is None else Path(out)
    _read(path, wanted)  # before anything is made in a folder that is not ours
    with ExitStack() as stack:
        try:
            path.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(path / ".lock", timeout=0.2))
        except Timeout:
            raise SparmateError(f"{path}: another command is using this run; wait for it") from None
        except OSError as error:
            raise InputError(f"cannot make this folder: {error.strerror}", path) from None
        for place in (path, path / "scripts", path / _MOVING):
            for draft in list(place.glob(".*.????????.tmp")):
                draft.unlink()  # of a command that was killed
        if any(path.glob(f"{_MOVING}/*")):
            log.warning("The run that was in %s is kept in %s.", path, _finish_moving(path))
        folder = RunFolder(path, _read(path, wanted))  # again, now that the lock is held
        stack.callback(folder.close)
        yield folder


def check_settings(record: Record, wanted: Record, path: Path, keys: Sequence[str] = ()) -> None:
    """Refuses a run that differs in those keys, or else in any."""
    for key in keys or {**wanted.settings, **record.settings}:
        if (was := record.settings.get(key)) != (now := wanted.settings.get(key)):
            shown = f" ({json.dumps(was)}, not {json.dumps(now)})" if len(f"{was}{now}") < 120 else ""
            raise InputError(f"this folder's run differs in its {key}{shown}; give another folder", path)


def _finish_moving(path: Path) -> Path:
    """Each step can be taken again after a kill. Until successor.json has left, the old run.json is in place."""
    moving = path / _MOVING
    if (successor := moving / "successor.json").exists():
        for name in _MOVED:
            if (path / name).exists():
                move(path / name, moving / name)
        for name in (OPPONENT, RUN_FILE):
            if (path / name).exists():
                write_file(moving / name, (path / name).read_bytes())
        move(successor, path / RUN_FILE)
    kept = next(one for number in count(1) if not (one := path / f"earlier-{number}").exists())
    move(moving, kept)
    return kept


def _fitting(name: str, wanted: Record) -> Path:
    stem = re.sub(r"[^\w-]+", "-", name)[:60]
    paths = (Path("runs", stem if number == 1 else f"{stem}-{number}") for number in count(1))
    return next(path for path in paths if _fits(path, wanted))


def _fits(path: Path, wanted: Record) -> bool:
    try:
        record = _read(path, wanted)
    except InputError:
        return False
    if record.version == 1:  # which lists the game's own rivals too, and lacks later settings
        keys = [key for key in record.settings if wanted.settings.get(key) or key in ("style", "cases")]
    else:
        keys = [*record.settings, *wanted.settings]
    return record.origin == wanted.origin and all(
        record.settings.get(k) == wanted.settings.get(k) for k in keys
    )


def _read(path: Path, wanted: Record) -> Record:
    file = path / RUN_FILE
    if path.is_file():
        raise InputError("this is a file; give a folder", path)
    if not file.exists():
        if taken := [name for name in _OUTPUTS if (path / name).exists()]:
            raise InputError(
                f"this folder holds no run, and its {taken[0]} would be lost; give another", path
            )
        return wanted
    record = read_record(file)
    check_settings(record, wanted, path, _LASTING)
    return record


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
