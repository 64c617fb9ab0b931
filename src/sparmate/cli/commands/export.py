"""`sparmate export`."""

from pathlib import Path
from typing import Literal

from sparmate.cli import options
from sparmate.cli.output import print_json


def command(
    source: Path,
    /,
    *,
    to: Literal["python", "lua", "csharp", "js", "gdscript", "boswars", "wargus"],
    out: Path,
    game: str | None = None,
    work: options.NoWork = options.NoWork(),
    json: options.Json = False,
) -> None:
    """Write an opponent or a script for another engine.

    Args:
        source: An opponent.json, or a script.
        to: A language, for a run-time with the opponent's data, or a game (boswars, wargus), for an AI file.
        out: The folder to write into.
        game: The game whose rules the genes must follow. Default: the opponent's, or skirmish for a script.
    """
    from sparmate.api.exporting import export

    exported = export(source, to, out, game=game)
    if json:
        print_json(exported.to_json())
    else:
        print(*(f"Wrote {file}" for file in exported.files), exported.note, sep="\n")
