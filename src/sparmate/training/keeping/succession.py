"""Whether the run in a folder can go on. One that cannot is kept whole, and a new one starts from its scripts."""

import logging
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from sparmate.base.errors import InputError
from sparmate.base.files import read_text
from sparmate.evolution import CaseBase
from sparmate.games.code import code_digest
from sparmate.games.identity import changed_parts
from sparmate.games.protocol import GameInfo
from sparmate.games.sources import digests
from sparmate.runs.folder import CASES, MATCHES, OPPONENT, REPORT, RunFolder, check_settings
from sparmate.runs.journal import digest
from sparmate.runs.record import Record
from sparmate.runtime import read_opponent
from sparmate.scripts.genes import Script
from sparmate.training.keeping.writer import is_damaged, made_by_run
from sparmate.training.matches.arena import Arena
from sparmate.training.search.breeding import Breeding
from sparmate.training.search.cases import MAX_CASES, ScriptCodec

_PACKAGE = Path(__file__).parents[2]
_SEARCH = ("adapt", "evolution", "scripts", "training", "api/training.py", "games/runner.py", "runs/seeds.py")
_NAMED = 3  # changed files in a message

log = logging.getLogger("sparmate")


def search_digest(breeding: Breeding) -> str:
    """Differs wherever a run might ask for other matches. It is made of the code, so nobody has to raise a number."""
    places = [_PACKAGE / name for name in _SEARCH]
    files = [file for place in places for file in (place.rglob("*.py") if place.is_dir() else [place])]
    libraries = [version(name).split(".")[:2] for name in ("numpy", "scipy")]
    return digest([digests(files, _PACKAGE), libraries, list(map(code_digest, breeding.operators or ()))])


def succeed(folder: RunFolder, wanted: Record, budget: int | None, arena: Callable[[], Arena]) -> Path | None:
    """Starts a new run in the folder, if its own cannot go on. Gives the place where that one is then kept."""
    record = folder.record
    if record.game and (parts := changed_parts(record.game, wanted.game)):
        return _start_anew(
            folder, wanted, ", ".join(parts[:_NAMED]) + (", ..." if len(parts) > _NAMED else "")
        )
    if record.search != wanted.search:
        if record.summary and budget and budget < record.budget and not damaged_outputs(folder):
            log.warning("Another release of Sparmate made this run, and these are its results from then.")
            return None
        return _start_anew(folder, wanted, None)
    check_settings(record, wanted, folder.path)
    if not arena().plays_as_before():
        return _start_anew(folder, wanted, "matches that were played again ended differently")
    return None


def _start_anew(folder: RunFolder, wanted: Record, change: str | None) -> Path | None:
    """A run that has not yet written an opponent is not worth a folder."""
    old = folder.record
    carried = {"budget": old.budget, "made": made_by_run(folder), "anchors": old.anchors}
    # An opponent for the same game stays until the new run has trained as much.
    carried |= {"trained": 0 if change else old.trained, "inherited": _scripts(folder) or old.inherited}
    cause = f"The game has changed ({change})" if change else "Another release of Sparmate made this run"
    if old.version > 1 and CASES not in old.files:
        folder.journal.clear()
        folder.note(**dict(wanted) | carried | {"files": old.files, "inherited": old.inherited})
        log.warning("%s, so the run starts again.", cause)
        return None
    kept = folder.set_aside(wanted.model_copy(update=carried))
    log.warning("%s. The old run is kept whole in %s, and a new one starts from its scripts.", cause, kept)
    return kept


def inherited_scripts(record: Record, info: GameInfo) -> list[Script]:
    """Fitted to the rules as they are now."""
    scripts = []
    for text in record.inherited:
        with suppress(InputError):
            scripts.append(ScriptCodec(info).encode(text.split("\n")))
    return scripts


def damaged_outputs(folder: RunFolder) -> list[str]:
    """Of a finished run. A file that people may edit is damaged only if it can no longer be read."""

    def is_sound(name: str) -> bool:
        path = folder.path / name
        if folder.is_ours(name):
            return True
        if name == OPPONENT:
            return not is_damaged(folder)
        if name == CASES:
            return bool(_cases(path))
        return name not in (REPORT, MATCHES) and path.is_file() and path.read_bytes().strip(b"\0") != b""

    return [name for name in folder.record.files or [OPPONENT] if not is_sound(name)]


def _scripts(folder: RunFolder) -> list[str]:
    """An unfinished run of the first release has its scripts only as its opponent's plans."""
    scripts = _cases(folder.path / CASES)
    if not scripts and not is_damaged(folder):
        opponent = read_opponent(folder.path / OPPONENT, read_text)
        scripts = ["\n".join(opponent.script(plan)) for plan in opponent.chains]
    return scripts[:MAX_CASES]


def _cases(path: Path) -> list[str]:
    with suppress(InputError, TypeError):
        return ["\n".join(case.meaning) for case in CaseBase.load(path)]
    return []
