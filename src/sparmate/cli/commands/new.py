"""`sparmate new`."""

from pathlib import Path

from sparmate.api.starting import Kind, new
from sparmate.cli import options
from sparmate.cli.output import print_json


def command(
    kind: Kind,
    path: Path,
    /,
    *,
    work: options.NoWork = options.NoWork(),
    json: options.Json = False,
) -> None:
    """Writes a commented file to start from. It never overwrites one.

    Parameters
    ----------
    kind
        Skirmish's whole rules, a map, a script, a Strike mission, or a game of your own with its engine.
    path
        The file to write. For a game, a folder, or a file that ends in .toml.
    """
    started = new(kind, path)
    if json:
        print_json(started.to_json())
        return
    print(
        f"Wrote {', '.join(map(str, started.files))}. After you edit it, run: sparmate check {started.path}"
    )
