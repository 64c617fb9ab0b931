"""The run folder: it belongs to one set of settings, and a command never destroys what else is in it."""

import hashlib
import json
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from sparmate.base.errors import InputError
from sparmate.base.files import StrPath, check_stamp, parse_json, read_text, stamp, write_file
from sparmate.base.models import Model, validate
from sparmate.runs.journal import Journal

VERSION = 1
RUN_FILE = "run.json"
JOURNAL_FILE = "journal.sqlite"
OUTPUTS = ("opponent.json", "report.html", "matches.csv")

log = logging.getLogger("sparmate")


class Record(Model):
    format: str
    version: int
    settings: dict[str, Any]
    budget: int = 0  # that the run is spending, or has spent
    summary: dict[str, Any] | None = None  # once that budget is spent


class RunFolder:
    def __init__(self, path: Path, journal: Journal, record: Record) -> None:
        self.path = path
        self.journal = journal
        self._record = record

    @property
    def budget(self) -> int:
        return self._record.budget

    @property
    def summary(self) -> dict[str, Any] | None:
        """What the run came to, if it is finished and its files are all there."""
        return self._record.summary if all((self.path / name).is_file() for name in OUTPUTS) else None

    def note(self, *, budget: int, summary: Mapping[str, Any] | None = None) -> None:
        self._record = self._record.model_copy(update={"budget": budget, "summary": summary})
        write_file(self.path / RUN_FILE, json.dumps(dict(self._record), indent=2) + "\n")

    def write(self, name: str, text: str) -> None:
        """Writes a file that people may edit. An edited one is first kept under another name."""
        path, data = self.path / name, text.encode()
        if path.is_file() and (present := path.read_bytes()) != data:
            mark = _mark(name, present)
            if not self.journal.get([mark]):
                kept = path.with_stem(f"{path.stem}-edited-{mark[-8:]}")
                write_file(kept, present)
                log.warning("%s had been edited. That version is kept as %s.", path, kept.name)
        self.journal.add([(_mark(name, data), True)])
        write_file(path, data)

    def write_scripts(self, texts: Mapping[str, str]) -> None:
        """Writes scripts by their files' stems. Those of a smaller budget go, unless they were edited."""
        for stem, text in texts.items():
            self.write(f"scripts/{stem}.txt", text)
        for path in filter(Path.is_file, list(self.path.glob("scripts/*.txt"))):
            if path.stem not in texts and self.journal.get(
                [_mark(f"scripts/{path.name}", path.read_bytes())]
            ):
                path.unlink()


@contextmanager
def open_run(out: StrPath | None, name: str, settings: Mapping[str, Any]) -> Iterator[RunFolder]:
    """The folder `out` or, without one, the first of runs/NAME, runs/NAME-2, ... that fits the settings."""
    settings = json.loads(json.dumps(settings))
    path = _fitting(name, settings) if out is None else Path(out)
    _read(path, settings)  # before anything is made in a folder that is not ours
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make this folder: {error.strerror}", path) from None
    with closing(Journal(path / JOURNAL_FILE)) as journal:
        folder = RunFolder(path, journal, _read(path, settings))  # again, now that the journal's lock is held
        for draft in [*path.glob(".*.????????.tmp"), *path.glob("scripts/.*.????????.tmp")]:
            draft.unlink()  # of a command that was killed
        yield folder


def read_record(file: Path) -> Record:
    return validate(Record, check_stamp(parse_json(read_text(file), file), "run", VERSION, file), file)


def _fitting(name: str, settings: Mapping[str, Any]) -> Path:
    stem = re.sub(r"[^\w-]+", "-", name)[:60]
    for number in count(1):
        path = Path("runs", stem if number == 1 else f"{stem}-{number}")
        try:
            _read(path, settings)
        except InputError:
            continue
        break
    return path


def _read(path: Path, settings: Mapping[str, Any]) -> Record:
    file = path / RUN_FILE
    if path.is_file():
        raise InputError("this is a file; give a folder", path)
    if not file.exists():
        if taken := [name for name in OUTPUTS if (path / name).exists()]:
            raise InputError(
                f"this folder holds no run, and its {taken[0]} would be lost; give another", path
            )
        return Record(**stamp("run", VERSION), settings=dict(settings))
    record = read_record(file)
    for key in {**settings, **record.settings}:
        if (was := record.settings.get(key)) != (now := settings.get(key)):
            shown = f" ({json.dumps(was)}, not {json.dumps(now)})" if len(f"{was}{now}") < 120 else ""
            raise InputError(f"this folder's run differs in its {key}{shown}; give another folder", path)
    return record


def _mark(name: str, data: bytes) -> str:
    return f"wrote {name} {hashlib.sha256(data).hexdigest()[:32]}"
