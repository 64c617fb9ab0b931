"""Reading users' files, and writing ours so that a failure never damages what was there."""

import errno
import json
import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from sparmate.base.errors import InputError, SparmateError, quote
from sparmate.base.slips import json_slip

StrPath = str | os.PathLike[str]

T = TypeVar("T")

MEGABYTE = 1 << 20

_BYTES_A_CHARACTER = 4  # at most
_MOVE_PAUSES = (0.01, 0.05, 0.2, 0.5, 1, 1, 2)  # seconds


def listed(given: Sequence[T] | StrPath | None) -> list[T | StrPath]:
    """An argument that may be one name or path, or several things, as a list."""
    return [given] if isinstance(given, str | os.PathLike) else list(given or ())


def read_text(path: StrPath, limit: int = 16 * MEGABYTE) -> str:
    """A file that a person typed, of at most `limit` characters: UTF-8, UTF-16 with its mark, or ANSI."""
    import logging

    from bs4.dammit import UnicodeDammit  # it goes by the mark, and then tries these in turn: no guessing

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it would warn of an empty file
    decoded = UnicodeDammit(_read_bytes(path, limit), user_encodings=["utf-8", "windows-1252", "latin-1"])
    return _plain(decoded.unicode_markup or "", path, limit)


def read_json_text(path: StrPath, limit: int = 16 * MEGABYTE) -> str:
    """`read_text` with the standard library alone, for the run-time. An ANSI accent becomes U+FFFD."""
    data = _read_bytes(path, limit)
    return _plain(data.decode(json.detect_encoding(data), "replace"), path, limit)


def _read_bytes(path: StrPath, limit: int) -> bytes:
    try:
        with Path(path).open("rb") as file:
            data = file.read(_BYTES_A_CHARACTER * limit + 1)
    except OSError as error:
        raise InputError(f"cannot read this file: {error.strerror}", path) from None
    _check_size(len(data) / _BYTES_A_CHARACTER, path, limit)
    return data


def _plain(text: str, path: StrPath, limit: int) -> str:
    if "\0" in text:
        raise InputError("this is not a text file; save it as UTF-8 text", path)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    _check_size(len(text), path, limit)
    return text


def _check_size(characters: float, path: StrPath, limit: int) -> None:
    if characters > limit:
        raise InputError(f"the file is over the limit of {limit:,} characters", path)


def write_file(path: StrPath, content: str | bytes) -> None:
    """Replaces the file in one step, and makes its folder if need be."""
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """A draft that takes the file's place if the block succeeds."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise InputError("this is not a regular file; give a file name", path)
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        file = draft.open("xb")
    except OSError as error:
        _raise_if_full(error, path)
        raise InputError(f"cannot write here: {error.strerror}", path) from None
    try:
        with file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        move(draft, target)
    except OSError as error:
        _raise_if_full(error, path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def move(source: Path, target: Path) -> None:
    """On Windows this fails while a virus scanner or an indexer has either file open, so it is tried again."""
    for pause in (*_MOVE_PAUSES, None):
        try:
            source.replace(target)
            return
        except PermissionError as error:
            if pause is None:
                cure = "close any program that has it open, and run the command again"
                raise SparmateError(f"{target}: cannot replace this ({error.strerror}); {cure}") from None
            time.sleep(pause)


def _raise_if_full(error: OSError, path: StrPath) -> None:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        raise SparmateError(f"{path}: the disk is full; make room and run the command again") from error


def check_writable(path: StrPath, inputs: Iterable[object] = ()) -> None:
    """Refuses a path that cannot be written, or is one of the command's `inputs`, before long work is done."""
    for one in inputs:
        if isinstance(one, str | os.PathLike) and os.path.realpath(one) == os.path.realpath(path):
            raise InputError("this file is one of the inputs, which would be lost; write elsewhere", path)
    with suppress(_Trial), replacing(path):
        raise _Trial


class _Trial(Exception):
    """Ends a draft without using it."""


def parse_json(text: str, place: object = None) -> Any:
    """JSON data. A key that stands twice in one object is a fault, since one value would be lost."""

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        table: dict[str, Any] = {}
        for key, value in pairs:
            if key in table:
                raise InputError(f"the key {quote(key)} stands twice in one object", place)
            table[key] = value
        return table

    try:
        return json.loads(text, object_pairs_hook=unique)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = (
            "the text ends too early; it seems cut off"
            if cut
            else f"bad JSON: {json_slip(error) or error.msg}"
        )
        raise InputError(cause, place, error.lineno) from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or holds a huge number", place) from None


def json_value(value: Any) -> Any:
    """`default` for writing JSON: a game's results may hold any mapping, and NumPy's numbers."""
    return dict(value) if isinstance(value, Mapping) else value.tolist()


def stamp(kind: str, version: int) -> dict[str, Any]:
    """The first keys of every file that only Sparmate writes."""
    return {"format": f"sparmate-{kind}", "version": version}


def check_stamp(data: Any, kind: str, version: int, place: object = None) -> dict[str, Any]:
    """`data`, if it is a stored `kind` whose format version this release reads."""
    found = data.get("format") if isinstance(data, dict) else None
    if found != f"sparmate-{kind}":
        what = f"its format is {quote(found)}" if found else 'it has no "format" key'
        raise InputError(f"this is no Sparmate {kind} file: {what}", place)
    stored = data.get("version")
    if type(stored) is not int or stored < 1:
        raise InputError(f'"version" must be a whole number from 1, not {quote(stored)}', place)
    if stored > version:
        cause = f"this {kind} has format version {stored}, and this release reads up to {version}"
        raise InputError(f"{cause}; upgrade Sparmate", place)
    return dict(data)


def cache_folder() -> Path:
    """Where compiled code and the journals of unfinished commands are kept."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("SPARMATE_CACHE") or user_cache_path("sparmate"))
