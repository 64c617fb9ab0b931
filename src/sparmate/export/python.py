"""An opponent for a game in Python that does not ship this package."""

from hashlib import sha256
from pathlib import Path

from sparmate.adapt.opponent import Opponent
from sparmate.adapt.opponent_file import format_opponent
from sparmate.base.errors import InputError
from sparmate.base.files import read_text
from sparmate.export.bundle import Bundle
from sparmate.export.flatten import flatten

_RUNTIME, _DATA = "sparmate_runtime.py", "opponent.json"

_NOTE = """\
Copy both files into your game, then:
    import sparmate_runtime
    opponent = sparmate_runtime.load("opponent.json")
Learning lasts between games if you keep the text of game.save() and pass it to opponent.begin()."""

_HEAD = '''\
"""Sparmate's run-time in one file, for Python 3.11 and later (MIT licence). It uses the standard library alone.

    opponent = sparmate_runtime.load("opponent.json")
    game = opponent.begin(saved_profile)      # None for a new player
    orders = game.look(observation)           # as often as you like; carry out these genes
    game.finish("lost")
    saved_profile = game.save()

A bad call or a damaged profile raises `InputError`, and changes nothing. The calls are at the end of this file.
"""

'''


def bundle(opponent: Opponent) -> Bundle:
    data = format_opponent(opponent)
    return Bundle({_RUNTIME: _HEAD + flatten("sparmate.runtime") + _receipt(data), _DATA: data}, _NOTE)


def sparing(made: Bundle, source: Path, out: Path) -> Bundle:
    """The bundle, changed so that it replaces no opponent.json in `out` but the copy that an export put there."""
    runtime, data = out / _RUNTIME, out / _DATA
    if data.resolve() == source.resolve():
        return made._replace(files={_RUNTIME: made.files[_RUNTIME].removesuffix(_receipt(made.files[_DATA]))})
    if data.exists() and not (runtime.exists() and read_text(runtime).endswith(_receipt(read_text(data)))):
        raise InputError(
            "the export would overwrite this opponent; move it away, or give another --out", data
        )
    return made


def _receipt(data: str) -> str:
    digest = sha256("\n".join(data.splitlines()).encode()).hexdigest()[:16]  # git may change the line ends
    return f"\n\n# A later export may replace the opponent.json with the digest {digest}, which came with this file.\n"
