"""Finding the installed game, and its maps."""

import os
import re
import shutil
from pathlib import Path

from sparmate.base.errors import InputError, SparmateError, quote, suggest
from sparmate.base.files import read_text
from sparmate.games.external.boswars.rules import DUEL

INSTALL = "sudo apt-get install --no-install-recommends boswars"

_DEBIAN_PROGRAMS = "/usr/games"  # not on root's PATH
_DEBIAN_DATA = "/usr/share/games/boswars"
_PRESENTATION = "presentation.smp"


def find_engine() -> tuple[str, Path]:
    """The program and its data folder. `SPARMATE_BOSWARS` names a copy that has both in one folder."""
    own = os.environ.get("SPARMATE_BOSWARS")
    program = shutil.which("boswars", path=own or os.pathsep.join([*os.get_exec_path(), _DEBIAN_PROGRAMS]))
    data = Path(own or _DEBIAN_DATA).absolute()
    if program is None or not (data / "scripts" / "boswars.lua").is_file():
        where = f"in {own}" if own else "installed"
        raise SparmateError(
            f"Bos Wars is not {where}. On Debian or Ubuntu, run: {INSTALL}\n"
            "Elsewhere, set SPARMATE_BOSWARS to the folder with the game's program and its data."
        )
    return str(Path(program).absolute()), data


def find_map(text: str, data: Path) -> tuple[str, Path]:
    """The name and the presentation file of a map: ours, one of the game's, or a user's file or folder."""
    files = [Path(__file__).with_name(f"{DUEL}.map") / _PRESENTATION, *data.glob(f"maps/**/{_PRESENTATION}")]
    known = {file.parent.stem.lower(): file for file in files}
    name = text.strip().lower().removesuffix(".map")
    if name in known and not os.path.exists(os.path.join(text, _PRESENTATION)):  # noqa: PTH110, PTH118
        file = known[name]
    elif os.path.exists(text):  # noqa: PTH110 (Path.exists raises on a long name)
        file = Path(text).resolve()
        file = file / _PRESENTATION if file.is_dir() else file
        name = str(file)
    else:
        duels = sorted(name for name, file in known.items() if _seats(file) == [0, 1])
        raise InputError(f"no map {quote(text)} in Bos Wars; {suggest(name, duels)}")
    if (seats := _seats(file)) != [0, 1]:
        raise InputError(
            f"a match needs a map for the first two players only; this one has {len(seats)}: {seats}", text
        )
    return name, file


def _seats(file: Path) -> list[int]:
    declared = re.search(r"^\s*DefinePlayerTypes\s*\((.*?)\)", read_text(file), re.DOTALL | re.MULTILINE)
    kinds = re.findall(r"[\w-]+", declared[1]) if declared else []
    return [seat for seat, kind in enumerate(kinds) if kind not in ("nobody", "neutral")]
