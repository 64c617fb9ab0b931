"""Naming a user's file in what is shipped, without showing where it lies on their disk.

A mark such as `duel.toml#5f0c2a91` stands for the path, and this machine's cache folder knows what it means.
"""

import hashlib
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from sparmate.adapt.opponent import Opponent
from sparmate.base.errors import SparmateError
from sparmate.base.files import cache_folder, write_file

_MARK = re.compile(r"(.*)#([0-9a-f]{12})", re.DOTALL)


def mark_of(text: str) -> str:
    """Any text but an absolute path stays as it is."""
    if not (PurePosixPath(text).is_absolute() or PureWindowsPath(text).is_absolute()):
        return text
    key = hashlib.sha256(os.fsencode(text)).hexdigest()[:12]
    if not (note := _note(key)).exists():
        with suppress(OSError, SparmateError):  # the run's folder knows its game too
            write_file(note, os.fsencode(text))
    return f"{PureWindowsPath(text).name}#{key}"


def path_of(text: str) -> str:
    """For a mark that this machine does not know, its file's name. Any other text stays as it is."""
    if not (found := _MARK.fullmatch(text)):
        return text
    with suppress(OSError):
        return os.fsdecode(_note(found[2]).read_bytes())
    return found[1]


def without_paths(opponent: Opponent) -> Opponent:
    """With a mark in place of each path of this machine: the game's file, and maps that go by their files."""

    def marked(data: Any) -> Any:
        if isinstance(data, Mapping):
            return {mark_of(key): marked(value) for key, value in data.items()}
        return mark_of(data) if isinstance(data, str) and "\n" not in data else data

    plans = {name: replace(plan, on_map=marked(plan.on_map)) for name, plan in opponent.plans.items()}
    return replace(opponent, game=marked(opponent.game), maps=tuple(map(mark_of, opponent.maps)), plans=plans)


def _note(key: str) -> Path:
    return cache_folder() / "paths" / key
