"""The files that a game is made of, and a digest of each.

Code counts because it lies beside the game. A data file counts only if the code names it, its folder or its ending,
since a folder also holds notes, scripts and the results of earlier commands.
"""

import hashlib
import logging
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from sparmate.base.files import MEGABYTE

_CODE = re.compile(
    r"\.(py[xd]?|luau?|[mc]?js|[jt]sx|m?ts|cs|fs|vb|gd|tscn|tres|godot|java|kt|scala|clj|cc?|[ch]pp|cxx|hh?|mm?"
    r"|rs|go|zig|nim|odin|d|swift|dart|hx|gml|rb|pl|php|jl|r|ml|hs|exs?|erl|lisp|scm|rkt|pas|sh|bat|cmd|ps1"
    r"|dll|so|dylib|exe|jar|class|wasm|pck|love)",
    re.I,
)
_DATA = re.compile(
    r"\.(json[5c]?|toml|ya?ml|xml|[ct]sv|ini|cfg|conf|properties|txt|map|tmx|ron|dat|bin|np[yz]|onnx|xlsx)",
    re.I,
)
_NO_SOURCES = re.compile(r"\..*|__pycache__|node_modules|site-packages|target|obj|te?mp|.*cache|logs?", re.I)
_LOG = re.compile(r"(.*[\W_])?(logs?|trace|cache)([\W_\d].*)?", re.I)
_NO_SOURCES_MARKS = ("run.json", "pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "CMakeCache.txt", ".studio.lock")
_OF_A_RUN = ("scripts", "failed")  # in a game's folder that is also a run's
_WORD = re.compile(rb"[\w\x80-\xff.-]+|\*\.\w+")
_IMPORT = re.compile(rb"(?m)^[ \t]*+(?:from|import)[ \t](?:[^(\n]++(?:\([^()]*+\))?)|import_module\(.*")
_MAX_FILES = 20_000  # looked at, the nearest first
_SEARCHED_BYTES = 4 * MEGABYTE  # of a file, for the names of other files

log = logging.getLogger("sparmate")


def sources_of(named: Sequence[Path], folders: Sequence[Path], *, all_code: bool) -> list[Path]:
    """The `named` files, and those in `folders` that are sources. Without `all_code`, code must be named too."""
    beside = {path: root for root in dict.fromkeys(folders) for path in _files_under(root)}
    found = list(dict.fromkeys([*named, *(p for p in beside if all_code and is_code(p))]))
    waiting = {
        path: _names(path, root) for path, root in beside.items() if _may_count(path) and path not in named
    }
    for path in found:
        waiting.pop(path, None)
    searched = 0
    while waiting and searched < len(found):
        words = {word for path in found[searched:] for word in _words(path)}
        searched = len(found)
        for path in [path for path, names in waiting.items() if names & words]:
            found.append(path)
            del waiting[path]
    return found


def is_code(path: Path) -> bool:
    """Source code, or what a compiler makes of it."""
    return _CODE.fullmatch(path.suffix) is not None


def everything_in(paths: Iterable[Path]) -> list[Path]:
    """The files among `paths`, and all those in the folders among them."""
    return [file for path in paths for file in (_files_under(path) if path.is_dir() else [path])]


def digests(files: Iterable[Path], home: Path) -> dict[str, str]:
    """By names that stay the same if the folder `home` is moved. A file that cannot be read is left out."""
    found: dict[str, str] = {}
    for path in sorted(set(files)):
        name = (
            path.relative_to(home).as_posix()
            if path.is_relative_to(home)
            else f".../{path.parent.name}/{path.name}"
        )
        try:
            with path.open("rb") as file:
                found[name] = found.get(name, "") + hashlib.file_digest(file, "sha256").hexdigest()[:16]
        except OSError:
            continue
    return found


def _files_under(root: Path) -> Iterator[Path]:
    folders, seen = deque([root]), 0
    while folders:
        folder = folders.popleft()
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError:
            continue
        if (marked := any(entry.name in _NO_SOURCES_MARKS for entry in entries)) and folder != root:
            continue
        if (seen := seen + len(entries)) > _MAX_FILES and folder != root:
            log.info("Only the nearest %s files in %s are watched for changes.", f"{_MAX_FILES:,}", root)
            return
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                if not (_NO_SOURCES.fullmatch(entry.name) or (marked and entry.name in _OF_A_RUN)):
                    folders.append(Path(entry.path))
            elif entry.is_file() and not entry.name.startswith("."):
                yield Path(entry.path)


def _may_count(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix == ".json" and b'"format": "sparmate-' in _start(path, 64):
        return False
    return is_code(path) or bool(_DATA.fullmatch(suffix) and not _LOG.fullmatch(path.stem))


def _names(path: Path, root: Path) -> set[bytes]:
    """The words by which code might reach a file. Of a name with spaces, the last one stands for it."""
    names = [path.name, f"*{path.suffix}", *path.relative_to(root).parts[:-1]]
    return {os.fsencode(name).lower().rpartition(b" ")[2] for name in names}


def _words(path: Path) -> set[bytes]:
    """Also the files that its imports mean."""
    text = _start(path, _SEARCHED_BYTES).lower()
    imported = {word + b".py" for line in _IMPORT.findall(text) for word in re.findall(rb"\w+", line)}
    words = set(_WORD.findall(text))
    return words | imported | {part for word in words for part in word.split(b".")}


def _start(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError:
        return b""
